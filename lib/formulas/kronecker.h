/* Kronecker sequences: multiples of an irrational step, modulo 1. They fill a cube far more evenly
   than random points, and a random shift makes each point uniform. */
#ifndef POREPIPE_FORMULAS_KRONECKER_H
#define POREPIPE_FORMULAS_KRONECKER_H

#include "real.h"

/* Never exactly 0 or 1. */
FORMULA real kronecker(uint32_t shift, uint64_t step, int64_t index)
{
    const uint32_t place = shift + (uint32_t)((uint64_t)index * step >> 32);
    return ((real)(int32_t)(place >> 9) + (real)0.5) * (real)0x1p-23;
}

/* The steps are 2^64 over the first three powers of the root of x⁴ = x + 1. */
FORMULA void nth_position(const uint32_t shift[3], int64_t index, real uniform[3])
{
    uniform[0] = kronecker(shift[0], 0xd1b54a32d192ed03u, index);
    uniform[1] = kronecker(shift[1], 0xabc98388fb8fac03u, index);
    uniform[2] = kronecker(shift[2], 0x8cb92ba72f3d8dd7u, index);
}

/* Here they come from the roots of x³ = x + 1, for a direction, and x² = x + 1, for the spin. */
FORMULA void nth_orientation(const uint32_t shift[3], int64_t index, real uniform[3])
{
    uniform[0] = kronecker(shift[0], 0xc13fa9a902a6328fu, index);
    uniform[1] = kronecker(shift[1], 0x91e10da5c79e7b1du, index);
    uniform[2] = kronecker(shift[2], 0x9e3779b97f4a7c15u, index);
}

#endif
