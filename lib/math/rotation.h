/* Orientations. */
#ifndef POREPIPE_MATH_ROTATION_H
#define POREPIPE_MATH_ROTATION_H

#include "math/real.h"

/* For -1 to 1 turns. */
FORMULA void sine_and_cosine(real turns, real *sine, real *cosine)
{
#ifdef __CUDACC__
    sincospi(2 * turns, sine, cosine); /* needs no reduction of its argument */
#else
    /* The C library's would keep a loop from being vectorised. This is Taylor's series, for the
       half of the angle that lies within a quarter turn of 0. */
    const real half = (real)M_PI * (turns - (real)(int)(turns + (real)1.5) + 1),
               square = half * half;
    real odd = 1, even = 1;
    UNROLL
    for (int n = REAL_BITS == 32 ? 12 : 22; n > 0; n -= 2) {
        odd = 1 - square * odd * (1 / (real)(n * (n + 1)));
        even = 1 - square * even * (1 / (real)(n * (n - 1)));
    }
    *sine = 2 * half * odd * even;
    *cosine = even * even - square * odd * odd;
#endif
}

/* Uniform numbers give a uniform rotation, as Euler angles about z, y and z with a uniform cosine
   for the middle one. Where the z axis goes depends on the first two alone. */
FORMULA void rotation_from(const real uniform[3], real matrix[3][3])
{
    const real up = 2 * uniform[0] - 1, out = 2 * pp_sqrt(uniform[0] * (1 - uniform[0]));
    real sine, cosine, spin_sine, spin_cosine;
    sine_and_cosine(uniform[1], &sine, &cosine);
    sine_and_cosine(uniform[2], &spin_sine, &spin_cosine);
    const real x[3] = {up * cosine, up * sine, -out}, y[3] = {-sine, cosine, 0},
               z[3] = {out * cosine, out * sine, up};
    UNROLL
    for (int k = 0; k < 3; k++) {
        matrix[k][0] = x[k] * spin_cosine + y[k] * spin_sine;
        matrix[k][1] = y[k] * spin_cosine - x[k] * spin_sine;
        matrix[k][2] = z[k];
    }
}

/* The rotation `second`, and then `first`. */
FORMULA void quaternion_product(const real first[4], const real second[4], real product[4])
{
    product[3] =
        first[3] * second[3] - first[0] * second[0] - first[1] * second[1] - first[2] * second[2];
    UNROLL
    for (int k = 0; k < 3; k++)
        product[k] = first[3] * second[k] + second[3] * first[k] +
                     first[(k + 1) % 3] * second[(k + 2) % 3] -
                     first[(k + 2) % 3] * second[(k + 1) % 3];
}

/* The quaternion can have any length but 0. */
FORMULA void rotation_of(const real quaternion[4], real matrix[3][3])
{
    const real w = quaternion[3], *v = quaternion;
    const real scale = 2 * real_reciprocal(w * w + v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3, last = (k + 2) % 3;
        matrix[k][k] = 1 - scale * (v[next] * v[next] + v[last] * v[last]);
        matrix[k][next] = scale * (v[k] * v[next] - w * v[last]);
        matrix[next][k] = scale * (v[k] * v[next] + w * v[last]);
    }
}

#endif
