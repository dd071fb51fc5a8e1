/* The integrals of a round of cooling, and the Π(N) that they give.

   Chains freeze in different packings, so their energies are smoothed over N. But where sites fill
   one by one, U(N) has a corner that smoothing would round off, and there it is left sharp. */
#ifndef POREPIPE_GCMC_INTEGRALS_H
#define POREPIPE_GCMC_INTEGRALS_H

#include "stages/gcmc/trends.h"

enum { COOLING, WARMING }; /* the ways */

/* All are 0 up to rung `first`. */
typedef struct {
    int first;
    Smoothing smoothing;
    BlocksAndWays smooth, sharp;
    Distribution smoother; /* the mean of the ways, smoothed twice as widely */
} Integrals;

/* What one step's sums are for. */
typedef struct {
    double weight[WAYS]; /* in each integral over β */
    bool is_start;       /* it gives the hot Π(N) */
} StepRole;

void integrals_start(Integrals *integrals, int first, int count, Smoothing smoothing);
void integrals_add(Integrals *integrals, Point *point, StepRole role);
/* It uses them up. The result's energies are 0. */
Macrostates integrals_result(Integrals *integrals);
void integrals_free(Integrals *integrals);

#endif
