/* Device memory and launches. Errors go back to C as text. */
#ifndef POREPIPE_CUDA_LAUNCH_CUH
#define POREPIPE_CUDA_LAUNCH_CUH

#include <cuda_runtime.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const cudaError_t error = (call);                                                          \
        if (error != cudaSuccess)                                                                  \
            return cudaGetErrorString(error);                                                      \
    } while (0)

enum { WARP = 32 };
constexpr unsigned WHOLE_WARP = 0xffffffffu;

/* Remembers its allocations, to free them together. Zeroed, it is empty. */
struct DeviceMemory {
    void *pieces[32];
    int count;

    template <typename T> cudaError_t allocate(T **pointer, size_t items)
    {
        if (count == sizeof pieces / sizeof *pieces)
            return cudaErrorMemoryAllocation;
        const cudaError_t status = cudaMalloc(&pieces[count], (items ? items : 1) * sizeof(T));
        if (status == cudaSuccess)
            *pointer = static_cast<T *>(pieces[count++]);
        return status;
    }

    /* Replaces a pointer to the host's array with one to a copy. */
    template <typename T> cudaError_t mirror(const T **pointer, size_t items)
    {
        T *copy;
        const cudaError_t status = allocate(&copy, items);
        if (status != cudaSuccess)
            return status;
        const T *original = *pointer;
        *pointer = copy;
        return cudaMemcpy(copy, original, items * sizeof(T), cudaMemcpyHostToDevice);
    }

    void release()
    {
        while (count > 0)
            cudaFree(pieces[--count]);
    }
};

template <typename T> static cudaError_t upload(const T *device, const T *host, size_t items)
{
    return cudaMemcpy(const_cast<T *>(device), host, items * sizeof(T), cudaMemcpyHostToDevice);
}

/* Waits for the launches before it, so their errors surface here. */
template <typename T> static cudaError_t download(T *host, const T *device, size_t items)
{
    const cudaError_t launched = cudaGetLastError();
    return launched != cudaSuccess
               ? launched
               : cudaMemcpy(host, device, items * sizeof(T), cudaMemcpyDeviceToHost);
}

static inline unsigned blocks_for(size_t items, size_t a_block)
{
    return static_cast<unsigned>((items + a_block - 1) / a_block);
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

/* How many blocks of `kernel` the card runs at once. */
template <typename Kernel>
static cudaError_t resident_blocks(Kernel kernel, int threads, int *blocks)
{
    int device, processors = 0, each = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0);
    *blocks = processors * each;
    return cudaGetLastError();
}

#endif
