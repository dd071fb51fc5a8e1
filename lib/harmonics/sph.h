/* Harmonics of a stream's vectors: the table /sph. */
#ifndef POREPIPE_HARMONICS_SPH_H
#define POREPIPE_HARMONICS_SPH_H

#include "base/compute.h"
#include "stream/stream.h"

#include <stdint.h>
#include <stdio.h>

#define SPH_TABLE "/sph"

typedef struct {
    const char *input; /* NULL for /vectors */
    uint64_t lmax;
    bool gradients, hessians, solid, invariants, check;
    Compute compute;
} SphOptions;

/* Stops on misuse. */
void sph_check_options(const SphOptions *options);

void sph_store(Stream *stream, SphOptions *options);
/* Prints the relative error of float against double, a line for each output. */
void sph_compare_precisions(const Stream *stream, SphOptions *options, FILE *file);

#endif
