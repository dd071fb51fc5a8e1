/* A group of moves of atoms, a move to each member of a warp.

   Taken one at a time, such moves are mostly bookkeeping, which a warp does 32 times over. Here
   each member sums its own move's pairs, and the first move that passes is taken. The later ones
   then add what that has changed for them, so that each is judged as if its turn had come. */
#ifndef POREPIPE_GCMC_ABREAST_H
#define POREPIPE_GCMC_ABREAST_H

#include "stages/gcmc/outcome.h"
#include "stages/gcmc/tallies.h"

/* In K. A sum that loses a larger pair is found afresh, as too few of its digits would be left. */
#define LARGEST_TO_SUBTRACT 2e4f

/* The team takes as long to begin on one member's move as each member takes for this many atoms. */
enum { ATOMS_A_TURN = 6 };

/* A member's move. */
typedef struct {
    int leaving, coming;
    real among, log_odds; /* the first is the change in the pairs' energy */
    uint64_t dice;        /* for a deletion, whose molecule may have to be chosen again */
    bool deletes, is_waiting, is_stale, has_odds;
} OwnMove;

/* A fraction of the box becomes a whole number that wraps round as it does, so that a difference is
   that to the nearest image. */
#define BOX_UNITS (REAL_BITS == 32 ? (real)0x1p32 : (real)0x1p64)

FORMULA PackedAtom packed_atom(const Walker *walker, int slot)
{
    PackedAtom atom;
    UNROLL
    for (int k = 0; k < 3; k++)
        atom.place[k] = (unsigned_bits)(field(walker, CENTRE + k)[slot] * (BOX_UNITS / 2)) << 1;
    atom.component = walker->mixed ? field(walker, COMPONENT)[slot] : 0;
    return atom;
}

FORMULA Total meet_each(const Walker *given, int slot, int count, int skipped)
{
    enum { RUN = 8 };
    Walker scaled = *given, *walker = &scaled;
    real *const edges[] = {&scaled.ax, &scaled.bx, &scaled.by, &scaled.cx, &scaled.cy, &scaled.cz};
    UNROLL
    for (int k = 0; k < 6; k++)
        *edges[k] /= BOX_UNITS;
    const PackedAtom own = packed_atom(walker, slot);
    const real *row = coupling_row(walker, (int)own.component, 0);
    IN_MAIN_MEMORY(row);
    PackedAtom *others = walker->crew.desks[place_in_crew()].atoms;
    Total total = no_total();
    UNROLL_ON_GPU(1)
    for (int start = TEAM * place_in_crew(); start < count; start += TEAM * crew_size()) {
        others[team_member()] = packed_atom(walker, start + team_member());
        team_sync();
        const int here = pp_min(count - start, (int)TEAM);
        unsigned wanted = ~0u >> (TEAM - here) &
                          ~((unsigned)(skipped - start) < TEAM ? 1u << (skipped - start) : 0);
        real sum = 0;
        UNROLL_ON_GPU(1)
        for (int first = 0; first < here; first += RUN, wanted >>= RUN) {
            UNROLL
            for (int i = 0; i < RUN; i++) {
                const PackedAtom other = others[first + i];
                real gap[3];
                UNROLL
                for (int k = 0; k < 3; k++)
                    gap[k] = (real)(real_bits)(other.place[k] - own.place[k]);
                const real pair = pair_energies(walker, row, walker->mixed ? other.component : 0,
                                                square_of(walker, gap), false);
                if (wanted >> i & 1)
                    sum += pair;
            }
        }
        total += as_total(sum);
        team_sync();
    }
    return total;
}

/* The team's share of each member's move. An exchange has one molecule, and a sweep two. */
FORMULA Shares meet_abreast(const Walker *walker, int leaving, int coming, int count, bool is_sweep)
{
    Walker pure = *walker;
    pure.mixed = false; /* as a constant */
    Shares shares = {no_total(), no_total()};
    UNROLL_ON_GPU(1)
    for (int side = 0; side <= is_sweep; side++) {
        const bool comes = side == 0 && coming != NOBODY;
        const int slot = comes ? coming : pp_max(leaving, 0);
        const Total pairs = walker->mixed ? meet_each(walker, slot, count, leaving)
                                          : meet_each(&pure, slot, count, leaving);
        shares.all += comes ? pairs : -pairs;
    }
    return shares;
}

/* Knuth's generator, seeded afresh for each move. */
FORMULA int roll_below(OwnMove *own, int count)
{
    own->dice = own->dice * 6364136223846793005u + 1442695040888963407u;
    return choose_below((uint32_t)(own->dice >> 32), count);
}

/* For one member alone. */
FORMULA int nth_molecule(const Walker *walker, int component, int n)
{
    int before = 0;
    UNROLL_ON_GPU(8)
    for (int slot = 0; slot < walker->count; slot++) {
        n -= field(walker, COMPONENT)[slot] == (real)component;
        before += n >= 0;
    }
    return before;
}

/* For the members that are `stale`, at least. The whole team does better to take a few in turn. */
FORMULA void sum_afresh(const Walker *walker, const GroupPlan *plan, int held, unsigned stale,
                        OwnMove *own)
{
    if (own->deletes && own->leaving == NOBODY && held > 0) {
        const int n = roll_below(own, held);
        own->leaving = walker->mixed ? nth_molecule(walker, plan->component, n) : n;
    }
    if (own->deletes && own->leaving != NOBODY)
        own->log_odds = deletion_odds(walker, plan, own->leaving);
    own->is_stale = false;
    if (ATOMS_A_TURN * __popc(stale) < pp_min(walker->count, ATOMS_A_TURN * TEAM / 2)) {
        for (; stale; stale &= stale - 1) {
            const int member = first_member(stale);
            Shares shares;
            meet_move(walker, int_from(member, own->leaving), int_from(member, own->coming),
                      walker->count, INFINITY, &shares);
            const real among = team_sum(as_energy(shares.all));
            own->among = member == team_member() ? among : own->among;
        }
        return;
    }
    const bool is_sweep = plan->kind != EXCHANGE_GROUP;
    give_orders(&walker->crew, own->leaving, own->coming, walker->count, is_sweep);
    const Shares shares = meet_abreast(walker, own->leaving, own->coming, walker->count, is_sweep);
    own->among = as_energy(with_helpers(&walker->crew, shares).all);
}

/* In a crowd most insertions are hopeless, and the maps are slow to read. */
FORMULA Outcome judge(const Walker *walker, const GroupPlan *plan, int held, real luck,
                      OwnMove *own)
{
    Outcome outcome = {0, 0, 0, luck, false};
    if (own->has_odds ? own->deletes && held == 0 : !(own->among < HOPELESS * walker->temperature))
        return outcome;
    if (!own->has_odds) {
        const int level = (int)field(walker, LEVEL)[own->coming];
        if (meet_host(walker, own->coming, plan->component, level))
            own->log_odds =
                exchange_odds(walker, plan, field(walker, HOST_ENERGY)[own->coming], level);
        own->has_odds = true;
    }
    const real among = own->among +
                       (walker->tails ? tail_change(walker, own->leaving, own->coming) : 0),
               exponent = own->log_odds - among * walker->coldness,
               factor = plan->kind != EXCHANGE_GROUP ? 1
                        : own->deletes               ? (real)held
                                                     : real_reciprocal((real)(held + 1));
    if (exponent > -80) {
        outcome.chance = pp_min(factor * fast_exp(pp_min(exponent, (real)60)), (real)1);
        outcome.among = among;
        outcome.change = among + host_change(walker, own->leaving, own->coming);
        outcome.taken = luck <= outcome.chance;
    }
    return outcome;
}

/* Adds the pairs of another move's molecule at `slot`, which comes or goes. */
FORMULA void allow_for(const Walker *walker, int slot, bool comes, bool is_sweep, OwnMove *own)
{
    UNROLL
    for (int side = 0; side < 2; side++) {
        if (side > 0 && !is_sweep)
            break;
        const bool own_comes = side == 0 && own->coming != NOBODY;
        const Sources sources =
            sources_of(walker, own_comes ? own->coming : pp_max(own->leaving, 0), 0);
        const real pair = meet_vector(walker, &sources, 0, slot, false, 1);
        own->among += own_comes == comes ? pair : -pair;
        own->is_stale |= !comes && !(pair < LARGEST_TO_SUBTRACT);
    }
}

/* After an exchange that filled a place in the list, a waiting deletion must still be of any of the
   `held` molecules with the same chance. */
FORMULA void follow_list(const Walker *walker, bool was_insertion, int filled, int held,
                         OwnMove *own)
{
    if (was_insertion && roll_below(own, held) == 0) {
        own->leaving = filled;
        own->is_stale = true;
    } else if (own->leaving == filled) {
        own->leaving = was_insertion ? walker->count - 1 : NOBODY;
        own->is_stale |= !was_insertion;
    } else if (own->leaving == walker->count) {
        own->leaving = filled;
    }
}

FORMULA void sum_over_team(GroupExchanges *sums)
{
    sums->tried = team_sum(sums->tried);
    sums->molecules = team_sum(sums->molecules);
    sums->square = team_sum(sums->square);
    sums->energy = team_sum(sums->energy);
    sums->with_energy = team_sum(sums->with_energy);
}

/* `then` and `held` are as they were at the member's turn. */
FORMULA void count_exchanges(GroupSums *sums, const Walker *then, Tally *tally, const OwnMove *own,
                             Outcome outcome, int held)
{
    if (own->deletes)
        count_deletion(sums, then, outcome, (real)held);
    else
        count_insertion(sums, then, outcome, (real)held);
    sum_over_team(&sums->deleting);
    sum_over_team(&sums->inserting);
    sums->created = team_sum(sums->created);
    sums->created_among = team_sum(sums->created_among);
    for (unsigned left = members_where(!own->deletes && outcome.chance > 0); left; left &= left - 1)
        count_level(then, tally, trial_slot(then, first_member(left)),
                    real_from(first_member(left), outcome.chance));
}

FORMULA void count_sweeps(GroupSums *sums, const Walker *walker, const GroupPlan *plan,
                          Outcome outcome, int from, int to)
{
    for (int c = 0; c < walker->point->components; c++) {
        const real tried = team_sum(from == c ? sweep_tried(plan, outcome) : 0),
                   became = team_sum(to == c ? outcome.chance : 0);
        if (c == team_member()) {
            sums->tried[0] = tried;
            sums->became[0] = became;
        }
    }
}

FORMULA void run_abreast(Walker *walker, const GroupPlan *plan, const GroupTrials *trials)
{
    if (plan->moves == 0) {
        const GroupSums none = {};
        keep_group_sums(walker, plan, &none);
        return;
    }
    const bool is_sweep = plan->kind != EXCHANGE_GROUP, has_move = team_member() < plan->moves;
    const int move = has_move ? team_member() : 0;
    const Trial trial = trials->trial[move];
    Tally *tally = &walker->tallies[plan->component];
    OwnMove own = {is_sweep ? molecule_moved(plan, move) : NOBODY,
                   trial.arrives ? trial_slot(walker, move) : NOBODY,
                   0,
                   trial.log_odds,
                   (uint64_t)trials->random[4][move] << 32 | trials->random[5][move],
                   !trial.arrives,
                   has_move,
                   true,
                   is_sweep || !trial.arrives};
    const int from = is_sweep && has_move ? component_at(walker, own.leaving) : NOBODY;
    Outcome outcome = {0, 0, 0, 1, false};
    Walker then = *walker;
    int held = tally->count, held_then = held;
    for (;;) {
        if (const unsigned stale = members_where(own.is_waiting && own.is_stale))
            sum_afresh(walker, plan, held, stale, &own);
        if (own.is_waiting) {
            outcome = judge(walker, plan, held, trial.chance, &own);
            then.energy = walker->energy;
            held_then = held;
        }
        const unsigned passing = members_where(own.is_waiting && outcome.taken);
        if (!passing)
            break;
        const int taker = first_member(passing), leaving = int_from(taker, own.leaving),
                  coming = int_from(taker, own.coming);
        own.is_waiting &= team_member() > taker;
        if (coming != NOBODY)
            allow_for(walker, coming, true, is_sweep, &own);
        if (leaving != NOBODY)
            allow_for(walker, leaving, false, is_sweep, &own);
        const int filled = take_move(walker, leaving, coming, trials->trial[taker].choice,
                                     real_from(taker, outcome.change));
        held += (coming != NOBODY) - (leaving != NOBODY);
        if (own.deletes)
            follow_list(walker, coming != NOBODY, filled, held, &own);
    }
    GroupSums sums = {};
    if (is_sweep)
        count_sweeps(&sums, walker, plan, outcome, from, component_at(walker, own.coming));
    else
        count_exchanges(&sums, &then, tally, &own, outcome, held_then);
    keep_group_sums(walker, plan, &sums);
}

#endif
