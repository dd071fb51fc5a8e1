/* Particles that are guests. They carry the force field that they were born with. */
#ifndef POREPIPE_PARTICLES_GUESTS_H
#define POREPIPE_PARTICLES_GUESTS_H

#include "field/interactions.h"
#include "particles/particles.h"

/* The stored force field with `options` laid over it, for the particles' species and then
   `newcomer`, which may be NULL. Refuses guests that cannot be moved yet. */
Interactions guest_interactions(const Particles *particles, const InteractionOptions *options,
                                const char *newcomer);

/* In K·ps²/Å², so that force over mass is an acceleration. */
double guest_mass(const Guest *guest);
/* Of each particle. The caller frees it. */
double *particle_masses(const Particles *particles, const InteractionOptions *options);

#endif
