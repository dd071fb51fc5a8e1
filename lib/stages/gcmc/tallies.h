/* What a chain sums up as it runs, from which estimate.c finds loadings and heats. */
#ifndef POREPIPE_GCMC_TALLIES_H
#define POREPIPE_GCMC_TALLIES_H

#include "stages/gcmc/trials.h"

typedef struct {
    real tried, molecules, square, energy, with_energy;
} GroupExchanges;

enum { OWN_COMPONENTS = (MOST_COMPONENTS + TEAM - 1) / TEAM }; /* whose sweeps a member counts */

typedef struct {
    GroupExchanges deleting, inserting;
    real created, created_among;
    real tried[OWN_COMPONENTS], became[OWN_COMPONENTS];
} GroupSums;

/* What an insertion adds on average to N, N², U and NU. */
FORMULA void count_insertion(GroupSums *sums, const Walker *walker, Outcome outcome, real count)
{
    GroupExchanges *inserting = &sums->inserting;
    inserting->tried += 1;
    if (outcome.chance == 0)
        return;
    inserting->molecules += outcome.chance;
    inserting->square += outcome.chance * (2 * count + 1);
    inserting->energy += outcome.chance * outcome.change;
    inserting->with_energy +=
        outcome.chance * ((real)walker->energy + (count + 1) * outcome.change);
    sums->created += outcome.taken;
    sums->created_among += outcome.taken ? outcome.among : 0;
}

FORMULA void count_level(const Walker *walker, Tally *tally, int slot, real chance)
{
    if (chance != 0 && is_leader())
        add_later(&tally->inserted[(int)field(walker, LEVEL)[slot]], (float)chance);
}

/* What a deletion leaves of them. The two terms cancel exactly where a lone molecule must leave. */
FORMULA void count_deletion(GroupSums *sums, const Walker *walker, Outcome outcome, real count)
{
    GroupExchanges *deleting = &sums->deleting;
    const real kept = 1 - outcome.chance, left = count - 1, energy = (real)walker->energy;
    deleting->tried += 1;
    deleting->molecules += count - outcome.chance;
    deleting->square += kept * count * count + outcome.chance * left * left;
    deleting->energy += energy + outcome.chance * outcome.change;
    deleting->with_energy +=
        kept * count * energy + outcome.chance * left * (energy + outcome.change);
}

/* A swap counts what it leaves of the component. */
FORMULA real sweep_tried(const GroupPlan *plan, Outcome outcome)
{
    return plan->kind == SWAP_GROUP ? 1 - outcome.chance : 1;
}

FORMULA void count_sweep(GroupSums *sums, const GroupPlan *plan, Outcome outcome, int from, int to)
{
    if (from % TEAM == team_member())
        sums->tried[OWN_COMPONENTS > 1 ? from : 0] += sweep_tried(plan, outcome);
    if (to % TEAM == team_member())
        sums->became[OWN_COMPONENTS > 1 ? to : 0] += outcome.chance;
}

FORMULA void keep_exchanges(ExchangeSums *kept, const GroupExchanges *sums)
{
    kept->tried += sums->tried;
    kept->molecules += sums->molecules;
    kept->square += sums->square;
    kept->energy += sums->energy;
    kept->with_energy += sums->with_energy;
}

FORMULA void keep_group_sums(const Walker *walker, const GroupPlan *plan, const GroupSums *group)
{
    EACH (c, walker->point->kinds) {
        Sums *sums = &walker->tallies[c].sums;
        const real tried = group->tried[OWN_COMPONENTS > 1 ? c : 0],
                   became = group->became[OWN_COMPONENTS > 1 ? c : 0];
        if (plan->kind == SHIFT_GROUP) {
            sums->shifts_tried += tried;
            sums->shifts_taken += became;
        } else if (plan->kind == SWAP_GROUP) {
            sums->swap_groups++;
            sums->swapped_in += became;
            sums->after_swaps += (double)(tried + became) * plan->span / pp_max(plan->moves, 1);
        } else if (plan->kind == EXCHANGE_GROUP && c == plan->component) {
            keep_exchanges(&sums->deleting, &group->deleting);
            keep_exchanges(&sums->inserting, &group->inserting);
            sums->created += group->created;
            sums->created_among += group->created_among;
        }
    }
}

FORMULA void sample(const Walker *walker)
{
    EACH (c, walker->point->components) {
        Sums *sums = &walker->tallies[c].sums;
        const double count = walker->tallies[c].count;
        sums->samples++;
        sums->energy += walker->energy;
        sums->molecules += count;
        sums->with_energy += count * walker->energy;
        for (int other = 0; other < walker->point->components; other++)
            sums->with_component[other] += count * walker->tallies[other].count;
    }
}

FORMULA void take_census(const Walker *walker)
{
    const Census *census = &walker->point->census;
    EACH (guest, census->counts ? walker->count - walker->ions : 0) {
        const int slot = walker->ions + guest;
        const real centre[3] = {field(walker, CENTRE)[slot], field(walker, CENTRE + 1)[slot],
                                field(walker, CENTRE + 2)[slot]};
        real fraction[3];
        transform(centre, census->cells, fraction);
        int64_t index = component_at(walker, slot);
        UNROLL
        for (int k = 0; k < 3; k++)
            index = index * census->shape[k] +
                    nearest_point(fraction[k] - whole_below(fraction[k]), census->shape[k]);
        add_count(&census->counts[index], 1);
    }
}

FORMULA void count_levels(const Walker *walker)
{
    EACH (entry, walker->point->kinds * LEVELS) {
        const int component = entry / LEVELS, level = entry % LEVELS;
        int count = 0;
        for (int slot = 0; slot < walker->count; slot++)
            count += field(walker, LEVEL)[slot] == (real)level &&
                     component_at(walker, slot) == component;
        walker->tallies[component].at_level[level] = (uint16_t)pp_min(count, UINT16_MAX);
    }
}

#endif
