/* In a wide box, a CPU sorts a flock's molecules by place at every step. Each vector of them is
   then a small tile, and two tiles that lie a cutoff apart need not meet. */
#ifndef POREPIPE_RIGID_TILES_H
#define POREPIPE_RIGID_TILES_H

#include "energy/rigid/plan.h"
#include "math/team.h"

/* Of one site of a vector's molecules, in fractions of the box. */
typedef struct {
    real middle[3], half[3];
} Tile;

struct Tiles {
    int bins[3];
    real reach[3]; /* the cutoff, in fractions of the box */
    int *start;    /* of each bin of each component, and one more */
    int *slot;     /* where each molecule lies in the work space */
    Tile *tile;    /* for each site and vector */
};

FORMULA bool has_tiles(const Flock *flock)
{
    return TEAM == 1 && flock->tiles;
}

FORMULA int slot_of(const Flock *flock, int m)
{
    return has_tiles(flock) ? flock->tiles->slot[m] : m;
}

FORMULA Tile *tile_at(const Flock *flock, int site, int slot)
{
    return &flock->tiles->tile[(site * flock->capacity + slot) / LANES];
}

FORMULA int bin_of(const Flock *flock, const Rigid *molecule)
{
    int bin = molecule->species;
    for (int k = 0; k < 3; k++) {
        const int bins = flock->tiles->bins[k];
        const double along = dot(flock->normal[k], molecule->position);
        bin = bin * bins + pp_max(pp_min((int)((along - floor(along)) * bins), bins - 1), 0);
    }
    return bin;
}

/* A counting sort, which keeps each component together. */
FORMULA void sort_into_tiles(const Flock *flock)
{
    const Tiles *tiles = flock->tiles;
    const int bins = flock->gas->count * tiles->bins[0] * tiles->bins[1] * tiles->bins[2];
    memset(tiles->start, 0, (size_t)(bins + 1) * sizeof *tiles->start);
    for (int m = 0; m < flock->count; m++)
        tiles->start[(tiles->slot[m] = bin_of(flock, &flock->molecules[m])) + 1]++;
    for (int bin = 0; bin < bins; bin++)
        tiles->start[bin + 1] += tiles->start[bin];
    for (int m = 0; m < flock->count; m++)
        tiles->slot[m] = tiles->start[tiles->slot[m]]++;
}

/* `places` are the fractions of one site along one axis, of every molecule. */
FORMULA void bound_tiles(const Flock *flock, int site, int axis, const real *places)
{
    for (int first = 0; first < flock->count; first += LANES) {
        real low = 0, high = 0;
        for (int m = first + 1; m < pp_min(first + LANES, flock->count); m++) {
            const real gap = places[m] - places[first],
                       nearest = gap - (real)((gap > (real)0.5) - (gap < (real)-0.5));
            low = pp_min(low, nearest);
            high = pp_max(high, nearest);
        }
        tile_at(flock, site, first)->middle[axis] = places[first] + (low + high) / 2;
        tile_at(flock, site, first)->half[axis] = (high - low) / 2;
    }
}

FORMULA bool may_meet(const Flock *flock, const Tile *a, const Tile *b)
{
    for (int k = 0; k < 3; k++) {
        const real gap = pp_abs(a->middle[k] - b->middle[k]);
        if (pp_min(gap, pp_abs(1 - gap)) > a->half[k] + b->half[k] + flock->tiles->reach[k])
            return false;
    }
    return true;
}

#endif
