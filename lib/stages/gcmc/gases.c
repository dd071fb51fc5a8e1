#include "stages/gcmc/gases.h"

#include "base/memory.h"
#include "energy/box/pairs.h"
#include "energy/flexible/ideal.h"
#include "model/flexible.h"
#include "stages/gcmc/partners.h"

#include <stdlib.h>

static const double SPREAD_OF_MOVES = 10; /* a loading's error, times the root of its moves */
/* In units of T; water's is 10 at 298 K. With weaker bonds, the guide's trials do better. */
static const double LASTING_BOND = 7;

static int guide_for(Gases *gases, int species, double temperature)
{
    int guide = 0;
    while (guide < gases->guide_count && (gases->guides[guide].species != species ||
                                          gases->guides[guide].temperature != temperature))
        guide++;
    gases->guides[guide] = (GuideKind){species, .temperature = temperature};
    gases->guide_count += guide == gases->guide_count;
    return guide;
}

static GasPairs gas_of(const Interactions *model, const GasState *state)
{
    GasPairs gas = pairs_among(model, state->species, state->count);
    gas.fields = gas.plain ? ORIENTATION : SITES + 3 * gas.most_sites;
    gas.fields += gas.flexible ? TWISTS + pp_max(gas.most_sites - 3, 0) : 0;
    return gas;
}

/* Takes away the part along the unit vector `axis`, and returns the length of the rest. */
static double across(const double *axis, const double *vector, double rest[3])
{
    const double along = dot(axis, vector);
    for (int k = 0; k < 3; k++)
        rest[k] = vector[k] - along * axis[k];
    return sqrt(dot(rest, rest));
}

/* Makes `direction` the unit vector of `vector`, less its part along `axis`, if that is longest. */
static void keep_longer(const double *axis, const double *vector, double *longest,
                        double *direction)
{
    double rest[3];
    const double length = across(axis, vector, rest);
    for (int k = 0; length > *longest && k < 3; k++)
        direction[k] = rest[k] / length;
    *longest = fmax(*longest, length);
}

/* z joins the two sites that are farthest apart, and x points to the one farthest from that axis.
 */
static void stand_upright(Site *sites, int count)
{
    double x[3] = {0}, z[3] = {0, 0, 1}, longest = 1e-6;
    for (int a = 0; a < count; a++)
        for (int b = 0; b < a; b++) {
            const double *from = sites[a].position, *to = sites[b].position;
            keep_longer(x, (double[]){to[0] - from[0], to[1] - from[1], to[2] - from[2]}, &longest,
                        z);
        }
    longest = 0;
    keep_longer(z, (double[]){1e-6, 0, 0}, &longest, x);
    keep_longer(z, (double[]){0, 1e-6, 0}, &longest, x);
    for (int s = 0; s < count; s++)
        keep_longer(z, sites[s].position, &longest, x);
    double y[3];
    cross(z, x, y);
    for (int s = 0; s < count; s++) {
        const double *old = sites[s].position, turned[3] = {dot(x, old), dot(y, old), dot(z, old)};
        memcpy(sites[s].position, turned, sizeof turned);
    }
}

static Site *upright_sites(const Interactions *model)
{
    Site *sites = copy_of(model->sites, (size_t)model->site_count, sizeof *sites);
    for (int g = 0; g < model->species_count; g++)
        if (!model->species[g].flexible)
            stand_upright(&sites[model->species[g].first_site], model->species[g].site_count);
    return sites;
}

/* Returns how many sites are left. */
static int cut_to_anchor(const Guest *guest, Species *species, Site *sites, int *map_of_site)
{
    const Skeleton skeleton = skeleton_of(guest);
    const int root = skeleton.order[0], kept = skeleton.bonds[root] + 1;
    species->radius = 0;
    species->charged &= kept == species->site_count; /* a part has a net charge */
    for (int s = 0; s < species->site_count; s++) {
        if (skeleton.apart[root][s] > 1) {
            sites[s] = (Site){.charge = 0};
            map_of_site[s] = -1;
        }
        species->radius = fmax(species->radius, sqrt(dot(sites[s].position, sites[s].position)));
    }
    return kept;
}

static Anchors anchors_of(const Gases *gases)
{
    const Interactions *model = &gases->model->interactions;
    const Anchors anchors = {copy_of(model->species, (size_t)model->species_count, sizeof(Species)),
                             copy_of(gases->upright_sites, (size_t)model->site_count, sizeof(Site)),
                             copy_of(gases->maps.of_site, (size_t)model->site_count, sizeof(int)),
                             allocate((size_t)model->species_count, sizeof(float))};
    for (int g = 0; g < model->species_count; g++) {
        Species *species = &anchors.species[g];
        const int first = species->first_site,
                  kept = species->flexible
                             ? cut_to_anchor(gases->model->guests[g], species,
                                             &anchors.sites[first], &anchors.map_of_site[first])
                             : species->site_count;
        anchors.whole[g] = (float)species->site_count / (float)kept;
    }
    return anchors;
}

static GasState with_ions(GasState state, const IonKinds *ions)
{
    for (int k = 0; k < ions->count; k++)
        state.species[state.count++] = ions->species[k];
    return state;
}

Gases gases_create(const Model *model, const IonKinds *ions, const GasState *states,
                   size_t state_count)
{
    Gases gases = {model,
                   ions,
                   states,
                   state_count,
                   .upright_sites = upright_sites(&model->interactions),
                   .guides = allocate(state_count * MOST_COMPONENTS, sizeof(GuideKind)),
                   .guide_of = allocate(state_count, sizeof *gases.guide_of),
                   .gas = allocate(2 * state_count, sizeof(GasPairs)),
                   .gas_count = ions->count ? 2 * state_count : state_count};
    bool *wanted = allocate(model->guest_count, sizeof *wanted);
    for (size_t g = 0; g < gases.gas_count; g++) {
        const size_t s = g % state_count;
        const GasState state = g == s ? states[s] : with_ions(states[s], ions);
        gases.gas[g] = gas_of(&model->interactions, &state);
        gases.charged |= gases.gas[g].charged;
        for (int c = 0; c < state.count; c++) {
            wanted[state.species[c]] = true;
            gases.guide_of[s][c] = guide_for(&gases, state.species[c], state.temperature);
        }
    }
    gases.maps = map_kinds(model, wanted);
    for (int g = 0; model->feynman_hibbs && g < gases.guide_count; g++)
        gases.guides[g].first_map = blurred_maps(&gases.maps, gases.guides[g].temperature);
    gases.anchors = anchors_of(&gases);
    free(wanted);
    return gases;
}

static MappedGuests send_guests(Gases *gases, const Species *species, const Site *sites,
                                const int *map_of_site)
{
    const Interactions *model = &gases->model->interactions;
    MIRROR(&gases->memory, species, model->species_count);
    MIRROR(&gases->memory, sites, model->site_count);
    MIRROR(&gases->memory, map_of_site, model->site_count);
    const BlockingSphere *spheres = model->spheres;
    if (model->sphere_count)
        MIRROR(&gases->memory, spheres, model->sphere_count);
    return (MappedGuests){species,
                          sites,
                          map_of_site,
                          gases->maps.potential,
                          gases->maps.to_heat_map,
                          gases->model->feynman_hibbs,
                          spheres};
}

/* One table serves all of a guest's temperatures. */
static void find_partners(Gases *gases, int species)
{
    const Interactions *model = &gases->model->interactions;
    const Partners *partners = NULL;
    double strength = NAN;
    for (size_t s = 0; s < gases->state_count; s++) {
        const GasState *state = &gases->states[s];
        if (state->species[0] != species || state != state->top || state->method == SAMPLE_DIRECT ||
            !state->is_polar || !gases->gas[s].charged || gases->gas[s].flexible)
            continue;
        if (isnan(strength))
            strength = bond_strength(model, gases->upright_sites, species);
        if (strength <= LASTING_BOND * state->temperature)
            continue;
        if (!partners)
            partners = send_partners(&gases->memory, model, gases->upright_sites, species);
        gases->guides[gases->guide_of[s][0]].partners = partners;
    }
}

void gases_send(Gases *gases, const SamplingOptions *options)
{
    const Compute *compute = &options->compute;
    const Anchors *anchors = &gases->anchors;
    gases->memory = device_memory(compute);
    for (GasPairs *gas = gases->gas; gas < gases->gas + gases->gas_count; gas++)
        gas->couplings = gas > gases->gas && gas[-1].count == gas->count &&
                                 !memcmp(gas[-1].species, gas->species, sizeof gas->species)
                             ? gas[-1].couplings
                             : send_couplings(&gases->memory, &gases->model->interactions, gas,
                                              kernel_precision(compute));
    gases->gas_on_device = gases->gas;
    MIRROR(&gases->memory, gases->gas_on_device, gases->gas_count);
    gases->guests = send_guests(gases, gases->model->interactions.species, gases->upright_sites,
                                gases->maps.of_site);
    gases->surveyed = send_guests(gases, anchors->species, anchors->sites, anchors->map_of_site);
    const double error =
        options->moves ? SPREAD_OF_MOVES / sqrt((double)options->moves) : options->error;
    for (GuideKind *kind = gases->guides; kind < gases->guides + gases->guide_count; kind++)
        kind->conformers = conformers_create(gases->model, kind->species, kind->temperature,
                                             options->seed, error, &gases->memory);
    for (int species = 0; species < gases->model->interactions.species_count; species++)
        find_partners(gases, species);
}

void gases_free(Gases *gases)
{
    device_release(&gases->memory);
    map_kinds_free(&gases->maps);
    free(gases->upright_sites);
    free(gases->anchors.species);
    free(gases->anchors.sites);
    free(gases->anchors.map_of_site);
    free(gases->anchors.whole);
    free(gases->guides);
    free(gases->guide_of);
    free(gases->gas);
}
