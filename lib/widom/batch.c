#include "widom/batch.h"

#include "base/memory.h"
#include "crystal/binned.h"
#include "cuda/kernels.h"
#include "field/field.h"
#include "widom/pockets.h"

#include <omp.h>
#include <stdlib.h>

/* Orientations that the survey tries in each voxel: always, and near the barrier. */
enum { TURNS = 2, TURNS_FOR_POCKETS = 16 };
/* Blocked pockets matter only as a share of W: to this many times the goal's error, and not at all
   below this share of the best open voxel's weight. */
static const double POCKET_ERROR = 3, NEGLIGIBLE = 1e-4;

static const double LONGEST_BRICK = 4.8; /* Å */
static const double MOST_BRICKS = 1 << 20;

DECLARE_CPU_KERNELS(WidomKernels, widom);
DECLARE_CPU_KERNELS(WindowKernels, window);

void choose_kernels(const Compute *compute, Sampler *sampler, Corrections *corrections)
{
    static const WidomKernels *const cpu[][PRECISION_COUNT] = CPU_KERNELS(widom);
    static const WidomKernels *const gpu[] = GPU_KERNELS(widom);
    static const WindowKernels *const windows[][PRECISION_COUNT] = CPU_KERNELS(window);
    const bool on_gpu = compute->device == DEVICE_GPU;
    sampler->kernels = CHOOSE_KERNELS(compute, cpu, gpu);
    sampler->launch_insertions = on_gpu ? 4e9 : 4e6 * omp_get_max_threads();
    corrections->windows = windows[compute->instruction_set][compute->precision];
}

bool check_bricks(const Cell *cell, Fault *fault)
{
    return cut_cell(cell, LONGEST_BRICK, (int[3]){0}) <= MOST_BRICKS ||
           REFUSE(fault, 0, "the cell, of %.3g A^3, is past the limit of about 1e8 A^3",
                  cell_volume(cell));
}

double cut_bricks(const char *name, const Cell *cell, int bricks[3])
{
    Fault fault;
    const double count = cut_cell(cell, LONGEST_BRICK, bricks);
    if (count > MOST_BRICKS && !check_bricks(cell, &fault))
        fail_in_file(name, &fault);
    return count;
}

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
    job->turns = is_molecule(guest) ? TURNS : 1;
    job->most_turns =
        is_molecule(guest) && corrections->block_pockets ? TURNS_FOR_POCKETS : job->turns;
    job->low_enough = (float)surely_below(extras.barrier);
    job->cost = guest->plain
                    ? 1
                    : guest->site_count * (guest->charged ? 2 : 1) * (is_molecule(guest) ? 2 : 1);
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

float *map_open_pores(Sampler *sampler, const Corrections *corrections, const Field *field,
                      WidomJob *job)
{
    Extras extras = prepare_job(corrections, field, job);
    Rounds *rounds = rounds_survey(sampler, field, job, 1);
    block_pockets(rounds, corrections, job, &extras, &(WidomResult){0});
    const size_t voxels = (size_t)job_brick_count(job) * BRICK_VOXELS;
    float *map = job->active ? reallocate(NULL, voxels, sizeof *map) : NULL;
    if (map)
        check_gpu(sampler->kernels->read_map(rounds->state, 0, voxels, map));
    free(extras.pocket_map);
    rounds_free(rounds);
    return map;
}

/* A second run of the jobs that have pockets, on those alone, gives the share of W that they
   held. */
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
