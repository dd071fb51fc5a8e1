#include "particles/guests.h"

#include "base/memory.h"

Interactions guest_interactions(const Particles *particles, const InteractionOptions *options,
                                const char *newcomer)
{
    InteractionOptions chosen = *options;
    chosen.stored = particles->forcefield;
    chosen.guests = (TextList){0};
    for (size_t i = 0; i < particles->count; i++)
        if (list_find(&chosen.guests, list_at(&particles->species, i)) == chosen.guests.count)
            list_add(&chosen.guests, list_at(&particles->species, i));
    if (newcomer || chosen.guests.count == 0)
        list_add(&chosen.guests, newcomer ? newcomer : "He");
    const Interactions interactions = interactions_create(&chosen);
    list_free(&chosen.guests);
    for (size_t g = 0; g < interactions.guest_count; g++) {
        const Guest *guest = interactions.guests[g];
        if (guest->site_count > 1 || uses_charges(&interactions, g))
            fail("%s has several sites or a charge, and only neutral guests of one site can be "
                 "particles",
                 guest->name);
        if (guest->mass <= 0)
            fail("%s has no mass; give it on its guest line", guest->name);
    }
    return interactions;
}

double guest_mass(const Guest *guest)
{
    const double gas_constant = 0.8314462618; /* g/mol·Å²/ps²/K */
    return guest->mass / gas_constant;
}

double *particle_masses(const Particles *particles, const InteractionOptions *options)
{
    double *mass = allocate(particles->count, sizeof *mass);
    Interactions interactions =
        particles->forcefield ? guest_interactions(particles, options, NULL) : (Interactions){0};
    for (size_t i = 0; i < particles->count; i++)
        mass[i] = particles->forcefield
                      ? guest_mass(forcefield_guest(&interactions.forcefield,
                                                    list_at(&particles->species, i)))
                      : 1;
    interactions_free(&interactions);
    return mass;
}
