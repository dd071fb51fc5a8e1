/* Moves a stream's particles, and sums the run up for each material. */
#ifndef POREPIPE_DYNAMICS_ADVANCE_H
#define POREPIPE_DYNAMICS_ADVANCE_H

#include "dynamics/ljforce.h"

typedef struct {
    ForceOptions forces;
    Motion motion; /* a dt or friction time of 0 asks for the default */
    bool free_flight;
    uint64_t every; /* steps between frames; 0 for no trajectory */
} AdvanceOptions;

void advance_particles(Stream *stream, AdvanceOptions *options);

#endif
