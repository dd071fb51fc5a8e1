/* A chain's part in a flat run: where its window is, and what it adds to the rungs' sums. */
#ifndef POREPIPE_GCMC_LADDER_H
#define POREPIPE_GCMC_LADDER_H

#include "stages/gcmc/trials.h"

/* A chain this far outside its window is adrift: no first stage stops its way back. */
enum { ADRIFT = 4 };

/* What a move back towards the window gains in ln(odds). Molecules must not be forced to overlap.
 */
FORMULA real pull_from(int outside, bool arrives)
{
    return pp_min((real)outside * (real)(outside + ADRIFT) / (ADRIFT * ADRIFT),
                  arrives ? (real)20 : (real)60);
}

FORMULA int way_back(const Window *window, int own, bool arrives)
{
    return arrives ? window->low - own : own - window->high;
}

FORMULA bool is_adrift(const Window *window, int own, bool arrives)
{
    return way_back(window, own, arrives) >= ADRIFT;
}

FORMULA bool is_on_ladder(const Walker *walker)
{
    return !walker->lean && walker->point->ladder.rungs > 0;
}

/* Sets the window of a group, for the whole team. */
FORMULA void place_window(Point *point, int chain, uint32_t group, Window *window)
{
    const Ladder *ladder = &point->ladder;
    const Rung *rungs = rungs_of(point);
    const double turns = (chain + 0.5) / point->chains + ladder->turned -
                         ladder->pace * (chains_of(point)[chain].end - group),
                 phase = turns - floor(turns);
    const int way = phase < 0.5 ? GOING_UP : GOING_DOWN;
    const float share = (float)(2 * (way == GOING_UP ? phase : 1 - phase));
    int middle = 0;
    for (int high = ladder->rungs - 1; middle < high;) {
        const int next = (middle + high + 1) / 2;
        if (rungs[next].reached <= share)
            middle = next;
        else
            high = next - 1;
    }
    const Window placed = {rungs,
                           rung_sums_of(point, chain % LOADING_BLOCKS, way),
                           pp_max(middle - WINDOW_REACH, 0),
                           pp_min(middle + WINDOW_REACH, ladder->rungs - 1),
                           ladder->rungs - 1,
                           rungs[middle].shift_share,
                           rungs[middle].deleting,
                           {0, 0},
                           {0, 0}};
    if (is_leader())
        *window = placed;
    team_sync();
}

/* Both directions of an exchange are judged by the same rung, that of the smaller number. */
FORMULA void weigh_exchange(const Window *window, int own, bool arrives, Move *move)
{
    const Rung *rung = &window->rungs[pp_max(pp_min(own - !arrives, window->top), 0)];
    const real sign = arrives ? 1 : -1;
    move->log_odds += sign * rung->boost;
    move->usual_gain = sign * rung->usual_gain;
    move->leeway = is_adrift(window, own, arrives) ? INFINITY : rung->leeway;
}

FORMULA void add_scaled(uint64_t *sum, double term, double scale)
{
    add_count(sum, (uint64_t)(int64_t)floor(term * scale + 0.5));
}

/* For the leader, before the number changes or the group ends. */
FORMULA void keep_chances(Window *window, int own, int source)
{
    UNROLL
    for (int arrives = 0; arrives < 2; arrives++) {
        if (window->tried[arrives] && own <= window->top) {
            add_count(&window->sums[own].tried[source][arrives], (uint64_t)window->tried[arrives]);
            add_scaled(&window->sums[own].chance[source][arrives], window->chance[arrives],
                       CHANCE_SCALE);
        }
        window->tried[arrives] = 0;
        window->chance[arrives] = 0;
    }
}

/* Counts an exchange whether or not the window lets it be taken, and returns whether it is. */
FORMULA bool note_exchange(Window *window, int own, bool arrives, int source, Outcome outcome)
{
    const int outside = way_back(window, own, arrives);
    const bool taken = outside > 0
                           ? outcome.luck < outcome.chance * pp_exp(pull_from(outside, arrives))
                           : outcome.taken && (arrives ? own < window->high : own > window->low);
    if (!is_leader())
        return taken;
    window->tried[arrives]++;
    window->chance[arrives] += (float)outcome.chance;
    if (outcome.taken && arrives && own <= window->top) {
        add_count(&window->sums[own].created, 1);
        add_scaled(&window->sums[own].created_among, outcome.among, ENERGY_SCALE);
    }
    if (taken)
        keep_chances(window, own, source);
    return taken;
}

FORMULA void leave_window(const Walker *walker, int source, Window *window)
{
    const int own = walker->count - walker->ions;
    if (is_leader()) {
        keep_chances(window, own, source);
        if (own <= window->top) {
            add_count(&window->sums[own].samples, 1);
            add_scaled(&window->sums[own].energy, walker->energy, ENERGY_SCALE);
        }
    }
    team_sync();
}

#endif
