#include "stages/advance/spread.h"

#include "base/memory.h"

#include <math.h>

static const int LAG[LAGS] = {1, 2, 4, SEGMENTS};
enum { FEWEST_GROUPS = 8 };

/* In Å². Less than this can be to and fro between two sites. */
static const double LEAST_TRAVEL = 50;
/* Doubling the time doubles the mean square displacement in diffusion, and quadruples it in flight.
 */
static const double MOST_GROWTH = 2.25;
static const double BY_CHANCE = 1.5,
                    NEVER_BY_CHANCE = 3.5; /* standard errors, by which two slopes may differ */
static const double MOST_ERROR = 0.4;      /* of a value that is given at all */
/* Had no hop been seen, the rate could still be this many in the time of all the tracks, each of
   this square length in Å². */
static const double UNSEEN_HOPS = 3, HOP = 100;

Spread spread_create(size_t groups)
{
    return (Spread){allocate(groups, sizeof(SpreadGroup)), groups};
}

void spread_add(Spread *spread, size_t group, const Track *track)
{
    SpreadGroup *sums = &spread->groups[group];
    sums->tracks++;
    for (int lag = 0; lag < LAGS; lag++)
        for (int from = 0; from + LAG[lag] <= SEGMENTS; from++)
            for (int k = 0; k < 3; k++)
                sums->square[lag][k] += pow(track->at[from + LAG[lag]][k] - track->at[from][k], 2) /
                                        (SEGMENTS + 1 - LAG[lag]);
}

typedef struct {
    double mean, error, along[3], tracks;
    size_t groups;
} Mean;

/* Of a track's square displacements, each lag's with its weight. */
static Mean mean_of(const Spread *spread, const double weights[LAGS])
{
    Mean all = {0};
    double square = 0, with_tracks = 0, tracks_square = 0;
    for (const SpreadGroup *group = spread->groups; group < spread->groups + spread->count;
         group++) {
        double sum = 0;
        for (int i = 0; i < 3 * LAGS; i++) {
            sum += weights[i / 3] * group->square[i / 3][i % 3];
            all.along[i % 3] += weights[i / 3] * group->square[i / 3][i % 3];
        }
        all.mean += sum;
        all.tracks += group->tracks;
        all.groups += group->tracks > 0;
        square += sum * sum;
        with_tracks += sum * group->tracks;
        tracks_square += group->tracks * group->tracks;
    }
    all.mean /= all.tracks;
    for (int k = 0; k < 3; k++)
        all.along[k] /= all.tracks;
    const double scatter =
        fmax(0, square - 2 * all.mean * with_tracks + all.mean * all.mean * tracks_square);
    all.error = sqrt(scatter * (double)all.groups / ((double)all.groups - 1)) / all.tracks;
    return all;
}

/* The gain in a segment, from lag number `from` to the next; less `first` times that from 0. */
static Mean slope_of(const Spread *spread, int from, double first)
{
    double weights[LAGS] = {first, -first};
    weights[from] -= 1.0 / (LAG[from + 1] - LAG[from]);
    weights[from + 1] += 1.0 / (LAG[from + 1] - LAG[from]);
    return mean_of(spread, weights);
}

static double square_at(const Spread *spread, int lag)
{
    double weights[LAGS] = {0};
    weights[lag] = 1;
    return mean_of(spread, weights).mean;
}

Diffusion no_diffusion(Status status)
{
    return (Diffusion){NAN, NAN, {NAN, NAN, NAN}, NAN, .status = status};
}

bool is_out_of_reach(const Diffusion *found, double time)
{
    return 6 * time * found->below / TO_M2_S < LEAST_TRAVEL;
}

/* The slope from one segment to two leaves out the constant that rattling in a cage adds. */
Diffusion diffusion_of(const Spread *spread, double segment_time)
{
    const Mean slope = slope_of(spread, 0, 0), last = slope_of(spread, LAGS - 2, 0);
    if (slope.groups < FEWEST_GROUPS)
        return no_diffusion(slope.groups ? STATUS_TOO_FEW_PARTICLES : STATUS_NO_PARTICLES);
    const double unit = TO_M2_S / (6 * segment_time), travel = square_at(spread, LAGS - 1);
    double bias = 0, sure_bias = 0;
    for (int from = 1; from + 1 < LAGS; from++) {
        const Mean gap = slope_of(spread, from, 1);
        bias = fmax(bias, fabs(gap.mean) - BY_CHANCE * gap.error);
        sure_bias = fmax(sure_bias, fabs(gap.mean) - NEVER_BY_CHANCE * gap.error);
    }
    const double error = hypot(slope.error, bias);
    const bool flies = !(square_at(spread, 1) < MOST_GROWTH * square_at(spread, 0));
    if (!flies && SEGMENTS * fmin(slope.mean, last.mean + last.error) > LEAST_TRAVEL &&
        error < MOST_ERROR * slope.mean)
        return (Diffusion){
            unit * slope.mean,
            unit * error,
            {3 * unit * slope.along[0], 3 * unit * slope.along[1], 3 * unit * slope.along[2]},
            NAN,
            unit * sure_bias,
            travel,
            STATUS_OK};
    Diffusion found = no_diffusion(STATUS_NOT_DIFFUSIVE);
    found.travel = travel;
    if (!flies && last.mean - last.error <
                      square_at(spread, LAGS - 2) / LAG[LAGS - 2]) /* it is not speeding up */
        found.below = unit * (fmax(0, last.mean) + 2 * last.error +
                              UNSEEN_HOPS * HOP / (SEGMENTS * slope.tracks));
    return found;
}
