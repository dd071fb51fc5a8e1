/* The waves of EQeq's Ewald sum, for a block of atoms that stays in a core's cache. Each wave
   (h, k, l) is taken with (h, k, −l), which needs the same four sums. */
#ifndef POREPIPE_CHARGES_WAVES_H
#define POREPIPE_CHARGES_WAVES_H

#include <stddef.h>

enum { BLOCK_ATOMS = 128 };

typedef struct {
    double cosine[BLOCK_ATOMS], sine[BLOCK_ATOMS];
} Phases;

/* The waves (h, k, ±l) for l below `count`. */
typedef struct {
    int h, k, count;
} WaveRow;

typedef struct {
    const WaveRow *rows;
    size_t row_count;
    const Phases *phases[3]; /* along each axis, from wave 0 */
    int atoms;
} WaveBlock;

/* The real and imaginary parts of a row's phase, each times the cosine and the sine of an l. */
typedef struct {
    double re_cosine, re_sine, im_cosine, im_sine;
} WaveTerms;

/* `terms` has each l of each row in turn. The atoms' arrays have a whole block's room. */
typedef struct {
    void (*add_charges)(const WaveBlock *block, const double *charge, WaveTerms *terms);
    /* Of the sum of those products, each times its number in `terms`. */
    void (*add_potential)(const WaveBlock *block, const WaveTerms *terms, double *potential);
} WaveKernels;

#endif
