/* Rigid molecules on the CPU. Compiled once for each instruction set and precision. */
#include "energy/rigid/motion.h"

static void fly(const Bodies *bodies, Flock *flocks, const Flock *on_host, int count)
{
#pragma omp parallel for schedule(dynamic)
    for (int f = 0; f < count; f++) {
        const Flock own = on_host[f];
        fly_flock(bodies, &own, &flocks[f]);
    }
}

const FlockKernels KERNEL_NAME(flocks) = {fly};
