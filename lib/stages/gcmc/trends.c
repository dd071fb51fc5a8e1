#include "stages/gcmc/trends.h"

#include "base/memory.h"

#include <stdlib.h>

static const double MOST_CORRECTION = 6; /* of a boost, in kT */
/* The variance of N among the samples of a line, over its width squared; it is 1/7 for even ones.
   With less, the line is widened. */
static const double LEAST_SPREAD = 0.03, WIDER = 1.3;

typedef struct {
    int rung;
    RungTotal sums;
} SeenRung;

static int list_seen(Point *point, int skipped, SeenRung *seen)
{
    int count = 0;
    for (int n = 0; n < point->ladder.rungs; n++) {
        RungTotal sums = rung_total(point, n, GOING_UP, skipped);
        const RungTotal more = rung_total(point, n, GOING_DOWN, skipped);
        for (int arrives = 0; arrives < 2; arrives++) {
            sums.tried[arrives] += more.tried[arrives];
            sums.chance[arrives] += more.chance[arrives];
        }
        sums.samples += more.samples;
        sums.energy += more.energy;
        if (sums.samples > 0)
            seen[count++] = (SeenRung){n, sums};
    }
    return count;
}

/* Weighted sums, for the straight line through some points. */
typedef struct {
    double weight, x, xx, y, xy;
} Line;

static void add_point(Line *line, double weight, double x, double y)
{
    line->weight += weight;
    line->x += weight * x;
    line->xx += weight * x * x;
    line->y += weight * y;
    line->xy += weight * x * y;
}

static double variance_of(const Line *line)
{
    return (line->xx - line->x * line->x / line->weight) / line->weight;
}

static double slope_of(const Line *line)
{
    return (line->xy - line->x * line->y / line->weight) / line->weight / variance_of(line);
}

static double value_at_0(const Line *line)
{
    return (line->y - slope_of(line) * line->x) / line->weight;
}

/* From the rungs within `width` of N + ½. Returns false if too few of them were seen. */
static bool find_trend(const Rung *rungs, const SeenRung *seen, const SeenRung *end, int n,
                       double width, Trend *trend)
{
    Line energy = {0}, boost = {0};
    double tried[2] = {0}, chance[2] = {0};
    for (; seen < end && seen->rung < n + 0.5 + width; seen++) {
        const RungTotal *sums = &seen->sums;
        const double apart = seen->rung - (n + 0.5);
        if (apart <= -width)
            continue;
        const double weight = pow(1 - pow(apart / width, 2), 2);
        add_point(&energy, weight * sums->samples, apart, sums->energy / sums->samples);
        for (int arrives = seen->rung == 0; arrives < 2; arrives++) {
            tried[arrives] += weight * sums->tried[arrives];
            chance[arrives] += weight * sums->chance[arrives];
            add_point(&boost, weight * sums->samples, apart + arrives - 0.5,
                      rungs[seen->rung - !arrives].boost);
        }
    }
    if (!(variance_of(&energy) > LEAST_SPREAD * width * width && tried[0] > 0 && tried[1] > 0))
        return false;
    const double correction =
        log((chance[0] + 1 / CHANCE_SCALE) / tried[0] * tried[1] / (chance[1] + 1 / CHANCE_SCALE));
    *trend = (Trend){slope_of(&energy),
                     value_at_0(&boost) + fmax(-MOST_CORRECTION, fmin(correction, MOST_CORRECTION)),
                     fmin(chance[0], chance[1]) / energy.weight};
    return true;
}

double width_at(Smoothing smoothing, int n)
{
    return fmax(smoothing.least, smoothing.share * n);
}

int find_trends(Point *point, int first, Smoothing smoothing, int skipped, Trend *trends)
{
    SeenRung *seen = allocate((size_t)point->ladder.rungs, sizeof *seen);
    const int count = list_seen(point, skipped, seen), end = count ? seen[count - 1].rung + 1 : 0;
    Trend trend = {.boost = rungs_of(point)[first].boost};
    for (int n = first; n < point->ladder.rungs; n++) {
        trend.exchanges = 0; /* with no trend of its own, a rung has the rest of the one below */
        double width = width_at(smoothing, n);
        while (n < end && width < 2 * end &&
               !find_trend(rungs_of(point), seen, seen + count, n, width, &trend))
            width *= WIDER;
        trends[n] = trend;
    }
    free(seen);
    return end;
}
