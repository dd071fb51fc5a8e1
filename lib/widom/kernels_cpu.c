/* Widom insertion on the CPU. Compiled once for each instruction set and precision. */
#include "base/memory.h"
#include "field/gather.h"
#include "formulas/pose_choice.h"
#include "formulas/scouts.h"

#include <omp.h>
#include <stdlib.h>

enum { SUM_LANES = 16 };

typedef struct {
    const WidomBatch *batch;
    float *map;   /* fixed during a round */
    float *found; /* the map, lowered by the round's insertions */
    float *lowest;
    Neighbor *lists; /* LISTS for each thread */
    size_t list_size;
} State;

static const char *open_batch(void **handle, const WidomBatch *batch)
{
    const size_t bricks = (size_t)batch->brick_count;
    State *state = allocate(1, sizeof *state);
    *state = (State){.batch = batch,
                     .map = reallocate(NULL, bricks * BRICK_VOXELS, sizeof(float)),
                     .found = reallocate(NULL, bricks * BRICK_VOXELS, sizeof(float)),
                     .lowest = allocate(bricks, sizeof(float)),
                     .list_size = (size_t)batch->field.most_neighbors};
    state->lists = reallocate(NULL, LISTS * state->list_size * (size_t)omp_get_max_threads(),
                              sizeof(Neighbor));
    *handle = state;
    return NULL;
}

static void close_batch(void *handle)
{
    State *state = handle;
    free(state->map);
    free(state->found);
    free(state->lowest);
    free(state->lists);
    free(state);
}

static const WidomJob *job_of(const State *state, int brick)
{
    return &state->batch->jobs[state->batch->job_of_brick[brick]];
}

static const FieldGuest *guest_of(const State *state, const WidomJob *job)
{
    return &state->batch->field.guests[job->guest];
}

static Surroundings surround(const State *state, const WidomJob *job, const Box *box, Terms terms,
                             int list)
{
    Surroundings around = surroundings_of(&state->batch->field, job->host, job->guest, box, terms);
    gather(&around, box,
           &state->lists[state->list_size * (size_t)(LISTS * omp_get_thread_num() + list)]);
    return around;
}

/* The one copy of the pair loops. */
__attribute__((noinline)) static void energies_of(const Surroundings *around, const Poses *poses,
                                                  real energy[POSES])
{
    pose_energies(around, around->guest->plain, poses, energy);
}

/* Whole vectors are read, so entries past the count must be voxels too. */
typedef struct {
    int voxel[BRICK_VOXELS], count;
} VoxelList;

static void survey_voxels(const State *state, int brick, int turn, const VoxelList *list,
                          Terms terms, float offset, float energies[BRICK_VOXELS])
{
    const WidomJob *job = job_of(state, brick);
    if (list->count == 0)
        return;
    const VoxelBox region =
        voxel_box(&state->batch->field.hosts[job->host].grid, job, brick, 0, BRICK_VOXELS);
    const Surroundings around = surround(state, job, &region.box, terms, FULL_LIST);
    for (int first = 0; first < list->count; first += POSES) {
        Poses poses;
        real energy[POSES];
        place_for_survey(&region, &list->voxel[first], turn, is_molecule(around.guest), &poses);
        energies_of(&around, &poses, energy);
        for (int i = 0; i < POSES && first + i < list->count; i++)
            energies[list->voxel[first + i]] = (float)energy[i] + offset;
    }
}

static void survey_brick(const State *state, int brick)
{
    const WidomJob *job = job_of(state, brick);
    const Field *field = &state->batch->field;
    float *found = &state->found[(size_t)brick * BRICK_VOXELS], energies[BRICK_VOXELS];
    for (int voxel = 0; voxel < BRICK_VOXELS; voxel++)
        found[voxel] = energies[voxel] = INFINITY;
    for (int turn = 0; turn < job->most_turns; turn++) {
        VoxelList wanted = {0}, clear = {0};
        for (int voxel = 0; voxel < BRICK_VOXELS; voxel++) {
            wanted.voxel[wanted.count] = voxel;
            wanted.count += survey_wants(job, turn, found[voxel]);
        }
        survey_voxels(state, brick, turn, &wanted, screening_terms(job), 0, energies);
        const float limit = screening_energy(field, job);
        for (int i = 0; i < wanted.count; i++) {
            clear.voxel[clear.count] = wanted.voxel[i];
            clear.count += energies[wanted.voxel[i]] < limit;
        }
        survey_voxels(state, brick, turn, &clear, survey_terms(field, job), job->survey_offset,
                      energies);
        for (int voxel = 0; voxel < BRICK_VOXELS; voxel++)
            found[voxel] = energies[voxel] < found[voxel] ? energies[voxel] : found[voxel];
    }
}

static const char *survey(void *handle)
{
    const State *state = handle;
#pragma omp parallel for schedule(dynamic, 4)
    for (int brick = 0; brick < state->batch->brick_count; brick++)
        if (job_of(state, brick)->active)
            survey_brick(state, brick);
    return NULL;
}

static void scout_brick(const State *state, int brick)
{
    float *found = &state->found[(size_t)brick * BRICK_VOXELS];
    const WidomJob *job = job_of(state, brick);
    const Field *field = &state->batch->field;
    const Box box = voxel_box(&field->hosts[job->host].grid, job, brick, 0, BRICK_VOXELS).box;
    const Surroundings around = surround(state, job, &box, survey_terms(field, job), FULL_LIST),
                       near = surround(state, job, &box, rough_terms(field), ROUGH_LIST);
    for (int first = 0; first < SCOUTS; first += POSES) {
        Poses poses;
        int voxel[POSES];
        real energy[POSES];
        send_scouts(&near, &box, first, &poses, voxel);
        energies_of(&around, &poses, energy);
        for (int i = 0; i < POSES; i++)
            if (found[voxel[i]] < INFINITY)
                found[voxel[i]] = pp_min(found[voxel[i]], (float)energy[i] + job->survey_offset);
    }
}

static const char *scout(void *handle)
{
    const State *state = handle;
#pragma omp parallel for schedule(dynamic, 4)
    for (int brick = 0; brick < state->batch->brick_count; brick++)
        if (job_of(state, brick)->active && is_molecule(guest_of(state, job_of(state, brick))))
            scout_brick(state, brick);
    return NULL;
}

static void spread_into_map(const State *state, const WidomJob *job, int brick)
{
    const float *found = &state->found[(size_t)job->first_brick * BRICK_VOXELS];
    int part[3][HALO_SIDE];
    for (int axis = 0; axis < 3; axis++)
        for (int step = 0; step < HALO_SIDE; step++)
            part[axis][step] = halo_part(job, brick, axis, step);
    float halo[HALO_VOXELS], other[HALO_VOXELS];
    for (int z = 0; z < HALO_SIDE; z++)
        for (int y = 0; y < HALO_SIDE; y++) {
            const float *from = &found[part[1][y] + part[2][z]];
            float *row = &halo[(z * HALO_SIDE + y) * HALO_SIDE];
            row[0] = from[part[0][0]];
            for (int x = 0; x < BRICK_SIDE; x += 2) /* such pairs are neighbours in Morton order */
                memcpy(&row[1 + x], &from[part[0][1] + spread_bits(x)], 2 * sizeof *row);
            row[HALO_SIDE - 1] = from[part[0][HALO_SIDE - 1]];
        }
    for (int i = HALO_PLANE; i < HALO_VOXELS - HALO_PLANE; i++)
        other[i] = spread_along(halo, i, HALO_PLANE, job->rise);
    for (int i = HALO_PLANE + HALO_SIDE; i < HALO_VOXELS - HALO_PLANE - HALO_SIDE; i++)
        halo[i] = spread_along(other, i, HALO_SIDE, job->rise);
    for (int i = HALO_PLANE + 1; i < HALO_VOXELS - HALO_PLANE - 1; i++)
        other[i] = spread_along(halo, i, 1, job->rise);
    const size_t first = (size_t)brick * BRICK_VOXELS;
    float *map = &state->map[first];
    for (int z = 0; z < BRICK_SIDE; z++)
        for (int y = 0; y < BRICK_SIDE; y++)
            for (int x = 0; x < BRICK_SIDE; x += 2)
                memcpy(&map[spread_bits(x) | spread_bits(y) << 1 | spread_bits(z) << 2],
                       &other[1 + x + (1 + y) * HALO_SIDE + (1 + z) * HALO_PLANE], 2 * sizeof *map);
    for (size_t voxel = 0; voxel < BRICK_VOXELS; voxel++)
        map[voxel] = map_entry(state->found[first + voxel], map[voxel]);
}

/* The loops keep SUM_LANES partial results, which lets the compiler vectorise them as written. */
static BrickSummary summarise_brick(const float *map, float steepness)
{
    float least[SUM_LANES], sums[RUNGS][SUM_LANES] = {{0}};
    memcpy(least, map, sizeof least);
    for (int first = 0; first < BRICK_VOXELS; first += SUM_LANES)
#pragma omp simd
        for (int i = 0; i < SUM_LANES; i++)
            least[i] = map[first + i] < least[i] ? map[first + i] : least[i];
    BrickSummary summary = {.lowest = INFINITY};
    for (int i = 0; i < SUM_LANES; i++)
        summary.lowest = least[i] < summary.lowest ? least[i] : summary.lowest;

    for (int first = 0; first < BRICK_VOXELS; first += SUM_LANES)
#pragma GCC unroll 1
        for (int i = 0; i < SUM_LANES; i++) {
            float weight[RUNGS];
            rung_weights(map[first + i] - summary.lowest, steepness, weight);
            UNROLL
            for (int r = 0; r < RUNGS; r++)
                sums[r][i] += weight[r];
        }
    for (int r = 0; r < RUNGS; r++)
        for (int i = 0; i < SUM_LANES; i++)
            summary.rung[r] += sums[r][i];
    return summary;
}

static const char *summarise(void *handle, BrickSummary *summaries)
{
    const State *state = handle;
#pragma omp parallel for schedule(dynamic, 32)
    for (int brick = 0; brick < state->batch->brick_count; brick++) {
        const WidomJob *job = job_of(state, brick);
        if (!job->active)
            continue;
        const size_t first = (size_t)brick * BRICK_VOXELS;
        spread_into_map(state, job, brick);
        summaries[brick] = summarise_brick(&state->map[first], job->steepness);
        state->lowest[brick] = summaries[brick].lowest;
    }
    return NULL;
}

/* Tasks of one brick may run at once. A minimum comes out the same in any order. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the atomic writes it */
static void lower_to(float *entry, float energy)
{
    float seen;
    __atomic_load(entry, &seen, __ATOMIC_RELAXED);
    while (energy < seen && !__atomic_compare_exchange(entry, &seen, &energy, true,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

/* A task at work. Insertions of all its blocks queue up here until they fill the vectors. */
typedef struct {
    const State *state;
    const WidomJob *job;
    const WidomTask *task;
    uint32_t tickets[BRICK_VOXELS + 1];
    BlockDraw draws[BLOCKS];
    VoxelBox region;
    Surroundings around, near;
    Insertions drawn;
    int block[POSES], queued;
    BlockSums sums;
} Sampling;

static void score_queue(Sampling *work, int first_voxel)
{
    float *found = &work->state->found[(size_t)work->task->brick * BRICK_VOXELS];
    Poses poses;
    real energy[POSES], factor[POSES];
    double weight[POSES];
    find_voxels(&work->drawn, work->tickets, first_voxel, work->task->box_voxels);
    choose_poses(&work->near, &work->drawn, &work->region, work->job->temperature,
                 is_molecule(work->around.guest), &poses, factor);
    energies_of(&work->around, &poses, energy);
    weigh_insertions(work->job, &work->drawn, work->tickets, factor, energy, weight);
    for (int i = 0; i < work->queued; i++) {
        work->sums.weight[work->block[i]] += weight[i];
        work->sums.weighted_energy[work->block[i]] += weight[i] * energy[i];
        lower_to(&found[work->drawn.voxel[i]], (float)energy[i]);
    }
    work->queued = 0;
}

static void sample_box(Sampling *work, int first_voxel)
{
    const WidomTask *task = work->task;
    const Field *field = &work->state->batch->field;
    const double from = voxel_place(task, work->tickets, first_voxel);
    const double to = voxel_place(task, work->tickets, first_voxel + task->box_voxels);
    if (from >= to)
        return;
    work->region = voxel_box(&field->hosts[work->job->host].grid, work->job, task->brick,
                             first_voxel, task->box_voxels);
    const bool molecule = is_molecule(guest_of(work->state, work->job));
    work->around.field = NULL; /* a box with no insertion needs no search */
    for (int block = 0; block < BLOCKS; block++) {
        const BlockDraw *draw = &work->draws[block];
        const int64_t end = first_insertion(draw, to);
        for (int64_t insertion = first_insertion(draw, from); insertion < end; insertion++) {
            if (!work->around.field) {
                work->around = surround(work->state, work->job, &work->region.box,
                                        round_terms(field, work->job), FULL_LIST);
                if (molecule)
                    work->near = surround(work->state, work->job, &work->region.box,
                                          rough_terms(field), ROUGH_LIST);
            }
            const int slot = work->queued++;
            work->block[slot] = block;
            draw_insertion(draw, insertion, molecule, &work->drawn, slot);
            if (work->queued == POSES)
                score_queue(work, first_voxel);
        }
    }
    if (work->queued)
        score_queue(work, first_voxel);
}

static void sample_task(const State *state, const WidomTask *task, BlockSums *sums)
{
    Sampling work = {.state = state, .job = job_of(state, task->brick), .task = task};
    const float *map = &state->map[(size_t)task->brick * BRICK_VOXELS];
    const BrickProposal proposal = brick_proposal(work.job, state->lowest[task->brick]);
    for (int voxel = 0; voxel < BRICK_VOXELS; voxel++)
        work.tickets[voxel + 1] = voxel_tickets(&proposal, map[voxel]);
    for (int voxel = 0; voxel < BRICK_VOXELS; voxel++)
        work.tickets[voxel + 1] += work.tickets[voxel];
    for (int block = 0; block < BLOCKS; block++)
        work.draws[block] =
            block_draw(work.job, task, work.tickets, is_molecule(guest_of(state, work.job)), block);

    for (int first_voxel = 0; first_voxel < BRICK_VOXELS; first_voxel += task->box_voxels)
        sample_box(&work, first_voxel);
    const double scale = task_scale(work.job, task, work.tickets);
    for (int block = 0; block < BLOCKS; block++) {
        sums->weight[block] = scale * work.sums.weight[block];
        sums->weighted_energy[block] = scale * work.sums.weighted_energy[block];
    }
}

static const char *sample(void *handle, const WidomTask *tasks, int count, BlockSums *sums)
{
    const State *state = handle;
    BlockSums *parts = reallocate(NULL, (size_t)count, sizeof *parts);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < count; i++)
        sample_task(state, &tasks[i], &parts[i]);
    for (int i = 0; i < count; i++) {
        BlockSums *total = &sums[state->batch->job_of_brick[tasks[i].brick]];
        for (int block = 0; block < BLOCKS; block++) {
            total->weight[block] += parts[i].weight[block];
            total->weighted_energy[block] += parts[i].weighted_energy[block];
        }
    }
    free(parts);
    return NULL;
}

static const char *read_map(void *handle, int brick, size_t voxels, float *map)
{
    const State *state = handle;
    memcpy(map, &state->found[(size_t)brick * BRICK_VOXELS], voxels * sizeof *map);
    return NULL;
}

static const char *write_map(void *handle, int brick, size_t voxels, const float *map)
{
    const State *state = handle;
    memcpy(&state->found[(size_t)brick * BRICK_VOXELS], map, voxels * sizeof *map);
    return NULL;
}

const WidomKernels KERNEL_NAME(widom) = {open_batch, survey,   scout,     summarise,
                                         sample,     read_map, write_map, close_batch};
