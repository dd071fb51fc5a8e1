/* A chain as the kernels see it: where its molecules are stored, and where they lie. */
#ifndef POREPIPE_GCMC_WALKER_H
#define POREPIPE_GCMC_WALKER_H

#include "stages/gcmc/crew.h"
#include "stages/gcmc/plan.h"

enum { NOBODY = -1 };

typedef struct Columns Columns; /* see columns.h */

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
    bool plain, lean, flexible; /* the gas's own flags, kept apart so that they can be constants */
    bool mixed, tails;          /* the rest repeat what the innermost loops need */
    const real *couplings, *waves;
    real ax, bx, by, cx, cy, cz, cutoff, coulomb_cutoff, stretch, coulomb_shift, temperature,
        coldness;
    int most_sites, wave_count, fields, first_series;
    bool blurred; /* see blur.h */
    const Partners *partners;
    Crew crew;
    Columns *columns; /* or NULL */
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
                           kind == RIGID_GAS || kind == FLEXIBLE_GAS ? point->ions : 0,
                           chain->energy,
                           kind == PLAIN_GAS,
                           kind == LEAN_GAS,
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
                           kind == PARTNERED_GAS ? point->partners : NULL,
                           crew,
                           NULL};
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

FORMULA void orientation_at(const Walker *walker, int slot, real quaternion[4])
{
    UNROLL
    for (int k = 0; k < 4; k++)
        quaternion[k] = field(walker, ORIENTATION + k)[slot];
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

#endif
