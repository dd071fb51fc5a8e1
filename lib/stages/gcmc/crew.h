/* A GPU with room to spare gives each chain a crew: the chain's own team, and helpers that take a
   share of its pairs and waves. Their number changes no result. */
#ifndef POREPIPE_GCMC_CREW_H
#define POREPIPE_GCMC_CREW_H

#include "math/team.h"

#if defined __CUDACC__ && REAL_BITS == 32

enum { HAS_HELPERS = true };

/* Energies are summed as whole numbers of this part of a kelvin, so that their order does not
   matter. An overlap counts as LARGEST_TERM, which leaves room for a thousand more. */
#define UNITS_A_KELVIN 0x1p16f
#define LARGEST_TERM 1e11f
typedef long long Total;

FORMULA Total as_total(reals energy)
{
    return __float2ll_rn(fminf(energy, LARGEST_TERM) * UNITS_A_KELVIN);
}

FORMULA reals as_energy(Total total)
{
    return (real)total * (1 / UNITS_A_KELVIN);
}

#else

enum { HAS_HELPERS = false };
typedef reals Total;

FORMULA Total as_total(reals energy)
{
    return energy;
}

FORMULA reals as_energy(Total total)
{
    return total;
}

#endif

FORMULA Total no_total(void)
{
    return as_total(reals_all(0));
}

/* A team's part of a loop's items: from `first`, and then every `stride`. */
typedef struct {
    int first, stride;
} Part;

FORMULA Part whole_loop(void)
{
    const Part part = {0, TEAM * LANES};
    return part;
}

FORMULA Part own_part(void)
{
    const Part part = {place_in_crew() * TEAM, crew_size() * TEAM * LANES};
    return part;
}

/* Of the change that a move makes: the pairs of the molecule that comes, and everything. */
typedef struct {
    Total coming, all;
} Shares;

/* What each member of a helper is to work on. */
typedef struct {
    int leaving[TEAM], coming[TEAM];
    int count; /* of molecules; negative once the chain has paused */
    bool is_sweep;
} Orders;

/* See abreast.h. */
typedef struct {
    alignas(16) unsigned_bits place[3];
    real component;
} PackedAtom;

typedef struct {
    Shares handed_in[TEAM];
    PackedAtom atoms[TEAM];
} Desk;

typedef struct {
    Orders *orders;
    Desk *desks; /* one for each team */
} Crew;

FORMULA void give_orders(const Crew *crew, int leaving, int coming, int count, bool is_sweep)
{
    if (crew_size() == 1)
        return;
    crew->orders->leaving[team_member()] = leaving;
    crew->orders->coming[team_member()] = coming;
    if (is_leader()) {
        crew->orders->count = count;
        crew->orders->is_sweep = is_sweep;
    }
    crew_sync();
}

FORMULA void hand_in(const Crew *crew, Shares shares)
{
    crew->desks[place_in_crew()].handed_in[team_member()] = shares;
    crew_sync();
}

FORMULA Shares with_helpers(const Crew *crew, Shares shares)
{
    if (crew_size() > 1)
        crew_sync();
    UNROLL_ON_GPU(4)
    for (int helper = 1; helper < crew_size(); helper++) {
        shares.coming += crew->desks[helper].handed_in[team_member()].coming;
        shares.all += crew->desks[helper].handed_in[team_member()].all;
    }
    return shares;
}

#endif
