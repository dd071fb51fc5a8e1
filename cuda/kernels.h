/* The GPU's tables of kernels, for C. */
#ifndef POREPIPE_CUDA_KERNELS_H
#define POREPIPE_CUDA_KERNELS_H

#include "config.h"
#include "formulas/calc.h"
#include "formulas/dynamics_plan.h"
#include "formulas/grid_plan.h"
#include "formulas/harmonics_plan.h"
#include "formulas/pores_plan.h"
#include "formulas/vectors.h"
#include "formulas/widom_plan.h"

#ifdef __cplusplus
extern "C" {
#endif

extern const WidomKernels widom_gpu_float, widom_gpu_double;
extern const DynamicsKernels fluid_gpu_float, fluid_gpu_double, guests_gpu_float, guests_gpu_double;
extern const HarmonicsKernels harmonics_gpu_float, harmonics_gpu_double;
extern const CalcKernels calc_gpu_float, calc_gpu_double;
extern const GridKernels grid_gpu_float, grid_gpu_double;
extern const PoreKernels pores_gpu_float, pores_gpu_double;

const char *find_vectors_gpu(const VectorSearch *search, const VectorPass *pass);

#ifdef __cplusplus
}
#endif

/* A call to a kernel, and a list of one's builds by precision. Without CUDA no GPU starts, so
   neither is reached. */
#ifdef HAVE_CUDA
#define ON_GPU(call) (call)
#define GPU_KERNELS(name)                                                                          \
    {                                                                                              \
        &name##_gpu_float, &name##_gpu_double                                                      \
    }
#else
#define ON_GPU(call) NULL
#define GPU_KERNELS(name)                                                                          \
    {                                                                                              \
        NULL, NULL                                                                                 \
    }
#endif

#endif
