/* Philox4x32-10: cuRAND's on the GPU and Random123's on the CPU, which give the same numbers. */
#ifndef POREPIPE_FORMULAS_PHILOX_H
#define POREPIPE_FORMULAS_PHILOX_H

#include "portable.h"

#ifdef __CUDACC__
#include <curand_kernel.h>
#else
#include <Random123/philox.h>
#endif

typedef struct {
    uint32_t word[4];
} RandomBits;

FORMULA RandomBits philox(uint64_t key, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t low = (uint32_t)key, high = (uint32_t)(key >> 32);
#ifdef __CUDACC__
    const uint4 out = curand_Philox4x32_10(make_uint4(a, b, c, d), make_uint2(low, high));
    const RandomBits bits = {{out.x, out.y, out.z, out.w}};
#else
    const philox4x32_ctr_t counter = {{a, b, c, d}};
    const philox4x32_key_t halves = {{low, high}};
    const philox4x32_ctr_t out = philox4x32(counter, halves);
    const RandomBits bits = {{out.v[0], out.v[1], out.v[2], out.v[3]}};
#endif
    return bits;
}

/* Never exactly 0 or 1. */
FORMULA double unit_interval(uint32_t word)
{
    return ((double)word + 0.5) * 0x1p-32;
}

#endif
