#include "energy/widom/batch.h"

#include "base/memory.h"
#include "crystal/binned.h"
#include "device/kernels.h"
#include "energy/potential.h"
#include "energy/widom/anchors.h"

#include <omp.h>
#include <stdlib.h>

/* Orientations that the survey tries in each voxel: always, and near the barrier. */
enum { TURNS = 2, TURNS_FOR_POCKETS = 16 };
/* Blocked pockets matter only as a share of W: to this many times the goal's error, and not at all
   below this share of the best open voxel's weight. */
static const double POCKET_ERROR = 3, NEGLIGIBLE = 1e-4;
/* A result hangs on the marginal basins if they hold this share of W, found to this error. */
static const double MARGINAL_SHARE = 0.01, MARGINAL_ERROR = 0.1;
/* In units of T. The survey tries harder near this barrier whatever the given one is, as a map that
   changed with the barrier could make a higher one block more. */
static const double USUAL_BARRIER = 15;

static const double LONGEST_TILE = 4.8; /* Å */
static const double MOST_TILES = 1 << 20;

/* Atoms beyond SURVEY_SIGMAS times σ vary the energy by some tens of kelvin, which matters to the
   map only below COLD. Those inside SCREENING_SIGMAS are enough to tell that a voxel overlaps. */
static const double SURVEY_SIGMAS = 2, COLD = 200, SCREENING_SIGMAS = 0.9;
static const double LEAST_SURVEY_REACH = 1; /* Å, for a guest with no size */
/* The survey sees voxels' centres only. A pocket's true floor is taken to be no lower than
   FLOOR_SHARE of a repulsive energy seen there, less FLOOR_MARGIN. */
static const double FLOOR_SHARE = 0.3, FLOOR_MARGIN = 2000 /* K */;
/* A site costs this many times more if it has a charge, and again if its guest turns. */
enum { CHARGE_COST = 2, TURN_COST = 2 };
/* Insertions in one launch: about a second's worth, so that progress can be shown. */
static const double GPU_LAUNCH = 4e9, THREAD_LAUNCH = 4e6;

USE_KERNELS(WidomKernels, widom);
USE_CPU_KERNELS(WindowKernels, window);

void choose_kernels(Compute *compute, Sampler *sampler, Corrections *corrections)
{
    const bool on_gpu = compute->device == DEVICE_GPU;
    sampler->compute = compute;
    sampler->kernels = KERNELS(compute, widom);
    sampler->launch_insertions = on_gpu ? GPU_LAUNCH : THREAD_LAUNCH * omp_get_max_threads();
    corrections->windows = CPU_KERNELS(compute, window);
}

bool check_tiles(const Cell *cell, Fault *fault)
{
    return cut_cell(cell, LONGEST_TILE, (int[3]){0}) <= MOST_TILES ||
           REFUSE(fault, 0, "the cell, of %.3g A^3, is past the limit of about 1e8 A^3",
                  cell_volume(cell));
}

double cut_tiles(const Cell *cell, int tiles[3])
{
    return cut_cell(cell, LONGEST_TILE, tiles);
}

/* Parts of a map that are sampled by themselves, after the open pores. */
enum { CLOSED_PART, MARGINAL_PART, PARTS };

typedef struct {
    double tail, barrier; /* K; the barrier is for energies without the tail */
    float *part[PARTS];   /* the survey of that part alone, if it matters */
    bool marginal;
    double log_negligible;
} Extras;

static Extras prepare_job(const Corrections *corrections, const Potential *potential, WidomJob *job)
{
    const Species *guest = &potential->model.species[job->guest],
                  *whole = &potential->model.species[job->whole];
    const PairTotals totals = potential_totals(potential, job->host, job->guest);
    const double reach = fmin(
        potential->model.cutoff,
        job->temperature < COLD ? INFINITY : fmax(SURVEY_SIGMAS * totals.size, LEAST_SURVEY_REACH));
    const Extras extras = {.tail = guest->flexible
                                       ? potential_totals(potential, job->host, job->whole).tail
                                       : totals.tail,
                           .barrier = corrections->barrier * job->temperature - totals.tail};
    job->screening_reach = (float)fmin(potential->model.cutoff, SCREENING_SIGMAS * totals.size);
    job->survey_reach = (float)reach;
    job->survey_offset =
        (float)(tail_beyond(&totals, reach) - tail_beyond(&totals, potential->model.cutoff));
    job->turns = is_molecule(guest) ? TURNS : 1;
    job->most_turns =
        is_molecule(guest) && corrections->block_pockets ? TURNS_FOR_POCKETS : job->turns;
    job->low_enough = (float)surely_below(guest, USUAL_BARRIER * job->temperature);
    job->cost = guest->plain ? 1
                             : whole->site_count * (whole->charged ? CHARGE_COST : 1) *
                                   (is_molecule(guest) ? TURN_COST : 1);
    job->active = true;
    return extras;
}

static size_t voxels_of(const WidomJob *job)
{
    return (size_t)job_tile_count(job) * TILE_VOXELS;
}

/* Returns the job's map, which the caller frees. */
static float *read_pockets(const Rounds *rounds, const Corrections *corrections,
                           const WidomJob *job, double barrier, Pockets *pockets)
{
    float *map = reallocate(NULL, voxels_of(job), sizeof *map);
    rounds->sampler->kernels->read_map(rounds->state, job->first_tile, voxels_of(job), map);
    *pockets = find_pockets(&rounds->batch.potential, job, corrections->windows, map, barrier);
    return map;
}

static float lowest_where(const WidomJob *job, const float *map, const bool *mask, bool value)
{
    enum { ABREAST = 16 };                        /* minima that need not wait for each other */
    const uint8_t *bytes = (const uint8_t *)mask; /* GCC makes no vectors of bool */
    float least[ABREAST], lowest = INFINITY;
    for (int i = 0; i < ABREAST; i++)
        least[i] = INFINITY;
    for (size_t first = 0; first < voxels_of(job); first += ABREAST)
#pragma omp simd
        for (size_t i = 0; i < ABREAST; i++) {
            const float energy = map[first + i] + (bytes[first + i] == value ? 0 : INFINITY);
            least[i] = energy < least[i] ? energy : least[i];
        }
    for (int i = 0; i < ABREAST; i++)
        lowest = fminf(lowest, least[i]);
    return lowest;
}

/* The map with all but `mask` out of bounds, or NULL if even its floor is too high to matter. */
static float *part_of(const WidomJob *job, const float *map, const bool *mask, double lowest_open)
{
    const double lowest = lowest_where(job, map, mask, true);
    if (fmin(lowest, FLOOR_SHARE * lowest) - FLOOR_MARGIN >
        lowest_open - log(NEGLIGIBLE) * job->temperature)
        return NULL;
    float *part = reallocate(NULL, voxels_of(job), sizeof *part);
    for (size_t v = 0; v < voxels_of(job); v++)
        part[v] = mask[v] ? map[v] : INFINITY;
    return part;
}

static void put_out_of_bounds(const WidomJob *job, float *map, const bool *closed)
{
    for (size_t v = 0; v < voxels_of(job); v++)
        map[v] = closed[v] ? INFINITY : map[v];
}

static void block_pockets(const Rounds *rounds, const Corrections *corrections, WidomJob *job,
                          Extras *extras, WidomResult *result)
{
    Pockets pockets;
    float *map = read_pockets(rounds, corrections, job, extras->barrier, &pockets);
    extras->marginal = pockets.marginal && !pockets.any_surely_open;
    job->active = pockets.any_open;
    if (job->active) {
        const double lowest_open = lowest_where(job, map, pockets.closed, false);
        extras->log_negligible =
            log(NEGLIGIBLE / (double)voxels_of(job)) - lowest_open / job->temperature;
        extras->part[CLOSED_PART] = part_of(job, map, pockets.closed, lowest_open);
        if (pockets.marginal && !extras->marginal)
            extras->part[MARGINAL_PART] = part_of(job, map, pockets.marginal, lowest_open);
    } else {
        *result = (WidomResult){.blocked_fraction = 1, .status = STATUS_BLOCKED};
    }
    /* A bulky guest's map can miss a whole pocket, which the sampling might then find. */
    if (extras->part[CLOSED_PART] ||
        (job->active && is_bulky(&rounds->batch.potential.model.species[job->guest]))) {
        put_out_of_bounds(job, map, pockets.closed);
        rounds->sampler->kernels->write_map(rounds->state, job->first_tile, voxels_of(job), map);
    }
    free(map);
    pockets_free(&pockets);
}

static Extras *prepare_jobs(const Corrections *corrections, const Potential *potential,
                            WidomJob *jobs, int count)
{
    Extras *extras = allocate((size_t)count, sizeof *extras);
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (int j = 0; j < count; j++)
        extras[j] = prepare_job(corrections, potential, &jobs[j]);
    return extras;
}

void survey_pockets(Sampler *sampler, const Corrections *corrections, const Potential *potential,
                    WidomJob *jobs, int count, Pockets *pockets, float **maps)
{
    Potential anchored = anchored_create(potential, jobs, count);
    Extras *extras = prepare_jobs(corrections, &anchored, jobs, count);
    Rounds *rounds = rounds_survey(sampler, &anchored, jobs, count);
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (int j = 0; j < count; j++) {
        float *map = read_pockets(rounds, corrections, &jobs[j], extras[j].barrier, &pockets[j]);
        put_out_of_bounds(&jobs[j], map, pockets[j].closed);
        if (maps)
            maps[j] = map;
        else
            free(map);
    }
    rounds_free(rounds);
    anchored_free(&anchored);
    free(extras);
}

/* Runs the jobs that have this part again, on it alone. Returns its W over that of the open pores,
   for each job. */
static double *weigh_part(Rounds *rounds, int part, const Goal *goal, Extras *extras,
                          const WidomResult *results)
{
    const int count = rounds->batch.job_count;
    for (int j = 0; j < count; j++) {
        const WidomJob *job = &rounds->jobs[j];
        if (!extras[j].part[part])
            continue;
        rounds->sampler->kernels->write_map(rounds->state, job->first_tile, voxels_of(job),
                                            extras[j].part[part]);
        rounds_restart(rounds, j, goal, extras[j].log_negligible);
    }
    WidomResult *found = allocate((size_t)count, sizeof *found);
    double *ratio = allocate((size_t)count, sizeof *ratio);
    rounds_run(rounds, found);
    for (int j = 0; j < count; j++) {
        const double log_part = widom_estimate(&found[j]).log_boltzmann;
        if (isfinite(log_part))
            ratio[j] = exp(log_part - widom_estimate(&results[j]).log_boltzmann);
        free(extras[j].part[part]);
    }
    free(found);
    return ratio;
}

static void weigh_pockets(Rounds *rounds, Extras *extras, WidomResult *results)
{
    Goal goal = rounds->sampler->goal;
    goal.error *= POCKET_ERROR;
    double *closed = weigh_part(rounds, CLOSED_PART, &goal, extras, results);
    goal.error = MARGINAL_ERROR;
    double *marginal = weigh_part(rounds, MARGINAL_PART, &goal, extras, results);
    for (int j = 0; j < rounds->batch.job_count; j++) {
        if (closed[j] > 0)
            results[j].blocked_fraction = 1 / (1 + 1 / closed[j]);
        if (extras[j].marginal || marginal[j] > MARGINAL_SHARE)
            results[j].status = STATUS_NEAR_BARRIER;
    }
    free(closed);
    free(marginal);
}

static void add_energy(WidomResult *result, double energy, double temperature)
{
    result->log_scale -= energy / temperature;
    for (int block = 0; block < BLOCKS; block++)
        result->blocks.weighted_energy[block] += energy * result->blocks.weight[block];
}

void run_batch(Sampler *sampler, const Corrections *corrections, const Potential *potential,
               WidomJob *jobs, int count, WidomResult *results)
{
    Potential anchored = anchored_create(potential, jobs, count);
    Extras *extras = prepare_jobs(corrections, &anchored, jobs, count);
    Rounds *rounds = rounds_survey(sampler, &anchored, jobs, count);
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
    anchored_free(&anchored);
    free(extras);
}
