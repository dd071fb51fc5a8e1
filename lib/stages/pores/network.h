/* What the clearances of one cell's faces say of its pores. */
#ifndef POREPIPE_PORES_NETWORK_H
#define POREPIPE_PORES_NETWORK_H

#include "crystal/regions.h"
#include "stages/pores/plan.h"

/* No point of a voxel is farther than this from its faces, in Å. */
#define HALF_VOXEL 0.26

typedef struct {
    const PoreBatch *batch;
    const PoreKernels *kernels; /* the CPU's */
    const PoreGrid *grid;
    int size[3];
    const float *faces;
    int *order; /* of the faces with more clearance than `sorted_above`, widest first */
    float sorted_above;
    size_t sorted, joined;
    int *region_of; /* each voxel's, plus 1; 0 until one of its faces is joined */
    Regions regions;
    Placed *loops; /* a region, and a translation that takes it into itself */
    size_t loop_count, loop_capacity;
    double limiting_radius; /* 0 until a region percolates */
} Network;

Network network_create(const PoreBatch *batch, const PoreKernels *kernels, const PoreGrid *grid);
void network_free(Network *network);

static inline void network_coordinates(const Network *network, int voxel, int at[3])
{
    const int row = voxel / network->size[0];
    at[0] = voxel % network->size[0];
    at[1] = row % network->size[1];
    at[2] = row / network->size[1];
}

/* The face of this rank, from the widest, unless it has no clearance or less than `least`. */
enum { NO_FACE = -1 };
int network_face(Network *network, size_t rank, double least);

/* Joins the voxels between which a sphere can pass. Call it once, before the next. */
void network_admit(Network *network, double radius);
/* The same, but only until some region percolates. */
void network_admit_until_open(Network *network, double radius);

/* The most that any one channel spans. */
int network_dimensions(Network *network);

typedef enum { PLACE_UNKNOWN, PLACE_CLOSED, PLACE_OPEN } Access;
Access voxel_access(Network *network, int voxel);
Access network_access(Network *network, const double fraction[3]);

double largest_cavity_radius(Network *network);

#endif
