#include "stages/gcmc/cohort.h"

#include "base/memory.h"
#include "energy/box/supercell.h"
#include "math/random.h"
#include "stages/gcmc/density.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 4 * GROUP_MOVES, MOST_MOLECULES = 1 << 18, USUAL_WAVES = 500 };

static const double BOLTZMANN = 1.380649e7; /* Pa·Å³/K */
static const double TRACE_ERROR = 1e-4 /* mol/kg */;
/* A rarer guest is sampled at this, where its loading is still in proportion to its fugacity. */
static const double LEAST_LOG_ACTIVITY = -20;
/* Rounding moves an energy by far less than these shares of T and of itself between checks. */
static const double DRIFT_IN_T = 0.05, DRIFT_SHARE = 1e-4;
static const double MOVE_PAIRS = 400; /* what a move costs besides its pairs of sites */

static const char DRIFTED[] = "its running energy left the true one; try --precision double";
static const char OVERFULL[] = "its box holds more than the limit of 262144 molecules";

double first_store_bytes(const GasPairs *gas)
{
    return (double)sizeof(float) *
           (gas->fields * FIRST_CAPACITY + gas->charged * FACTOR_FIELDS * USUAL_WAVES);
}

void flat_result_free(FlatResult *result)
{
    free(result->ln_probability);
    free(result->ln_error);
    free(result->loops);
    *result = (FlatResult){0};
}

void leave_without_number(StateResult *result, int components, const char *cause)
{
    result->cause = cause;
    for (Branch branch = 0; branch < BRANCHES; branch++)
        result->branch[branch] = result->branch_error[branch] = NAN;
    for (Uptake *uptake = result->components; uptake < result->components + components; uptake++) {
        for (int block = 0; block < LOADING_BLOCKS; block++)
            uptake->per_cell[block] = NAN;
        uptake->heat = uptake->heat_error = NAN;
    }
}

static size_t guide_index(const Cohort *cohort, size_t host, size_t state, int component)
{
    const Gases *gases = cohort->gases;
    return host * (size_t)gases->guide_count + (size_t)gases->guide_of[state][component];
}

static void count_ions(PointRun *run, const Crystal *crystal)
{
    Point *point = run->point;
    for (int c = point->components; c < point->kinds; c++) {
        const int count =
            run->cohort->results[run->host].cells *
            (int)count_of_kind(run->cohort->gases->ions, crystal, c - point->components);
        point->ions += count;
        for (int chain = 0; chain < point->chains; chain++)
            tallies_of(point, chain)[c].count = count;
    }
}

static bool is_flat(const PointRun *run)
{
    return run->flat.top != NULL;
}

static void start_point(PointRun *run, const Crystal *crystal)
{
    const Cohort *cohort = run->cohort;
    const Hosts *hosts = &cohort->hosts;
    const GasState *state = &cohort->gases->states[run->state];
    const GuideKind *kind = &cohort->gases->guides[cohort->gases->guide_of[run->state][0]];
    const Point first = {.gas = &cohort->gases->gas_on_device[run->gas - cohort->gases->gas],
                         .box = hosts->boxes[run->host],
                         .maps = maps_from(hosts->maps[run->host], kind->first_map),
                         .key = random_key(cohort->options->seed, is_flat(run) ? "flat" : "gcmc",
                                           state->name, crystal->name),
                         .temperature = (float)state->temperature,
                         .components = state->count,
                         .chains = is_flat(run) ? 1 : chains_for(cohort->options),
                         .kinds = run->gas->count,
                         .is_polar = state->is_polar};
    Point *point = run->point = allocate(point_bytes(&first), 1);
    *point = first;
    count_ions(run, crystal);
    if (is_flat(run) && run->gas->count == 1) /* ions bind a guest more than its partners do */
        point->partners = kind->partners;
    const double kilograms =
        crystal->count ? crystal_density(crystal) * point->box.volume * 1e-30 : 0;
    run->course = (Course){cohort->options, state, .trace = TRACE_ERROR * kilograms * AVOGADRO};
    for (int c = 0; c < point->kinds; c++) {
        const size_t guide = guide_index(cohort, run->host, run->state, c);
        run->course.guides[c] = run->flat.guides[c] = &hosts->guides[guide];
        components_of(point)[c].own_energy = (float)hosts->own_energy[guide];
        components_of(point)[c].conformers =
            cohort->gases->guides[cohort->gases->guide_of[run->state][c]].conformers;
        if (c >= point->components)
            continue;
        const double log_activity =
            log(state->fugacity[c] * point->box.volume / (BOLTZMANN * state->temperature));
        const double at_best = log_activity - fmin(hosts->guides[guide].lowest, 0) *
                                                  hosts->guides[guide].whole / state->temperature;
        /* Ions bind a guest by more than its guide knows. */
        run->raised[c] = point->ions || is_flat(run) ? 0 : fmax(0, LEAST_LOG_ACTIVITY - at_best);
        components_of(point)[c].log_activity = (float)(log_activity + run->raised[c]);
    }
    if (cohort->options->keep_density) {
        const Cell box = supercell_edges(&point->box, &hosts->cells[run->host]);
        point->census = plan_census(&crystal->cell, &box);
        run->census_is_stale = true;
    }
    if (!is_flat(run))
        course_start(&run->course, point);
}

static PointRun *add_run(Cohort *cohort, size_t host, const GasState *state)
{
    const Gases *gases = cohort->gases;
    const size_t s = (size_t)(state - gases->states),
                 gas = s + cohort->results[host].has_ions * gases->state_count;
    PointRun *run = &cohort->runs[cohort->run_count++];
    *run = (PointRun){cohort, host, s, &gases->gas[gas], .point = NULL};
    return run;
}

static void add_isotherm(Cohort *cohort, size_t host, const GasState *top)
{
    PointRun *flat = top->method == SAMPLE_DIRECT ? NULL : add_run(cohort, host, top);
    if (flat)
        flat->flat = (FlatCourse){cohort->options, .top = top};
    for (const GasState *state = top; state && top->method != SAMPLE_FLAT; state = state->below) {
        add_run(cohort, host, state)->fallback = flat;
        if (flat)
            flat->awaited++;
    }
}

static void start_flat_run(PointRun *run)
{
    run->flat.may_cool = !(run->cohort->options->moves || run->gas->flexible || run->gas->blurred ||
                           run->point->ions || run->point->partners);
    flat_start(&run->flat, &run->point);
    const size_t count = run->flat.states;
    run->flat_results = allocate(count, sizeof(StateResult));
    Uptake *uptakes = allocate(count, sizeof *uptakes);
    for (size_t s = 0; s < count; s++)
        run->flat_results[s].components = &uptakes[s];
}

static void add_material(Cohort *cohort, const Batch *batch, size_t host)
{
    const Gases *gases = cohort->gases;
    const Hosts *hosts = &cohort->hosts;
    const Crystal *crystal = &batch->crystals[host];
    const bool has_box = hosts->boxes[host].volume > 0;
    MaterialResult *result = &cohort->results[host];
    *result = (MaterialResult){
        batch->first + host, hosts->helium_fraction[host],
        has_box ? (int)lround(hosts->boxes[host].volume / cell_volume(&crystal->cell)) : 0,
        gases->ions->count && crystal_ions(crystal),
        .states = allocate(gases->state_count, sizeof(StateResult))};
    for (size_t s = 0; s < gases->state_count; s++) {
        const int count = gases->states[s].count;
        const char *cause = has_box ? NULL : list_at(&cohort->statuses, host);
        for (int c = 0; c < count; c++)
            if (hosts->statuses[guide_index(cohort, host, s, c)] == STATUS_NO_CHARGES)
                cause = status_word(STATUS_NO_CHARGES);
        result->states[s].components = allocate((size_t)count, sizeof(Uptake));
        leave_without_number(&result->states[s], count, cause);
        if (!cause && gases->states[s].top == &gases->states[s])
            add_isotherm(cohort, host, &gases->states[s]);
    }
}

static size_t real_bytes(const Cohort *cohort)
{
    return precision_bytes(kernel_precision(&cohort->options->compute));
}

/* Stores are cut from ever larger pieces, as a GPU is slow to allocate. */
static void *new_store(Cohort *cohort, size_t bytes)
{
    if (bytes > cohort->spare_bytes) {
        cohort->spare_bytes = larger(LOADING_BLOCKS * bytes, cohort->store_bytes / 2);
        cohort->spare = device_allocate(&cohort->hosts.memory, cohort->spare_bytes, 1);
        cohort->store_bytes += cohort->spare_bytes;
    }
    cohort->spare_bytes -= bytes;
    cohort->spare += bytes;
    return cohort->spare - bytes;
}

static size_t store_bytes(const PointRun *run, int capacity)
{
    const int waves = run->gas->charged ? run->point->box.wave_count : 0;
    return (size_t)(run->gas->fields * capacity + FACTOR_FIELDS * waves) * real_bytes(run->cohort);
}

/* The chains share one store, which each leaves for its own as it starts. */
static void give_ions(PointRun *run, const Crystal *crystal)
{
    Cohort *cohort = run->cohort;
    Point *point = run->point;
    int capacity = FIRST_CAPACITY / 2;
    while (capacity < point->ions)
        capacity *= 2;
    const size_t bytes = store_bytes(run, capacity);
    void *made = allocate(bytes, 1), *store = new_store(cohort, bytes);
    const Cell box = supercell_edges(&point->box, &cohort->hosts.cells[run->host]);
    place_ions(cohort->gases->ions, crystal, &box, run->gas, made, (size_t)capacity,
               kernel_precision(&cohort->options->compute));
    if (cohort->hosts.memory.on_gpu)
        device_copy(store, made, bytes);
    else
        memcpy(store, made, bytes);
    free(made);
    for (Chain *chain = chains_of(point); chain < chains_of(point) + point->chains; chain++) {
        chain->store = store;
        chain->capacity = capacity;
        chain->count = point->ions;
    }
}

Cohort *cohort_create(const Gases *gases, const SamplingOptions *options, const Batch *batch,
                      Hosts hosts)
{
    Cohort *cohort = allocate(1, sizeof *cohort);
    *cohort =
        (Cohort){gases, options, hosts, .results = allocate(batch->count, sizeof(MaterialResult)),
                 .runs = allocate(batch->count * 2 * gases->state_count, sizeof(PointRun))};
    for (size_t host = 0; host < batch->count; host++) {
        list_add(&cohort->names, batch->crystals[host].name);
        list_add(&cohort->statuses, host_status(&batch->crystals[host]));
    }
    for (size_t host = 0; host < batch->count; host++)
        add_material(cohort, batch, host);
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t r = 0; r < cohort->run_count; r++)
        start_point(&cohort->runs[r], &batch->crystals[cohort->runs[r].host]);
    for (PointRun *run = cohort->runs; run < cohort->runs + cohort->run_count; run++) {
        if (run->point->ions)
            give_ions(run, &batch->crystals[run->host]);
        if (is_flat(run) && !run->awaited)
            start_flat_run(run);
    }
    cohort->unfinished = cohort->run_count;
    return cohort;
}

static size_t census_bytes(const Point *point)
{
    return census_points(&point->census) * (size_t)point->components * sizeof(uint64_t);
}

static void clear_census(PointRun *run)
{
    const size_t bytes = census_bytes(run->point);
    if (!run->census.host)
        run->census = buffer_create(&run->cohort->hosts.memory, bytes, 1);
    memset(run->census.host, 0, bytes);
    buffer_send(&run->census, bytes);
    run->point->census.counts = run->census.device;
    run->census_is_stale = false;
}

static double pairs_a_group(const PointRun *run, const Chain *chain)
{
    const GasPairs *gas = run->gas;
    const double waves = gas->charged ? run->point->box.wave_count : 0;
    return GROUP_MOVES * (MOVE_PAIRS + (1 + gas->charged) * gas->most_sites *
                                           ((chain->count + 16.0) * gas->most_sites + waves / 4));
}

void prepare_launch(PointRun *run)
{
    run->pairs = 0;
    if (run->census_is_stale)
        clear_census(run);
    Point *point = run->point;
    for (Chain *chain = chains_of(point); chain < chains_of(point) + point->chains; chain++) {
        /* It grows a little early, so that a launch is seldom cut short. */
        if (chain->group < chain->end &&
            (chain->group == 0 || 1.1 * chain->count + 2 * GROUP_MOVES > chain->capacity)) {
            chain->next_capacity = pp_max((int)FIRST_CAPACITY, 2 * chain->capacity);
            chain->next_store = new_store(run->cohort, store_bytes(run, chain->next_capacity));
        }
        run->pairs = fmax(run->pairs, pairs_a_group(run, chain) * (chain->end - chain->group));
    }
}

/* A step ends with its fullest chain, so the others gain nothing by running ahead. */
void set_pauses(PointRun *run, double pairs)
{
    Chain *const first = chains_of(run->point), *const end = first + run->point->chains;
    double most = 1;
    for (const Chain *chain = first; chain < end; chain++)
        if (chain->group < chain->end)
            most = fmax(most, pairs_a_group(run, chain));
    for (Chain *chain = first; chain < end; chain++)
        chain->pause = (uint32_t)fmin(chain->end, chain->group + ceil(pairs / most));
}

static const char *fault_of(Point *point)
{
    for (const Chain *chain = chains_of(point); chain < chains_of(point) + point->chains; chain++) {
        if (chain->count > MOST_MOLECULES)
            return OVERFULL;
        if (chain->drift > DRIFT_IN_T * point->temperature + DRIFT_SHARE * fabs(chain->energy))
            return DRIFTED;
    }
    return NULL;
}

/* From the whole box to the material's cell, with what the host's charges and pockets say. */
static void finish_result(const PointRun *run, StateResult *result)
{
    const Cohort *cohort = run->cohort;
    const int cells = cohort->results[run->host].cells, components = run->point->components;
    for (int c = 0; c < components; c++) {
        Uptake *uptake = &result->components[c];
        const size_t guide = guide_index(cohort, run->host, run->state, c);
        for (int block = 0; block < LOADING_BLOCKS; block++)
            uptake->per_cell[block] /= cells * exp(run->raised[c]);
        uptake->status = status_worse(uptake->status, cohort->hosts.statuses[guide]);
        for (int other = 0; other < components; other++)
            if (cohort->hosts.statuses[guide_index(cohort, run->host, run->state, other)] ==
                STATUS_ZERO_CHARGES)
                uptake->status = status_worse(uptake->status, STATUS_ZERO_CHARGES);
    }
    for (Branch branch = 0; branch < BRANCHES; branch++) {
        result->branch[branch] /= cells;
        result->branch_error[branch] /= cells;
        for (size_t i = 0; i < result->flat.loop_count; i++)
            result->flat.loops[i].per_cell[branch] /= cells;
    }
}

static StateResult *result_of(const PointRun *run, const GasState *state)
{
    return &run->cohort->results[run->host].states[state - run->cohort->gases->states];
}

/* After direct runs, a state keeps its result unless the flat one is better. */
static void take_flat_results(const PointRun *run, const char *fault)
{
    StateResult *flat = run->flat_results;
    const bool follows_direct = run->flat.top->method == SAMPLE_AUTO;
    for (const GasState *state = run->flat.top; state; state = state->below, flat++) {
        StateResult *result = result_of(run, state);
        Uptake *uptake = result->components;
        if (fault) {
            flat_result_free(&flat->flat);
            leave_without_number(flat, 1, fault);
        }
        finish_result(run, flat);
        const int64_t moves = result->moves + flat->moves;
        if (!follows_direct || (!result->cause && !isnan(flat->components->per_cell[0]) &&
                                flat->components->status <= uptake->status)) {
            *uptake = *flat->components;
            *result = *flat;
            result->components = uptake;
        }
        result->flat = flat->flat;
        result->moves = moves;
    }
}

bool judge_point(PointRun *run)
{
    Point *point = run->point;
    const char *fault = fault_of(point);
    for (const Chain *chain = chains_of(point); chain < chains_of(point) + point->chains; chain++)
        if (!fault && chain->group < chain->end)
            return false;
    if (run->harvest.rounds)
        return true;
    if (is_flat(run)) {
        if (!fault && !flat_judge(&run->flat, &run->point, run->flat_results))
            return false;
        take_flat_results(run, fault);
        return true;
    }
    StateResult *result = result_of(run, run->course.state);
    if (fault) {
        leave_without_number(result, point->components, fault);
        return true;
    }
    if (!course_judge(&run->course, point, result)) {
        run->census_is_stale = point->census.counts && !course_keeps_earlier_steps(&run->course);
        return false;
    }
    run->is_bistable = result->components->status == STATUS_BISTABLE;
    finish_result(run, result);
    return true;
}

static void free_run(PointRun *run)
{
    course_free(&run->course);
    flat_free(&run->flat);
    if (run->flat_results)
        free(run->flat_results->components);
    free(run->flat_results);
    free(run->point);
    run->point = NULL;
    if (--run->cohort->unfinished == 0)
        device_release(&run->cohort->hosts.memory);
}

static PointRun *turn_to_flat(const PointRun *direct)
{
    PointRun *flat = direct->fallback;
    flat->is_bistable |= direct->is_bistable;
    if (--flat->awaited > 0)
        return NULL;
    (flat->is_bistable ? start_flat_run : free_run)(flat);
    return flat->is_bistable ? flat : NULL;
}

static void start_harvest(PointRun *run, const StateResult *result)
{
    double molecules[MOST_COMPONENTS] = {0};
    for (int c = 0; c < run->point->components; c++)
        for (int block = 0; block < LOADING_BLOCKS; block++)
            molecules[c] += result->components[c].per_cell[block] / LOADING_BLOCKS *
                            run->cohort->results[run->host].cells * exp(run->raised[c]);
    harvest_start(&run->harvest, run->point, run->course.length, molecules);
}

static void keep_pictures(PointRun *run, const char *cause)
{
    Cohort *cohort = run->cohort;
    MaterialResult *result = &cohort->results[run->host];
    if (!cause && cohort->options->keep_molecules && run->state == 0)
        result->molecules = read_configuration(
            run->point, 0, run->gas, &cohort->hosts.cells[run->host], &cohort->options->compute);
    if (run->census.host && !isnan(result->states->components->per_cell[0])) {
        const size_t bytes = census_bytes(run->point);
        buffer_fetch(&run->census, bytes);
        result->census = run->point->census;
        result->census.counts = copy_of(run->census.host, bytes, 1);
    }
}

PointRun *retire_point(PointRun *run)
{
    Cohort *cohort = run->cohort;
    StateResult *result = &cohort->results[run->host].states[run->state];
    if (result->cause && !cohort->options->keep_going)
        fail("%s: %s", list_at(&cohort->names, run->host), result->cause);
    if (run->harvest.rounds == 0) {
        keep_pictures(run, result->cause);
        if (cohort->options->keep_copies && !result->cause && !run->gas->flexible) {
            start_harvest(run, result);
            return run;
        }
    } else if (!fault_of(run->point) &&
               harvest_more(&run->harvest, run->point, run->gas, &cohort->hosts.cells[run->host],
                            &cohort->options->compute, &result->crop)) {
        return run;
    }
    free_run(run);
    return run->fallback ? turn_to_flat(run) : NULL;
}

static void configuration_free(Configuration *configuration)
{
    free(configuration->species);
    free(configuration->sites);
}

void cohort_free(Cohort *cohort)
{
    for (MaterialResult *result = cohort->results; result < cohort->results + cohort->hosts.count;
         result++) {
        for (size_t s = 0; s < cohort->gases->state_count; s++) {
            free(result->states[s].components);
            flat_result_free(&result->states[s].flat);
            const Crop *crop = &result->states[s].crop;
            for (size_t c = 0; c < crop->count; c++)
                configuration_free(&crop->copies[c]);
            free(crop->copies);
        }
        free(result->states);
        free(result->census.counts);
        configuration_free(&result->molecules);
    }
    hosts_free(&cohort->hosts);
    list_free(&cohort->names);
    list_free(&cohort->statuses);
    free(cohort->results);
    free(cohort->runs);
    free(cohort);
}
