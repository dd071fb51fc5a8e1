/* Takes the place of gpu.cu in a build without CUDA. */
#include "cuda/gpu.h"

#include <stdio.h>

const char *gpu_start(int index, char *name, size_t size)
{
    (void)index;
    snprintf(name, size, "none");
    return "this porepipe was built without CUDA";
}
