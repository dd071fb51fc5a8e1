#include "stages/gcmc/integrals.h"

#include "base/memory.h"

#include <stdlib.h>

enum { VIEWS = (1 + LOADING_BLOCKS) * WAYS };

static const Smoothing SHARP = {1.5, 0}; /* which takes in just N and N + 1, if both were seen */
static const double CORNER = 8;          /* kT by which the slope of ln Π falls within one width */
static const double NEAR_CORNER = 1.5;   /* widths */
/* The legs lag on opposite sides, but both freeze a little short of the best packing. So most of
   their lag is counted as error. */
static const double LAG_SHARE = 0.8;

void integrals_start(Integrals *integrals, int first, int count, Smoothing smoothing)
{
    *integrals = (Integrals){first, smoothing, .smoother = distribution_create(count)};
    for (int i = 0; i < VIEWS; i++) {
        integrals->smooth.of[i / WAYS][i % WAYS] = distribution_create(count);
        integrals->sharp.of[i / WAYS][i % WAYS] = distribution_create(count);
    }
}

void integrals_free(Integrals *integrals)
{
    blocks_and_ways_free(&integrals->smooth);
    blocks_and_ways_free(&integrals->sharp);
    distribution_free(&integrals->smoother);
}

/* To each of `count` sums, with its own weight. */
static void add_trends(Point *point, int first, Smoothing smoothing, int skipped, StepRole role,
                       Distribution *sums, int count)
{
    Trend *trends = allocate((size_t)point->ladder.rungs, sizeof *trends);
    const int seen = find_trends(point, first, smoothing, skipped, trends);
    for (Distribution *sum = sums; sum < sums + count; sum++) {
        sum->count = pp_min(sum->count, pp_max(seen, first + 1));
        double energy = 0, boost = 0;
        for (int n = first + 1; n < sum->count; n++) {
            energy += trends[n - 1].energy;
            boost += trends[n - 1].boost;
            sum->ln[n] -= role.weight[sum - sums] * energy + (role.is_start ? boost : 0);
        }
    }
    free(trends);
}

void integrals_add(Integrals *integrals, Point *point, StepRole role)
{
    const int first = integrals->first;
    const Smoothing own = integrals->smoothing;
    for (int skipped = -1; skipped < LOADING_BLOCKS; skipped++) {
        add_trends(point, first, own, skipped, role, integrals->smooth.of[skipped + 1], WAYS);
        add_trends(point, first, SHARP, skipped, role, integrals->sharp.of[skipped + 1], WAYS);
    }
    role.weight[0] = (role.weight[COOLING] + role.weight[WARMING]) / WAYS;
    add_trends(point, first, (Smoothing){2 * own.least, 2 * own.share}, -1, role,
               &integrals->smoother, 1);
}

/* Marks the rungs that smoothing would mix with a corner. */
static bool *find_corners(const Integrals *integrals)
{
    const Distribution *ways = integrals->smooth.of[0];
    const int count = integrals->smoother.count;
    bool *is_near = allocate((size_t)count, sizeof *is_near);
    for (int n = integrals->first + 1; n < count; n++) {
        const double width = width_at(integrals->smoothing, n);
        const int half = (int)lround(width / 2), below = pp_max(n - half, integrals->first + 1),
                  above = pp_min(n + half, count - 1);
        double fall = 0;
        for (int way = 0; way < WAYS; way++)
            fall += (rise_at(&ways[way], below) - rise_at(&ways[way], above)) / WAYS;
        for (int near = 0; fall > CORNER && near < count; near++)
            is_near[near] |= abs(near - n) < NEAR_CORNER * width;
    }
    return is_near;
}

static void sharpen(Distribution *own, const Distribution *sharper, const bool *is_near)
{
    own->count = pp_min(own->count, sharper->count);
    double before = 0;
    for (int n = 1; n < own->count; n++) {
        const double rise = is_near[n] ? rise_at(sharper, n) : own->ln[n] - before;
        before = own->ln[n];
        own->ln[n] = own->ln[n - 1] + rise;
    }
}

/* What twice the smoothing would change counts as error. */
Macrostates integrals_result(Integrals *integrals)
{
    bool *is_near = find_corners(integrals);
    for (int i = 0; i < VIEWS; i++)
        sharpen(&integrals->smooth.of[i / WAYS][i % WAYS], &integrals->sharp.of[i / WAYS][i % WAYS],
                is_near);
    Macrostates all = jackknife(&integrals->smooth, LAG_SHARE);
    sharpen(&integrals->smoother, &all.best, is_near);
    for (int block = 0; block < LOADING_BLOCKS; block++) {
        const double sign = block / WAYS % 2 ? 1 : -1;
        add_times(&all.replica[block], &integrals->smoother, sign);
        add_times(&all.replica[block], &all.best, -sign);
    }
    free(is_near);
    return all;
}
