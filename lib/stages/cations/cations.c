#include "stages/cations/cations.h"

#include "driver/driver.h"
#include "math/random.h"
#include "model/doubts.h"
#include "model/native.h"
#include "model/zeolite.h"
#include "stages/cations/aluminium.h"
#include "stages/cations/anneal.h"
#include "stages/cations/balance.h"
#include "stages/cations/own_ions.h"
#include "stream/attribute.h"
#include "stream/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HOSTS_A_THREAD = 4 };

static const double LARGEST_VOLUME = 3e5; /* Å³ */

typedef struct {
    Crystal host;
    int cells;
    size_t counts[MOST_ION_KINDS];
    ChargeFate charges;
    Fault fault;
} Job;

typedef struct {
    const IonOrder *order;
    CationOptions *options;
    MaterialWriter *writer;
    ColumnWriter *cells;
    TextList charge_status;
    size_t replaced, with_own, neutral, repeated, extrapolated;
} Run;

static bool check_volume(const Cell *cell, Fault *fault)
{
    return cell_volume(cell) <= LARGEST_VOLUME ||
           REFUSE(fault, 0, "its cell, of %.3g A^3, is past the limit of %g A^3", cell_volume(cell),
                  LARGEST_VOLUME);
}

static bool measure(void *self, const Outline *material, Cost *cost, Fault *fault)
{
    (void)self;
    cost->size = 1;
    return material->atoms == 0 || check_volume(material->cell, fault);
}

static bool prepare(const Run *run, const Crystal *given, Job *job)
{
    const IonOrder *order = run->order;
    const CationOptions *options = run->options;
    const int step = order->given ? 1 : pp_max(valence_of(order->kinds->element), 1);
    if (job->host.count == 0)
        return REFUSE(&job->fault, 0, "it has no atoms but its ions");
    return (options->ratio == 0 ||
            substitute_aluminium(&job->host, options->ratio, step,
                                 random_key(options->seed, "cations", "Al", job->host.name),
                                 &job->cells, &job->fault)) &&
           check_volume(&job->host.cell, &job->fault) &&
           charge_framework(&job->host, &order->model.forcefield, options->ratio > 0, &job->charges,
                            &job->fault) &&
           (order->keeps_places
                ? restore_ions(&job->host, given, order, job->charges == CHARGES_KEPT, &job->fault)
                : add_ions(&job->host, order, job->cells, job->counts, &job->fault));
}

static bool is_sound(const Job *job)
{
    return job->host.count > 0 && !*job->fault.cause;
}

static bool settle(const Run *run, Job *job)
{
    if (run->order->keeps_places)
        return ions_have_room(&job->host, "leave out --keep-places to place them anew",
                              &job->fault);
    return anneal_ions(&job->host, run->order, job->counts,
                       random_key(run->options->seed, "cations", "", job->host.name),
                       run->options->compute, &job->fault) &&
           ions_have_room(&job->host, "the force field must make them repel", &job->fault);
}

static void store(Run *run, const Batch *batch, size_t index, Job *job)
{
    Crystal *host = &job->host;
    if (*job->fault.cause) {
        batch_refuse(batch, index, &job->fault);
        host = &batch->crystals[index];
    }
    if (is_sound(job) && job->charges == CHARGES_REPLACED && run->replaced++ < NAMED_WARNINGS)
        tell(
            "warning: %s takes the force field's charges, which go with its ions', in place of its "
            "own; a file with the line 'charges crystal' keeps them",
            host->name);
    char *fate = is_sound(job) ? fate_of_own_ions(&batch->crystals[index], run->order) : NULL;
    if (fate && run->with_own++ < NAMED_WARNINGS)
        tell("warning: %s %s", host->name, fate);
    free(fate);
    if (is_sound(job) && crystal_ions(host) == 0 && run->neutral++ < NAMED_WARNINGS)
        tell("warning: %s is neutral, so it gets no ions%s", host->name,
             is_silica(host) && !run->order->keeps_places ? "; --si-al gives it aluminium" : "");
    if (is_sound(job) && job->cells > 1 && run->repeated++ < NAMED_WARNINGS)
        tell("warning: %s now has %d of its cells, to which molecules_per_cell and any blocking "
             "spheres refer",
             host->name, job->cells);
    run->extrapolated += host->extrapolated;
    list_add(&run->charge_status,
             host->extrapolated ? status_word(STATUS_EXTRAPOLATED) : host_status(host));
    materials_append(run->writer, host);
    column_append(run->cells, &(int64_t){host->count ? job->cells : 0}, 1);
}

static void compute(void *self, const Batch *batch)
{
    Run *run = self;
    const double started = clock_seconds();
    Job *jobs = allocate(batch->count, sizeof *jobs);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < batch->count; i++) {
        jobs[i] = (Job){framework_of(&batch->crystals[i], run->order), .cells = 1};
        if (batch->crystals[i].count)
            prepare(run, &batch->crystals[i], &jobs[i]);
    }
    for (size_t i = 0; i < batch->count; i++) {
        if (is_sound(&jobs[i]))
            has_parameters(&run->order->model, &jobs[i].host, &jobs[i].fault);
        if (*jobs[i].fault.cause)
            batch_refuse(batch, i, &jobs[i].fault);
    }
#pragma omp parallel for schedule(dynamic) if (batch->count > 1)
    for (size_t i = 0; i < batch->count; i++)
        if (is_sound(&jobs[i]) && crystal_ions(&jobs[i].host))
            settle(run, &jobs[i]);
    for (size_t i = 0; i < batch->count; i++) {
        store(run, batch, i, &jobs[i]);
        crystal_free(&jobs[i].host);
    }
    free(jobs);
    compute_finish(&run->options->compute, started);
    run->options->compute.work_done += (double)batch->count;
}

static void warn_of_more(size_t count, const char *what)
{
    if (count > NAMED_WARNINGS)
        tell("warning: %zu more materials %s", count - NAMED_WARNINGS, what);
}

static void warn_of_lost_tables(const Stream *source)
{
    static const char *const KEPT[] = {MATERIALS_TABLE, ATOMS_TABLE, CHARGES_TABLE, CATIONS_TABLE,
                                       "/history"};
    TextList names = stream_children(source, "/");
    Text lost = {0};
    for (size_t i = 0; i < names.count; i++) {
        size_t k = 0;
        while (k < COUNT_OF(KEPT) && strcmp(KEPT[k] + 1, list_at(&names, i)) != 0)
            k++;
        if (k == COUNT_OF(KEPT))
            text_add(&lost, "%s/%s", lost.length ? ", " : "", list_at(&names, i));
    }
    if (lost.length)
        tell("warning: the hosts' atoms change, so the output is without %s", text_of(&lost));
    text_free(&lost);
    list_free(&names);
}

/* Learned charges that were doubted stay so. They now count as a file's, which charges keeps. */
static void keep_doubts(Stream *target, const TextList *statuses)
{
    TextList sources = {0};
    for (size_t m = 0; m < statuses->count; m++)
        list_add(&sources, "file");
    stream_add_group(target, CHARGES_TABLE, MATERIALS_TABLE);
    column_write_text(target, CHARGES_TABLE, "source", &sources);
    column_write_text(target, CHARGES_TABLE, "status", statuses);
    list_free(&sources);
}

static ColumnWriter *create_table(Stream *target, const IonOrder *order)
{
    stream_add_group(target, CATIONS_TABLE, MATERIALS_TABLE);
    char *parameters = forcefield_text(&order->model.forcefield, NULL, 0);
    attribute_set_text(target, CATIONS_TABLE, "forcefield", parameters);
    free(parameters);
    return column_create(target, CATIONS_TABLE, &CATION_CELLS);
}

void store_cations(Stream *target, const Stream *source, const IonOrder *order,
                   CationOptions *options)
{
    Materials materials = materials_read(source);
    Run run = {order, options, materials_create(target), .cells = create_table(target, order)};
    materials_mark_ions(run.writer);
    drive(&materials, &(Work){&run, measure, .compute = compute, .device = &options->compute,
                              .unit = "materials",
                              .parts = WITH_POSITIONS | WITH_CHARGES | WITH_LABELS | WITH_CHECKSUM,
                              .thread_batch = HOSTS_A_THREAD, .keep_going = options->keep_going});
    materials_close(run.writer);
    column_close(run.cells);
    if (run.extrapolated)
        keep_doubts(target, &run.charge_status);
    warn_of_more(run.replaced, "take the force field's charges");
    warn_of_more(run.with_own, "had such ions of their own");
    warn_of_more(run.neutral, "get no ions");
    warn_of_more(run.repeated, "now have several of their cells");
    tell_unused_lines(&order->model);
    warn_of_lost_tables(source);
    attributes_copy(target, source, "/");
    History history = history_read(source);
    history_write(target, &history);
    history_free(&history);
    list_free(&run.charge_status);
    materials_free(&materials);
}
