/* Reduced particles on the CPU. Compiled once for each instruction set and precision. */
#include "formulas/fluid.h"

#include "base/memory.h"

#include <stdlib.h>

enum { WORTH_THREADS = 500, SUM_LANES = 2 * LANES, CHUNK = 128 };

typedef real Quad __attribute__((vector_size(4 * sizeof(real))));

typedef struct {
    Fluid fluid;
    int *bin_of;
} State;

static Point *allocate_points(size_t count)
{
    return allocate_aligned(count, sizeof(Point));
}

static const char *open_system(void **handle, const System *system, const Particle *particles)
{
    const size_t count = (size_t)system->count, clusters = (size_t)system->cluster_count;
    State *state = allocate(1, sizeof *state);
    state->bin_of = allocate(count, sizeof(int));
    state->fluid = (Fluid){
        .system = *system,
        .particles =
            memcpy(allocate(count, sizeof *particles), particles, count * sizeof *particles),
        .particle_at = allocate(count, sizeof(int)),
        .point = allocate_points(count),
        .anchor = allocate_points(count),
        .fold = allocate(count, 3 * sizeof(double)),
        .list_length = allocate(count, sizeof(int)),
        .list = allocate(count, LIST_SIZE * sizeof(uint32_t)),
        .bin_start = allocate((size_t)system->bin_count, sizeof(int)),
        .stale = allocate(clusters, sizeof(int)),
        .image_shift = allocate_points(clusters * IMAGES),
    };
    for (size_t i = 0; i < clusters * IMAGES; i++) {
        state->fluid.image_shift[i] =
            shift_of_image(&system->clusters[i / IMAGES], (int)(i % IMAGES));
        state->fluid.stale[i / IMAGES] = true;
    }
    *handle = state;
    return NULL;
}

static void close_system(void *handle)
{
    State *state = handle;
    const Fluid *fluid = &state->fluid;
    void *const arrays[] = {fluid->particles, fluid->particle_at, fluid->point,  fluid->anchor,
                            fluid->fold,      fluid->list_length, fluid->list,   fluid->bin_start,
                            fluid->stale,     fluid->image_shift, state->bin_of, state};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

/* A counting sort, which keeps each bin in the particles' own order. */
static void sort_cluster(const State *state, const Cluster *cluster)
{
    const Fluid *fluid = &state->fluid;
    const int bins = cluster->grid.bins[0] * cluster->grid.bins[1] * cluster->grid.bins[2],
              end = cluster->first + cluster->count;
    int *start = &fluid->bin_start[cluster->first_bin];
    memset(start, 0, ((size_t)bins + 1) * sizeof *start);
    double fold[3];
    for (int i = cluster->first; i < end; i++)
        fluid->bin_start[state->bin_of[i] = fold_particle(cluster, &fluid->particles[i], fold)]++;
    for (int bin = 0, sum = cluster->first; bin <= bins; bin++)
        start[bin] = sum += start[bin];
    for (int i = end - 1; i >= cluster->first; i--)
        fluid->particle_at[--fluid->bin_start[state->bin_of[i]]] = i;
    for (int slot = cluster->first; slot < end; slot++)
        anchor_slot(fluid, slot);
}

/* Vectors from one particle to others wait here, to be summed a whole register at a time. */
typedef struct {
    real apart[3][CHUNK + SUM_LANES];
    int count;
    real cutoff_squared, spring;
    real force[3][SUM_LANES], s[SUM_LANES], s_squared[SUM_LANES], r_squared[SUM_LANES],
        pairs[SUM_LANES];
} Queue;

FORMULA void sum_queue_as(Queue *queue, bool full)
{
    const real far = (real)1e15, limit = queue->cutoff_squared, spring = queue->spring;
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < SUM_LANES; i++)
            queue->apart[k][queue->count + i] = far;
    for (int first = 0; first < queue->count; first += SUM_LANES) {
        AS_VECTOR
        for (int i = 0; i < SUM_LANES; i++) {
            const real x = queue->apart[0][first + i], y = queue->apart[1][first + i],
                       z = queue->apart[2][first + i];
            const real r2 = x * x + y * y + z * z, counts = r2 < limit ? 1 : 0;
            const real inverse2 = counts / r2, s = inverse2 * inverse2 * inverse2;
            const real pull = pair_pull(s, inverse2, counts * spring);
            queue->force[0][i] += pull * x;
            queue->force[1][i] += pull * y;
            queue->force[2][i] += pull * z;
            if (full) {
                queue->s[i] += s;
                queue->s_squared[i] += s * s;
                queue->r_squared[i] += counts * r2;
                queue->pairs[i] += counts;
            }
        }
    }
    queue->count = 0;
}

static void sum_queue(Queue *queue, bool full)
{
    if (full)
        sum_queue_as(queue, true);
    else
        sum_queue_as(queue, false);
}

static void queue_run(Queue *queue, const Point *points, int first, int end, Point from, bool full)
{
    while (first < end) {
        const int held = queue->count,
                  taken = end - first < CHUNK - held ? end - first : CHUNK - held;
        for (int i = 0; i < taken; i++)
            for (int k = 0; k < 3; k++)
                queue->apart[k][held + i] = points[first + i].at[k] - from.at[k];
        first += taken;
        queue->count += taken;
        if (queue->count == CHUNK)
            sum_queue(queue, full);
    }
}

/* Leaves out the slot itself. */
static void queue_others(Queue *queue, const Fluid *fluid, int slot, const AtomRun *run, bool full)
{
    const Point from = seen_from(fluid, slot, run);
    const bool has_self =
        !run->image[0] && !run->image[1] && !run->image[2] && run->first <= slot && slot < run->end;
    queue_run(queue, fluid->point, run->first, has_self ? slot : run->end, from, full);
    if (has_self)
        queue_run(queue, fluid->point, slot + 1, run->end, from, full);
}

static void queue_list(Queue *queue, const Fluid *fluid, int slot)
{
    const uint32_t *list = &fluid->list[(size_t)slot * LIST_SIZE];
    const Point *shifts = &fluid->image_shift[(size_t)fluid->system.cluster_of[slot] * IMAGES];
    const int length = fluid->list_length[slot];
    Point apart[LIST_SIZE];
    Quad own, other, shift;
    memcpy(&own, &fluid->point[slot], sizeof own);
    for (int i = 0; i < length; i++) {
        memcpy(&other, &fluid->point[list[i] & SLOT_MASK], sizeof other);
        memcpy(&shift, &shifts[list[i] >> SLOT_BITS], sizeof shift);
        other += shift - own;
        memcpy(&apart[i], &other, sizeof other);
    }
    queue_run(queue, apart, 0, length, (Point){{0}}, false);
}

static void force_on(const Fluid *fluid, int slot, double dt, bool full)
{
    const Cluster *cluster = cluster_at(fluid, slot);
    Queue queue;
    memset(queue.force, 0, sizeof queue - offsetof(Queue, force));
    queue.count = 0;
    queue.cutoff_squared = (real)fmin(cluster->cutoff * cluster->cutoff, 1e29);
    queue.spring = (real)fluid->system.spring;
    AtomRun run = {.first = cluster->first, .end = cluster->first + cluster->count};
    if (!cluster->periodic)
        queue_others(&queue, fluid, slot, &run, full);
    else if (cluster->listed && fluid->list_length[slot] != UNLISTED)
        queue_list(&queue, fluid, slot);
    else
        for (BinWalk walk = walk_from(fluid, cluster, slot);
             bin_walk_next(&walk, &cluster->grid, &fluid->bin_start[cluster->first_bin], &run);)
            queue_others(&queue, fluid, slot, &run, full);
    sum_queue(&queue, full);
    PairSums sums = {0};
    for (int i = 0; i < SUM_LANES; i++)
        merge_sums(&sums, &(PairSums){{queue.force[0][i], queue.force[1][i], queue.force[2][i]},
                                      queue.s[i],
                                      queue.s_squared[i],
                                      queue.r_squared[i],
                                      queue.pairs[i]});
    finish_slot(fluid, slot, &sums, dt, full);
}

/* Every thread of a team calls this. */
static void compute_forces(const State *state, double dt, bool full)
{
    const Fluid *fluid = &state->fluid;
    const System *system = &fluid->system;
#pragma omp for schedule(dynamic)
    for (int c = 0; c < system->cluster_count; c++)
        if (fluid->stale[c])
            sort_cluster(state, &system->clusters[c]);
#pragma omp for schedule(dynamic, 128)
    for (int slot = 0; slot < system->count; slot++) {
        if (fluid->stale[system->cluster_of[slot]] && cluster_at(fluid, slot)->listed)
            list_slot(fluid, slot, &fluid->list[(size_t)slot * LIST_SIZE], 1);
        force_on(fluid, slot, dt, full);
    }
#pragma omp single
    memset(fluid->stale, 0, (size_t)system->cluster_count * sizeof *fluid->stale);
}

static const char *advance(void *handle, uint64_t first, uint64_t steps, int *runaway)
{
    const State *state = handle;
    const Fluid *fluid = &state->fluid;
    const int count = fluid->system.count;
    int worst = -1;
    for (uint64_t step = 0; step < steps + (steps == 0) && worst < 0; step++) {
#pragma omp parallel if (count > WORTH_THREADS)
        {
#pragma omp for schedule(static) reduction(max : worst)
            for (int slot = 0; slot < (steps ? count : 0); slot++) {
                bool stale;
                const int cluster = fluid->system.cluster_of[slot];
                if (!start_slot(fluid, slot, first + step, &stale))
                    worst = cluster;
                if (stale)
                    __atomic_store_n(&fluid->stale[cluster], true, __ATOMIC_RELAXED);
            }
            compute_forces(state, steps ? fluid->system.dt : 0, step + 1 >= steps);
        }
    }
    *runaway = worst;
    return NULL;
}

static const char *read_particles(void *handle, Particle *particles)
{
    const State *state = handle;
    memcpy(particles, state->fluid.particles,
           (size_t)state->fluid.system.count * sizeof *particles);
    return NULL;
}

const DynamicsKernels KERNEL_NAME(fluid) = {open_system, advance, read_particles, close_system};
