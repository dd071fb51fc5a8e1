/* Where bricks and voxels lie. In a brick, voxels are in Morton order: every aligned run of 8 or 64
   is a small box, and neighbours in the order are neighbours in space. */
#ifndef POREPIPE_FORMULAS_VOXELS_H
#define POREPIPE_FORMULAS_VOXELS_H

#include "energy.h"
#include "halo.h"
#include "kronecker.h"

/* A run of a brick's voxels that fills a box. */
typedef struct {
    Box box;
    int side_mask; /* voxels along an edge, less one */
    real to_box;   /* 2 / voxels along an edge */
} VoxelBox;

FORMULA VoxelBox voxel_box(const BinGrid *grid, const WidomJob *job, int brick, int first_voxel,
                           int voxels)
{
    const int side = voxels == 8 ? 2 : voxels == 64 ? 4 : BRICK_SIDE;
    double fraction[3], half[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const int corner =
            brick_coordinate(job, brick, k) * BRICK_SIDE + voxel_coordinate(first_voxel, k);
        const double step = 1.0 / (job->bricks[k] * BRICK_SIDE);
        half[k] = 0.5 * side * step;
        fraction[k] = corner * step + half[k];
    }
    const VoxelBox result = {box_around(grid, fraction, half), side - 1, (real)2 / (real)side};
    return result;
}

/* Sets one pose. `within` runs from 0 to 1 across the voxel. */
FORMULA void place_in_voxel(const VoxelBox *region, int voxel, const real within[3], Poses *poses,
                            int slot)
{
    real along[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        along[k] =
            ((real)(voxel_coordinate(voxel, k) & region->side_mask) + within[k]) * region->to_box -
            1;
    UNROLL
    for (int k = 0; k < 3; k++)
        poses->position[k][slot] = along[0] * region->box.half_edge[0][k] +
                                   along[1] * region->box.half_edge[1][k] +
                                   along[2] * region->box.half_edge[2][k];
}

FORMULA void place_at_centre(const VoxelBox *region, int voxel, Poses *poses, int slot)
{
    const real centre[3] = {0.5f, 0.5f, 0.5f};
    place_in_voxel(region, voxel, centre, poses, slot);
}

/* In each of its turns, the survey gives a molecule another orientation in every voxel. */
FORMULA void orient_for_survey(int voxel, int turn, Poses *poses, int slot)
{
    const uint32_t unshifted[3] = {0, 0, 0};
    real uniform[3];
    nth_orientation(unshifted, voxel * 17 + turn, uniform);
    orient(poses, slot, uniform);
}

/* The extra turns are for voxels that a better orientation might bring below the barrier. */
FORMULA bool survey_wants(const WidomJob *job, int turn, float found)
{
    return turn < job->turns || (found > job->low_enough && found < OVERLAP_ENERGY / 100);
}

/* Each turn first tries the nearest atoms alone. Most voxels are inside one, and their energy from
   those few is a good enough entry for the map. */
FORMULA Terms screening_terms(const WidomJob *job)
{
    const Terms terms = {job->screening_reach, false};
    return terms;
}

/* Charges can make up for much more repulsion than dispersion can. */
FORMULA float screening_energy(const Field *field, const WidomJob *job)
{
    return (float)((field->guests[job->guest].charged ? 20000 : 6000) + 10 * job->temperature);
}

FORMULA Terms survey_terms(const Field *field, const WidomJob *job)
{
    const Terms terms = {job->survey_reach, field->guests[job->guest].charged};
    return terms;
}

#endif
