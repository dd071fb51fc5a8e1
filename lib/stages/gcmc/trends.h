/* Smooth curves through the sums of windows that stand still, and so see only some of the rungs. */
#ifndef POREPIPE_GCMC_TRENDS_H
#define POREPIPE_GCMC_TRENDS_H

#include "stages/gcmc/macrostates.h"

/* Rung n counts those within the larger of `least` and `share`·n of it. */
typedef struct {
    double least, share;
} Smoothing;

double width_at(Smoothing smoothing, int n);

/* Each is for the step from N to N + 1. */
typedef struct {
    double energy;    /* ∂U/∂N, in K */
    double boost;     /* that would make the two equally likely */
    double exchanges; /* in the rarer direction, for each group that a chain ran nearby */
} Trend;

/* Fills `trends` from rung `first` up, with all blocks but `skipped`, which may be −1. Returns the
   count of rungs up to the highest that was seen. */
int find_trends(Point *point, int first, Smoothing smoothing, int skipped, Trend *trends);

#endif
