/* Steinhardt's q_l (Steinhardt, Nelson and Ronchetti, Phys. Rev. B 28, 784, 1983). */
#ifndef POREPIPE_HARMONICS_INVARIANTS_H
#define POREPIPE_HARMONICS_INVARIANTS_H

#include "harmonics/evaluator.h"

/* Centre i owns vectors offset[i] to offset[i + 1]. */
typedef struct {
    char *table; /* that has a row for each; NULL if none does */
    size_t count;
    int64_t *offset;
} Centers;

/* Goes by the offsets beside the dataset at `path`. In a plain file with none, all is one
   centre. */
Centers centers_of(const Stream *stream, const char *path, size_t vectors);
void centers_free(Centers *centers);

/* From the harmonics summed over a centre's vectors, which it sets back to 0. NaN with no
   vectors. */
void take_invariants(double *sums, int lmax, int64_t vectors, double *q);

void store_invariants(Stream *stream, Evaluator *evaluator, const Centers *centers);

#endif
