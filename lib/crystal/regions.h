/* Regions of a periodic cell, and whether each joins its own image: a union-find that remembers the
   lattice translation from each member to its root. */
#ifndef POREPIPE_CRYSTAL_REGIONS_H
#define POREPIPE_CRYSTAL_REGIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A lattice translation as x + 2²¹y + 2⁴²z, so that translations add and compare as numbers. */
typedef int64_t Image;

static inline Image image_step(int axis)
{
    return (Image)1 << 21 * axis;
}

static inline int64_t image_along(Image image, int axis)
{
    const Image half = 1 << 20, bias = half * (image_step(0) + image_step(1) + image_step(2));
    return ((image + bias) >> 21 * axis & (2 * half - 1)) - half;
}

typedef struct {
    Image image; /* of this region, when its parent is in the home cell */
    int parent;
    bool percolates;
} Region;

typedef struct {
    Region *items;
    size_t count, capacity;
} Regions;

/* A copy of a region, moved by a translation. */
typedef struct {
    int region;
    Image image;
} Placed;

int regions_add(Regions *regions);
/* The copy of the root that this copy is part of. */
Placed regions_find(Regions *regions, Placed placed);
bool regions_percolates(Regions *regions, int region);
/* Records that two copies touch. Returns their root, with the translation between them if they were
   already one region. */
Placed regions_join(Regions *regions, Placed a, Placed b);

#endif
