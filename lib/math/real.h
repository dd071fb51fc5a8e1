/* `real` is the precision that REAL_BITS names. `reals` holds one for each lane: a vector register
   on the CPU, and a single value on the GPU, where the lanes are threads. */
#ifndef POREPIPE_MATH_REAL_H
#define POREPIPE_MATH_REAL_H

#include "math/portable.h"

#if REAL_BITS == 32
typedef float real;
typedef int32_t real_bits;
typedef uint32_t unsigned_bits;
#define PRECISION_NAME float
#elif REAL_BITS == 64
typedef double real;
typedef int64_t real_bits;
typedef uint64_t unsigned_bits;
#define PRECISION_NAME double
#else
#error "define REAL_BITS as 32 or 64"
#endif

/* The name under which this build of a source exports its kernels. The makefile sets TARGET. */
#define JOINED(a, b) a##_##b
#define EXPANDED_JOIN(a, b) JOINED(a, b)
#define KERNEL_NAME(name) EXPANDED_JOIN(EXPANDED_JOIN(name, TARGET), PRECISION_NAME)

#ifdef __CUDACC__

typedef real reals;
enum { LANES = 1 };

FORMULA reals reals_all(real value)
{
    return value;
}

FORMULA reals reals_if_less(reals a, reals b, reals then, reals otherwise)
{
    return a < b ? then : otherwise;
}

FORMULA reals reals_within(reals square, real cutoff, reals value)
{
    return square < cutoff * cutoff ? value : 0;
}

FORMULA reals reals_min(reals a, reals b)
{
    return pp_min(a, b);
}

FORMULA reals reals_sqrt(reals x)
{
    return pp_sqrt(x);
}

/* For squared distances only: these drop subnormals and special cases, to be one instruction in
   float. */
FORMULA reals reals_reciprocal(reals x)
{
#if REAL_BITS == 32
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    /* A guess good to 20 bits and one cubic step take far fewer instructions than division. */
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const double error = fma(-x, guess, 1.0);
    return fma(guess, fma(error, error, error), guess);
#endif
}

FORMULA reals reals_rsqrt(reals x)
{
#if REAL_BITS == 32
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return pp_rsqrt(x);
#endif
}

#else

#if defined __AVX512F__
#define VECTOR_BYTES 64
#elif defined __AVX2__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef real reals __attribute__((vector_size(VECTOR_BYTES)));
typedef real_bits lane_mask __attribute__((vector_size(VECTOR_BYTES)));
enum { LANES = VECTOR_BYTES / sizeof(real) };

FORMULA reals reals_all(real value)
{
    const reals zeros = {0};
    return value - zeros;
}

FORMULA reals reals_if_less(reals a, reals b, reals then, reals otherwise)
{
    const lane_mask less = (lane_mask)(a < b);
    return (reals)((less & (lane_mask)then) | (~less & (lane_mask)otherwise));
}

/* `value` where a squared distance is inside the cutoff, and else 0. Their bits order as they do,
   and comparing those leaves the multipliers free. */
FORMULA reals reals_within(reals square, real cutoff, reals value)
{
    return (reals)((lane_mask)value & ((lane_mask)square < (lane_mask)reals_all(cutoff * cutoff)));
}

FORMULA reals reals_min(reals a, reals b)
{
    real first[LANES], second[LANES];
    memcpy(first, &a, sizeof a);
    memcpy(second, &b, sizeof b);
    AS_VECTOR
    for (int lane = 0; lane < LANES; lane++)
        first[lane] = first[lane] < second[lane] ? first[lane] : second[lane];
    memcpy(&a, first, sizeof a);
    return a;
}

/* True division: the approximate instructions differ between makers of one instruction set. */
FORMULA reals reals_reciprocal(reals x)
{
    return 1 / x;
}

FORMULA reals reals_sqrt(reals x)
{
    real lanes[LANES];
    memcpy(lanes, &x, sizeof x);
    AS_VECTOR
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = pp_sqrt(lanes[lane]);
    memcpy(&x, lanes, sizeof x);
    return x;
}

FORMULA reals reals_rsqrt(reals x)
{
    return 1 / reals_sqrt(x);
}

#endif

FORMULA real real_reciprocal(real x)
{
#ifdef __CUDACC__
    return reals_reciprocal(x);
#else
    return 1 / x;
#endif
}

/* For a GPU, memcpy would move one byte at a time. */
FORMULA reals reals_load(const real *from)
{
#ifdef __CUDACC__
    return *from;
#else
    reals values;
    memcpy(&values, from, sizeof values);
    return values;
#endif
}

FORMULA void reals_store(real *to, reals values)
{
#ifdef __CUDACC__
    *to = values;
#else
    memcpy(to, &values, sizeof values);
#endif
}

#endif
