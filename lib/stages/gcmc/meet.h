/* The pairs of one molecule with a chain's others. */
#ifndef POREPIPE_GCMC_MEET_H
#define POREPIPE_GCMC_MEET_H

#include "energy/energy.h"
#include "stages/gcmc/walker.h"

enum { AT_ONCE = 3, LONG_RUN = 8, SHORT_RUN = 2 }; /* sites; and vectors of molecules */

/* A few sites of one molecule, whose sums the processor can work on side by side. */
typedef struct {
    real place[AT_ONCE][3], charge[AT_ONCE];
    const real *row[AT_ONCE];
} Sources;

/* Sites are taken so that the last few are together, as water's charges are. */
FORMULA int first_source(const Walker *walker)
{
    return -((AT_ONCE - walker->most_sites % AT_ONCE) % AT_ONCE);
}

/* Those that the molecule lacks meet nothing. */
FORMULA Sources sources_of(const Walker *walker, int slot, int first_site)
{
    const int component = component_at(walker, slot);
    const int at_once = walker->plain ? 1 : AT_ONCE;
    Sources sources;
    UNROLL
    for (int a = 0; a < at_once; a++) {
        const bool exists =
            walker->plain || (first_site + a >= 0 && first_site + a < walker->most_sites);
        UNROLL
        for (int k = 0; k < 3; k++)
            sources.place[a][k] = site_field(walker, exists ? first_site + a : 0, k)[slot];
        sources.row[a] = exists ? coupling_row(walker, component, first_site + a)
                                : walker->couplings - walker->most_sites * COUPLING_ROW;
        sources.charge[a] = walker->plain ? 0 : READ_ONLY(&sources.row[a][OWN_CHARGE]);
    }
    return sources;
}

/* On a GPU it is rounded alike wherever it is inlined; see into_box. */
FORMULA reals times_plus(reals a, reals b, reals c)
{
#ifdef __CUDACC__
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

/* Of a gap in fractions of the box. */
FORMULA reals square_of(const Walker *walker, const reals gap[3])
{
    const reals x = times_plus(gap[2], reals_all(walker->cx),
                               times_plus(gap[0], reals_all(walker->ax), gap[1] * walker->bx)),
                y = times_plus(gap[1], reals_all(walker->by), gap[2] * walker->cy),
                z = gap[2] * walker->cz;
    return times_plus(z, z, times_plus(x, x, y * y));
}

/* To the nearest image. */
FORMULA reals square_between(const Walker *walker, const real from[3], const reals to[3])
{
    reals gap[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        gap[k] = beyond_whole(to[k] - from[k]);
    return square_of(walker, gap);
}

FORMULA void pair_numbers(const Walker *walker, const real *row, reals others, reals pair[4])
{
    if (walker->mixed || LANES == 1)
        look_up(row, others, pair);
    else
        for (int k = 0; k < 4; k++)
            pair[k] = reals_all(row[k]);
}

FORMULA reals pair_energies(const Walker *walker, const real *row, reals others, reals r2,
                            bool charged)
{
    reals pair[4];
    pair_numbers(walker, row, others, pair);
    reals energy = reals_all(0), inverse2;
    if (charged) {
        /* erf(αr)/r is the host's smooth_part, stretched. */
        const real stretch = walker->stretch;
        const reals inverse = reals_rsqrt(r2), smooth = smooth_part(r2 * (stretch * stretch));
        energy =
            reals_within(r2, walker->coulomb_cutoff,
                         pair[PAIR_CHARGES] * (inverse - stretch * smooth - walker->coulomb_shift));
        energy = reals_if_less(r2, reals_all(HARD_CORE * HARD_CORE),
                               pair[PAIR_CHARGES] * pair[PAIR_CHARGES] * OVERLAP_ENERGY, energy);
        inverse2 = inverse * inverse;
    } else {
        inverse2 = reals_reciprocal(r2);
    }
    const reals inverse6 = inverse2 * inverse2 * inverse2;
    return energy +
           reals_within(r2, walker->cutoff,
                        PAIR_ENERGY(inverse6, pair[PAIR_C12], pair[PAIR_C6]) - pair[PAIR_SHIFT]);
}

/* With site `b` of the molecules from `first`. `meet_it` has a bit for each source that does. */
FORMULA reals meet_vector(const Walker *walker, const Sources *sources, int b, int first,
                          bool charged, unsigned meet_it)
{
    const int at_once = walker->plain ? 1 : AT_ONCE;
    const reals others =
        walker->mixed ? reals_load(field(walker, COMPONENT) + first) : reals_all(0);
    reals to[3], sum = reals_all(0);
    UNROLL
    for (int k = 0; k < 3; k++)
        to[k] = reals_load(site_field(walker, b, k) + first);
    UNROLL
    for (int a = 0; a < at_once; a++) {
        const real *row = &sources->row[a][b * COUPLING_ROW];
        IN_MAIN_MEMORY(row);
        if (meet_it >> a & 1)
            sum += pair_energies(walker, row, others, square_between(walker, sources->place[a], to),
                                 charged);
    }
    return sum;
}

/* It leaves `part` where the next loop is to go on, so that short loops are shared out evenly. A
   GPU works on the sources side by side only if it need not ask which of them meet the site. */
FORMULA Total meet_sites(const Walker *walker, const Sources *sources, int b, int count,
                         int skipped, bool charged, Part *part)
{
    enum { ALL = (1 << AT_ONCE) - 1 };
    unsigned meet_it = 0;
    UNROLL
    for (int a = 0; a < AT_ONCE; a++)
        meet_it |= (unsigned)(READ_ONLY(&sources->row[a][b * COUPLING_ROW + ANY_COUPLING]) != 0)
                   << a;
    Total total = no_total();
    if (!meet_it)
        return total;
    int start = part->first + (b > 0 ? pp_min(walker->ions, count) : 0); /* an ion has one site */
    UNROLL_ON_GPU(1)
    for (; start < count; start += part->stride) {
        const int first = start + team_member();
        const reals pairs = TEAM > 1 && meet_it == ALL
                                ? meet_vector(walker, sources, b, first, charged, ALL)
                                : meet_vector(walker, sources, b, first, charged, meet_it);
        total += as_total(only_items(pairs, first, count, skipped));
    }
    part->first = HAS_HELPERS ? (start - count) & -TEAM : 0;
    return total;
}

FORMULA reals meet_vectors(const Walker *walker, const Sources *sources, int start, int vectors,
                           int count, int skipped)
{
    reals total = reals_all(0);
    UNROLL
    for (int v = 0; v < vectors; v++) {
        const int first = start + v * TEAM * LANES + team_member();
        total +=
            only_items(meet_vector(walker, sources, 0, first, false, 1), first, count, skipped);
    }
    return total;
}

/* In a crowd most trials land on another atom, and need go no further. A GPU waits less for long
   runs. The last may pass `count`, but not the capacity, which is a multiple of its length. */
FORMULA reals meet_atoms(const Walker *walker, int slot, int count, int skipped, real enough)
{
    const Sources sources = sources_of(walker, slot, 0);
    reals total = reals_all(0);
    int start = 0;
    UNROLL_ON_GPU(1)
    for (; TEAM > 1 && start + LONG_RUN * TEAM <= count && !any_above(total, enough);
         start += LONG_RUN * TEAM)
        total += meet_vectors(walker, &sources, start, LONG_RUN, count, skipped);
    UNROLL_ON_GPU(1)
    for (; start < count && !any_above(total, enough); start += SHORT_RUN * TEAM * LANES)
        total += meet_vectors(walker, &sources, start, SHORT_RUN, count, skipped);
    return total;
}

/* Whether a molecule's first site is repelled by more than `enough` by those of the others. In a
   crowd that rules out most insertions, for a small part of the work. */
FORMULA bool lands_on_another(const Walker *walker, int slot, real enough)
{
    const Sources sources = sources_of(walker, slot, 0);
    reals total = reals_all(0);
    UNROLL_ON_GPU(1)
    for (int start = 0; start < walker->count && !any_above(total, enough);
         start += SHORT_RUN * TEAM * LANES)
        total += meet_vectors(walker, &sources, start, SHORT_RUN, walker->count, NOBODY);
    return any_above(total, enough);
}

/* Each member's share of the energy of `slot` with the first `count` molecules but `skipped`. An
   atom takes them all, but may stop once a share is above `enough`. */
FORMULA Total meet(const Walker *walker, int slot, int count, int skipped, real enough, Part *part)
{
    if (walker->plain)
        return as_total(meet_atoms(walker, slot, count, skipped, enough));
    Total total = no_total();
    for (int a = first_source(walker); a < walker->most_sites && count > 0; a += AT_ONCE) {
        const Sources sources = sources_of(walker, slot, a);
        UNROLL_ON_GPU(1)
        for (int b = 0; b < walker->most_sites; b++)
            total += has_waves(walker)
                         ? meet_sites(walker, &sources, b, count, skipped, true, part)
                         : meet_sites(walker, &sources, b, count, skipped, false, part);
    }
    return total;
}

#endif
