/* What one circuit of a flat run says of each pressure, and whether that can be trusted. */
#ifndef POREPIPE_GCMC_VERDICT_H
#define POREPIPE_GCMC_VERDICT_H

#include "stages/gcmc/flat.h"
#include "stages/gcmc/rungs.h"

typedef struct {
    Macrostates all;
    Survey survey;
    bool is_mature;   /* the chains have forgotten where they were first put */
    double for_moves; /* how many times longer it must be for --moves */
} Circuit;

/* Returns the shift above which loadings rise slowly, and are either out of a circuit's reach or
   would need one over `times` longer. */
double find_jam(const FlatCourse *course, Point *point, const Circuit *circuit, double times);

/* Fills a result for each state, from the top down, and the top's loops. Returns how many times
   longer a circuit or round must be for its own states; infinite if that cannot be told. */
double assess_circuit(FlatCourse *course, Point *point, const Circuit *circuit,
                      StateResult *results);

#endif
