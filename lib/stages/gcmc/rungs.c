#include "stages/gcmc/rungs.h"

#include "base/memory.h"
#include "stages/gcmc/loops.h"
#include "stages/gcmc/tuning.h"

#include <stdlib.h>

enum { BOTH_WAYS = WAYS, WIDEST_SMOOTHING = 6 };

static const double ENOUGH_EXCHANGES = 30; /* to take a mean over */
/* Boosts: the most for the first molecule, and beyond its for any other; and the largest change at
   a rung that no chain could leave. */
static const double MOST_FOR_ONE = 70, MOST_BEYOND = 30, MOST_CHANGE = 15;
/* With weights that are far off, the rarer direction says little of the success to come. */
static const double LEAST_SUCCESS = 1e-6, MOST_LOPSIDED = 10;
/* Where exchanges are rarer than this, most insertions fail at once, so more of them are tried. */
static const double RARE = 0.02;
static const double EVEN_TIME = 0.2;
static const double LIKELY_DEPTH = 1.5, NEEDED_DEPTH = 7; /* kT below the last peak of ln Π */

/* Between N and N + 1. Exchanges are counted by their chances. */
typedef struct {
    double tried[2], exchanged[2], created, among;
} Link;

static Link *links_of(Point *point, int ways)
{
    Link *links = allocate((size_t)point->ladder.rungs, sizeof *links);
    for (int way = 0; way < WAYS; way++)
        for (int n = 0; n < point->ladder.rungs && (way == ways || ways == BOTH_WAYS); n++) {
            const RungTotal sums = rung_total(point, n, way, -1);
            for (int arrives = n == 0; arrives < 2; arrives++) {
                links[n - !arrives].tried[arrives] += sums.tried[arrives];
                links[n - !arrives].exchanged[arrives] += sums.chance[arrives];
            }
            links[n].created += sums.created;
            links[n].among += sums.created_among;
        }
    return links;
}

typedef struct {
    double links, weight, boost, tried, exchanged, created, among;
} Pooled;

static void pool_link(Pooled *pooled, const Link *link, double boost)
{
    pooled->links++;
    if (link->tried[0] == 0 || link->tried[1] == 0)
        return;
    const double down = link->exchanged[0] + 1 / CHANCE_SCALE,
                 up = link->exchanged[1] + 1 / CHANCE_SCALE, weight = fmin(up, down);
    pooled->weight += weight;
    pooled->boost += weight * (boost + log(down / link->tried[0] * link->tried[1] / up));
    pooled->tried += sqrt(link->tried[0] * link->tried[1]);
    pooled->exchanged += fmax(sqrt(up * down), fmax(up, down) / MOST_LOPSIDED);
    pooled->created += link->created;
    pooled->among += link->among;
}

static Pooled pool_about(Point *point, const Link *links, int n)
{
    Pooled pooled = {0};
    for (int apart = 0; apart <= WIDEST_SMOOTHING && pooled.weight < ENOUGH_EXCHANGES; apart++)
        for (int m = n - apart; m <= n + apart; m += pp_max(2 * apart, 1))
            if (m >= 0 && m < point->ladder.rungs)
                pool_link(&pooled, &links[m], rungs_of(point)[m].boost);
    return pooled;
}

static bool is_seen(const Link *link)
{
    return link->tried[0] > 0 || link->tried[1] > 0;
}

/* The boost that would make N and N + 1 equally likely. */
static double flattening(Point *point, const Link *links, int n)
{
    const Link *own = &links[n];
    const Pooled pooled = pool_about(point, links, n);
    const double before = rungs_of(point)[n].boost + log(rungs_of(point)[n].deleting);
    for (int arrives = 0; arrives < 2 && n + 1 < point->ladder.rungs; arrives++)
        if (own->tried[arrives] > 0 && own->tried[!arrives] == 0 && own->exchanged[arrives] < 1)
            return before + (arrives ? 1 : -1) * fmin(MOST_CHANGE, -log(own->exchanged[arrives]));
    if (own->tried[1] > 0 && own->tried[0] > 0 && pooled.weight < 1) {
        Pooled alone = {0};
        pool_link(&alone, own, rungs_of(point)[n].boost);
        return (alone.boost / alone.weight + pooled.boost / pooled.weight) / 2;
    }
    return is_seen(own) && pooled.weight > 0 ? pooled.boost / pooled.weight : before;
}

/* Those below and above all that were seen are like the nearest that was. */
static double *boosts_of(Point *point, const Link *links)
{
    const int count = point->ladder.rungs;
    int lowest = 0, highest = count - 1;
    while (highest > 0 && !is_seen(&links[highest]))
        highest--;
    while (lowest < highest && !is_seen(&links[lowest]))
        lowest++;
    double *boosts = allocate((size_t)count, sizeof *boosts);
    for (int n = 0; n < count; n++)
        boosts[n] = fmin(n ? fmax(boosts[0], 0) + MOST_BEYOND : MOST_FOR_ONE,
                         flattening(point, links, pp_max(lowest, pp_min(n, highest))));
    return boosts;
}

static void tune_rung(Point *point, int n, const Pooled *seen)
{
    Rung *rung = &rungs_of(point)[n];
    if (seen->tried > 0)
        rung->success = (float)fmax(LEAST_SUCCESS, seen->exchanged / seen->tried);
    const bool is_known = n > 0 && fmin(seen->created, seen->weight) >= ENOUGH_EXCHANGES / 4;
    rung->usual_gain = is_known ? (float)(-seen->among / seen->created / point->temperature) : 0;
    rung->leeway = is_known ? leeway_at(point, rung->success) : INFINITY;
    rung->deleting = rung->success < RARE / 8 ? 7 : rung->success < RARE ? 3 : 1;
    if (point->partners && rung->deleting > 1) /* which fail sooner still */
        rung->deleting = rung->success < RARE / 24 ? 31 : 2 * rung->deleting + 1;
    rung->shift_share = shift_share_at(point, n, rung->success) / (float)sqrt(rung->deleting);
}

Survey weigh_rungs(Point *point)
{
    const int count = point->ladder.rungs;
    Survey survey = {.hopeful = distribution_create(count),
                     .turnover = allocate((size_t)count, sizeof(double))};
    Link *links = links_of(point, BOTH_WAYS), *climbing = links_of(point, GOING_UP),
         *descending = links_of(point, GOING_DOWN);
    double *boosts = boosts_of(point, links);
    survey.turnover[0] = INFINITY;
    for (int n = 0; n < count; n++) {
        const Pooled both = pool_about(point, links, n), up = pool_about(point, climbing, n),
                     down = pool_about(point, descending, n);
        tune_rung(point, n, &both);
        /* Dragged chains exchange much, but only against their way. */
        if (is_seen(&links[n]) && up.weight > 0 && down.weight > 0 && links[n].tried[0] > 0)
            boosts[n] = (up.boost / up.weight + down.boost / down.weight) / 2;
        if (n + 1 == count)
            break;
        survey.hopeful.ln[n + 1] =
            survey.hopeful.ln[n] - (down.weight >= 1 && descending[n].tried[0] > 0
                                        ? fmin(boosts[n], down.boost / down.weight)
                                        : boosts[n]);
        survey.turnover[n + 1] =
            fmin(survey.turnover[n],
                 fmin(up.weight / up.links, down.weight / down.links) / LOADING_BLOCKS);
    }
    for (int n = 0; n < count; n++)
        rungs_of(point)[n].boost = (float)(boosts[n] - log(rungs_of(point)[n].deleting));
    free(boosts);
    free(links);
    free(climbing);
    free(descending);
    return survey;
}

int likely_rungs(const Survey *survey, double shift)
{
    return end_of_tail(&survey->hopeful, shift, LIKELY_DEPTH);
}

int needed_rungs(const Survey *survey, double shift)
{
    return end_of_tail(&survey->hopeful, shift, NEEDED_DEPTH);
}

bool is_too_short(const Survey *survey, double shift)
{
    return needed_rungs(survey, shift) + WINDOW_REACH > survey->hopeful.count;
}

void survey_free(Survey *survey)
{
    distribution_free(&survey->hopeful);
    free(survey->turnover);
}

/* Some time is spread evenly. Half of the rest goes where it lowers the errors most: where
   exchanges are rare, and where few molecules make each one count. Half gives every rung the same
   turnover. */
static double *shares_below(Point *point, int count, const Survey *survey)
{
    double *below = allocate((size_t)count + 1, sizeof *below),
           *waited = allocate((size_t)count + 1, sizeof *waited);
    const int last_likely = survey ? pp_max(likely_rungs(survey, 0) - 2, 0) : 0;
    for (int n = 0; n < count; n++) {
        const double success = rungs_of(point)[pp_min(n, last_likely)].success;
        below[n + 1] = below[n] + 1 / sqrt(success * (n + 1));
        waited[n + 1] = waited[n] + 1 / success;
    }
    for (int n = 0; n < count; n++)
        below[n] = EVEN_TIME * n / count +
                   (1 - EVEN_TIME) * (below[n] / below[count] + waited[n] / waited[count]) / 2;
    free(waited);
    return below;
}

double ladder_misfit(Point *point, int count, const Survey *survey)
{
    double *below = shares_below(point, count, survey), most = 0;
    for (int n = 0; n < pp_max(count, point->ladder.rungs); n++)
        most = fmax(most, fabs((n < count ? below[n] : 1) -
                               (n < point->ladder.rungs ? rungs_of(point)[n].reached : 1)));
    free(below);
    return most;
}

void lay_ladder(Point **point, int count, const Survey *survey, double boost)
{
    const int before = (*point)->ladder.rungs;
    (*point)->ladder.rungs = count;
    *point = reallocate(*point, point_bytes(*point), 1);
    Rung *rungs = rungs_of(*point);
    const Rung first = {(float)boost, .leeway = INFINITY, .shift_share = (*point)->shift_share,
                        .deleting = 1, .success = 1};
    for (int n = before; n < count; n++)
        rungs[n] = before ? rungs[before - 1] : first;
    double *below = shares_below(*point, count, survey);
    for (int n = 0; n < count; n++)
        rungs[n].reached = (float)below[n];
    free(below);
}

void clear_rung_sums(Point *point)
{
    memset(rung_sums_of(point, 0, 0), 0,
           (size_t)point->ladder.rungs * LOADING_BLOCKS * WAYS * sizeof(RungSums));
}
