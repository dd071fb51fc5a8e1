/* A chain's energies with the host's maps and in the tail, and the whole with its pairs and waves.
 */
#ifndef POREPIPE_GCMC_ENERGIES_H
#define POREPIPE_GCMC_ENERGIES_H

#include "energy/grid/spline.h"
#include "stages/gcmc/columns.h"
#include "stages/gcmc/waves.h"

/* For one member alone. */
FORMULA real host_energy(const Walker *walker, int slot, int component)
{
    const MappedGuests *guests = walker->guests;
    const Species *guest = &guests->species[walker->gas->species[component]];
    const HostMaps *maps = &walker->point->maps;
    real energy = walker->components[component].own_energy;
    if (walker->flexible)
        energy += flexible_field(walker, INNER_ENERGY)[slot];
    for (int s = 0; s < (walker->plain ? 1 : guest->site_count); s++) {
        const int map = guests->map_of_site[guest->first_site + s];
        const real charge = (real)guests->sites[guest->first_site + s].charge;
        real fraction[3];
        place_in_cell(walker, site_field(walker, s, 0), slot, fraction);
        const SplinePlace place = spline_place(maps, fraction);
        if (map >= 0)
            energy += energy_of_room(spline_value(maps, map, &place));
        if (!walker->plain && guest->charged && charge != 0 && guests->potential_map >= 0)
            energy +=
                (real)COULOMB_CONSTANT * charge * spline_value(maps, guests->potential_map, &place);
    }
    return energy;
}

/* The tail is half the sum of N·N′·tail/V over every two components. */
FORMULA real tail_change(const Walker *walker, int leaving, int coming)
{
    const GasPairs *gas = walker->gas;
    const int from = leaving == NOBODY ? NOBODY : component_at(walker, leaving),
              to = coming == NOBODY ? NOBODY : component_at(walker, coming);
    real sum = 0;
    for (int c = 0; c < gas->count; c++) {
        const real midway = (real)walker->tallies[c].count + (real)((c == to) - (c == from)) / 2;
        sum += midway *
               ((to == NOBODY ? 0 : gas->tail[to][c]) - (from == NOBODY ? 0 : gas->tail[from][c]));
    }
    return sum / (real)walker->point->box.volume;
}

/* From the molecules' places alone. It renews the structure factors, and the ions' host energies.
 */
FORMULA double whole_energy(const Walker *walker)
{
    double total = 0;
    for (int first = 0; first < walker->count; first += TEAM) {
        const int slot = first + team_member();
        const real own =
            slot < walker->count ? host_energy(walker, slot, component_at(walker, slot)) : 0;
        if (slot < walker->ions)
            field(walker, HOST_ENERGY)[slot] = own;
        total += members_sum(own);
    }
    for (int slot = 0; has_columns(walker) && slot < walker->count; slot++)
        total += team_sum(meet_columns(walker, slot, slot, INFINITY)) / 2;
    for (int slot = 1; !has_columns(walker) && slot < walker->count; slot++) {
        Part part = whole_loop();
        total += team_sum(as_energy(meet(walker, slot, slot, NOBODY, INFINITY, &part)));
    }
    for (int c = 0; walker->tails && c < walker->gas->count; c++)
        for (int other = 0; other < walker->gas->count; other++)
            total += 0.5 * walker->tallies[c].count * walker->tallies[other].count *
                     walker->gas->tail[c][other] / walker->point->box.volume;
    if (!has_waves(walker))
        return total;
    EACH (wave, 2 * walker->wave_count)
        factors(walker, FACTOR_RE)[wave] = 0;
    Total waves = no_total();
    for (int slot = 0; slot < walker->count; slot++)
        waves = add_factors(walker, slot, 1, slot == 0, whole_loop());
    if (walker->count > 0)
        keep_waves(walker);
    return total + team_sum(as_energy(waves));
}

#endif
