/* The electrostatic potential of a periodic host, split as Ewald did. The part erfc(αr)/r is summed
   over neighbours. The smooth rest is tabulated on a mesh, and read through B-splines (Essmann et
   al., J. Chem. Phys. 103, 8577, 1995). Each step is good to a few parts in a million. */
#ifndef POREPIPE_FORMULAS_EWALD_H
#define POREPIPE_FORMULAS_EWALD_H

#include "neighbors.h"

/* erf(αr)/r inside the cutoff, to 2e-7/Å: its Chebyshev interpolant in r², of degree 11. */
FORMULA reals smooth_part(reals r2)
{
    const real terms[] = {(real)-4.8502569022e-04, (real)1.2084358781e-03,  (real)-1.3764124507e-03,
                          (real)2.6075244262e-03,  (real)-6.0276694241e-03, (real)1.0413556515e-02,
                          (real)-1.5851545691e-02, (real)2.3020384353e-02,  (real)-3.1546268273e-02,
                          (real)4.1831575629e-02,  (real)-5.8198638984e-02, (real)1.1773709651e-01};
    const reals t = r2 * (real)(2 / (COULOMB_CUTOFF * COULOMB_CUTOFF)) - 1;
    reals sum = reals_all(terms[0]);
    UNROLL
    for (int i = 1; i < (int)(sizeof terms / sizeof *terms); i++)
        sum = sum * t + terms[i];
    return sum;
}

/* The weights of the mesh points from the one below a place onwards. `part` is from 0 to 1. */
FORMULA void spline_weights(real part, real weight[SPLINE_ORDER])
{
    weight[0] = 1;
    UNROLL
    for (int order = 1; order < SPLINE_ORDER; order++) {
        const real share = 1 / (real)order;
        weight[order] = share * part * weight[order - 1];
        UNROLL
        for (int i = order - 1; i > 0; i--)
            weight[i] = share * ((part + (real)(order - i)) * weight[i - 1] +
                                 ((real)(i + 1) - part) * weight[i]);
        weight[0] *= share * (1 - part);
    }
}

/* The tabulated potential, in e/Å, at `offset` from the fractional place `origin`. */
FORMULA real mesh_potential(const FieldHost *host, const float *mesh, const double origin[3],
                            const real offset[3])
{
    const double moved[3] = {offset[0], offset[1], offset[2]};
    real weight[3][SPLINE_ORDER];
    int first[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const double fraction = origin[k] + dot(host->grid.normal[k], moved);
        const double place = (fraction - floor(fraction)) * host->mesh[k];
        first[k] = (int)place; /* the padding also covers rounding up to the very end */
        spline_weights((real)(place - first[k]), weight[k]);
    }
    const int64_t row = host->mesh[0] + MESH_PADDING, plane = row * (host->mesh[1] + MESH_PADDING);
    const float *corner = &mesh[host->first_point + first[2] * plane + first[1] * row + first[0]];
    enum { WIDTH = LANES > 1 ? MESH_PADDING : SPLINE_ORDER }; /* a whole vector on the CPU */
    real along[WIDTH] = {0};
    for (int z = 0; z < SPLINE_ORDER; z++)
        for (int y = 0; y < SPLINE_ORDER; y++) {
            const real across = weight[2][z] * weight[1][y];
            AS_VECTOR
            for (int x = 0; x < WIDTH; x++)
                along[x] += across * corner[z * plane + y * row + x];
        }
    real sum = 0;
    UNROLL
    for (int x = 0; x < SPLINE_ORDER; x++)
        sum += along[x] * weight[0][x];
    return sum;
}

#endif
