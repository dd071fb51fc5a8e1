/* Takes a flat run through its steps, and decides when it is done. It gives a whole isotherm.

   The chains that will descend are first driven full, which shows how long the ladder must be. In
   each step after that, the chains of every block together go once round the circuit. Steps grow
   until the last one meets the goal and agrees with the one before. It alone gives the result.
   Pressures at which the chains jam are left to rounds of cooling, which grow likewise. */
#ifndef POREPIPE_GCMC_FLAT_H
#define POREPIPE_GCMC_FLAT_H

#include "stages/gcmc/cooling.h"

typedef enum { FLAT_FILLING, FLAT_PLACING, FLAT_CIRCLING, FLAT_COOLING } FlatPhase;

typedef struct {
    /* Given. */
    const SamplingOptions *options;
    const GasState *top; /* the isotherm's highest state, which is the run's own */
    const Guide *guides[MOST_COMPONENTS];
    bool may_cool; /* it has a goal, and its model and moves hold at any temperature */

    FlatPhase phase;
    double length; /* of a step, in groups */
    double peak;   /* the mean number of molecules in the full chains */
    int circuits;
    int64_t moves_before; /* this step */
    size_t states;
    Measured *earlier; /* their loadings in the last circuit, from the top down */
    bool *was_ok;      /* likewise, in the last before any cooling */
    double jammed;     /* the shift above which the circuits leave loadings to `cooling` */
    bool is_settled;   /* they met the goal below it */
    Cooling cooling;
} FlatCourse;

/* Links each state of a pure gas to the others of its isotherm, and chooses their method. */
void plan_isotherms(GasState *states, size_t count, const SamplingOptions *options);

/* These may move the point. It has one chain at first. */
void flat_start(FlatCourse *course, Point **point);
/* Once every chain has ended its step. Sets the next, or else fills a result for each state of the
   isotherm, from the top down, and returns true. Loadings are for the whole box. */
bool flat_judge(FlatCourse *course, Point **point, StateResult *results);
void flat_free(FlatCourse *course);

#endif
