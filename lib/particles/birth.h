/* Adds particles to every material of a stream, or starts a stream with them. */
#ifndef POREPIPE_PARTICLES_BIRTH_H
#define POREPIPE_PARTICLES_BIRTH_H

#include "base/compute.h"
#include "field/interactions.h"
#include "stream/stream.h"

/* NaN in `at` and `velocity_range`, and otherwise 0 or NULL, for what is not given. */
typedef struct {
    uint64_t count, seed;
    double at[3], box, density;
    int lattice; /* −1 for none */
    const char *guest;
    InteractionOptions model;
    double barrier;
    double velocity_range[2], temperature;
    Compute compute;
} BirthOptions;

/* Stops with a usage message unless they say where to put the particles, in one way. */
void birth_check_options(const BirthOptions *options, bool has_input);
/* `is_new` for an empty stream, which gets one material. */
void birth_particles(Stream *stream, bool is_new, BirthOptions *options);

#endif
