/* The energy of a guest among its neighbours, for a group of poses at a time. */
#ifndef POREPIPE_FORMULAS_ENERGY_H
#define POREPIPE_FORMULAS_ENERGY_H

#include "neighbors.h"

/* Each neighbour that is loaded serves this many poses a lane. */
enum { GROUP = 4, POSES = GROUP * LANES };

/* Stands for any higher energy, and for the NaN of a point on an atom. In K. */
#define OVERLAP_ENERGY 1e9f

/* Relative to the centre of the box. */
typedef struct {
    real position[3][POSES];
} Poses;

typedef struct {
    const Neighbor *first, *end;
} NeighborList;

/* The inner ones are inside the cutoff from anywhere in the box, and need no test for it. */
typedef struct {
    NeighborList inner, outer;
} Neighbors;

/* One site's place in each pose, and its energy so far. */
typedef struct {
    reals x[GROUP], y[GROUP], z[GROUP], square[GROUP], energy[GROUP];
} SiteGroup;

FORMULA reals distance_squared(const SiteGroup *site, int g, const Neighbor *atom)
{
    return site->square[g] + atom->square + site->x[g] * atom->minus_twice[0] +
           site->y[g] * atom->minus_twice[1] + site->z[g] * atom->minus_twice[2];
}

/* The cutoff is cheapest as a predicate on the GPU, and as a mask on the CPU. */
FORMULA void add_lennard_jones(SiteGroup *site, NeighborList list, bool test_cutoff, real cutoff)
{
    const reals limit = reals_all(cutoff * cutoff);
    UNROLL_ON_GPU(4)
    for (const Neighbor *next = list.first; next != list.end; next++) {
        const Neighbor atom = *next;
        UNROLL
        for (int g = 0; g < GROUP; g++) {
            const reals r2 = distance_squared(site, g, &atom);
            reals inverse2 = reals_reciprocal(r2);
            if (test_cutoff && LANES > 1)
                inverse2 = reals_if_less(r2, limit, inverse2, reals_all(0));
            const reals inverse6 = inverse2 * inverse2 * inverse2;
            const reals added = site->energy[g] + (atom.c12 * inverse6 - atom.c6) * inverse6;
            site->energy[g] = test_cutoff && LANES == 1
                                  ? reals_if_less(r2, limit, added, site->energy[g])
                                  : added;
        }
    }
}

FORMULA void pose_energies(const Neighbors *neighbors, const Poses *poses, real cutoff,
                           real energy[POSES])
{
    SiteGroup site;
    UNROLL
    for (int g = 0; g < GROUP; g++) {
        site.x[g] = reals_load(&poses->position[0][g * LANES]);
        site.y[g] = reals_load(&poses->position[1][g * LANES]);
        site.z[g] = reals_load(&poses->position[2][g * LANES]);
        site.square[g] = site.x[g] * site.x[g] + site.y[g] * site.y[g] + site.z[g] * site.z[g];
        site.energy[g] = reals_all(0);
    }
    add_lennard_jones(&site, neighbors->inner, false, cutoff);
    add_lennard_jones(&site, neighbors->outer, true, cutoff);
    const reals overlap = reals_all(OVERLAP_ENERGY);
    UNROLL
    for (int g = 0; g < GROUP; g++)
        reals_store(&energy[g * LANES],
                    reals_if_less(site.energy[g], overlap, site.energy[g], overlap));
}

#endif
