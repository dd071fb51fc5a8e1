#include "field/guests.h"

#include "base/memory.h"

static PairTerms pair_terms(LennardJones pair, const ForceField *forcefield)
{
    const double c6 = 4 * pair.epsilon * pow(pair.sigma, 6), c12 = c6 * pow(pair.sigma, 6);
    const double inverse6 = pow(forcefield->cutoff, -6);
    const double shift = forcefield->shift ? (c12 * inverse6 - c6) * inverse6 : 0;
    return (PairTerms){c12, c6, shift, (float)c12, (float)c6, (float)shift};
}

/* A guest turns about the middle of its Lennard-Jones sites, where its place says most about its
   energy. W does not depend on that choice. Returns the distance to the farthest site. */
static double find_centre(const Guest *guest, double centre[3])
{
    double total = 0, square = 0, sum[3] = {0};
    for (const GuestSite *site = guest->sites; site < guest->sites + guest->site_count; site++) {
        const double weight = site->parameters.epsilon > 0 ? 1 : 1e-9;
        total += weight;
        for (int k = 0; k < 3; k++)
            sum[k] += weight * (site->position[k] - guest->sites->position[k]);
    }
    for (int k = 0; k < 3; k++)
        centre[k] = guest->sites->position[k] + sum[k] / total;
    for (const GuestSite *site = guest->sites; site < guest->sites + guest->site_count; site++) {
        const double arm[3] = {site->position[0] - centre[0], site->position[1] - centre[1],
                               site->position[2] - centre[2]};
        square = fmax(square, dot(arm, arm));
    }
    return sqrt(square);
}

double longest_reach(const Interactions *interactions)
{
    double reach = 0, centre[3];
    for (size_t g = 0; g < interactions->guest_count; g++) {
        const double cutoff = fmax(interactions->forcefield.cutoff,
                                   uses_charges(interactions, g) ? COULOMB_CUTOFF : 0);
        reach = fmax(reach, cutoff + find_centre(interactions->guests[g], centre));
    }
    return reach;
}

void field_add_guests(Field *field, const Interactions *interactions)
{
    const ForceField *forcefield = &interactions->forcefield;
    size_t site_count = 0;
    for (size_t g = 0; g < interactions->guest_count; g++)
        site_count += interactions->guests[g]->site_count;
    FieldGuest *guests = allocate(interactions->guest_count, sizeof *guests);
    FieldSite *sites = allocate(site_count, sizeof *sites);
    PairTerms *pairs = allocate(site_count * forcefield->host_count, sizeof *pairs);
    for (size_t g = 0; g < interactions->guest_count; g++) {
        const Guest *guest = interactions->guests[g];
        const bool charged = uses_charges(interactions, g);
        double centre[3];
        guests[g] = (FieldGuest){.first_site = (int)field->site_count,
                                 .site_count = (int)guest->site_count,
                                 .radius = find_centre(guest, centre),
                                 .charged = charged,
                                 .plain = guest->site_count == 1 && !charged && !forcefield->shift};
        for (const GuestSite *given = guest->sites; given < guest->sites + guest->site_count;
             given++) {
            FieldSite *site = &sites[field->site_count++];
            *site = (FieldSite){.charge = given->charge, .first_pair = (int)field->pair_count};
            for (int k = 0; k < 3; k++)
                site->position[k] = given->position[k] - centre[k];
            for (size_t h = 0; h < forcefield->host_count; h++) {
                const LennardJones pair = forcefield_pair(forcefield, given, h);
                pairs[field->pair_count++] = pair_terms(pair, forcefield);
                site->repels |= pair.epsilon > 0;
            }
        }
    }
    field->guests = guests;
    field->guest_count = (int64_t)interactions->guest_count;
    field->sites = sites;
    field->pairs = pairs;
}
