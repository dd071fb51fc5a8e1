/* The innermost loops: one site of a guest against a list of neighbours, for a group of poses. */
#ifndef POREPIPE_ENERGY_PAIR_SUMS_H
#define POREPIPE_ENERGY_PAIR_SUMS_H

#include "energy/ewald.h"
#include "energy/pair.h"

/* Each neighbour that is loaded serves this many poses a lane. A file with few poses at a time
   can set fewer. */
#ifndef POSES_A_LANE
#define POSES_A_LANE 4
#endif
enum { GROUP = POSES_A_LANE, POSES = GROUP * LANES };

typedef struct {
    const Neighbor *first, *end;
} NeighborList;

/* One site's place in each pose, and the poses' energies so far. */
typedef struct {
    reals x[GROUP], y[GROUP], z[GROUP], square[GROUP], energy[GROUP];
} SiteGroup;

FORMULA reals distance_squared(const SiteGroup *site, int g, const Neighbor *atom)
{
    return site->square[g] + atom->square + site->x[g] * atom->minus_twice[0] +
           site->y[g] * atom->minus_twice[1] + site->z[g] * atom->minus_twice[2];
}

FORMULA reals lennard_jones(reals inverse2, real c12, real c6)
{
    const reals inverse6 = inverse2 * inverse2 * inverse2;
    return PAIR_ENERGY(inverse6, c12, c6);
}

/* add_plain_pairs is for a guest of one site and no shift. */
#ifdef __CUDACC__

/* The cutoff is cheapest as a predicate. */
FORMULA void add_plain_pairs(SiteGroup *site, NeighborList list, bool test_cutoff, real cutoff)
{
    UNROLL_ON_GPU(4)
    for (const Neighbor *next = list.first; next != list.end; next++) {
        const Neighbor atom = *next;
        UNROLL
        for (int g = 0; g < GROUP; g++) {
            const real r2 = distance_squared(site, g, &atom);
            const real added =
                site->energy[g] + lennard_jones(reals_reciprocal(r2), atom.c12, atom.c6);
            site->energy[g] = !test_cutoff || r2 < cutoff * cutoff ? added : site->energy[g];
        }
    }
}

#else

/* Each atom's energy is added a turn after its division began, which saves waiting for it. */
FORMULA void add_plain_pairs(SiteGroup *site, NeighborList list, bool test_cutoff, real cutoff)
{
    reals inverse2[GROUP] = {{0}};
    real c12 = 0, c6 = 0;
    for (const Neighbor *atom = list.first; atom != list.end; atom++) {
        UNROLL
        for (int g = 0; g < GROUP; g++) {
            site->energy[g] += lennard_jones(inverse2[g], c12, c6);
            const reals r2 = distance_squared(site, g, atom);
            inverse2[g] =
                (test_cutoff ? reals_within(r2, cutoff, reals_all(1)) : reals_all(1)) / r2;
        }
        c12 = atom->c12;
        c6 = atom->c6;
    }
    UNROLL
    for (int g = 0; g < GROUP; g++)
        site->energy[g] += lennard_jones(inverse2[g], c12, c6);
}

#endif

/* For any site, with `row` of the table of pairs. If `charged`, `coupling` is its charge times
   Coulomb's constant, and `closest` is lowered to the least r² met. */
FORMULA void add_site_pairs(SiteGroup *site, NeighborList list, const PairTerms *row, real cutoff,
                            bool charged, real coupling, reals closest[GROUP])
{
    for (const Neighbor *next = list.first; next != list.end; next++) {
        const Neighbor atom = *next;
        const PairTerms *pair = &row[atom.type];
        const real c12 = PAIR_TERM(pair, c12), c6 = PAIR_TERM(pair, c6),
                   shift = PAIR_TERM(pair, shift);
        UNROLL
        for (int g = 0; g < GROUP; g++) {
            const reals r2 = distance_squared(site, g, &atom);
            const reals inverse = charged ? reals_rsqrt(r2) : r2;
            const reals inverse2 = charged ? inverse * inverse : reals_reciprocal(r2);
            site->energy[g] += reals_within(r2, cutoff, lennard_jones(inverse2, c12, c6) - shift);
            if (charged) {
                site->energy[g] +=
                    coupling * atom.charge *
                    reals_within(r2, (real)COULOMB_CUTOFF, inverse - smooth_part(r2));
                closest[g] = reals_min(closest[g], r2);
            }
        }
    }
}

FORMULA reals laplacian(reals inverse2, reals c12, reals c6)
{
    return PAIR_LAPLACIAN(inverse2 * inverse2 * inverse2, c12, c6) * inverse2;
}

/* Feynman and Hibbs's correction alone. A loop of its own leaves the classical ones as they are. */
FORMULA void add_blur_pairs(SiteGroup *site, NeighborList list, const PairTerms *row, real cutoff,
                            real blur)
{
    UNROLL_ON_GPU(1)
    for (const Neighbor *next = list.first; next != list.end; next++) {
        const Neighbor atom = *next;
        const reals c12 = reals_all(blur * PAIR_TERM(&row[atom.type], c12)),
                    c6 = reals_all(blur * PAIR_TERM(&row[atom.type], c6));
        UNROLL
        for (int g = 0; g < GROUP; g++) {
            const reals r2 = distance_squared(site, g, &atom);
            site->energy[g] += reals_within(r2, cutoff, laplacian(reals_reciprocal(r2), c12, c6));
        }
    }
}

#endif
