/* The GPU's tables of kernels, for C. */
#ifndef POREPIPE_CUDA_KERNELS_H
#define POREPIPE_CUDA_KERNELS_H

#include "config.h"
#include "formulas/dynamics_plan.h"
#include "formulas/widom_plan.h"

#ifdef __cplusplus
extern "C" {
#endif

extern const WidomKernels widom_gpu_float, widom_gpu_double;
extern const DynamicsKernels fluid_gpu_float, fluid_gpu_double, guests_gpu_float, guests_gpu_double;

#ifdef __cplusplus
}
#endif

/* Lists a kernel's builds by precision. Without CUDA no GPU starts, so nothing reads the list. */
#ifdef HAVE_CUDA
#define GPU_KERNELS(name)                                                                          \
    {                                                                                              \
        &name##_gpu_float, &name##_gpu_double                                                      \
    }
#else
#define GPU_KERNELS(name)                                                                          \
    {                                                                                              \
        NULL, NULL                                                                                 \
    }
#endif

#endif
