/* The waves of the Ewald sum among a chain's molecules. */
#ifndef POREPIPE_GCMC_WAVES_H
#define POREPIPE_GCMC_WAVES_H

#include "stages/gcmc/meet.h"

FORMULA reals wave_field(const Walker *walker, int which, int first)
{
    IN_MAIN_MEMORY(walker->waves);
    return reals_load(&walker->waves[which * walker->wave_count + first]);
}

/* Adds a molecule's structure factors, times `sign`, to those that the move has added so far.
   Returns each member's share of the change in the waves' energy. */
FORMULA Total add_factors(const Walker *walker, int slot, real sign, bool is_first, Part part)
{
    Total total = no_total();
    for (int first_site = first_source(walker); first_site < walker->most_sites;
         first_site += AT_ONCE) {
        const Sources sources = sources_of(walker, slot, first_site);
        if (first_site + AT_ONCE < walker->most_sites && sources.charge[0] == 0 &&
            sources.charge[1] == 0 && sources.charge[2] == 0)
            continue;
        total = no_total();
        UNROLL_ON_GPU(2)
        for (int first = part.first + team_member(); first < walker->wave_count;
             first += part.stride) {
            const reals h = wave_field(walker, 0, first), k = wave_field(walker, 1, first),
                        l = wave_field(walker, 2, first);
            real *added_re = factors(walker, ADDED_RE) + first,
                 *added_im = factors(walker, ADDED_IM) + first;
            reals re = is_first ? reals_all(0) : reals_load(added_re),
                  im = is_first ? reals_all(0) : reals_load(added_im);
            UNROLL
            for (int a = 0; a < AT_ONCE; a++) {
                const real *place = sources.place[a];
                if (LANES > 1 && sources.charge[a] == 0)
                    continue;
                reals sine, cosine;
                reals_sine_and_cosine(h * place[0] + k * place[1] + l * place[2], &sine, &cosine);
                re += sign * sources.charge[a] * cosine;
                im += sign * sources.charge[a] * sine;
            }
            total += as_total(wave_field(walker, WAVE_WEIGHT, first) *
                              (re * (2 * reals_load(factors(walker, FACTOR_RE) + first) + re) +
                               im * (2 * reals_load(factors(walker, FACTOR_IM) + first) + im)));
            reals_store(added_re, re);
            reals_store(added_im, im);
        }
        is_first = false;
    }
    return total;
}

/* Each member's share of the change in the waves' energy. It keeps what it would add to them. */
FORMULA Total try_waves(const Walker *walker, int leaving, int coming, Part part)
{
    Total total = no_total();
    const int first = coming != NOBODY ? coming : leaving;
    UNROLL_ON_GPU(1)
    for (int slot = first; slot != NOBODY; slot = slot == coming ? leaving : NOBODY)
        total = add_factors(walker, slot, slot == coming ? 1 : -1, slot == first, part);
    return total;
}

FORMULA void keep_waves(const Walker *walker)
{
    real *__restrict held = factors(walker, FACTOR_RE);
    const real *__restrict added = factors(walker, ADDED_RE);
    UNROLL_ON_GPU(4)
    EACH_VECTOR (first, 2 * walker->wave_count)
        reals_store(held + first, reals_load(held + first) + reals_load(added + first));
}

#endif
