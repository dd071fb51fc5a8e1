/* The tables of flat runs: macrostates, branches and loops. */
#include "base/memory.h"
#include "stages/gcmc/flat_store.h"
#include "stages/gcmc/store.h"

#include <stdlib.h>

/* What one state has. Its arrays are NULL where it has none. */
typedef struct {
    const StoredState *state;
    double (*branch)[BRANCHES], (*branch_error)[BRANCHES];
    int64_t *first_macrostate, *first_loop; /* offsets */
    double *ln_probability, *ln_error, *loop[LOOP_COLUMN_COUNT];
    TextList loop_status;
} StoredFlat;

typedef struct {
    Table *table;
    const StoredFlat *flat;
    size_t material;
    const Crystal *crystal;
    bool is_outdone; /* by a flat run of the same isotherm that went higher */
} Place;

static StoredFlat read_flat(const Stream *stream, const StoredState *state, size_t materials)
{
    StoredFlat flat = {.state = state};
    const char *guest = state->guests->table;
    char *branches = string_format("%s/%s", guest, BRANCH_COLUMN.name),
         *macrostates = string_format("%s/%s", guest, MACROSTATES_TABLE),
         *loops = string_format("%s/%s", guest, LOOPS_TABLE);
    if (stream_has(stream, branches)) {
        flat.branch = column_read(stream, guest, &BRANCH_COLUMN, 0, materials);
        flat.branch_error = column_read(stream, guest, &BRANCH_ERROR_COLUMN, 0, materials);
    }
    if (stream_has(stream, macrostates)) {
        flat.first_macrostate = column_read_offsets(stream, macrostates, materials);
        flat.first_loop = column_read_offsets(stream, loops, materials);
        const size_t rows = (size_t)flat.first_macrostate[materials],
                     loop_rows = (size_t)flat.first_loop[materials];
        flat.ln_probability = column_read(stream, macrostates, &LN_PROBABILITY, 0, rows);
        flat.ln_error = column_read(stream, macrostates, &LN_PROBABILITY_ERROR, 0, rows);
        for (int c = 0; c < LOOP_COLUMN_COUNT; c++)
            flat.loop[c] = column_read(stream, loops, &LOOP_COLUMNS[c], 0, loop_rows);
        flat.loop_status = column_read_text(stream, loops, "status", 0, loop_rows);
    }
    free(branches);
    free(macrostates);
    free(loops);
    return flat;
}

static void free_flat(StoredFlat *flat)
{
    free(flat->branch);
    free(flat->branch_error);
    free(flat->first_macrostate);
    free(flat->first_loop);
    free(flat->ln_probability);
    free(flat->ln_error);
    for (int c = 0; c < LOOP_COLUMN_COUNT; c++)
        free(flat->loop[c]);
    list_free(&flat->loop_status);
}

static bool has_macrostates(const StoredFlat *flat, size_t material)
{
    return flat->first_macrostate &&
           flat->first_macrostate[material + 1] > flat->first_macrostate[material];
}

static bool is_outdone(const StoredFlat *flat, const StoredFlat *end, size_t material)
{
    for (const StoredFlat *later = flat + 1;
         later < end && later->state->gas_rank == flat->state->gas_rank &&
         later->state->temperature == flat->state->temperature;
         later++)
        if (has_macrostates(later, material))
            return true;
    return false;
}

static void fill_with(void (*add_rows)(const Place *), Table *table, const Materials *materials)
{
    size_t count;
    StoredState *states = loadings_read(materials->stream, materials->count, &count);
    StoredFlat *flats = allocate(count, sizeof *flats);
    for (size_t s = 0; s < count; s++)
        flats[s] = read_flat(materials->stream, &states[s], materials->count);
    size_t runs = 0, unconverged = 0;
    for (Slab slab = {0}; materials_next_slab(materials, 0, &slab);)
        for (size_t m = slab.first; m < slab.first + slab.count; m++)
            for (const StoredFlat *flat = flats; flat < flats + count; flat++) {
                const bool is_top = has_macrostates(flat, m);
                const Status status =
                    is_top ? status_of(list_at(&flat->state->guests->status, m)) : STATUS_OK;
                runs += is_top;
                unconverged += status == STATUS_UNCONVERGED || status == STATUS_BISTABLE;
                add_rows(&(Place){table, flat, m, &slab.crystals[m - slab.first],
                                  !is_top || is_outdone(flat, flats + count, m)});
            }
    if (unconverged)
        tell("warning: at their highest pressure, %zu of %zu flat runs did not converge, so rows "
             "may be missing or wrong; raise --max-moves",
             unconverged, runs);
    if (runs == 0 && table->rows == 0)
        tell("%s has no flat runs; gcmc --method flat makes them, given enough --max-moves",
             stream_name(materials->stream));
    for (size_t s = 0; s < count; s++)
        free_flat(&flats[s]);
    free(flats);
    loadings_free(states, count);
}

static void start_row(const Place *place)
{
    table_start_row(place->table, place->material);
    table_add_text(place->table, place->crystal->name);
    table_add_text(place->table, place->flat->state->guests->name);
    table_add_number(place->table, place->flat->state->temperature);
}

static void add_macrostates(const Place *place)
{
    if (place->is_outdone)
        return;
    const StoredFlat *flat = place->flat;
    const int64_t *first = &flat->first_macrostate[place->material];
    for (int64_t row = first[0]; row < first[1]; row++) {
        start_row(place);
        table_add_number(place->table, flat->state->guests->fugacity);
        table_add_count(place->table, flat->state->cells[place->material]);
        table_add_count(place->table, row - first[0]);
        table_add_number(place->table, flat->ln_probability[row]);
        table_add_number(place->table, flat->ln_error[row]);
    }
}

static void add_branches(const Place *place)
{
    const StoredFlat *flat = place->flat;
    const size_t m = place->material;
    if (!flat->branch || isnan(flat->branch[m][ADSORBING]))
        return;
    const double mol_kg = units_in(place->crystal).mol_kg;
    start_row(place);
    table_add_number(place->table, flat->state->pressure);
    for (Branch branch = 0; branch < BRANCHES; branch++) {
        table_add_number(place->table, flat->branch[m][branch] * mol_kg);
        table_add_number(place->table, flat->branch_error[m][branch] * mol_kg);
    }
    table_add_text(place->table, list_at(&flat->state->guests->status, m));
}

static void add_loops(const Place *place)
{
    if (place->is_outdone)
        return;
    const StoredFlat *flat = place->flat;
    const int64_t *first = &flat->first_loop[place->material];
    const double mol_kg = units_in(place->crystal).mol_kg;
    for (int64_t row = first[0]; row < first[1]; row++) {
        start_row(place);
        for (int c = 0; c < LOOP_COLUMN_COUNT; c++)
            table_add_number(place->table, flat->loop[c][row] *
                                               (c == LOOP_BELOW || c == LOOP_ABOVE ? mol_kg : 1));
        table_add_text(place->table, list_at(&flat->loop_status, (size_t)row));
    }
}

static void fill(const Report *report, Table *table, const Materials *materials)
{
    fill_with(report == &MACROSTATES_REPORT ? add_macrostates
              : report == &BRANCHES_REPORT  ? add_branches
                                            : add_loops,
              table, materials);
}

static const Heading MACROSTATE_HEADINGS[] = {
    {"material", CELL_TEXT},         {"guest", CELL_TEXT},
    {"temperature_K", CELL_NUMBER},  {"fugacity_Pa", CELL_NUMBER},
    {"cells", CELL_COUNT},           {"molecules", CELL_COUNT},
    {"ln_probability", CELL_NUMBER}, {"ln_probability_err", CELL_NUMBER}};

static const Heading BRANCH_HEADINGS[] = {{"material", CELL_TEXT},
                                          {"guest", CELL_TEXT},
                                          {"temperature_K", CELL_NUMBER},
                                          {"pressure_Pa", CELL_NUMBER},
                                          {"adsorption_mol_kg", CELL_NUMBER},
                                          {"adsorption_err", CELL_NUMBER},
                                          {"desorption_mol_kg", CELL_NUMBER},
                                          {"desorption_err", CELL_NUMBER},
                                          {"status", CELL_TEXT}};

static const Heading LOOP_HEADINGS[] = {
    {"material", CELL_TEXT},        {"guest", CELL_TEXT},
    {"temperature_K", CELL_NUMBER}, {"empties_Pa", CELL_NUMBER},
    {"step_Pa", CELL_NUMBER},       {"step_err", CELL_NUMBER},
    {"fills_Pa", CELL_NUMBER},      {"step_fugacity_Pa", CELL_NUMBER},
    {"below_mol_kg", CELL_NUMBER},  {"above_mol_kg", CELL_NUMBER},
    {"barrier_kT", CELL_NUMBER},    {"status", CELL_TEXT}};

const Report MACROSTATES_REPORT = {"macrostates",
                                   &GCMC_STAGE,
                                   .headings = MACROSTATE_HEADINGS,
                                   .columns = COUNT_OF(MACROSTATE_HEADINGS),
                                   .fill = fill,
                                   .rows = ROW_OF_PART},
             BRANCHES_REPORT = {"branches", &GCMC_STAGE, .headings = BRANCH_HEADINGS,
                                .columns = COUNT_OF(BRANCH_HEADINGS), .fill = fill},
             LOOPS_REPORT = {"loops",
                             &GCMC_STAGE,
                             .headings = LOOP_HEADINGS,
                             .columns = COUNT_OF(LOOP_HEADINGS),
                             .fill = fill,
                             .rows = ROW_OF_PART};
