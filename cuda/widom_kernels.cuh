/* Widom insertion on the GPU. A warp takes a tile or a task at a time from a shared counter, so
   thousands of unequal materials fill the card in one launch. Thread b of a warp is block b. */
#ifndef POREPIPE_CUDA_WIDOM_KERNELS_CUH
#define POREPIPE_CUDA_WIDOM_KERNELS_CUH

#include "cuda/potential.cuh"
#include "energy/widom/growth.h"
#include "energy/widom/minimise.h"
#include "energy/widom/pose_choice.h"

namespace
{

enum { WARPS = 4, THREADS = WARPS * WARP, VOXELS_A_THREAD = TILE_VOXELS / WARP };
/* Plain guests and the rest have kernels of their own, as they need very different numbers of
   registers. Each passes over the other's work. A blurred guest goes with the rest. */
template <bool PLAIN>
constexpr int BLOCKS_A_PROCESSOR = REAL_BITS == 32 ? (PLAIN ? 4 : 3) : (PLAIN ? 3 : 2);
static_assert(int(BLOCKS) == int(WARP), "a thread for each block");

struct Work {
    WidomBatch batch;
    float *map;   /* fixed during a round */
    float *found; /* the map, lowered by the round's insertions */
    TileSummary *summaries;
    Neighbor *lists; /* each warp's first list, then each one's second, and so on */
    int *next;
};

FORMULA int warp_index()
{
    return blockIdx.x * WARPS + threadIdx.x / WARP;
}

FORMULA int take_next(int *next)
{
    return __shfl_sync(WHOLE_WARP, lane_index() == 0 ? atomicAdd(next, 1) : 0, 0);
}

FORMULA const WidomJob *job_of(const Work &work, int tile)
{
    return &work.batch.jobs[work.batch.job_of_tile[tile]];
}

__host__ FORMULA bool is_plain(const WidomBatch *batch, const WidomJob *job)
{
    return batch->potential.model.species[job->guest].plain && job->blur == 0;
}

template <bool PLAIN> FORMULA bool has_molecule(const Work &work, const WidomJob *job)
{
    return !PLAIN && is_molecule(&work.batch.potential.model.species[job->guest]);
}

template <bool PLAIN>
FORMULA Surroundings surround_species(const Work &work, const WidomJob *job, int species,
                                      const Box *box, Terms terms, int list)
{
    const Potential *potential = &work.batch.potential;
    Surroundings around = surroundings_of(potential, job->host, species, box, terms);
    around.blur = PLAIN ? 0 : job->blur;
    gather(&around, box,
           &work.lists[(list * gridDim.x * WARPS + warp_index()) * potential->most_neighbors]);
    return around;
}

template <bool PLAIN>
FORMULA Surroundings surround(const Work &work, const WidomJob *job, const Box *box, Terms terms,
                              int list)
{
    return surround_species<PLAIN>(work, job, job->guest, box, terms, list);
}

/* Floats order as signed integers do when positive, and against unsigned ones when negative. */
FORMULA void lower_to(float *entry, float energy)
{
    if (!(energy < __ldcg(entry)))
        return;
    if (__float_as_int(energy) >= 0)
        atomicMin(reinterpret_cast<int *>(entry), __float_as_int(energy));
    else
        atomicMax(reinterpret_cast<unsigned *>(entry), __float_as_uint(energy));
}

/* Bit i of `wanted` stands for this thread's voxel i. The energies go to the map, which is idle. */
template <bool PLAIN>
FORMULA void survey_voxels(const Work &work, int tile, int turn, unsigned wanted, Terms terms,
                           float offset)
{
    if (!__any_sync(WHOLE_WARP, wanted))
        return;
    const WidomJob *job = job_of(work, tile);
    const Potential *potential = &work.batch.potential;
    const VoxelBox region = voxel_box(&potential->hosts[job->host].grid, job, tile, 0, TILE_VOXELS);
    const Surroundings around = surround<PLAIN>(work, job, &region.box, terms, FULL_LIST);
    for (int first = lane_index(); first < TILE_VOXELS; first += GROUP * WARP, wanted >>= GROUP) {
        if (!__any_sync(WHOLE_WARP, wanted & ((1 << GROUP) - 1)))
            continue;
        Poses poses;
        real energy[POSES];
        int voxel[GROUP];
        UNROLL
        for (int g = 0; g < GROUP; g++)
            voxel[g] = first + g * WARP;
        place_for_survey(&region, voxel, turn, has_molecule<PLAIN>(work, job), &poses);
        pose_energies(&around, PLAIN, &poses, energy);
        UNROLL
        for (int g = 0; g < GROUP; g++)
            if (wanted >> g & 1)
                work.map[size_t(tile) * TILE_VOXELS + voxel[g]] = float(energy[g]) + offset;
    }
}

template <bool PLAIN> FORMULA void survey_turn(const Work &work, int tile, int turn)
{
    const Potential *potential = &work.batch.potential;
    const WidomJob *job = job_of(work, tile);
    const size_t first = size_t(tile) * TILE_VOXELS + lane_index();
    float *found = &work.found[first];
    const float *energies = &work.map[first], limit = screening_energy(potential, job);
    unsigned wanted = 0, clear = 0;
    for (int i = 0; i < VOXELS_A_THREAD; i++)
        wanted |= unsigned(turn == 0 || survey_wants(job, turn, found[i * WARP])) << i;
    survey_voxels<PLAIN>(work, tile, turn, wanted, screening_terms(job), 0);
    for (int i = 0; i < VOXELS_A_THREAD; i++)
        clear |= unsigned(wanted >> i & 1 && energies[i * WARP] < limit) << i;
    survey_voxels<PLAIN>(work, tile, turn, clear, survey_terms(potential, job), job->survey_offset);
    for (int i = 0; i < VOXELS_A_THREAD; i++)
        if (wanted >> i & 1)
            found[i * WARP] =
                turn == 0 ? energies[i * WARP] : pp_min(found[i * WARP], energies[i * WARP]);
}

template <bool PLAIN>
__global__ void __launch_bounds__(THREADS, BLOCKS_A_PROCESSOR<PLAIN>) survey_tiles(const Work work)
{
    for (int tile; (tile = take_next(work.next)) < work.batch.tile_count;) {
        const WidomJob *job = job_of(work, tile);
        if (!job->active || is_plain(&work.batch, job) != PLAIN)
            continue;
        for (int turn = 0; turn < job->most_turns; turn++)
            survey_turn<PLAIN>(work, tile, turn);
    }
}

FORMULA void minimise_tile(const Work &work, int tile)
{
    static_assert(DESCENTS == WARP * POSES, "one group for each thread");
    const WidomJob *job = job_of(work, tile);
    const Potential *potential = &work.batch.potential;
    const Box box = voxel_box(&potential->hosts[job->host].grid, job, tile, 0, TILE_VOXELS).box;
    const Surroundings near = surround<false>(work, job, &box, rough_terms(potential), ROUGH_LIST);
    Poses poses;
    int voxel[POSES];
    descend(&near, &box, lane_index() * POSES, &poses, voxel);
    const Surroundings around =
        surround<false>(work, job, &box, survey_terms(potential, job), FULL_LIST);
    real energy[POSES];
    pose_energies(&around, false, &poses, energy);
    float *found = &work.found[size_t(tile) * TILE_VOXELS];
    UNROLL
    for (int g = 0; g < GROUP; g++)
        if (__ldcg(&found[voxel[g]]) < INFINITY)
            lower_to(&found[voxel[g]], float(energy[g]) + job->survey_offset);
}

__global__ void __launch_bounds__(THREADS, BLOCKS_A_PROCESSOR<false>)
    minimise_tiles(const Work work)
{
    for (int tile; (tile = take_next(work.next)) < work.batch.tile_count;)
        if (job_of(work, tile)->active && has_molecule<false>(work, job_of(work, tile)))
            minimise_tile(work, tile);
}

/* Leaves the result in `other`. */
FORMULA void spread_tile(const Work &work, int tile, float *halo, float *other)
{
    const WidomJob *job = job_of(work, tile);
    const float *found = &work.found[size_t(job->first_tile) * TILE_VOXELS];
    const int lane = lane_index();
    const int part = halo_part(job, tile, lane / HALO_SIDE % 3, lane % HALO_SIDE);
    for (int first = 0; first < HALO_VOXELS; first += WARP) {
        const int i = min(first + lane, HALO_VOXELS - 1);
        const int index = __shfl_sync(WHOLE_WARP, part, i % HALO_SIDE) +
                          __shfl_sync(WHOLE_WARP, part, HALO_SIDE + i / HALO_SIDE % HALO_SIDE) +
                          __shfl_sync(WHOLE_WARP, part, 2 * HALO_SIDE + i / HALO_PLANE);
        if (first + lane < HALO_VOXELS)
            halo[i] = found[index];
    }
    __syncwarp();
    for (int i = HALO_PLANE + lane; i < HALO_VOXELS - HALO_PLANE; i += WARP)
        other[i] = spread_along(halo, i, HALO_PLANE, job->rise);
    __syncwarp();
    for (int i = HALO_PLANE + HALO_SIDE + lane; i < HALO_VOXELS - HALO_PLANE - HALO_SIDE; i += WARP)
        halo[i] = spread_along(other, i, HALO_SIDE, job->rise);
    __syncwarp();
    for (int i = HALO_PLANE + 1 + lane; i < HALO_VOXELS - HALO_PLANE - 1; i += WARP)
        other[i] = spread_along(halo, i, 1, job->rise);
    __syncwarp();
}

__global__ void summarise_tiles(const Work work)
{
    const int tile = warp_index();
    if (tile >= work.batch.tile_count || !job_of(work, tile)->active)
        return;
    __shared__ float halos[WARPS][2][HALO_VOXELS];
    float *spread = halos[threadIdx.x / WARP][1];
    spread_tile(work, tile, halos[threadIdx.x / WARP][0], spread);
    float energy[VOXELS_A_THREAD];
    TileSummary summary = {INFINITY, {0}};
    UNROLL
    for (int i = 0; i < VOXELS_A_THREAD; i++) {
        const size_t voxel = size_t(tile) * TILE_VOXELS + i * WARP + lane_index();
        work.map[voxel] = energy[i] =
            map_entry(work.found[voxel], spread[halo_index(i * WARP + lane_index())]);
        summary.lowest = pp_min(summary.lowest, energy[i]);
    }
    for (int gap = WARP / 2; gap > 0; gap /= 2)
        summary.lowest = pp_min(summary.lowest, __shfl_xor_sync(WHOLE_WARP, summary.lowest, gap));
    const float steepness = job_of(work, tile)->steepness;
    UNROLL
    for (int i = 0; i < VOXELS_A_THREAD; i++) {
        float weight[MIXTURE_TERMS];
        term_weights(energy[i] - summary.lowest, steepness, weight);
        UNROLL
        for (int r = 0; r < MIXTURE_TERMS; r++)
            summary.term[r] += weight[r];
    }
    UNROLL
    for (int r = 0; r < MIXTURE_TERMS; r++)
        for (int gap = WARP / 2; gap > 0; gap /= 2)
            summary.term[r] += __shfl_xor_sync(WHOLE_WARP, summary.term[r], gap);
    if (lane_index() == 0)
        work.summaries[tile] = summary;
}

FORMULA void accumulate_weights(const Work &work, int tile, uint32_t *cumulative)
{
    const TileProposal proposal = tile_proposal(job_of(work, tile), work.summaries[tile].lowest);
    const int lane = lane_index();
    uint32_t before = 0;
    __syncwarp();
    if (lane == 0)
        cumulative[0] = 0;
    for (int voxel = lane; voxel < TILE_VOXELS; voxel += WARP) {
        const uint32_t sum =
            warp_running_sum(voxel_weight(&proposal, work.map[size_t(tile) * TILE_VOXELS + voxel]));
        cumulative[voxel + 1] = before + sum;
        before += __shfl_sync(WHOLE_WARP, sum, WARP - 1);
    }
    __syncwarp();
}

/* For this thread's insertions from `first`. */
FORMULA void score_flexible(const WidomJob *job, const Surroundings *around,
                            const Surroundings *in_reach, int64_t first, const Poses *poses,
                            real energy[POSES], real for_heat[POSES])
{
    Grown grown;
    Inner inner[GROUP];
    UNROLL_ON_GPU(1)
    for (int g = 0; g < GROUP; g++)
        inner[g] = grow_insertion(job, in_reach, lane_index(), first + g, poses, g, &grown);
    guest_energies(around, false, poses, &grown, energy, for_heat);
    UNROLL
    for (int g = 0; g < GROUP; g++)
        add_inner(inner[g], &energy[g], &for_heat[g]);
}

/* Adds this thread's insertions in one box to `sums`: the weight, and the weighted energy. */
template <bool PLAIN, bool FLEXIBLE>
FORMULA void sample_box(const Work &work, const WidomTask *task, const uint32_t *cumulative,
                        const BlockDraw *draw, int first_voxel, double2 *sums)
{
    const WidomJob *job = job_of(work, task->tile);
    const Potential *potential = &work.batch.potential;
    const int voxels = task->box_voxels;
    const int64_t first = first_insertion(draw, voxel_place(task, cumulative, first_voxel));
    const int count =
        int(first_insertion(draw, voxel_place(task, cumulative, first_voxel + voxels)) - first);
    if (!__any_sync(WHOLE_WARP, count > 0))
        return;
    const VoxelBox region =
        voxel_box(&potential->hosts[job->host].grid, job, task->tile, first_voxel, voxels);
    const bool molecule = has_molecule<PLAIN>(work, job);
    const Surroundings around = surround_species<PLAIN>(work, job, job->whole, &region.box,
                                                        round_terms(potential, job), FULL_LIST);
    const Surroundings near =
        molecule ? surround<PLAIN>(work, job, &region.box, rough_terms(potential), ROUGH_LIST)
                 : around;
    const Surroundings in_reach = FLEXIBLE
                                      ? surround_species<PLAIN>(work, job, job->whole, &region.box,
                                                                rough_terms(potential), GROWTH_LIST)
                                      : around;
    for (int done = 0; __any_sync(WHOLE_WARP, done < count); done += GROUP) {
        Insertions drawn;
        UNROLL
        for (int g = 0; g < GROUP; g++)
            draw_insertion(draw, first + done + g, molecule, &drawn, g);
        find_voxels(&drawn, cumulative, first_voxel, voxels);
        Poses poses;
        real energy[POSES], factor[POSES], for_heat[POSES];
        choose_poses(&near, &drawn, &region, job->temperature, molecule, &poses, factor);
        if (FLEXIBLE)
            score_flexible(job, &around, &in_reach, first + done, &poses, energy, for_heat);
        else
            guest_energies(&around, PLAIN, &poses, NULL, energy, for_heat);
        double weight[POSES];
        weigh_insertions(job, &drawn, cumulative, factor, energy, weight);
        UNROLL
        for (int g = 0; g < GROUP; g++) {
            if (done + g >= count)
                continue;
            sums->x += weight[g];
            sums->y += weight[g] * (energy[g] + for_heat[g]);
            lower_to(&work.found[size_t(task->tile) * TILE_VOXELS + drawn.voxel[g]],
                     float(energy[g]));
        }
    }
}

template <bool PLAIN, bool FLEXIBLE = false>
__global__ void __launch_bounds__(THREADS, FLEXIBLE ? 2 : BLOCKS_A_PROCESSOR<PLAIN>)
    sample_tasks(const Work work, const WidomTask *tasks, int count, BlockSums *parts)
{
    __shared__ uint32_t all_cumulative[WARPS][TILE_VOXELS + 1];
    uint32_t *cumulative = all_cumulative[threadIdx.x / WARP];
    for (int i; (i = take_next(work.next)) < count;) {
        const WidomTask *task = &tasks[i];
        const WidomJob *job = job_of(work, task->tile);
        if (is_plain(&work.batch, job) != PLAIN || (job->conformers.shapes != NULL) != FLEXIBLE)
            continue;
        accumulate_weights(work, task->tile, cumulative);
        const BlockDraw draw =
            block_draw(job, task, cumulative, has_molecule<PLAIN>(work, job), lane_index());
        double2 sums = {0, 0};
        for (int first_voxel = 0; first_voxel < TILE_VOXELS; first_voxel += task->box_voxels)
            sample_box<PLAIN, FLEXIBLE>(work, task, cumulative, &draw, first_voxel, &sums);
        const double scale = task_scale(job, task, cumulative);
        parts[i].weight[lane_index()] = scale * sums.x;
        parts[i].weighted_energy[lane_index()] = scale * sums.y;
    }
}

/* The first task whose tile is not before `tile`. */
FORMULA int first_task_from(const WidomTask *tasks, int count, int tile)
{
    int low = 0;
    for (int high = count; low < high;) {
        const int middle = (low + high) / 2;
        if (tasks[middle].tile < tile)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A warp for each job adds its tasks' parts in order, which makes the sums reproducible. */
__global__ void add_parts(const Work work, const WidomTask *tasks, int count,
                          const BlockSums *__restrict__ parts, BlockSums *__restrict__ sums)
{
    const int j = warp_index(), block = lane_index();
    if (j >= work.batch.job_count)
        return;
    const WidomJob *job = &work.batch.jobs[j];
    const int end = first_task_from(tasks, count, job->first_tile + job_tile_count(job));
    double weight = sums[j].weight[block], weighted_energy = sums[j].weighted_energy[block];
#pragma unroll 32
    for (int i = first_task_from(tasks, count, job->first_tile); i < end; i++) {
        weight += parts[i].weight[block];
        weighted_energy += parts[i].weighted_energy[block];
    }
    sums[j].weight[block] = weight;
    sums[j].weighted_energy[block] = weighted_energy;
}

} // namespace

#endif
