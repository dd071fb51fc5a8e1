#include "widom/batch.h"

#include "base/compute.h"
#include "base/memory.h"
#include "field/field.h"
#include "widom/pockets.h"

#include <stdlib.h>

/* Orientations that the survey tries in each voxel: always, and near the barrier. */
enum { TURNS = 2, TURNS_FOR_POCKETS = 16 };
/* Blocked pockets matter only as a share of W: to this many times the goal's error, and not at all
   below this share of the best open voxel's weight. */
static const double POCKET_ERROR = 3, NEGLIGIBLE = 1e-4;

typedef struct {
    double tail, barrier; /* K; the barrier is for energies without the tail */
    float *pocket_map;    /* the survey of the pockets alone, if they matter */
    double log_negligible;
} Extras;

/* The atoms beyond twice σ vary the energy by some tens of kelvin, which matters to the map only in
   the cold. */
static Extras prepare_job(const Corrections *corrections, const Field *field, WidomJob *job)
{
    const FieldGuest *guest = &field->guests[job->guest];
    const PairTotals totals = field_totals(field, job->host, job->guest);
    const double reach =
        fmin(field->cutoff, job->temperature < 200 ? INFINITY : fmax(2 * totals.size, 1));
    const double tail = tail_beyond(&totals, field->cutoff);
    Extras extras = {.tail = corrections->tail ? tail : 0};
    extras.barrier = corrections->barrier * job->temperature - extras.tail;
    job->screening_reach = (float)fmin(field->cutoff, 0.9 * totals.size);
    job->survey_reach = (float)reach;
    job->survey_offset = (float)(tail_beyond(&totals, reach) - tail);
    job->turns = guest->radius > 0 ? TURNS : 1;
    job->most_turns =
        guest->radius > 0 && corrections->block_pockets ? TURNS_FOR_POCKETS : job->turns;
    job->low_enough = (float)surely_below(extras.barrier);
    job->cost = guest->plain ? 1 : guest->site_count * (guest->charged ? 2 : 1);
    job->active = true;
    return extras;
}

/* Puts the pockets out of bounds in `map`, and returns the map of the rest, or NULL if even the
   floor of the best pocket is too high to matter. */
static float *split_map(const WidomJob *job, float *map, const bool *closed, size_t voxels,
                        Extras *extras)
{
    float lowest[2] = {INFINITY, INFINITY};
    for (size_t v = 0; v < voxels; v++)
        lowest[closed[v]] = map[v] < lowest[closed[v]] ? map[v] : lowest[closed[v]];
    const double pocket_floor = fmin(lowest[true], 0.3 * lowest[true]) - 2000;
    if (pocket_floor > lowest[false] - log(NEGLIGIBLE) * job->temperature)
        return NULL;
    extras->log_negligible = log(NEGLIGIBLE / (double)voxels) - lowest[false] / job->temperature;
    float *pockets = reallocate(NULL, voxels, sizeof *pockets);
    for (size_t v = 0; v < voxels; v++) {
        pockets[v] = closed[v] ? map[v] : INFINITY;
        map[v] = closed[v] ? INFINITY : map[v];
    }
    return pockets;
}

static void block_pockets(const Rounds *rounds, const Corrections *corrections, WidomJob *job,
                          Extras *extras, WidomResult *result)
{
    const WidomKernels *kernels = rounds->sampler->kernels;
    const size_t voxels = (size_t)job_brick_count(job) * BRICK_VOXELS;
    float *map = reallocate(NULL, voxels, sizeof *map);
    bool *closed = allocate(voxels, sizeof *closed);
    check_gpu(kernels->read_map(rounds->state, job->first_brick, voxels, map));
    job->active =
        find_pockets(&rounds->batch.field, job, corrections->windows, map, extras->barrier, closed);
    if (!job->active)
        *result = (WidomResult){.blocked_fraction = 1, .status = STATUS_BLOCKED};
    else if ((extras->pocket_map = split_map(job, map, closed, voxels, extras)))
        check_gpu(kernels->write_map(rounds->state, job->first_brick, voxels, map));
    free(map);
    free(closed);
}

/* A second run of the jobs that have pockets, on those alone, gives the share of W that they held.
 */
static void weigh_pockets(Rounds *rounds, Extras *extras, WidomResult *results)
{
    const int count = rounds->batch.job_count;
    Goal goal = rounds->sampler->goal;
    goal.error *= POCKET_ERROR;
    for (int j = 0; j < count; j++) {
        WidomJob *job = &rounds->jobs[j];
        if (!extras[j].pocket_map)
            continue;
        check_gpu(rounds->sampler->kernels->write_map(rounds->state, job->first_brick,
                                                      (size_t)job_brick_count(job) * BRICK_VOXELS,
                                                      extras[j].pocket_map));
        rounds_restart(rounds, j, &goal, extras[j].log_negligible);
    }
    WidomResult *pockets = allocate((size_t)count, sizeof *pockets);
    rounds_run(rounds, pockets);
    for (int j = 0; j < count; j++) {
        const double log_pockets = widom_estimate(&pockets[j]).log_boltzmann;
        if (isfinite(log_pockets))
            results[j].blocked_fraction =
                1 / (1 + exp(widom_estimate(&results[j]).log_boltzmann - log_pockets));
        free(extras[j].pocket_map);
    }
    free(pockets);
}

static void add_energy(WidomResult *result, double energy, double temperature)
{
    result->log_scale -= energy / temperature;
    for (int block = 0; block < BLOCKS; block++)
        result->blocks.weighted_energy[block] += energy * result->blocks.weight[block];
}

void run_batch(Sampler *sampler, const Corrections *corrections, const Field *field, WidomJob *jobs,
               int count, WidomResult *results)
{
    Extras *extras = allocate((size_t)count, sizeof *extras);
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (int j = 0; j < count; j++)
        extras[j] = prepare_job(corrections, field, &jobs[j]);
    Rounds *rounds = rounds_survey(sampler, field, jobs, count);
    if (corrections->block_pockets) {
#pragma omp parallel for schedule(dynamic) if (count > 1)
        for (int j = 0; j < count; j++)
            block_pockets(rounds, corrections, &jobs[j], &extras[j], &results[j]);
    }
    for (int j = 0; j < count; j++)
        if (jobs[j].active)
            rounds_restart(rounds, j, &sampler->goal, -INFINITY);
    rounds_run(rounds, results);
    weigh_pockets(rounds, extras, results);
    for (int j = 0; j < count; j++)
        add_energy(&results[j], extras[j].tail, jobs[j].temperature);
    rounds_free(rounds);
    free(extras);
}
