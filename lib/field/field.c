#include "field/field.h"

#include "base/memory.h"
#include "crystal/binned.h"

#include <stdlib.h>

static const double BIN_SIZE = 6.5;  /* Å; larger bins mean fewer but longer runs of atoms */
static const double LARGEST_BOX = 5; /* Å; the longest edge of any box that kernels search from */
static const double MOST_IN_REACH = 1e6;

Interactions interactions_create(const TextList *guests, double cutoff)
{
    Interactions result = {.forcefield = forcefield_builtin(),
                           .cutoff = cutoff,
                           .guests = allocate(guests->count, sizeof(const Guest *))};
    for (size_t i = 0; i < guests->count; i++) {
        result.guests[result.guest_count] =
            forcefield_guest(&result.forcefield, list_at(guests, i));
        size_t first = 0;
        while (result.guests[first] != result.guests[result.guest_count])
            first++;
        result.guest_count += first == result.guest_count;
    }
    return result;
}

void interactions_free(Interactions *interactions)
{
    forcefield_free(&interactions->forcefield);
    free(interactions->guests);
}

double atoms_in_reach(const char *name, const Cell *cell, size_t atoms, double cutoff)
{
    const double sphere = 4 * M_PI / 3 * pow(cutoff, 3);
    const double count = (double)atoms * sphere / cell_volume(cell);
    if (count > MOST_IN_REACH)
        fail("%s: a cutoff of %g A takes in %.3g atoms, past the limit of %g; the cell is too thin "
             "or too dense for it",
             name, cutoff, count, MOST_IN_REACH);
    return count;
}

static PairTerms pair_terms(LennardJones pair)
{
    const double sigma6 = pow(pair.sigma, 6);
    return (PairTerms){4 * pair.epsilon * sigma6 * sigma6, 4 * pair.epsilon * sigma6, 0};
}

static void add_guests(Field *field, const Interactions *interactions)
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
        guests[g] = (FieldGuest){.first_site = (int)field->site_count,
                                 .site_count = (int)guest->site_count};
        for (size_t s = 0; s < guest->site_count; s++) {
            sites[field->site_count++].first_pair = (int)field->pair_count;
            for (size_t h = 0; h < forcefield->host_count; h++) {
                const LennardJones pair = forcefield_pair(forcefield, &guest->sites[s], h);
                pairs[field->pair_count++] = pair_terms(pair);
                guests[g].size = fmax(guests[g].size, pair.sigma);
            }
        }
    }
    field->guests = guests;
    field->guest_count = (int64_t)interactions->guest_count;
    field->sites = sites;
    field->pairs = pairs;
}

/* A bound from the bins that one search can touch, each taken as full as the fullest. */
static int64_t most_neighbors(const Binned *binned, double reach)
{
    const BinGrid *grid = &binned->grid;
    int fullest = 0;
    for (size_t bin = 0; bin < bin_count(grid); bin++)
        if (binned->bin_start[bin + 1] - binned->bin_start[bin] > fullest)
            fullest = binned->bin_start[bin + 1] - binned->bin_start[bin];
    double by_bins = fullest, by_cells = (double)binned->count;
    for (int k = 0; k < 3; k++) {
        const double span = 2 * reach * grid->inverse_width[k] +
                            fmin(1, LARGEST_BOX / sqrt(dot(grid->axis[k], grid->axis[k])));
        const double bins = floor(span * grid->bins[k]) + 2;
        by_bins *= bins;
        by_cells *= ceil(bins / grid->bins[k]);
    }
    return (int64_t)fmin(by_bins, by_cells);
}

/* Returns the host's bound on neighbours. */
static int64_t fill_host(const FieldHost *host, const Crystal *crystal, const int *types,
                         double reach, HostAtom *atoms, int *bin_start)
{
    Binned binned = binned_create(&host->grid, crystal->position, crystal->count);
    memcpy(&bin_start[host->first_bin], binned.bin_start,
           (bin_count(&host->grid) + 1) * sizeof(int));
    for (size_t i = 0; i < crystal->count; i++) {
        HostAtom *atom = &atoms[(size_t)host->first_atom + i];
        memcpy(atom->position, &binned.position[3 * i], sizeof atom->position);
        atom->charge = 0;
        atom->type = types[binned.original[i]];
    }
    const int64_t most = most_neighbors(&binned, reach);
    binned_free(&binned);
    return most;
}

static void add_hosts(Field *field, const ForceField *forcefield, const Crystal *crystals,
                      size_t count)
{
    FieldHost *hosts = allocate(count, sizeof *hosts);
    for (size_t m = 0; m < count; m++) {
        if (crystals[m].count == 0)
            continue;
        hosts[m] = (FieldHost){.grid = bin_grid(&crystals[m].cell, crystals[m].count, BIN_SIZE),
                               .first_atom = field->atom_count,
                               .first_bin = field->bin_count};
        field->atom_count += (int64_t)crystals[m].count;
        field->bin_count += (int64_t)bin_count(&hosts[m].grid) + 1;
    }
    int *types = reallocate(NULL, (size_t)field->atom_count, sizeof *types);
    for (size_t m = 0; m < count; m++) /* in order, so that the first fault is the one named */
        forcefield_assign(forcefield, &crystals[m], &types[hosts[m].first_atom]);

    HostAtom *atoms = reallocate(NULL, (size_t)field->atom_count, sizeof *atoms);
    int *bin_start = allocate((size_t)field->bin_count, sizeof *bin_start);
    int64_t most = 0;
#pragma omp parallel for schedule(dynamic) reduction(max : most)
    for (size_t m = 0; m < count; m++) {
        if (crystals[m].count == 0)
            continue;
        const int64_t bound = fill_host(&hosts[m], &crystals[m], &types[hosts[m].first_atom],
                                        field->cutoff, atoms, bin_start);
        most = bound > most ? bound : most;
    }
    free(types);
    field->hosts = hosts;
    field->host_count = (int64_t)count;
    field->atoms = atoms;
    field->bin_start = bin_start;
    field->most_neighbors = most;
}

Field field_create(const Interactions *interactions, const Crystal *crystals, size_t count)
{
    Field field = {.cutoff = interactions->cutoff};
    add_guests(&field, interactions);
    add_hosts(&field, &interactions->forcefield, crystals, count);
    return field;
}

double field_tail(const Field *field, int host_index, int guest_index, double distance)
{
    const FieldHost *host = &field->hosts[host_index];
    const FieldGuest *guest = &field->guests[guest_index];
    const int atoms = field->bin_start[(size_t)host->first_bin + bin_count(&host->grid)];
    double c12 = 0, c6 = 0;
    for (int s = guest->first_site; s < guest->first_site + guest->site_count; s++)
        for (int64_t i = host->first_atom; i < host->first_atom + atoms; i++) {
            const PairTerms *terms =
                &field->pairs[field->sites[s].first_pair + field->atoms[i].type];
            c12 += terms->c12;
            c6 += terms->c6;
        }
    Cell cell;
    memcpy(cell.axis, host->grid.axis, sizeof cell.axis);
    return 4 * M_PI / cell_volume(&cell) *
           (c12 / (9 * pow(distance, 9)) - c6 / (3 * pow(distance, 3)));
}

void field_free(Field *field)
{
    free((void *)field->hosts);
    free((void *)field->atoms);
    free((void *)field->bin_start);
    free((void *)field->guests);
    free((void *)field->sites);
    free((void *)field->pairs);
}
