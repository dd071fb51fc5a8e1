/* The tables of particles, and of the stages that act on them. */
#include "particles/particles.h"
#include "base/memory.h"
#include "report/report.h"

#include <stdlib.h>

static const Heading PARTICLE_HEADINGS[] = {
    {"material", CELL_TEXT}, {"species", CELL_TEXT}, {"x", CELL_NUMBER},  {"y", CELL_NUMBER},
    {"z", CELL_NUMBER},      {"vx", CELL_NUMBER},    {"vy", CELL_NUMBER}, {"vz", CELL_NUMBER}};
static const Heading LJFORCE_HEADINGS[] = {{"material", CELL_TEXT}, {"particles", CELL_COUNT},
                                           {"energy", CELL_NUMBER}, {"virial", CELL_NUMBER},
                                           {"units", CELL_TEXT},    {"status", CELL_TEXT}};
static const Heading ADVANCE_HEADINGS[] = {
    {"material", CELL_TEXT},          {"particles", CELL_COUNT},     {"steps", CELL_COUNT},
    {"temperature", CELL_NUMBER},     {"energy_drift", CELL_NUMBER}, {"diffusivity", CELL_NUMBER},
    {"diffusivity_err", CELL_NUMBER}, {"units", CELL_TEXT},          {"status", CELL_TEXT}};

static void fill_particles(const Report *report, Table *table, const Materials *materials)
{
    (void)report;
    Particles particles = particles_read(materials->stream, materials->count, true);
    for (size_t m = 0; m < materials->count; m++)
        for (size_t i = (size_t)particles.offset[m]; i < (size_t)particles.offset[m + 1]; i++) {
            table_start_row(table, m);
            table_add_text(table, list_at(&materials->name, m));
            table_add_text(table, list_at(&particles.species, i));
            for (int k = 0; k < 6; k++)
                table_add_number(table, k < 3 ? particles.items[i].position[k]
                                              : particles.items[i].velocity[k - 3]);
        }
    particles_free(&particles);
}

/* The numbers between `particles` and `units` are stored under the names of their headings. */
static void fill_stage(const Report *report, Table *table, const Materials *materials)
{
    const Stream *stream = materials->stream;
    const size_t count = materials->count, numbers = report->columns - 4;
    const Heading *headings = &report->headings[2];
    int64_t *offset = column_read_offsets(stream, PARTICLES_TABLE, count);
    double **values = allocate(numbers, sizeof *values);
    for (size_t n = 0; n < numbers; n++)
        values[n] = column_read(stream, report->group,
                                &(Column){.name = headings[n].name, .type = AS_DOUBLE}, 0, count);
    TextList status = report == &ADVANCE_REPORT
                          ? column_read_text(stream, report->group, "status", 0, count)
                          : (TextList){0};
    const char *units = has_guests(stream) ? "physical" : "reduced";
    for (size_t m = 0; m < count; m++) {
        const int64_t particles = offset[m + 1] - offset[m];
        const char *own = !particles     ? STATUS_NO_PARTICLES
                          : status.count ? list_at(&status, m)
                                         : STATUS_OK;
        table_start_row(table, m);
        table_add_text(table, list_at(&materials->name, m));
        table_add_count(table, particles);
        for (size_t n = 0; n < numbers; n++)
            if (headings[n].type == CELL_COUNT)
                table_add_count(table, (int64_t)values[n][m]);
            else
                table_add_number(table, particles ? values[n][m] : NAN);
        table_add_text(table, units);
        table_add_text(table, status_after(materials, m, own));
    }
    for (size_t n = 0; n < numbers; n++)
        free(values[n]);
    free(values);
    free(offset);
    list_free(&status);
}

const Report PARTICLES_REPORT = {.name = "particles",
                                 .tool = "birth",
                                 .group = PARTICLES_TABLE,
                                 .headings = PARTICLE_HEADINGS,
                                 .columns = COUNT_OF(PARTICLE_HEADINGS),
                                 .fill = fill_particles,
                                 .rows = ROW_OF_PARTICLE};
const Report LJFORCE_REPORT = {.name = "ljforce",
                               .tool = "ljforce",
                               .group = LJFORCE_TABLE,
                               .headings = LJFORCE_HEADINGS,
                               .columns = COUNT_OF(LJFORCE_HEADINGS),
                               .fill = fill_stage};
const Report ADVANCE_REPORT = {.name = "advance",
                               .tool = "advance",
                               .group = ADVANCE_TABLE,
                               .headings = ADVANCE_HEADINGS,
                               .columns = COUNT_OF(ADVANCE_HEADINGS),
                               .fill = fill_stage};
