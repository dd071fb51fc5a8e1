/* Runs a chain: tries each group's moves in turn, by the rule of Metropolis. */
#ifndef POREPIPE_GCMC_CHAIN_H
#define POREPIPE_GCMC_CHAIN_H

#include "math/kronecker.h"
#include "stages/gcmc/exchanges.h"

#ifdef __CUDACC__
#include "stages/gcmc/abreast.h"
#endif

FORMULA int source_of(const GroupPlan *plan)
{
    return plan->is_beside ? BESIDE : GUIDED;
}

/* A shift, a jump, or a swap: a shift that changes a molecule's component. The other ions make up
   for most of what an ion loses with the bare framework, however much that is. */
FORMULA Move sweep_move(const Walker *walker, const GroupPlan *plan, int move, Trial trial)
{
    const int leaving = molecule_moved(plan, move), coming = trial_slot(walker, move);
    const Component *was = &walker->components[component_at(walker, leaving)],
                    *is = &walker->components[component_at(walker, coming)];
    const bool is_screened = is_ion_at(walker, leaving) && trial.log_odds > -INFINITY;
    const Move sweep = {leaving,
                        coming,
                        trial.log_odds,
                        1,
                        is_screened ? -trial.log_odds : is->usual_gain - was->usual_gain,
                        pp_max(is->leeway, was->leeway)};
    return sweep;
}

/* One loop for every kind of move keeps a GPU's code small enough for its cache. It runs the moves
 * from `move` on, and returns the first that must be prepared again. */
FORMULA int run_group(Walker *walker, const GroupPlan *plan, int move, GroupTrials *trials)
{
    const bool exchange = plan->kind == EXCHANGE_GROUP, climbs = exchange && is_on_ladder(walker);
    Tally *tally = &walker->tallies[plan->component];
    GroupSums sums;
    memset(&sums, 0, sizeof sums);
    int own = tally->count;
#ifdef __CUDACC__
    Sieve sieve = {0, 0, -1};
#endif
    UNROLL_ON_GPU(1)
    for (bool holds = true; holds && move < plan->moves; move++) {
#ifdef __CUDACC__
        if (exchange && !walker->mixed)
            move = pass_failures(walker, plan, move, own, trials, &sieve, &sums);
        if (move == plan->moves)
            break;
#endif
        const Trial trial = trials->trial[move];
        const Move next = exchange ? exchange_move(walker, plan, move, trials, own)
                                   : sweep_move(walker, plan, move, trial);
        const Outcome outcome = attempt(walker, next, trial.chance);
        if (exchange && trial.arrives && !plan->is_beside)
            count_level(walker, tally, next.coming, outcome.chance);
        if (!exchange)
            count_sweep(&sums, plan, outcome, component_at(walker, next.leaving),
                        component_at(walker, next.coming));
        else if (trial.arrives)
            count_insertion(&sums, walker, outcome, (real)own);
        else
            count_deletion(&sums, walker, outcome, (real)own);
        if (climbs ? note_exchange(&trials->window, own, trial.arrives, source_of(plan), outcome)
                   : outcome.taken) {
            own += trial.arrives ? 1 : -1;
            take_move(walker, next.leaving, next.coming, trial.choice, outcome.change);
            holds = !plan->is_beside;
        }
    }
    keep_group_sums(walker, plan, &sums);
    return move;
}

/* Ions start with places alone. So the first group has no moves, and its check finds the rest. */
FORMULA bool is_opening(const Walker *walker, uint32_t group)
{
    return walker->ions && group == 0;
}

/* The kinds of groups come in a fixed and even order, whatever state the chain is in. */
FORMULA GroupPlan plan_group(const Walker *walker, int chain, uint32_t group, real boost,
                             const Window *window)
{
    const Point *point = walker->point;
    const float shift_share = is_on_ladder(walker) ? window->shift_share : point->shift_share;
    const real share = kronecker_value(kronecker_point(0, 5, group), 5, 0);
    const int chosen = choose_below(kronecker_point(0, 6, group), point->components);
    GroupPlan plan = {EXCHANGE_GROUP,
                      GROUP_MOVES,
                      chosen,
                      0,
                      walker->count - walker->ions,
                      walker->count,
                      boost,
                      walker->components[chosen].usual_gain,
                      walker->components[chosen].leeway,
                      is_on_ladder(walker) ? window->deleting : 1,
                      false};
    if (walker->ions && 1 - share < point->ion_shift_share + point->ion_jump_share) {
        plan.kind = 1 - share < point->ion_jump_share ? JUMP_GROUP : SHIFT_GROUP;
        plan.span = plan.end = walker->ions;
    } else if (share < point->swap_share + shift_share) {
        plan.kind = share < point->swap_share ? SWAP_GROUP : SHIFT_GROUP;
    }
    if (plan.kind != EXCHANGE_GROUP) {
        plan.moves = pp_min(plan.span, (int)GROUP_MOVES);
        plan.first =
            plan.end - plan.span +
            choose_below(philox(point->key, group, (uint32_t)chain, 0, 2).word[0], plan.span);
    }
    plan.is_beside = walker->partners && plan.kind == EXCHANGE_GROUP &&
                     kronecker_value(kronecker_point(0, 4, group), 4, 0) < BESIDE_SHARE;
    if (is_opening(walker, group))
        plan.moves = 0;
    return plan;
}

FORMULA void run_moves(Walker *walker, const GroupPlan *plan, bool abreast, GroupTrials *trials)
{
    int done = 0;
    do {
        EACH (move, plan->moves)
            if (!plan->is_beside)
                prepare_trial(walker, plan, move, abreast, trials);
            else if (move >= done)
                prepare_beside(walker, plan, move, trials);
        team_sync();
        if (!abreast)
            done = run_group(walker, plan, done, trials);
#ifdef __CUDACC__
        if (abreast)
            run_abreast(walker, plan, trials);
#endif
        team_sync();
    } while (plan->is_beside && done < plan->moves);
}

FORMULA void move_house(Walker *walker, const Chain *chain)
{
    Walker moved = *walker;
    moved.store = (real *)chain->next_store;
    moved.capacity = chain->next_capacity;
    for (int which = 0; which < walker->gas->fields; which++)
        EACH (slot, moved.capacity)
            field(&moved, which)[slot] = slot < walker->count ? field(walker, which)[slot] : 0;
    if (has_waves(walker))
        EACH (wave, 2 * walker->wave_count)
            factors(&moved, FACTOR_RE)[wave] = walker->store ? factors(walker, FACTOR_RE)[wave] : 0;
    *walker = moved;
    team_sync();
}

/* It takes a copy, so that the caller's can stay in registers. */
SELDOM_FORMULA double checked_energy(const Walker walker)
{
    return whole_energy(&walker) + whole_correction(&walker);
}

/* For a group's insertions and trials. */
FORMULA bool has_room(const Walker *walker)
{
    return walker->count + 2 * GROUP_MOVES <= walker->capacity &&
           (!has_columns(walker) ||
            walker->columns->most + GROUP_MOVES <= walker->columns->capacity);
}

/* Where `may_blur` is a constant false, the correction takes no registers. */
FORMULA void run_chain(const MappedGuests *guests, Point *point, int index, GasKind kind,
                       bool may_blur, GroupTrials *trials, Crew crew, Columns *columns)
{
    Chain *const chain = &chains_of(point)[index];
    Walker walker = walker_for(guests, point, index, kind, crew);
    walker.blurred &= may_blur;
    walker.columns = columns;
    const bool abreast = TEAM > 1 && walker.plain && !may_blur && !is_on_ladder(&walker);
    if (chain->next_store)
        move_house(&walker, chain);
    uint32_t group = chain->group;
    int moves = 0;
    while (group < chain->pause && has_room(&walker)) {
        if (is_on_ladder(&walker))
            place_window(point, index, group, &trials->window);
        const GroupPlan plan = plan_group(&walker, index, group, chain->boost, &trials->window);
        if (plan.moves > 0)
            draw_numbers(point->key, index, group, trials);
        if (has_turns(&walker) && plan.kind == EXCHANGE_GROUP && plan.moves > 0 && !plan.is_beside)
            fetch_poses(&walker.components[plan.component], trials);
        run_moves(&walker, &plan, abreast, trials);
        moves += plan.moves;
        const bool opening = is_opening(&walker, group);
        if (++group % GROUPS_BETWEEN_CHECKS == 0 || group == chain->end || opening) {
            const double energy = checked_energy(walker);
            const float drift = (float)pp_abs(energy - walker.energy);
            if (is_leader() && !opening && !(drift <= chain->drift))
                chain->drift = drift == drift ? drift : INFINITY;
            walker.energy = energy;
            team_sync();
        }
        sample(&walker);
        take_census(&walker);
        if (is_on_ladder(&walker))
            leave_window(&walker, source_of(&plan), &trials->window);
    }
    give_orders(&crew, NOBODY, NOBODY, -1, false);
    if (group == chain->end)
        count_levels(&walker);
    team_sync();
    if (is_leader()) {
        chain->store = walker.store;
        chain->next_store = NULL;
        chain->capacity = walker.capacity;
        chain->count = walker.count;
        chain->energy = walker.energy;
        chain->group = group;
        chain->moves += moves;
    }
}

#endif
