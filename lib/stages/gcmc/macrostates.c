#include "stages/gcmc/macrostates.h"

#include "base/memory.h"

#include <stdlib.h>

/* Climbing chains lag below equilibrium, and descending ones above it. Their mean is far nearer to
   it than either: this share of each one's lag is counted as error. */
static const double LAG_SHARE = 0.2;
/* Likewise on a plateau, where the climbers jam and the truth lies nearer to the others. */
static const double PLATEAU_LAG_SHARE = 0.5;

static void add_sums(RungSums *sums, const RungSums *more)
{
    for (int source = 0; source < TRIAL_SOURCES; source++)
        for (int arrives = 0; arrives < 2; arrives++) {
            sums->tried[source][arrives] += more->tried[source][arrives];
            sums->chance[source][arrives] += more->chance[source][arrives];
        }
    sums->samples += more->samples;
    sums->energy += more->energy;
    sums->created += more->created;
    sums->created_among += more->created_among;
}

/* Each source of trials counts by its fixed share. By its trials, it would add their scatter. */
RungTotal rung_total(Point *point, int rung, int way, int skipped)
{
    RungSums sums = {0};
    for (int block = 0; block < LOADING_BLOCKS; block++)
        if (block != skipped)
            add_sums(&sums, &rung_sums_of(point, block, way)[rung]);
    RungTotal total = {.samples = (double)sums.samples,
                       .energy = (double)(int64_t)sums.energy / ENERGY_SCALE,
                       .created = (double)sums.created,
                       .created_among = (double)(int64_t)sums.created_among / ENERGY_SCALE};
    const double beside = point->partners ? BESIDE_SHARE : 0;
    for (int arrives = 0; arrives < 2; arrives++) {
        total.tried[arrives] = (double)(sums.tried[GUIDED][arrives] + sums.tried[BESIDE][arrives]);
        for (int source = 0; source < TRIAL_SOURCES; source++)
            if (sums.tried[source][arrives])
                total.chance[arrives] +=
                    (source == BESIDE ? beside : 1 - beside) *
                    (total.tried[arrives] / (double)sums.tried[source][arrives]) *
                    (double)sums.chance[source][arrives] / CHANCE_SCALE;
    }
    return total;
}

Distribution distribution_create(int count)
{
    return (Distribution){count, allocate((size_t)count, sizeof(double)),
                          allocate((size_t)count, sizeof(double))};
}

void distribution_free(Distribution *distribution)
{
    free(distribution->ln);
    free(distribution->energy);
}

/* By detailed balance, Π(N + 1)/Π(N) is the mean chance of an insertion at N over that of a
   deletion at N + 1. */
static Distribution seen_by(Point *point, int way, int skipped)
{
    Distribution seen = distribution_create(point->ladder.rungs);
    RungTotal below = {0};
    for (seen.count = 0; seen.count < point->ladder.rungs; seen.count++) {
        const int n = seen.count;
        const RungTotal sums = rung_total(point, n, way, skipped);
        if (n > 0 && !(below.chance[1] > 0 && sums.chance[0] > 0 && sums.samples > 0))
            break;
        if (sums.samples > 0)
            seen.energy[n] = sums.energy / sums.samples;
        if (n > 0)
            seen.ln[n] = seen.ln[n - 1] - rungs_of(point)[n - 1].boost +
                         log(below.chance[1] / below.tried[1] * sums.tried[0] / sums.chance[0]);
        below = sums;
    }
    return seen;
}

double rise_at(const Distribution *distribution, int n)
{
    return distribution->ln[n] - distribution->ln[n - 1];
}

void add_times(Distribution *sum, const Distribution *term, double factor)
{
    for (int n = 0; n < sum->count; n++) {
        sum->ln[n] += factor * term->ln[n];
        sum->energy[n] += factor * term->energy[n];
    }
}

void blocks_and_ways_free(BlocksAndWays *seen)
{
    for (int i = 0; i < (1 + LOADING_BLOCKS) * WAYS; i++)
        distribution_free(&seen->of[i / WAYS][i % WAYS]);
}

/* Leaving out a block moves the result by an error over √(blocks − 1). */
Macrostates jackknife(const BlocksAndWays *seen, double lag_share)
{
    int count = seen->of[0][0].count;
    for (int i = 0; i < (1 + LOADING_BLOCKS) * WAYS; i++)
        count = pp_min(count, seen->of[i / WAYS][i % WAYS].count);
    Macrostates all = {.best = distribution_create(count)};
    for (int way = 0; way < WAYS; way++)
        add_times(&all.best, &seen->of[0][way], 1.0 / WAYS);
    const double stretch = sqrt(LOADING_BLOCKS - 1);
    for (int block = 0; block < LOADING_BLOCKS; block++) {
        Distribution *replica = &all.replica[block];
        *replica = distribution_create(count);
        add_times(replica, &all.best, 1 + stretch);
        for (int way = 0; way < WAYS; way++) {
            add_times(replica, &seen->of[block + 1][way], -stretch / WAYS);
            add_times(replica, &seen->of[0][way],
                      (block % 2 == way ? lag_share : -lag_share) / WAYS);
        }
    }
    return all;
}

/* Over a sixteenth of N on each side. */
static bool is_plateau(const Distribution *distribution, int n)
{
    const int apart = 1 + n / 16, middle = pp_min(n, distribution->count - 1 - apart);
    const double *ln = &distribution->ln[pp_max(middle, 0)];
    return middle >= apart &&
           (2 * ln[0] - ln[-apart] - ln[apart]) * n * PLATEAU_SLOPE > apart * apart;
}

static void count_jamming(Macrostates *all, const Distribution *climbing)
{
    double lag = 0;
    for (int n = 1; n < all->best.count; n++) {
        if (is_plateau(&all->best, n))
            lag += rise_at(climbing, n) - rise_at(&all->best, n);
        for (int block = 0; block < LOADING_BLOCKS; block++)
            all->replica[block].ln[n] +=
                (block % 2 == GOING_UP ? lag : -lag) * (PLATEAU_LAG_SHARE - LAG_SHARE);
    }
}

Macrostates macrostates_from(Point *point)
{
    BlocksAndWays seen;
    for (int skipped = -1; skipped < LOADING_BLOCKS; skipped++)
        for (int way = 0; way < WAYS; way++)
            seen.of[skipped + 1][way] = seen_by(point, way, skipped);
    Macrostates all = jackknife(&seen, LAG_SHARE);
    if (!point->partners) /* beside which a molecule finds room */
        count_jamming(&all, &seen.of[0][GOING_UP]);
    blocks_and_ways_free(&seen);
    return all;
}

void macrostates_free(Macrostates *all)
{
    distribution_free(&all->best);
    for (int block = 0; block < LOADING_BLOCKS; block++)
        distribution_free(&all->replica[block]);
}

/* Numbers are counted from the likeliest, so that a tiny variance does not cancel away. */
Moments moments_in(const Distribution *distribution, double shift, Basin basin)
{
    const double *ln = distribution->ln;
    int peak = basin.first;
    for (int n = basin.first; n < basin.end; n++)
        peak = ln[n] + shift * (n - peak) > ln[peak] ? n : peak;
    double total = 0, mean = 0, square = 0, energy = 0, with_energy = 0;
    for (int n = basin.first; n < basin.end; n++) {
        const double past = n - peak, weight = exp(ln[n] - ln[peak] + shift * past),
                     above = distribution->energy[n] - distribution->energy[peak];
        total += weight;
        mean += weight * past;
        square += weight * past * past;
        energy += weight * above;
        with_energy += weight * past * above;
    }
    mean /= total;
    const double variance = square / total - mean * mean;
    return (Moments){ln[peak] + shift * peak + log(total), peak + mean,
                     variance > 0 ? (with_energy - mean * energy) / total / variance : NAN};
}

Moments moments_of(const Distribution *distribution, double shift)
{
    return moments_in(distribution, shift, (Basin){0, distribution->count});
}

Measured measured_by(double best, const double replica[LOADING_BLOCKS])
{
    double scatter = 0;
    for (int block = 0; block < LOADING_BLOCKS; block++)
        scatter = hypot(scatter, replica[block] - best);
    return (Measured){best, scatter / sqrt(LOADING_BLOCKS)};
}

Measured loading_in(const Macrostates *all, double shift, Basin basin)
{
    double replica[LOADING_BLOCKS];
    for (int block = 0; block < LOADING_BLOCKS; block++)
        replica[block] = moments_in(&all->replica[block], shift, basin).mean;
    return measured_by(moments_in(&all->best, shift, basin).mean, replica);
}

Uptake uptake_at(const Macrostates *all, double shift, double temperature)
{
    const Moments best = moments_of(&all->best, shift);
    double loadings[LOADING_BLOCKS], slopes[LOADING_BLOCKS], centre = 0;
    for (int block = 0; block < LOADING_BLOCKS; block++) {
        const Moments replica = moments_of(&all->replica[block], shift);
        loadings[block] = replica.mean;
        slopes[block] = replica.slope;
        centre += replica.mean / LOADING_BLOCKS;
    }
    Uptake uptake = {.heat = temperature - best.slope,
                     .heat_error = measured_by(best.slope, slopes).error};
    /* Blocks whose mean and error are those of the loading. */
    const double spread = measured_by(centre, loadings).error,
                 stretch = sqrt(LOADING_BLOCKS - 1) * measured_by(best.mean, loadings).error;
    for (int block = 0; block < LOADING_BLOCKS; block++)
        uptake.per_cell[block] =
            best.mean + (spread > 0 ? (loadings[block] - centre) / spread * stretch : 0);
    return uptake;
}

void ln_probabilities(const Macrostates *all, int count, FlatResult *result)
{
    const double total = moments_of(&all->best, 0).ln_total;
    double totals[LOADING_BLOCKS], replica[LOADING_BLOCKS];
    for (int block = 0; block < LOADING_BLOCKS; block++)
        totals[block] = moments_of(&all->replica[block], 0).ln_total;
    result->count = (size_t)count;
    result->ln_probability = allocate(result->count, sizeof(double));
    result->ln_error = allocate(result->count, sizeof(double));
    for (size_t n = 0; n < result->count; n++) {
        for (int block = 0; block < LOADING_BLOCKS; block++)
            replica[block] = all->replica[block].ln[n] - totals[block];
        result->ln_probability[n] = all->best.ln[n] - total;
        result->ln_error[n] = measured_by(result->ln_probability[n], replica).error;
    }
}
