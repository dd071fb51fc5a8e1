/* Rigid molecules on the GPU, a block for each flock. Compiled once for each precision. */
#include "cuda/launch.cuh"
#include "energy/rigid/motion.h"

namespace
{

/* A flock of up to this many is moved in shared memory. In a larger one the pairs take the time. */
enum { MOST_HELD = 256 };

template <typename T> __device__ void copy_together(T *to, const T *from, int count)
{
    EACH_IN_CREW (word, count * int(sizeof(T) / sizeof(int64_t)))
        reinterpret_cast<int64_t *>(to)[word] = reinterpret_cast<const int64_t *>(from)[word];
    crew_sync();
}

__global__ void __launch_bounds__(LARGEST_CREW *WARP, 1)
    fly_flocks(const Bodies bodies, Flock *flocks)
{
    __shared__ Flock flock;
    extern __shared__ Rigid held[];
    Flock *given = &flocks[blockIdx.x];
    const bool is_held = given->count <= MOST_HELD;
    copy_together(&flock, given, 1);
    if (is_held) {
        if (threadIdx.x == 0)
            flock.molecules = held;
        copy_together(held, given->molecules, given->count);
    }
    fly_flock(&bodies, &flock, given);
    crew_sync();
    if (is_held)
        copy_together(given->molecules, held, given->count);
}

/* Crews of each size have a stream, so that all fly at once. */
void fly(const Bodies *bodies, Flock *flocks, const Flock *on_host, int count)
{
    static cudaStream_t streams[LARGEST_CREW + 1];
    for (int first = 0, end = 0; first < count; first = end) {
        const int crew = on_host[first].crew;
        int most_held = 0;
        for (; end < count && on_host[end].crew == crew; end++)
            if (on_host[end].count <= MOST_HELD)
                most_held = max(most_held, on_host[end].count);
        if (!streams[crew])
            check(cudaStreamCreate(&streams[crew]));
        fly_flocks<<<end - first, crew * WARP, most_held * sizeof(Rigid), streams[crew]>>>(
            *bodies, flocks + first);
    }
}

} // namespace

extern "C" const FlockKernels KERNEL_NAME(flocks) = {fly};
