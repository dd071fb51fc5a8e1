/* The chance Π(N) of each number of molecules, from a flat run's sums, and what follows from it.
   A `shift` is the logarithm of a fugacity over the run's own. */
#ifndef POREPIPE_GCMC_MACROSTATES_H
#define POREPIPE_GCMC_MACROSTATES_H

#include "stages/gcmc/sampling.h"

#define PLATEAU_SLOPE 0.25 /* the most ∂ ln N/∂ ln f on a plateau of an isotherm */

typedef struct {
    int count;
    double *ln;     /* of Π, less any constant */
    double *energy; /* the mean, in K */
} Distribution;

Distribution distribution_create(int count);
void distribution_free(Distribution *distribution);
/* Of ln Π, from N − 1 to N. */
double rise_at(const Distribution *distribution, int n);
/* Over the numbers that `sum` has. */
void add_times(Distribution *sum, const Distribution *term, double factor);

typedef struct {
    Distribution of[1 + LOADING_BLOCKS][WAYS]; /* all the blocks, and then all but each in turn */
} BlocksAndWays;

void blocks_and_ways_free(BlocksAndWays *seen);

/* The replicas lie about the best one as the truth should: each is about one error from it. */
typedef struct {
    Distribution best, replica[LOADING_BLOCKS];
} Macrostates;

/* RungSums in plain units, with the sources of trials together. */
typedef struct {
    double tried[2], chance[2], samples, energy, created, created_among;
} RungTotal;

/* Of one way, over all blocks but `skipped`, which may be −1. */
RungTotal rung_total(Point *point, int rung, int way, int skipped);

/* The mean of the ways, of whose lags `lag_share` is counted as error. */
Macrostates jackknife(const BlocksAndWays *seen, double lag_share);
/* They end below the first number of which the chains have seen too little. */
Macrostates macrostates_from(Point *point);
void macrostates_free(Macrostates *all);

/* Over the numbers from `first` to before `end`. */
typedef struct {
    int first, end;
} Basin;

typedef struct {
    double ln_total, mean, slope; /* the last is ∂U/∂N, or NaN */
} Moments;

Moments moments_in(const Distribution *distribution, double shift, Basin basin);
Moments moments_of(const Distribution *distribution, double shift);

typedef struct {
    double value, error;
} Measured;

/* From the best's value and the replicas'. */
Measured measured_by(double best, const double replica[LOADING_BLOCKS]);
Measured loading_in(const Macrostates *all, double shift, Basin basin);
/* In molecules of the whole box, with no status. */
Uptake uptake_at(const Macrostates *all, double shift, double temperature);
/* The first `count`, normalised. */
void ln_probabilities(const Macrostates *all, int count, FlatResult *result);

#endif
