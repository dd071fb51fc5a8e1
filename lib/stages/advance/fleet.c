#include "stages/advance/fleet.h"

#include "base/memory.h"
#include "base/progress.h"
#include "crystal/reach.h"

#include <stdlib.h>

/* Batches are cut by the bytes of their maps and molecules. */
static const double GPU_BATCH = 4e9, THREAD_BATCH = 3e7, LARGEST_MAPS = 4e9;
static const double SECONDS_A_SITE = 1e-7; /* in a step */

static bool measure(void *self, const Outline *material, Cost *cost, Fault *fault)
{
    const Fleet *fleet = self;
    const double count = (double)fleet->count_in(fleet, material->index);
    if (count == 0)
        return true;
    if (material->atoms == 0 && !fleet->box_of)
        return REFUSE(fault, 0, "it has guests but no host");
    const double maps = material->atoms ? flights_bytes(fleet->model, material->cell) : 0;
    cost->size = maps + count * (double)(3 * sizeof(Rigid) + sizeof(Track));
    cost->seconds = SECONDS_A_SITE * count * (double)fleet->options->motion.steps *
                    (fleet->options->error > 0 ? 0.1 : 1);
    if (maps > LARGEST_MAPS)
        return REFUSE(fault, 0, "the maps of its cell, of %.3g A^3, are past the limit of 4 GB",
                      cell_volume(material->cell));
    return material->atoms == 0 ||
           check_reach(material->cell, material->atoms, longest_reach(fleet->model), fault);
}

void add_loners(Flight *flight, const Flights *flights, size_t host, size_t count)
{
    for (size_t i = 0; i < count; i += LONERS_A_FLOCK)
        flight->flocks[flight->flock_count++] = flock_in(
            flights, host, &flight->molecules[i], (int)smaller(LONERS_A_FLOCK, count - i), false);
}

static int costliest_first(const void *left, const void *right)
{
    const Flock *a = *(Flock *const *)left, *b = *(Flock *const *)right;
    if (a->crew != b->crew)
        return b->crew - a->crew;
    const double one = (double)a->steps * (a->gas ? (double)a->count * a->count : 1),
                 other = (double)b->steps * (b->gas ? (double)b->count * b->count : 1);
    return (one < other) - (one > other);
}

static bool is_flying(const Flight *flight)
{
    return flight->start && !flight->is_done;
}

static void fly(Fleet *fleet, Flights *flights, const Batch *batch, Flight *all)
{
    size_t room = 0;
    for (size_t h = 0; h < batch->count; h++)
        room += all[h].flock_count;
    Flock **flocks = allocate(room, sizeof(Flock *));
    for (;;) {
        size_t count = 0;
        double done = 0;
        for (Flight *flight = all; flight < all + batch->count; flight++) {
            for (size_t f = 0; is_flying(flight) && f < flight->flock_count; f++) {
                flocks[count++] = &flight->flocks[f];
                flights->compute->work_done +=
                    (double)flight->flocks[f].count * flight->flocks[f].steps;
            }
            done += is_flying(flight) ? (double)flight->steps / (double)fleet->options->motion.steps
                                      : 1;
        }
        if (count == 0)
            break;
        progress_show(done / (double)batch->count);
        qsort(flocks, count, sizeof(Flock *), costliest_first);
        flights_run(flights, flocks, count);
        for (size_t h = 0; h < batch->count; h++) {
            if (!is_flying(&all[h]))
                continue;
            flight_land(&all[h]);
            if (fleet->watch)
                fleet->watch(fleet, batch->first + h, &all[h]);
        }
    }
    free(flocks);
}

static void compute(void *self, const Batch *batch)
{
    Fleet *fleet = self;
    bool *wanted = allocate(batch->count, sizeof *wanted);
    Cell *boxes = fleet->box_of ? allocate(batch->count, sizeof *boxes) : NULL;
    for (size_t h = 0; h < batch->count; h++) {
        wanted[h] = crystal_is_ok(&batch->crystals[h]) && fleet->count_in(fleet, batch->first + h);
        if (wanted[h] && boxes)
            boxes[h] = *fleet->box_of(fleet, batch->first + h);
    }
    Flights flights = flights_open(fleet->model, &fleet->shapes, &fleet->options->forces.compute,
                                   batch->crystals, batch->count, wanted, boxes);
    Flight *all = allocate(batch->count, sizeof *all);
    for (size_t h = 0; h < batch->count; h++) {
        all[h] = (Flight){fleet->options, &fleet->shapes, .guests = fleet->guests};
        if (wanted[h] && fleet->board(fleet, &flights, batch, h, &all[h]))
            flight_start(&all[h]);
    }
    fly(fleet, &flights, batch, all);
    for (size_t h = 0; h < batch->count; h++) {
        if (all[h].is_unstable) {
            Fault fault;
            fault_set(&fault, 0, "%s: a step of %g ps is too long; lower --dt",
                      status_word(STATUS_UNSTABLE), all[h].dt);
            batch_refuse(batch, h, &fault);
        }
        fleet->finish(fleet, &batch->crystals[h], batch->first + h,
                      all[h].start && !all[h].is_unstable ? &all[h] : NULL);
        flight_free(&all[h]);
    }
    flights_close(&flights);
    free(all);
    free(wanted);
    free(boxes);
}

void fleet_drive(Fleet *fleet, Stream *stream, const Materials *materials)
{
    ForceOptions *forces = &fleet->options->forces;
    fleet->shapes = shapes_create(fleet->model);
    drive_noting_skips(stream, materials,
                       &(Work){fleet, measure, NULL, compute, &forces->compute, "particle-steps",
                               fleet->model, .gpu_batch = GPU_BATCH, .thread_batch = THREAD_BATCH,
                               .keep_going = forces->keep_going});
    shapes_free(&fleet->shapes);
}
