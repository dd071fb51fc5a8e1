/* Points differ a thousandfold in the moves that they need. So the next batch joins the pool as
   soon as the device has room, and the slow points of earlier ones go on beside it. */
#include "stages/gcmc/sampling.h"

#include "base/memory.h"
#include "crystal/reach.h"
#include "device/kernels.h"
#include "energy/box/supercell.h"
#include "stages/gcmc/cohort.h"
#include "stages/gcmc/density.h"
#include "stages/gcmc/guides.h"

#include <omp.h>
#include <stdlib.h>

/* Sizes are in bytes. Finer maps can make a batch take ROOM_TO_PREPARE times its size for a while.
 */
static const double GPU_BATCH = 1e9, THREAD_BATCH = 3e7, ROOM_TO_PREPARE = 4, CPU_BATCHES_HELD = 16;
static const double MAP_BYTES = 12, GUIDE_BYTES = 5; /* for each node, and each pose */
static const double MOST_CENSUS_POINTS = 1e8;
/* Chains that keep the device busy. */
static const double GPU_CHAINS = 24000, THREAD_CHAINS = 16;
/* A GPU runs about GPU_TEAMS chains at once, and takes a few ms for the shortest launch. */
static const double GPU_TEAMS = 2000, WAVES = 1.5, SHORTEST_LAUNCH = 1.6e7, LONGEST_LAUNCH = 1e8;
/* For the guess at a run's time on one core. */
static const double PAIRS_A_SECOND = 4e9, POINT_SECONDS = 0.03, MOLECULE_COST = 3, ION_COST = 50;
/* Of a flat run: likewise, and its chains' memory in that of one with few molecules. */
static const double FLAT_SECONDS = 30, FLAT_STORES = 1000;

enum { FEW_POINTS = 64 }; /* not worth waking threads for */

USE_KERNELS(ChainKernels, chains);

typedef struct {
    const Materials *materials;
    SamplingOptions *options;
    TakeResult *take;
    void *taker;
    Work work;
    Gases gases;
    Cohort *oldest, *newest;
    PointRun **active;
    size_t active_count, active_capacity, charged_hosts;
    DeviceMemory memory;
    Buffer points, tasks;
    size_t room_for_points, room_for_tasks;
} Pool;

static bool measure(void *self, const Outline *material, Cost *cost, Fault *fault)
{
    const Pool *pool = self;
    const Gases *gases = &pool->gases;
    const double reach = longest_reach(gases->model);
    if (material->atoms == 0 && !cell_check(material->cell, &(Fault){0}))
        return true;
    const double volume = supercell_for(material->cell, material->cell, gases->model).volume;
    if (volume > LARGEST_BOX_VOLUME * (1 + 1e-9))
        return REFUSE(fault, 0, "its box, of %.3g A^3, is past the limit of %g A^3", volume,
                      LARGEST_BOX_VOLUME);
    if (!check_reach(material->cell, material->atoms, reach, fault))
        return false;
    const Cell reduced = cell_reduced(material->cell);
    const HostMaps maps = plan_maps(&reduced, material->atoms ? FIRST_SPACING : TOKEN_SPACING);
    const double nodes = (double)maps.stride;
    cost->size = nodes * MAP_BYTES * gases->maps.count;
    for (int g = 0; g < gases->guide_count; g++) {
        const PoseGrid poses = plan_poses(gases, gases->guides[g].species, &maps);
        cost->size += GUIDE_BYTES * (double)pose_count(&poses) + GUIDE_PARTS * sizeof(GuidePart);
    }
    if (pool->options->keep_density) {
        const Census census = plan_census(material->cell, material->cell);
        if ((double)census.shape[0] * census.shape[1] * census.shape[2] > MOST_CENSUS_POINTS)
            return REFUSE(fault, 0, "its map of density is past the limit of %g points",
                          MOST_CENSUS_POINTS);
        cost->size += (double)(census_points(&census) * sizeof(uint64_t)) * gases->gas->count;
    }
    cost->seconds = nodes * gases->maps.count *
                    atoms_in_reach(material->cell, material->atoms, reach) / PAIRS_A_SECOND;
    const double error = pool->options->error, effort = pool->options->moves
                                                            ? (double)pool->options->moves / 3e5
                                                            : 1e-4 / (error * error);
    for (const GasPairs *gas = gases->gas; gas < gases->gas + gases->gas_count; gas++) {
        const GasState *state = &gases->states[(size_t)(gas - gases->gas) % gases->state_count];
        const bool is_flat = state->method == SAMPLE_FLAT;
        if (is_flat && state != state->top)
            continue;
        cost->size += (is_flat ? FLAT_STORES : chains_for(pool->options)) * first_store_bytes(gas);
        cost->seconds += (is_flat ? FLAT_SECONDS : POINT_SECONDS) * fmax(effort, 0.5) * gas->count *
                         (gas->plain ? 1 : MOLECULE_COST * gas->most_sites) *
                         (gas < gases->gas + gases->state_count ? 1 : ION_COST);
    }
    return true;
}

static void start(void *self)
{
    Pool *pool = self;
    gases_send(&pool->gases, pool->options);
    pool->memory = device_memory(&pool->options->compute);
}

static int longest_first(const void *a, const void *b)
{
    const double one = (*(PointRun *const *)a)->pairs, other = (*(PointRun *const *)b)->pairs;
    return (one < other) - (one > other);
}

/* The longest that keeps the device full, so that slow points get on while others come and go. It
   need not end before any point's step does: each launch waits for its unluckiest chain. */
static double launch_pairs(const Pool *pool)
{
    const double teams =
        pool->options->compute.device == DEVICE_GPU ? GPU_TEAMS : omp_get_max_threads();
    const double shortest = fmax(SHORTEST_LAUNCH, pool->active[pool->active_count - 1]->pairs);
    for (double pairs = LONGEST_LAUNCH;; pairs /= M_SQRT2) {
        double all = 0;
        for (size_t r = 0; r < pool->active_count; r++)
            all += fmin(pairs, pool->active[r]->pairs) * pool->active[r]->point->chains;
        if (pairs <= shortest || all >= WAVES * teams * pairs)
            return pairs;
    }
}

static GasKind kind_of(const PointRun *run)
{
    return run->gas->plain                                ? PLAIN_GAS
           : run->gas->flexible                           ? FLEXIBLE_GAS
           : run->point->partners                         ? PARTNERED_GAS
           : run->point->ions || run->point->ladder.rungs ? RIGID_GAS
                                                          : LEAN_GAS;
}

/* Lays the points end to end, and lists their chains that have moves to make. The longest go first,
   so that the device is busy to the end. Returns the size. */
static size_t pack(Pool *pool, int first[GAS_KINDS + 1])
{
    size_t doubles = 0, chains = 0;
    for (size_t r = 0; r < pool->active_count; r++) {
        PointRun *run = pool->active[r];
        prepare_launch(run);
        run->packed = doubles;
        doubles += point_bytes(run->point) / sizeof(double);
        chains += (size_t)run->point->chains;
    }
    qsort(pool->active, pool->active_count, sizeof(PointRun *), longest_first);
    if (doubles > pool->room_for_points || chains > pool->room_for_tasks) {
        device_release(&pool->memory);
        pool->points =
            buffer_create(&pool->memory, pool->room_for_points = 2 * doubles, sizeof(double));
        pool->tasks =
            buffer_create(&pool->memory, pool->room_for_tasks = 2 * chains, sizeof(ChainTask));
    }
    ChainTask *task = pool->tasks.host;
    first[0] = 0;
    for (GasKind kind = 0; kind < GAS_KINDS; kind++) {
        first[kind + 1] = first[kind];
        for (size_t r = 0; r < pool->active_count; r++) {
            const PointRun *run = pool->active[r];
            const Chain *own = chains_of(run->point);
            for (int chain = 0; chain < run->point->chains; chain++)
                if (kind_of(run) == kind && own[chain].group < own[chain].end)
                    task[first[kind + 1]++] = (ChainTask){(uint32_t)run->packed, chain};
        }
    }
    const double pairs = launch_pairs(pool);
#pragma omp parallel for if (pool->active_count > FEW_POINTS)
    for (size_t r = 0; r < pool->active_count; r++) {
        PointRun *run = pool->active[r];
        set_pauses(run, pairs);
        memcpy((double *)pool->points.host + run->packed, run->point, point_bytes(run->point));
    }
    return doubles * sizeof(double);
}

static void launch(Pool *pool)
{
    Compute *compute = &pool->options->compute;
    int first[GAS_KINDS + 1];
    const size_t bytes = pack(pool, first);
    buffer_send(&pool->points, bytes);
    buffer_send(&pool->tasks, (size_t)first[GAS_KINDS] * sizeof(ChainTask));
    TIMED(compute, KERNELS(compute, chains)
                       ->run(&pool->gases.guests, pool->points.device, pool->tasks.device, first));
    buffer_fetch(&pool->points, bytes);

    bool *done = allocate(pool->active_count, sizeof *done);
#pragma omp parallel for schedule(dynamic, 8) if (pool->active_count > FEW_POINTS)
    for (size_t r = 0; r < pool->active_count; r++) {
        PointRun *run = pool->active[r];
        memcpy(run->point, (double *)pool->points.host + run->packed, point_bytes(run->point));
        done[r] = judge_point(run);
    }
    size_t kept = 0;
    for (size_t r = 0; r < pool->active_count; r++) {
        PointRun *next = done[r] ? retire_point(pool->active[r]) : pool->active[r];
        if (next)
            pool->active[kept++] = next;
    }
    pool->active_count = kept;
    free(done);
}

static void hand_over(Pool *pool)
{
    while (pool->oldest && pool->oldest->unfinished == 0) {
        Cohort *cohort = pool->oldest;
        for (size_t m = 0; m < cohort->hosts.count; m++) {
            for (size_t s = 0; s < pool->gases.state_count; s++)
                pool->options->compute.work_done += (double)cohort->results[m].states[s].moves;
            pool->take(pool->taker, &cohort->results[m]);
        }
        pool->oldest = cohort->next;
        cohort_free(cohort);
    }
}

static bool wants_more(const Pool *pool)
{
    const Compute *compute = &pool->options->compute;
    const bool on_gpu = compute->device == DEVICE_GPU;
    const double batch = batch_limit(&pool->work);
    double held = 0, chains = 0;
    for (size_t r = 0; r < pool->active_count; r++)
        chains += pool->active[r]->point->chains;
    for (const Cohort *cohort = pool->oldest; cohort; cohort = cohort->next)
        held += (double)cohort->hosts.memory.bytes;
    return chains < (on_gpu ? GPU_CHAINS : THREAD_CHAINS * omp_get_max_threads()) &&
           held < (on_gpu ? 0.9 * compute->gpu_bytes - (ROOM_TO_PREPARE + 1) * batch
                          : CPU_BATCHES_HELD * batch);
}

static void compute_batch(void *self, const Batch *batch)
{
    Pool *pool = self;
    Cohort *cohort = cohort_create(
        &pool->gases, pool->options, batch,
        hosts_prepare(&pool->gases, KERNELS(&pool->options->compute, chains), pool->options,
                      batch->crystals, batch->count, &pool->charged_hosts));
    *(pool->oldest ? &pool->newest->next : &pool->oldest) = cohort;
    pool->newest = cohort;
    pool->active = reserve(pool->active, &pool->active_capacity,
                           pool->active_count + cohort->run_count, sizeof(PointRun *));
    for (size_t r = 0; r < cohort->run_count; r++)
        if (!cohort->runs[r].awaited)
            pool->active[pool->active_count++] = &cohort->runs[r];
    const bool is_last = batch->first + batch->count == pool->materials->count;
    const double at_first = (double)pool->active_count;
    while (pool->active_count && (is_last || !wants_more(pool))) {
        launch(pool);
        progress_show(1 - (double)pool->active_count / at_first);
    }
    hand_over(pool);
}

void sample_loadings(const Materials *materials, const Model *model, const GasState *states,
                     size_t state_count, SamplingOptions *options, TakeResult *take, void *taker)
{
    Pool pool = {materials,
                 options,
                 take,
                 taker,
                 .work = {&pool, measure, start, compute_batch, &options->compute, "moves", model,
                          .gpu_batch = GPU_BATCH, .thread_batch = THREAD_BATCH,
                          .keep_going = options->keep_going},
                 .gases = gases_create(model, &options->ions, states, state_count)};
    drive(materials, &pool.work);
    sum_up_net_charges(pool.charged_hosts);
    device_release(&pool.memory);
    gases_free(&pool.gases);
    free(pool.active);
}
