/* What lets one header compile as C11 for the CPU and as CUDA for the GPU. */
#ifndef POREPIPE_MATH_PORTABLE_H
#define POREPIPE_MATH_PORTABLE_H

#include "porepipe/math.h"

#include <stdbool.h>

#ifdef __CUDACC__
#define FORMULA static __device__ __forceinline__
#define SELDOM_FORMULA FORMULA
#define PRAGMA(words) _Pragma(#words)
#define UNROLL _Pragma("unroll")
#define FETCH_SOON(address) ((void)(address))
#define UNROLL_ON_GPU(times) PRAGMA(unroll times)
#define AS_VECTOR UNROLL
#define READ_ONLY(address) __ldg(address)
#define IN_MAIN_MEMORY(address) __builtin_assume(__isGlobal(address))
#else
#include <stdalign.h>
/* Inlined and unrolled, the kernels take minutes to compile. Only the fast ones need it. */
#if defined __SANITIZE_ADDRESS__ || defined SPARE_KERNELS || !defined __OPTIMIZE__
#define FORMULA static inline __attribute__((unused))
#define UNROLL
#else
#define FORMULA static inline __attribute__((always_inline, unused))
#define UNROLL _Pragma("GCC unroll 16")
#endif
/* One copy serves every caller, which compiles sooner. */
#define SELDOM_FORMULA static __attribute__((noinline, unused))
#define UNROLL_ON_GPU(times)
#define FETCH_SOON(address) __builtin_prefetch(address)
#define AS_VECTOR _Pragma("omp simd")
#define READ_ONLY(address) (*(address))
#define IN_MAIN_MEMORY(address) (void)0
#endif

#endif
