/* Scouts look for a molecule's narrow wells. Random poses would seldom fall into one, and the
   result would be low with no sign of it. A scout starts anywhere in a brick, and keeps each small
   move that lowers its rough energy. */
#ifndef POREPIPE_FORMULAS_SCOUTS_H
#define POREPIPE_FORMULAS_SCOUTS_H

#include "rough_energy.h"
#include "voxels.h"

enum { SCOUTS = 128 /* a brick */, SCOUT_STEPS = 64, SCOUT_COORDINATES = 7 };

/* The first three coordinates run from −1 to 1 across the brick, and the rest are a quaternion. */
FORMULA void place_scouts(const Box *brick, real at[SCOUT_COORDINATES][POSES], Poses *poses)
{
    for (int i = 0; i < POSES; i++) {
        const real quaternion[4] = {at[3][i], at[4][i], at[5][i], at[6][i]};
        real matrix[3][3];
        rotation_of(quaternion, matrix);
        set_turn(poses, i, matrix);
        set_position(brick, at[0][i], at[1][i], at[2][i], poses, i);
    }
}

/* Runs the scouts from `first` on, and gives the pose and voxel in which each ends. */
FORMULA void send_scouts(const Surroundings *near, const Box *brick, int first, Poses *poses,
                         int voxel[POSES])
{
    const real edge = (real)0.999, longer = (real)1.2, shorter = (real)0.9;
    real best[SCOUT_COORDINATES][POSES], lowest[POSES], stride[POSES];
    for (int i = 0; i < POSES; i++) {
        UNROLL
        for (int k = 0; k < SCOUT_COORDINATES; k++)
            best[k][i] = 2 * kronecker_value(0, k, first + i + 1) - 1;
        lowest[i] = INFINITY;
        stride[i] = (real)0.3;
    }
    for (int step = 0; step < SCOUT_STEPS; step++) {
        real tried[SCOUT_COORDINATES][POSES], energy[POSES];
        UNROLL
        for (int k = 0; k < SCOUT_COORDINATES; k++)
            for (int i = 0; i < POSES; i++) {
                const real move = 2 * kronecker_value(0, k, (first + i) * SCOUT_STEPS + step) - 1;
                const real moved = best[k][i] + stride[i] * move;
                tried[k][i] = k >= 3 ? moved : moved < -edge ? -edge : moved > edge ? edge : moved;
            }
        place_scouts(brick, tried, poses);
        rough_energies(near, poses, energy);
        for (int i = 0; i < POSES; i++) {
            const bool better = energy[i] < lowest[i];
            UNROLL
            for (int k = 0; k < SCOUT_COORDINATES; k++)
                best[k][i] = better ? tried[k][i] : best[k][i];
            lowest[i] = better ? energy[i] : lowest[i];
            stride[i] *= better ? longer : shorter;
        }
    }
    place_scouts(brick, best, poses);
    for (int i = 0; i < POSES; i++) {
        voxel[i] = 0;
        UNROLL
        for (int k = 0; k < 3; k++)
            voxel[i] |= spread_bits((int)((best[k][i] + 1) * (real)BRICK_SIDE / 2)) << k;
    }
}

#endif
