/* Finds Π(N) where a cold fluid is too crowded to repack itself.

   The windows stand still, spread over the crowded rungs. In each round the chains are held hot,
   where exchanges give Π(N); then they are cooled, and warmed again. Their energies on the way
   carry it to the cold, as ∂ ln Π(N)/∂β is −U(N) but for a constant. */
#ifndef POREPIPE_GCMC_COOLING_H
#define POREPIPE_GCMC_COOLING_H

#include "stages/gcmc/integrals.h"
#include "stages/gcmc/rungs.h"

/* A round's steps: some to settle and tune, the hold, and one at each temperature of each leg. */
enum { SETTLING_STEPS = 4, LEG_STEPS = 24, COOLING_STEPS = SETTLING_STEPS + 1 + 2 * LEG_STEPS };

typedef struct {
    /* Given. */
    Macrostates cold; /* from circuits, and used up to rung `first` */
    int first;
    double temperature;

    int rounds, step; /* that have begun; and within the last */
    Integrals integrals;
    double *turnover; /* as a Survey's */
} Cooling;

/* Starts a round on a ladder of `count` rungs. It may move the point. */
void cooling_start_round(Cooling *cooling, Point **point, int count);
/* Of a round's length, for the step that is to come. */
double cooling_step_share(const Cooling *cooling);
/* Takes in a step's sums, and sets the next one's temperature. Returns whether the round is over.
 */
bool cooling_end_step(Cooling *cooling, Point *point);
/* After a round. The caller frees both. */
void cooling_results(Cooling *cooling, Macrostates *all, Survey *survey);
void cooling_free(Cooling *cooling);

#endif
