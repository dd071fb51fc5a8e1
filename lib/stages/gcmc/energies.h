/* The energies of a chain's molecules: with the host from its maps, and with each other. */
#ifndef POREPIPE_GCMC_ENERGIES_H
#define POREPIPE_GCMC_ENERGIES_H

#include "energy/energy.h"
#include "energy/grid/spline.h"
#include "stages/gcmc/crew.h"
#include "stages/gcmc/plan.h"

enum { NOBODY = -1, AT_ONCE = 3 };

/* A chain while a team runs it. Every member has the same copy. */
typedef struct {
    const MappedGuests *guests;
    const Point *point;
    const GasPairs *gas;
    const Component *components;
    Tally *tallies;
    real *store;
    int capacity, count;
    int ions; /* the first of `count` */
    double energy;
    bool plain, flexible; /* the gas's own flags, kept apart so that they can be constants */
    bool mixed, tails;    /* the rest repeat what the innermost loops need */
    const real *couplings, *waves;
    real ax, bx, by, cx, cy, cz, cutoff, coulomb_cutoff, stretch, coulomb_shift, temperature,
        coldness;
    int most_sites, wave_count, fields, first_series;
    bool blurred; /* see blur.h */
    Crew crew;
} Walker;

FORMULA Walker walker_for(const MappedGuests *guests, Point *point, int index, GasKind kind,
                          Crew crew)
{
    const Chain *chain = &chains_of(point)[index];
    const GasPairs *gas = point->gas;
    const Supercell *box = &point->box;
    const Walker walker = {guests,
                           point,
                           gas,
                           components_of(point),
                           tallies_of(point, index),
                           (real *)chain->store,
                           chain->capacity,
                           chain->count,
                           kind == PLAIN_GAS ? 0 : point->ions,
                           chain->energy,
                           kind == PLAIN_GAS,
                           kind == FLEXIBLE_GAS,
                           gas->count > 1,
                           gas->tails,
                           (const real *)gas->couplings,
                           (const real *)box->waves,
                           (real)box->edge[0][0],
                           (real)box->edge[1][0],
                           (real)box->edge[1][1],
                           (real)box->edge[2][0],
                           (real)box->edge[2][1],
                           (real)box->edge[2][2],
                           (real)gas->cutoff,
                           (real)box->coulomb_cutoff,
                           (real)(box->alpha / EWALD_ALPHA),
                           (real)box->coulomb_shift,
                           point->temperature,
                           1 / (real)point->temperature,
                           gas->most_sites,
                           gas->charged ? box->wave_count : 0,
                           gas->fields,
                           index % LOADING_BLOCKS * BLOCK_SERIES,
                           gas->blurred,
                           crew};
    return walker;
}

FORMULA real *field(const Walker *walker, int which)
{
    IN_MAIN_MEMORY(walker->store);
    return &walker->store[which * walker->capacity];
}

FORMULA bool has_turns(const Walker *walker)
{
    return !walker->plain;
}

FORMULA bool has_waves(const Walker *walker)
{
    return !walker->plain && walker->wave_count > 0;
}

FORMULA real *site_field(const Walker *walker, int site, int axis)
{
    return field(walker, (has_turns(walker) ? SITES : CENTRE) + 3 * site + axis);
}

FORMULA real *flexible_field(const Walker *walker, int which)
{
    return field(walker, SITES + 3 * walker->most_sites + which);
}

FORMULA real shape_bias_at(const Walker *walker, int slot)
{
    return walker->flexible ? flexible_field(walker, SHAPE_BIAS)[slot] : 0;
}

FORMULA real *factors(const Walker *walker, int which)
{
    return field(walker, walker->flexible ? walker->fields : SITES + 3 * walker->most_sites) +
           which * walker->wave_count;
}

FORMULA int component_at(const Walker *walker, int slot)
{
    return walker->mixed ? (int)field(walker, COMPONENT)[slot] : 0;
}

/* For the first site of the others. */
FORMULA const real *coupling_row(const Walker *walker, int component, int site)
{
    const int row =
        walker->plain ? component : (component * walker->most_sites + site) * walker->most_sites;
    return &walker->couplings[row * COUPLING_ROW];
}

/* A row times a matrix. */
FORMULA void transform(const real from[3], const double matrix[3][3], real to[3])
{
    UNROLL
    for (int k = 0; k < 3; k++)
        to[k] = from[0] * (real)matrix[0][k] + from[1] * (real)matrix[1][k] +
                from[2] * (real)matrix[2][k];
}

/* From 0 to 1, and neither. */
FORMULA real random_part(uint32_t word, int first_bit, int bits)
{
    return ((real)(int)(word >> first_bit & ((1u << bits) - 1)) + (real)0.5) / (real)(1 << bits);
}

FORMULA real whole_below(real x)
{
#if REAL_BITS == 32
    return floorf(x);
#else
    return floor(x);
#endif
}

/* Where the three fields from `first` put a molecule in the host's cell. */
FORMULA void place_in_cell(const Walker *walker, const real *first, int slot, real fraction[3])
{
    const real in_box[3] = {first[slot], first[walker->capacity + slot],
                            first[2 * walker->capacity + slot]};
    transform(in_box, walker->point->box.cells, fraction);
    UNROLL
    for (int k = 0; k < 3; k++)
        fraction[k] -= whole_below(fraction[k]);
}

/* For one member alone. */
FORMULA real host_energy(const Walker *walker, int slot, int component)
{
    const MappedGuests *guests = walker->guests;
    const Species *guest = &guests->species[walker->gas->species[component]];
    const HostMaps *maps = &walker->point->maps;
    real energy = walker->components[component].own_energy;
    if (walker->flexible)
        energy += flexible_field(walker, INNER_ENERGY)[slot];
    for (int s = 0; s < (walker->plain ? 1 : guest->site_count); s++) {
        const int map = guests->map_of_site[guest->first_site + s];
        const real charge = (real)guests->sites[guest->first_site + s].charge;
        real fraction[3];
        place_in_cell(walker, site_field(walker, s, 0), slot, fraction);
        const SplinePlace place = spline_place(maps, fraction);
        if (map >= 0)
            energy += energy_of_room(spline_value(maps, map, &place));
        if (!walker->plain && guest->charged && charge != 0 && guests->potential_map >= 0)
            energy +=
                (real)COULOMB_CONSTANT * charge * spline_value(maps, guests->potential_map, &place);
    }
    return energy;
}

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
    enum { LONG_RUN = 8, SHORT_RUN = 2 };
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
         start += 2 * TEAM * LANES) {
        UNROLL
        for (int v = 0; v < 2; v++) {
            const int first = start + v * TEAM * LANES + team_member();
            reals to[3];
            UNROLL
            for (int k = 0; k < 3; k++)
                to[k] = reals_load(site_field(walker, 0, k) + first);
            const reals others =
                walker->mixed ? reals_load(field(walker, COMPONENT) + first) : reals_all(0);
            total += only_items(pair_energies(walker, sources.row[0], others,
                                              square_between(walker, sources.place[0], to), false),
                                first, walker->count, NOBODY);
        }
    }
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

FORMULA reals wave_field(const Walker *walker, int which, int first)
{
    IN_MAIN_MEMORY(walker->waves);
    return reals_load(&walker->waves[which * walker->wave_count + first]);
}

/* Adds a molecule's structure factors, times `sign`, to those that the move has added so far.
 * Returns each member's share of the change in the waves' energy. */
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

/* The tail is half the sum of N·N′·tail/V over every two components. */
FORMULA real tail_change(const Walker *walker, int leaving, int coming)
{
    const GasPairs *gas = walker->gas;
    const int from = leaving == NOBODY ? NOBODY : component_at(walker, leaving),
              to = coming == NOBODY ? NOBODY : component_at(walker, coming);
    real sum = 0;
    for (int c = 0; c < gas->count; c++) {
        const real midway = (real)walker->tallies[c].count + (real)((c == to) - (c == from)) / 2;
        sum += midway *
               ((to == NOBODY ? 0 : gas->tail[to][c]) - (from == NOBODY ? 0 : gas->tail[from][c]));
    }
    return sum / (real)walker->point->box.volume;
}

/* From the molecules' places alone. It renews the structure factors, and the ions' host energies.
 */
FORMULA double whole_energy(const Walker *walker)
{
    double total = 0;
    for (int first = 0; first < walker->count; first += TEAM) {
        const int slot = first + team_member();
        const real own =
            slot < walker->count ? host_energy(walker, slot, component_at(walker, slot)) : 0;
        if (slot < walker->ions)
            field(walker, HOST_ENERGY)[slot] = own;
        total += members_sum(own);
    }
    for (int slot = 1; slot < walker->count; slot++) {
        Part part = whole_loop();
        total += team_sum(as_energy(meet(walker, slot, slot, NOBODY, INFINITY, &part)));
    }
    for (int c = 0; walker->tails && c < walker->gas->count; c++)
        for (int other = 0; other < walker->gas->count; other++)
            total += 0.5 * walker->tallies[c].count * walker->tallies[other].count *
                     walker->gas->tail[c][other] / walker->point->box.volume;
    if (!has_waves(walker))
        return total;
    EACH (wave, 2 * walker->wave_count)
        factors(walker, FACTOR_RE)[wave] = 0;
    Total waves = no_total();
    for (int slot = 0; slot < walker->count; slot++)
        waves = add_factors(walker, slot, 1, slot == 0, whole_loop());
    if (walker->count > 0)
        keep_waves(walker);
    return total + team_sum(as_energy(waves));
}

#endif
