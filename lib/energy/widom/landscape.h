/* A job's map as a landscape: the basins into which its voxels drain, and the passes between them.
   The barrier only sets how much of it is looked at, and never moves a basin or a pass. That is why
   a higher barrier cannot block more. */
#ifndef POREPIPE_WIDOM_LANDSCAPE_H
#define POREPIPE_WIDOM_LANDSCAPE_H

#include "crystal/regions.h"
#include "energy/widom/rows.h"
#include "energy/window.h"

enum { NOWHERE = -1 };

/* Coordinates are in the cell, and `image` counts the faces crossed on the way. */
typedef struct {
    int at[3];
    Image image;
} Voxel;

typedef struct {
    Voxel bottom;
    Lowest floor; /* the true minimum near it; its energy is NaN until a pass needs it */
} Basin;

/* Two neighbouring voxels that drain into different basins, or copies of one. */
typedef struct {
    Voxel voxel; /* its image is relative to the bottom of `from` */
    int direction, from;
    Placed to;
    float level; /* the higher of their energies */
} Pass;

typedef struct {
    const WidomJob *job;
    const WindowKernels *kernels;
    Probe probe;
    /* In K. Heights are wanted from `low` to `high`. A voxel below `sure` is surely lower, and no
       way that is low enough passes near one above `top`. */
    double sure, low, high, top;

    Rows rows; /* the next three arrays are laid out in these */
    float *energy;
    int *downhill;               /* each voxel's direction, or NOWHERE */
    int *copy_of;                /* which of `copies` each voxel drains into; NOWHERE above `top` */
    int *lowland, lowland_count; /* the voxels below `top` */
    Placed *copies;              /* of basins, in this cell or another */
    size_t copy_count, copy_capacity;
    Basin *basins;
    size_t basin_count, basin_capacity;
} Landscape;

static inline int index_of(const Landscape *land, const int at[3])
{
    return row_index(&land->rows, at);
}

static inline Voxel voxel_beside(const Landscape *land, Voxel voxel, int direction)
{
    const int axis = direction / 2, step = direction % 2 * 2 - 1;
    voxel.at[axis] += step;
    if (voxel.at[axis] < 0 || voxel.at[axis] == land->rows.size[axis]) {
        voxel.at[axis] -= step * land->rows.size[axis];
        voxel.image += step * image_step(axis);
    }
    return voxel;
}

/* Lowers a bulky guest's map to the orientations in which it fits. It needs `rows`. */
void turn_to_fit(const Landscape *land, float *map);

/* Fills in the fields after `rows`. */
void landscape_drain(Landscape *land, const float *map);
void landscape_free(Landscape *land);

/* Joins the basins that meet below `sure`, and returns the passes that might join more, lowest
   first. `regions` has one for each basin. */
Pass *landscape_passes(const Landscape *land, Regions *regions, size_t *count);

/* Whether opening it could change which regions join their own images. */
bool pass_matters(Regions *regions, const Pass *pass);

/* The highest exact energy on the way over a pass. It is only a bound if it is outside `low` to
   `high`. */
double pass_height(Landscape *land, const Pass *pass);

#endif
