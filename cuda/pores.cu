/* Clearances on the GPU. Compiled once for each precision. */
#include "cuda/launch.cuh"
#include "stages/pores/clearance.h"

namespace
{

constexpr real USUAL_CLEARANCE = 3; /* Å */

struct Octet {
    const PoreGrid *grid;
    int place[3];
};

/* Each thread finds the atoms near an octet. Their number varies widely, so the warp then takes the
   octets in turn, a thread to each face. */
__global__ void __launch_bounds__(WARP)
    fill_octets(const __grid_constant__ PoreBatch batch, int64_t from, int64_t end)
{
    __shared__ Octet octet;
    __shared__ Nearby nearby;
    const int64_t first = from + int64_t(blockIdx.x) * WARP;
    const int count = int(min(end - first, int64_t(WARP))), lane = threadIdx.x;
    Octet own;
    Nearby near_own;
    if (lane < count) {
        own.grid = locate_octet(&batch, first + lane, own.place);
        find_nearby(&batch, own.grid, own.place, 1, USUAL_CLEARANCE, &near_own);
    }
    for (int owner = 0; owner < count; owner++) {
        __syncwarp();
        if (lane == owner) {
            octet = own;
            for (int i = 0; i < near_own.count; i++)
                nearby.spheres[i] = near_own.spheres[i];
            nearby.count = near_own.count;
            nearby.box = near_own.box;
        }
        __syncwarp();
        if (lane < OCTET_FACES)
            fill_some_faces(octet.grid, octet.place, &nearby, lane);
    }
}

void fill_faces(const PoreBatch *batch, int64_t from, int64_t end)
{
    fill_octets<<<blocks_for(end - from, WARP), WARP>>>(*batch, from, end);
}

} // namespace

extern "C" const PoreKernels KERNEL_NAME(pores) = {fill_faces, nullptr, nullptr, nullptr, nullptr};
