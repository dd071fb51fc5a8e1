/* Clearances on the GPU, a thread for each block of voxels. Compiled once for each precision. */
#include "cuda/kernels.h"
#include "cuda/launch.cuh"
#include "formulas/clearance.h"

namespace
{

enum { THREADS = 128 };

__global__ void __launch_bounds__(THREADS) fill_blocks(const PoreBatch batch)
{
    const int64_t block = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    if (block < batch.block_count)
        fill_block(&batch, block, 3);
}

const char *fill_faces(const PoreBatch *batch)
{
    fill_blocks<<<blocks_for(batch->block_count, THREADS), THREADS>>>(*batch);
    TRY(cudaGetLastError());
    return nullptr;
}

} // namespace

const PoreKernels KERNEL_NAME(pores) = {fill_faces, nullptr};
