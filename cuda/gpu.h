/* Finding and starting a GPU. */
#ifndef POREPIPE_CUDA_GPU_H
#define POREPIPE_CUDA_GPU_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes GPU `index` the one in use and gives its name. Returns NULL, or why it cannot be used. */
const char *gpu_start(int index, char *name, size_t size);

#ifdef __cplusplus
}
#endif

#endif
