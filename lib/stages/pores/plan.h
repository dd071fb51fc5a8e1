/* Plain data that the stage hands to the kernels of either device.

   A cell is cut into voxels. A point's clearance is its distance to the nearest atom's surface, and
   a face between two voxels gets the most clearance of any point on it. A sphere passes from voxel
   to voxel where the face has room for it. */
#ifndef POREPIPE_PORES_PLAN_H
#define POREPIPE_PORES_PLAN_H

#include "energy/potential_plan.h"

/* An octet is 2×2×2 voxels, which share a search for atoms. */
enum { OCTET_VOXELS = 8, OCTET_FACES = 3 * OCTET_VOXELS };

typedef struct {
    int host;
    int octets[3];
    int64_t first_octet; /* numbered through the batch */
} PoreGrid;

/* Every array is on the kernel's device. */
typedef struct {
    const Host *hosts;
    const HostAtom *atoms;
    const int *bin_start;
    const double *radius; /* of each type of atom */
    double largest_radius;
    const PoreGrid *grids;
    int grid_count;
    int64_t octet_count;
    float *faces; /* for each voxel, x fastest, those on its upper side along each axis */
} PoreBatch;

typedef struct {
    float centre[3], radius; /* the first in fractions of the cell */
} Ball;

enum { SPHERE_POINTS = 1024 };

typedef struct {
    float at[3][SPHERE_POINTS];
    int count;
} Directions;

/* A neighbour covers the directions u with u·axis above `level`. */
typedef struct {
    float axis[3], level;
} Cap;

/* Å. Most materials have a channel this wide, and then narrower faces are never looked at. */
#define WIDE_FACE 1.3f

/* Only the CPU has those after the first. */
typedef struct {
    /* Of the octets from `from` to before `end`. It may leave NaN for faces that are narrower than
     * WIDE_FACE. */
    void (*fill_faces)(const PoreBatch *batch, int64_t from, int64_t end);
    /* Fills those of them that may be as wide as `least`. */
    void (*fill_narrower)(const PoreBatch *batch, const PoreGrid *grid, float least);
    /* The most clearance in an octet and around it. It may be rough if it is below `record`. */
    double (*peak)(const PoreBatch *batch, const PoreGrid *grid, const int octet[3], double record);
    /* The largest ball with its centre in each voxel. `guess` is at their radii. */
    void (*find_balls)(const PoreBatch *batch, const PoreGrid *grid, const int octet[3],
                       double guess, Ball balls[OCTET_VOXELS]);
    /* Turns `all`, and leaves those that no cap covers. It is fastest with large caps first. */
    void (*uncovered)(const Directions *all, const double turn[9], const Cap *caps, size_t count,
                      Directions *left);
} PoreKernels;

#endif
