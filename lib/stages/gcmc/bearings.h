/* The coordinates of one molecule's pose beside another. A bearing is a bin of directions in a
   molecule's own frame; all have the same area. */
#ifndef POREPIPE_GCMC_BEARINGS_H
#define POREPIPE_GCMC_BEARINGS_H

#include "stages/gcmc/turns.h"

/* A rotation that takes z to the place `within` a bearing, whose parts are from 0 to 1. */
FORMULA void turn_to_bearing(uint32_t bearing, const real within[2], real quaternion[4])
{
    const real height = ((real)(int)(bearing / LONGITUDES) + within[0]) / LATITUDES,
               swing = pp_sqrt(1 - height);
    real sine, cosine;
    sine_and_cosine(((real)(int)(bearing % LONGITUDES) + within[1]) / LONGITUDES - (real)0.5, &sine,
                    &cosine);
    quaternion[0] = -sine * swing;
    quaternion[1] = cosine * swing;
    quaternion[2] = 0;
    quaternion[3] = pp_sqrt(height);
}

/* Of the unit vector `line`, seen from a molecule that is turned by `matrix`. */
FORMULA int bearing_of(real matrix[3][3], const real line[3])
{
    real own[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        own[k] = line[0] * matrix[0][k] + line[1] * matrix[1][k] + line[2] * matrix[2][k];
    return pp_min((int)((own[2] + 1) * ((real)LATITUDES / 2)), LATITUDES - 1) * LONGITUDES +
           pp_min((int)((angle_of(own[1], own[0]) + (real)0.5) * LONGITUDES), LONGITUDES - 1);
}

FORMULA int pair_bin(int shell, int partner_bearing, int own_bearing)
{
    return (shell * BEARINGS + partner_bearing) * BEARINGS + own_bearing;
}

/* A place in a bin: its distance, two parts for each bearing, and a twist about the line. */
enum { IN_SHELL, IN_PARTNER_BEARING, IN_OWN_BEARING = 3, TWIST = 5, PAIR_COORDINATES };

/* Where a molecule lies, and how it is turned, beside a partner that is turned by `frame`. */
FORMULA void pose_beside(const Partners *partners, uint32_t bin,
                         const real within[PAIR_COORDINATES], const real frame[4], real offset[3],
                         real quaternion[4])
{
    const real distance =
        partners->nearest + (partners->farthest - partners->nearest) / PAIR_SHELLS *
                                ((real)(int)(bin / (BEARINGS * BEARINGS)) + within[IN_SHELL]);
    real outward[4], inward[4], twist[4] = {0, 0, 0, 0}, line[4], twisted[4], matrix[3][3];
    turn_to_bearing(bin / BEARINGS % BEARINGS, &within[IN_PARTNER_BEARING], outward);
    turn_to_bearing(bin % BEARINGS, &within[IN_OWN_BEARING], inward);
    inward[3] = -inward[3];
    sine_and_cosine(within[TWIST] / 2, &twist[2], &twist[3]);
    quaternion_product(frame, outward, line);
    quaternion_product(line, twist, twisted);
    quaternion_product(twisted, inward, quaternion);
    rotation_of(line, matrix);
    UNROLL
    for (int k = 0; k < 3; k++)
        offset[k] = distance * matrix[k][2];
}

#endif
