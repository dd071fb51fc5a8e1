#include "driver/driver.h"

#include "base/memory.h"
#include "base/progress.h"
#include "driver/skipped.h"
#include "model/doubts.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* Bytes. With less free memory, a GPU gets smaller batches. */
static const double ROOMY_GPU = 16e9;

typedef struct {
    const Materials *materials;
    const Work *work;
    double *size, done, total;
    TextList *statuses; /* gets each material's, unless it is NULL */
} Driver;

static bool measure(const Driver *driver, size_t m, Cost *cost, Fault *fault)
{
    const Outline outline = {m, atoms_of(driver->materials, m), &driver->materials->cell[m]};
    *cost = (Cost){.size = !driver->work->measure};
    return !driver->work->measure ||
           driver->work->measure(driver->work->self, &outline, cost, fault);
}

/* Returns the seconds on one core. */
static double look_ahead(Driver *driver)
{
    double seconds = 0;
    for (size_t m = 0; m < driver->materials->count; m++) {
        Cost cost;
        Fault fault;
        if (measure(driver, m, &cost, &fault)) {
            driver->total += driver->size[m] = cost.size;
            seconds += cost.seconds;
        } else if (driver->work->keep_going) {
            driver->size[m] = NAN;
        } else {
            fail_in_file(list_at(&driver->materials->name, m), &fault);
        }
    }
    return seconds;
}

void batch_refuse(const Batch *batch, size_t index, const Fault *fault)
{
    if (!batch->keep_going)
        fail_in_file(batch->crystals[index].name, fault);
    crystal_set_aside(&batch->crystals[index], fault);
}

static void admit(Driver *driver, const Batch *slab)
{
    const Model *model = driver->work->model;
    for (size_t i = 0; i < slab->count; i++) {
        double *size = &driver->size[slab->first + i];
        Fault fault;
        if (model && *size == 0)
            slab->crystals[i].count = 0;
        if ((!isnan(*size) || measure(driver, slab->first + i, &(Cost){0}, &fault)) &&
            (!model || has_parameters(model, &slab->crystals[i], &fault)))
            continue;
        batch_refuse(slab, i, &fault);
        driver->done += isnan(*size) ? 0 : *size;
        *size = 0;
    }
}

double batch_limit(const Work *work)
{
    const double limit = work->device->device == DEVICE_GPU
                             ? work->gpu_batch * fmin(1, work->device->gpu_bytes / ROOMY_GPU)
                             : work->thread_batch * omp_get_max_threads();
    return limit > 0 ? limit : INFINITY;
}

static void run_slab(Driver *driver, const Batch *slab)
{
    const double limit = batch_limit(driver->work), *size = &driver->size[slab->first];
    for (size_t first = 0, end; first < slab->count; first = end) {
        Batch batch = {slab->first + first, 0, &slab->crystals[first], size[first],
                       .keep_going = slab->keep_going};
        for (end = first + 1; end < slab->count && batch.size + size[end] <= limit; end++)
            batch.size += size[end];
        batch.count = end - first;
        if (driver->total > 0)
            progress_span(driver->done / driver->total, batch.size / driver->total);
        progress_show(0);
        name_work_in_hand(batch.crystals->name, batch.count - 1);
        driver->work->compute(driver->work->self, &batch);
        name_work_in_hand(NULL, 0);
        driver->done += batch.size;
    }
    for (size_t i = 0; driver->statuses && i < slab->count; i++)
        list_add(driver->statuses, slab->crystals[i].status);
}

static void run(const Materials *materials, const Work *work, TextList *statuses)
{
    Driver driver = {materials, work, allocate(materials->count, sizeof(double)),
                     .statuses = statuses};
    compute_start(work->device, look_ahead(&driver));
    if (work->start)
        work->start(work->self);
    const int parts = work->parts | (work->model ? host_parts(work->model) : 0);
    for (Slab slab = {0}; materials_next_slab(materials, parts, &slab);) {
        const Batch whole = {slab.first, slab.count, slab.crystals, .keep_going = work->keep_going};
        admit(&driver, &whole);
        run_slab(&driver, &whole);
    }
    progress_span(0, 1);
    if (work->model)
        tell_unused_lines(work->model);
    compute_report(work->device, work->unit);
    free(driver.size);
}

void drive(const Materials *materials, const Work *work)
{
    run(materials, work, NULL);
}

void drive_noting_skips(Stream *stream, const Materials *materials, const Work *work)
{
    TextList statuses = {0};
    run(materials, work, &statuses);
    skipped_write(stream, materials, work->keep_going ? &statuses : NULL);
    list_free(&statuses);
}
