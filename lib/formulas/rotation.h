/* Orientations. */
#ifndef POREPIPE_FORMULAS_ROTATION_H
#define POREPIPE_FORMULAS_ROTATION_H

#include "real.h"

FORMULA void sine_and_cosine(real turns, real *sine, real *cosine)
{
#ifdef __CUDACC__
    sincospi(2 * turns, sine, cosine); /* needs no reduction of its argument */
#else
    pp_sincos((real)(2 * M_PI) * turns, sine, cosine);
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

#endif
