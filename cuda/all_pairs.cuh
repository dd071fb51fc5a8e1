/* Reduced particles with no cell, where every pair counts. */
#ifndef POREPIPE_CUDA_ALL_PAIRS_CUH
#define POREPIPE_CUDA_ALL_PAIRS_CUH

#include "cuda/fluid_kernels.cuh"

namespace
{

/* In small clusters, a block takes a tile of particles, and its warps share out the others. */
enum { EACH = 2, TILE = EACH * WARP, TILE_WARPS = 8 };

/* Only `TESTED` pairs can be past the cutoff, or a particle with itself. */
template <bool TESTED, bool FULL>
FORMULA void add_others(const Fluid &fluid, int first, int end, int slot, const Point own[EACH],
                        real limit, PairSums sums[EACH])
{
    const real spring = real(fluid.system.spring);
#pragma unroll 4
    for (int other = first; other < end; other++) {
        const Point point = fluid.point[other];
        UNROLL
        for (int e = 0; e < EACH; e++) {
            real apart[3];
            const real r2 = separation(own[e], point, apart);
            add_force<FULL, TESTED>(&sums[e], apart, r2,
                                    !TESTED || (r2 < limit && other != slot + e * WARP), spring);
        }
    }
}

template <bool FULL>
__global__ void __launch_bounds__(TILE_WARPS *WARP) tile_forces(const Work work, Step step)
{
    __shared__ PairSums parts[TILE_WARPS][TILE];
    const Fluid &fluid = work.fluid;
    const int tile = work.tile_start[blockIdx.x], lane = threadIdx.x % WARP,
              warp = threadIdx.x / WARP;
    const Cluster *cluster = cluster_at(&fluid, tile);
    const int end = cluster->first + cluster->count;
    const real limit = real(cluster->cutoff * cluster->cutoff);
    Point own[EACH];
    PairSums sums[EACH] = {};
    for (int e = 0; e < EACH; e++)
        own[e] = fluid.point[min(tile + lane + e * WARP, end - 1)];
    for (int first = cluster->first + warp * TILE; first < end; first += TILE_WARPS * TILE) {
        if (first == tile || limit < INFINITY)
            add_others<true, FULL>(fluid, first, min(first + TILE, end), tile + lane, own, limit,
                                   sums);
        else
            add_others<false, FULL>(fluid, first, min(first + TILE, end), tile + lane, own, limit,
                                    sums);
    }
    for (int e = 0; e < EACH; e++)
        parts[warp][lane + e * WARP] = sums[e];
    __syncthreads();
    const int slot = tile + threadIdx.x;
    if (threadIdx.x >= TILE || slot >= end)
        return;
    PairSums total = {};
    for (int w = 0; w < TILE_WARPS; w++)
        merge_sums(&total, &parts[w][threadIdx.x]);
    end_step<FULL>(work, slot, total, step);
}

/* A large cluster is cut into bands, and a block takes two of them. It computes each pair once, and
   keeps both forces in a place of its own, so that the sums have a fixed order. */
enum { BANDS = 32, BAND_THREADS = 256, BAND_EACH = 4, PASS = BAND_THREADS * BAND_EACH };
enum { WORTH_BANDS = 12 * PASS };

struct Bands {
    int first, count; /* the cluster's slots */
    int width, number;
    real *force;      /* [other band][axis][particle] */
    PairSums *totals; /* [band][other band][thread], of which the forces are unused */
};

/* A warp meets 32 others, from `first`. Their forces go round the lanes with them. */
template <bool TESTED, bool FULL>
FORMULA void meet_tile(const Bands &bands, const Point *tile, int first, int index,
                       const Point own[BAND_EACH], real limit, real spring,
                       real force[BAND_EACH][3], PairSums *sums, real reaction[3])
{
    const int lane = threadIdx.x % WARP;
#pragma unroll 4
    for (int turn = 0; turn < WARP; turn++) {
        const int place = (lane + turn) % WARP, other = first + place;
        const Point point = tile[place];
        UNROLL
        for (int e = 0; e < BAND_EACH; e++) {
            real apart[3];
            const real r2 = separation(own[e], point, apart);
            const bool counts =
                !TESTED || (r2 < limit && other > index + e * WARP && other < bands.count);
            const real pull = add_pair<FULL, TESTED>(sums, r2, counts, spring);
            UNROLL
            for (int k = 0; k < 3; k++) {
                force[e][k] += pull * apart[k];
                reaction[k] -= pull * apart[k];
            }
        }
        UNROLL
        for (int k = 0; k < 3; k++)
            reaction[k] = __shfl_sync(WHOLE_WARP, reaction[k], lane + 1);
    }
}

template <bool FULL>
__global__ void __launch_bounds__(BAND_THREADS, 2) band_forces(const Work work, const Bands bands)
{
    __shared__ Point tiles[BAND_THREADS];
    int band = 0, other_band = blockIdx.x;
    while (other_band >= bands.number)
        other_band -= bands.number - ++band;
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, last = bands.count - 1;
    const Point *points = &work.fluid.point[bands.first], *tile = &tiles[warp * WARP];
    const double cutoff = cluster_at(&work.fluid, bands.first)->cutoff;
    const real limit = real(cutoff * cutoff), spring = real(work.fluid.system.spring);
    real *pulled = &bands.force[size_t(other_band) * 3 * bands.count],
         *pushed = &bands.force[size_t(band) * 3 * bands.count];
    PairSums sums = {};
    for (int pass = 0; pass < bands.width; pass += PASS) {
        const int index = band * bands.width + pass + warp * WARP * BAND_EACH + lane;
        Point own[BAND_EACH];
        real force[BAND_EACH][3] = {};
        for (int e = 0; e < BAND_EACH; e++)
            own[e] = points[min(index + e * WARP, last)];
        /* The warps are a tile apart, so that no two add to one particle at once. */
        for (int done = 0; done < bands.width; done += WARP) {
            const int first = other_band * bands.width + (done + warp * WARP) % bands.width;
            real reaction[3] = {};
            tiles[threadIdx.x] = points[min(first + lane, last)];
            __syncwarp();
            const bool all_count = first + WARP <= bands.count && !(limit < INFINITY) &&
                                   first >= index - lane + BAND_EACH * WARP;
            if (all_count && spring == 0)
                meet_tile<false, FULL>(bands, tile, first, index, own, limit, 0, force, &sums,
                                       reaction);
            else if (all_count)
                meet_tile<false, FULL>(bands, tile, first, index, own, limit, spring, force, &sums,
                                       reaction);
            else if (first < bands.count && first + WARP > index - lane)
                meet_tile<true, FULL>(bands, tile, first, index, own, limit, spring, force, &sums,
                                      reaction);
            for (int k = 0; k < 3 && first + lane < bands.count; k++)
                atomicAdd(&pushed[size_t(k) * bands.count + first + lane], reaction[k]);
            __syncthreads();
        }
        for (int e = 0; e < BAND_EACH; e++)
            for (int k = 0; k < 3 && index + e * WARP < bands.count; k++)
                atomicAdd(&pulled[size_t(k) * bands.count + index + e * WARP], force[e][k]);
        __syncthreads();
    }
    bands.totals[(band * BANDS + other_band) * BAND_THREADS + threadIdx.x] = sums;
}

/* A band's first particles take all its energy. */
template <bool FULL> __global__ void gather_bands(const Work work, const Bands bands, Step step)
{
    const int index = thread_index(), band = index / bands.width, place = index % bands.width;
    if (index >= bands.count)
        return;
    const int takers = min(BAND_THREADS, bands.count - band * bands.width);
    PairSums sums = {};
    for (int thread = place; FULL && place < takers && thread < BAND_THREADS; thread += takers)
        for (int other = band; other < bands.number; other++)
            merge_sums(&sums, &bands.totals[(band * BANDS + other) * BAND_THREADS + thread]);
    const PairSums once = sums;
    merge_sums(&sums, &once); /* as if each pair had been seen from both ends */
#pragma unroll 8
    for (int other = 0; other < bands.number; other++)
        for (int k = 0; k < 3; k++)
            sums.force[k] += bands.force[(size_t(other) * 3 + k) * bands.count + index];
    end_step<FULL>(work, bands.first + index, sums, step);
}

} // namespace

#endif
