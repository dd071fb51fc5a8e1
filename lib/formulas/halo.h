/* Spreads the lowest energies found into the voxels around them, to make the map.

   A narrow well often reaches a sliver into the next voxel, whose other points are far too high to
   hint at it. Left alone, that sliver would be drawn so seldom that both W and its error came out
   low. So no voxel may stand more than a few T above a neighbour. */
#ifndef POREPIPE_FORMULAS_HALO_H
#define POREPIPE_FORMULAS_HALO_H

#include "widom_plan.h"

/* A brick with one more voxel on every side, x fastest. */
enum {
    HALO_SIDE = BRICK_SIDE + 2,
    HALO_PLANE = HALO_SIDE * HALO_SIDE,
    HALO_VOXELS = HALO_SIDE * HALO_PLANE
};

FORMULA int spread_bits(int coordinate)
{
    return (coordinate & 1) | (coordinate & 2) << 2 | (coordinate & 4) << 4;
}

/* One axis's part of a voxel's index in the job's map. `coordinate` may be one outside the cell. */
FORMULA int index_part(const WidomJob *job, int axis, int coordinate)
{
    const int voxels = job->bricks[axis] * BRICK_SIDE;
    const int inside = coordinate < 0 ? voxels - 1 : coordinate >= voxels ? 0 : coordinate;
    const int stride = axis == 0 ? 1 : axis == 1 ? job->bricks[0] : job->bricks[0] * job->bricks[1];
    return inside / BRICK_SIDE * stride * BRICK_VOXELS + (spread_bits(inside % BRICK_SIDE) << axis);
}

FORMULA int brick_coordinate(const WidomJob *job, int brick, int axis)
{
    const int index = brick - job->first_brick;
    return (axis == 0   ? index
            : axis == 1 ? index / job->bricks[0]
                        : index / (job->bricks[0] * job->bricks[1])) %
           job->bricks[axis];
}

/* The same for place `step` of a brick's halo. */
FORMULA int halo_part(const WidomJob *job, int brick, int axis, int step)
{
    return index_part(job, axis, brick_coordinate(job, brick, axis) * BRICK_SIDE + step - 1);
}

FORMULA int voxel_coordinate(int voxel, int axis)
{
    const int bits = voxel >> axis;
    return (bits & 1) | (bits >> 2 & 2) | (bits >> 4 & 4);
}

FORMULA int halo_index(int voxel)
{
    return 1 + voxel_coordinate(voxel, 0) + (1 + voxel_coordinate(voxel, 1)) * HALO_SIDE +
           (1 + voxel_coordinate(voxel, 2)) * HALO_PLANE;
}

/* One step along one axis. Three passes, with strides of 1, a row and a plane, reach all 26. */
FORMULA float spread_along(const float *halo, int index, int stride, float rise)
{
    const float before = halo[index - stride], after = halo[index + stride];
    const float beside = (before < after ? before : after) + rise;
    return halo[index] < beside ? halo[index] : beside;
}

/* A voxel that is out of bounds stays so. */
FORMULA float map_entry(float found, float spread)
{
    return found < INFINITY ? spread : found;
}

#endif
