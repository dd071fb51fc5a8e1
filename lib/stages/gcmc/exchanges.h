/* Makes a group's trials into insertions and deletions. */
#ifndef POREPIPE_GCMC_EXCHANGES_H
#define POREPIPE_GCMC_EXCHANGES_H

#include "stages/gcmc/beside.h"
#include "stages/gcmc/ladder.h"
#include "stages/gcmc/outcome.h"
#include "stages/gcmc/tallies.h"

FORMULA Move bare_exchange(const Walker *walker, const GroupPlan *plan, int move, Trial trial,
                           int own)
{
    if (trial.arrives || own == 0) {
        const Move insertion = {NOBODY,           trial_slot(walker, move),
                                trial.log_odds,   real_reciprocal((real)(own + 1)),
                                plan->usual_gain, plan->leeway};
        return insertion;
    }
    int leaving = choose_below(trial.choice, own);
    if (walker->mixed)
        leaving = find_nth(field(walker, COMPONENT), walker->count, (real)plan->component, leaving);
    const Move deletion = {leaving,
                           NOBODY,
                           plan->is_beside ? trial.log_odds : deletion_odds(walker, plan, leaving),
                           (real)own,
                           -plan->usual_gain,
                           plan->leeway};
    return deletion;
}

/* Among `own` molecules of its component. In a mixture the whole team must ask for the same one. */
FORMULA Move exchange_move(const Walker *walker, const GroupPlan *plan, int move,
                           const GroupTrials *trials, int own)
{
    const Trial trial = trials->trial[move];
    const bool climbs = is_on_ladder(walker);
    Move exchange = bare_exchange(walker, plan, move, trial, own);
    if (climbs)
        weigh_exchange(&trials->window, own, trial.arrives, &exchange);
    if (plan->is_beside && !(climbs && is_adrift(&trials->window, own, trial.arrives))) {
        exchange.usual_gain = trials->gain[move];
        exchange.leeway = BESIDE_LEEWAY;
    }
    return exchange;
}

#ifdef __CUDACC__

/* Most exchanges fail the first stage. A GPU is slow to find that out for one after another, so in
   a pure gas each member judges its own. These have a bit for each, and hold while the chain has
   `own` molecules. */
typedef struct {
    unsigned hopeful, arriving;
    int own;
} Sieve;

static_assert(int(GROUP_MOVES) == int(TEAM), "a member for each move");

/* Counts the failures from `move` on, and returns the first move that is none. */
FORMULA int pass_failures(const Walker *walker, const GroupPlan *plan, int move, int own,
                          GroupTrials *trials, Sieve *sieve, GroupSums *sums)
{
    if (sieve->own != own) {
        const Trial trial = trials->trial[team_member()];
        const Move exchange = exchange_move(walker, plan, team_member(), trials, own);
        *sieve = {members_where(passes(first_stage_of(exchange), trial.chance)),
                  members_where(trial.arrives), own};
    }
    const unsigned ahead = sieve->hopeful >> move;
    const int failures = ahead ? first_member(ahead) : GROUP_MOVES - move;
    if (failures == 0)
        return move;
    const int insertions = __popc(sieve->arriving >> move << (TEAM - failures));
    sums->inserting.tried += (real)insertions;
    UNROLL_ON_GPU(1)
    for (int deletion = insertions; deletion < failures; deletion++)
        count_deletion(sums, walker, no_chance(), (real)own);
    if (is_on_ladder(walker) && is_leader()) {
        trials->window.tried[0] += failures - insertions;
        trials->window.tried[1] += insertions;
    }
    return move + failures;
}

#endif

#endif
