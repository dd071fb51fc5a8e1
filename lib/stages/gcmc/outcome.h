/* Judges one move, and takes it. */
#ifndef POREPIPE_GCMC_OUTCOME_H
#define POREPIPE_GCMC_OUTCOME_H

#include "stages/gcmc/blur.h"
#include "stages/gcmc/trials.h"

/* In units of T. A molecule that others repel by this much has no chance, whatever the waves add.
 */
#define HOPELESS 50.0f
/* In K: what they may add beyond that, among ions. For an ion itself there is no such bound. */
#define IONS_MAY_ADD 20000.0f
/* Likewise what charges may add, to a molecule that lands on another. */
#define CHARGES_MAY_ADD 15000.0f
enum { CROWD = 48 }; /* molecules */

FORMULA real fast_exp(real x)
{
#if defined __CUDACC__ && REAL_BITS == 32
    return __expf(x);
#elif REAL_BITS == 32
    return expf(x);
#else
    return exp(x);
#endif
}

FORMULA bool is_ion_at(const Walker *walker, int slot)
{
    return (unsigned)slot < (unsigned)walker->ions;
}

FORMULA real host_change(const Walker *walker, int leaving, int coming)
{
    return (coming == NOBODY ? 0 : field(walker, HOST_ENERGY)[coming]) -
           (leaving == NOBODY ? 0 : field(walker, HOST_ENERGY)[leaving]);
}

/* One atom's pairs are too few to share out. */
FORMULA bool is_helped(const Walker *walker)
{
    return !walker->plain && crew_size() > 1;
}

FORMULA bool is_hopeless(const Walker *walker, Total pairs, real hopeless)
{
    return walker->plain ? any_above(as_energy(pairs), hopeless)
                         : !(team_sum(as_energy(pairs)) < hopeless);
}

/* Finds the team's shares of a move. One that works alone stops, and returns false, if the move is
   hopeless. */
FORMULA bool meet_move(const Walker *walker, int leaving, int coming, int count, real hopeless,
                       Shares *shares)
{
    Part part = own_part();
    shares->coming = shares->all = no_total();
    UNROLL_ON_GPU(1)
    for (int slot = coming != NOBODY ? coming : leaving; slot != NOBODY;
         slot = slot == coming ? leaving : NOBODY) {
        const real enough = slot == coming ? hopeless : INFINITY;
        const Total pairs = has_columns(walker)
                                ? as_total(meet_columns(walker, slot, leaving, enough))
                                : meet(walker, slot, count, leaving, enough, &part);
        if (slot != coming) {
            shares->all -= pairs;
            continue;
        }
        shares->coming = shares->all = pairs;
        if (!is_helped(walker) && is_hopeless(walker, pairs, hopeless))
            return false;
    }
    if (has_waves(walker))
        shares->all += try_waves(walker, leaving, coming, part);
    return true;
}

/* Most moves fail on the host's energy, which is already known. So they are judged in two stages
   (Banterle et al., Found. Data Sci. 1, 103, 2019): the first by how far those odds lie beyond a
   factor of `leeway` from 1, and the second, which meets the other guests, by the rest. */
typedef struct {
    real guess, chance; /* the move's odds as far as they are known, and its chance to go on */
} FirstStage;

FORMULA FirstStage first_stage_of(Move move)
{
    const real guess = move.factor * fast_exp(pp_min(move.log_odds + move.usual_gain, (real)60));
    const FirstStage first = {guess, guess * move.leeway < 1 ? guess * move.leeway : 1};
    return first;
}

FORMULA bool passes(FirstStage first, real chance)
{
    return chance <= first.chance && first.guess > 0;
}

FORMULA Outcome no_chance(void)
{
    const Outcome outcome = {0, 0, 0, 1, false};
    return outcome;
}

FORMULA Outcome attempt(const Walker *walker, Move move, real chance)
{
    Outcome outcome = no_chance();
    const int leaving = move.leaving, coming = move.coming;
    const FirstStage first = first_stage_of(move);
    if (!passes(first, chance))
        return outcome;
    const real hopeless =
        HOPELESS * walker->temperature + (!walker->ions                ? 0
                                          : is_ion_at(walker, leaving) ? INFINITY
                                                                       : IONS_MAY_ADD);
    if (!walker->plain && leaving == NOBODY && walker->count >= CROWD &&
        lands_on_another(walker, coming, hopeless + (has_waves(walker) ? CHARGES_MAY_ADD : 0)))
        return outcome;
    if (!walker->plain)
        give_orders(&walker->crew, leaving, coming, walker->count, false);
    Shares shares;
    bool has_hope = meet_move(walker, leaving, coming, walker->count, hopeless, &shares);
    if (is_helped(walker)) {
        shares = with_helpers(&walker->crew, shares);
        has_hope = coming == NOBODY || !is_hopeless(walker, shares.coming, hopeless);
    }
    if (!has_hope)
        return outcome;
    real host = host_change(walker, leaving, coming);
    real change = team_sum(as_energy(shares.all)) +
                  (walker->tails ? tail_change(walker, leaving, coming) : 0);
    if (walker->blurred) {
        const Correction correction = correction_of(walker, leaving, coming, walker->count);
        change += correction.among;
        host += correction.among + correction.host; /* again, for the heat */
    }
    const real exponent = -change * walker->coldness - move.usual_gain;
    if (exponent > -80) { /* and so not NaN */
        const real left =
            first.chance < 1 ? real_reciprocal(move.leeway) : pp_min(first.guess, move.leeway);
        outcome.chance = pp_min(left * fast_exp(exponent), (real)1);
        outcome.change = change + host;
        outcome.among = change;
        outcome.luck = chance * real_reciprocal(first.chance);
        outcome.taken = chance <= first.chance * outcome.chance;
    }
    return outcome;
}

/* Member by member, so that no field is read by one and written by another. */
FORMULA void copy_molecule(const Walker *walker, int to, int from)
{
    EACH (which, walker->plain ? ORIENTATION : walker->gas->fields)
        field(walker, which)[to] = field(walker, which)[from];
}

/* A new molecule takes a random place in the list. Shifts and swaps go down that list, and would
   otherwise favour molecules by their age. Returns the place that is filled. */
FORMULA int take_move(Walker *walker, int leaving, int coming, uint32_t choice, real change)
{
    const int from = leaving == NOBODY ? NOBODY : component_at(walker, leaving),
              to = coming == NOBODY ? NOBODY : component_at(walker, coming);
    team_sync();
    if (is_leader() && from != to) {
        if (from != NOBODY)
            walker->tallies[from].count--;
        if (to != NOBODY)
            walker->tallies[to].count++;
    }
    if (has_columns(walker) && leaving != NOBODY)
        change_column(walker, leaving, -1);
    if (has_columns(walker) && coming != NOBODY)
        change_column(walker, coming, 1);
    if (leaving == NOBODY) {
        leaving = walker->ions + choose_below(choice, walker->count - walker->ions + 1);
        copy_molecule(walker, walker->count++, leaving);
    }
    copy_molecule(walker, leaving, coming == NOBODY ? --walker->count : coming);
    if (has_waves(walker))
        keep_waves(walker);
    walker->energy = walker->count ? walker->energy + change : 0;
    team_sync();
    return leaving;
}

#endif
