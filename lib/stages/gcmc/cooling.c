#include "stages/gcmc/cooling.h"

#include "base/memory.h"

#include <stdlib.h>

enum { HOLD = SETTLING_STEPS, COLDEST = HOLD + LEG_STEPS, LAST = COOLING_STEPS - 1 };
enum { DELETING = 7 }; /* see Rung */

static const double HOTTER = 8;                               /* times the run's temperature */
static const double SETTLING_SHARE = 0.12, HOLD_SHARE = 0.18; /* of a round */
static const float SHIFT_SHARE = 0.5f;
static const double FIRST_BOOST = 3; /* over an ideal gas's */
/* Trends take in this many windows on each side, or else this share of N. Later rounds are less
   noisy, and narrow both. */
static const double WINDOWS_SMOOTHED = 4, SHARE_SMOOTHED = 0.06, NARROWING = 0.8, NARROWEST = 0.5;
static const double STRAINED = 20;         /* kT below the peak of ln Π */
static const double ENOUGH_EXCHANGES = 30; /* of a chain, in the hold */

static double temperature_in(const Cooling *cooling, int step)
{
    const int above = abs(pp_max(step, (int)HOLD) - COLDEST);
    return cooling->temperature * pow(HOTTER, (double)above / LEG_STEPS);
}

/* The change in β from a step to the next. */
static double colder_after(const Cooling *cooling, int step)
{
    return 1 / temperature_in(cooling, step + 1) - 1 / temperature_in(cooling, step);
}

void cooling_start_round(Cooling *cooling, Point **point, int count)
{
    const bool is_first = cooling->rounds == 0;
    cooling->turnover = reallocate(cooling->turnover, (size_t)count, sizeof *cooling->turnover);
    cooling->step = 0;
    lay_ladder(point, count, NULL, 0);
    Point *made = *point;
    const double span = count - cooling->first;
    const double narrowed = fmax(NARROWEST, pow(NARROWING, cooling->rounds++));
    integrals_free(&cooling->integrals);
    integrals_start(&cooling->integrals, cooling->first, count,
                    (Smoothing){1 + narrowed * WINDOWS_SMOOTHED * span / made->chains,
                                narrowed * SHARE_SMOOTHED});
    made->temperature = (float)temperature_in(cooling, 0);
    if (is_first) /* or the windows of the two ways would stand in pairs */
        made->ladder.turned += 0.25 / made->chains;
    for (int n = 0; n < count; n++) {
        Rung *rung = &rungs_of(made)[n];
        const double ideal = log(n + 1) - components_of(made)->log_activity;
        *rung = (Rung){is_first ? (float)(ideal + FIRST_BOOST) : rung->boost,
                       .leeway = INFINITY,
                       .shift_share = SHIFT_SHARE,
                       .deleting = DELETING,
                       .success = 1,
                       .reached = (float)fmax(0, (n - cooling->first) / span)};
    }
}

double cooling_step_share(const Cooling *cooling)
{
    return cooling->step < HOLD    ? SETTLING_SHARE / HOLD
           : cooling->step == HOLD ? HOLD_SHARE
                                   : (1 - SETTLING_SHARE - HOLD_SHARE) / (LAST - HOLD);
}

/* A step's weight in one leg's integral over β, by the trapezoid rule. */
static double weight_in(const Cooling *cooling, int way)
{
    const int step = cooling->step, from = way == COOLING ? HOLD : COLDEST, to = from + LEG_STEPS;
    if (step < from || step > to)
        return 0;
    return fabs((step > from ? colder_after(cooling, step - 1) : 0) +
                (step < to ? colder_after(cooling, step) : 0)) /
           2;
}

static void note_turnover(Cooling *cooling, Point *point, const Trend *trends)
{
    const double groups = tallies_of(point, 0)->sums.samples;
    for (int n = 0; n < point->ladder.rungs; n++)
        cooling->turnover[n] = n <= cooling->first
                                   ? INFINITY
                                   : fmin(cooling->turnover[n - 1],
                                          trends[n - 1].exchanges * groups / ENOUGH_EXCHANGES);
}

/* Colder chains exchange too seldom to tune their weights, so those follow the energy. */
bool cooling_end_step(Cooling *cooling, Point *point)
{
    Trend *trends = allocate((size_t)point->ladder.rungs, sizeof *trends);
    if (cooling->step >= HOLD)
        integrals_add(&cooling->integrals, point,
                      (StepRole){{weight_in(cooling, COOLING), weight_in(cooling, WARMING)},
                                 cooling->step == HOLD});
    find_trends(point, cooling->first, cooling->integrals.smoothing, -1, trends);
    if (cooling->step == HOLD)
        note_turnover(cooling, point, trends);
    const double colder = cooling->step < LAST ? colder_after(cooling, cooling->step) : 0;
    Rung *rungs = rungs_of(point);
    for (int n = point->ladder.rungs - 1; n >= cooling->first; n--)
        rungs[n].boost =
            (float)((cooling->step <= HOLD ? trends[n].boost - log(DELETING) : rungs[n].boost) +
                    colder * trends[n].energy);
    for (int n = 0; n < cooling->first; n++)
        rungs[n].boost = rungs[cooling->first].boost;
    free(trends);
    if (cooling->step == LAST)
        return true;
    point->temperature = (float)temperature_in(cooling, ++cooling->step);
    return false;
}

static void put_on(const Distribution *cold, int first, Distribution *above)
{
    for (int n = 0; n < above->count; n++)
        above->ln[n] += cold->ln[pp_min(n, first)];
}

/* Far past the peak, chains are so strained that their noise could pass for another phase. */
static void cut_off_strain(Macrostates *all)
{
    double highest = -INFINITY;
    int count = 0;
    for (int n = 0; n < all->best.count; n++) {
        highest = fmax(highest, all->best.ln[n]);
        if (all->best.ln[n] > highest - STRAINED)
            count = pp_min(n + 2 + WINDOW_REACH, all->best.count);
    }
    all->best.count = count;
    for (int block = 0; block < LOADING_BLOCKS; block++)
        all->replica[block].count = count;
}

void cooling_results(Cooling *cooling, Macrostates *all, Survey *survey)
{
    *all = integrals_result(&cooling->integrals);
    for (int block = 0; block < LOADING_BLOCKS; block++)
        put_on(&cooling->cold.replica[block], cooling->first, &all->replica[block]);
    put_on(&cooling->cold.best, cooling->first, &all->best);
    cut_off_strain(all);
    const int count = all->best.count;
    *survey = (Survey){distribution_create(count),
                       copy_of(cooling->turnover, (size_t)count, sizeof(double))};
    add_times(&survey->hopeful, &all->best, 1);
}

void cooling_free(Cooling *cooling)
{
    integrals_free(&cooling->integrals);
    free(cooling->turnover);
    macrostates_free(&cooling->cold);
}
