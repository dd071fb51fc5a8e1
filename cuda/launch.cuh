/* What launchers share. */
#ifndef POREPIPE_CUDA_LAUNCH_CUH
#define POREPIPE_CUDA_LAUNCH_CUH

extern "C" {
#include "base/memory.h"
}
#include "device/arrays.h"

#include <cuda_runtime.h>
#include <stdlib.h>

/* For the installed library, which must not exit: an error goes back to C as text. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const cudaError_t error = (call);                                                          \
        if (error != cudaSuccess)                                                                  \
            return cudaGetErrorString(error);                                                      \
    } while (0)

static inline void check(cudaError_t error)
{
    check_gpu(error == cudaSuccess ? nullptr : cudaGetErrorString(error));
}

enum { WARP = 32 };
constexpr unsigned WHOLE_WARP = 0xffffffffu;

/* A launcher's state, zeroed, for a struct whose `memory` it then owns. */
template <typename State> static State *open_state(void **handle)
{
    State *state = static_cast<State *>(*handle = allocate(1, sizeof(State)));
    state->memory.on_gpu = true;
    return state;
}

template <typename State> static void close_state(void *handle)
{
    device_release(&static_cast<State *>(handle)->memory);
    free(handle);
}

static inline unsigned blocks_for(size_t items, size_t a_block)
{
    return static_cast<unsigned>((items + a_block - 1) / a_block);
}

/* For jobs of any sizes, along x. Those along y take turns at one job's items. */
static inline dim3 blocks_for_jobs(int jobs)
{
    return dim3(jobs, max(64, 4096 / jobs));
}

/* Each thread gets the sum over the warp up to and including itself. */
template <typename T> static __device__ __forceinline__ T warp_running_sum(T sum)
{
#pragma unroll
    for (unsigned gap = 1; gap < WARP; gap *= 2) {
        const T below = __shfl_up_sync(WHOLE_WARP, sum, gap);
        sum += threadIdx.x % WARP >= gap ? below : 0;
    }
    return sum;
}

static inline int multiprocessors()
{
    int device, count = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    return count;
}

/* How many blocks of `kernel` the card runs at once. */
template <typename Kernel> static int resident_blocks(Kernel kernel, int threads)
{
    int each = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0);
    check(cudaGetLastError());
    return multiprocessors() * each;
}

#endif
