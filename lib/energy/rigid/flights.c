#include "energy/rigid/flights.h"

#include "base/memory.h"
#include "device/kernels.h"
#include "energy/box/ions.h"
#include "energy/box/pairs.h"
#include "energy/box/supercell.h"
#include "energy/grid/primitive.h"

#include <stdlib.h>
#include <string.h>

/* Å between a map's nodes. Windows, which set the pace, are steeper than the wells that gcmc reads.
 */
static const double SPACING = 0.22;

USE_KERNELS(FlockKernels, flocks);

double flights_bytes(const Model *model, const Cell *cell)
{
    return (double)sizeof(float) * (model->interactions.site_count + 1) * cell_volume(cell) /
           pow(SPACING, 3);
}

static void set_rows(double rows[3][3], Cell cell)
{
    memcpy(rows, cell.axis, sizeof cell.axis);
}

static void plan_box(Flights *flights, Flock *pattern, const Cell *box)
{
    const Precision precision = kernel_precision(flights->compute);
    pattern->box = supercell_of(box);
    set_rows(pattern->edge, *box);
    set_rows(pattern->normal, cell_normals(box));
    if (!flights->pairs.charged)
        return;
    void *waves = plan_waves(&pattern->box, precision);
    pattern->box.waves = buffer_adopt(&flights->memory, waves, (size_t)pattern->box.wave_count,
                                      WAVE_FIELDS * precision_bytes(precision))
                             .device;
}

static void send_guests(Flights *flights, const MapKinds *kinds, bool meet)
{
    const Interactions *model = &flights->model->interactions;
    BodySite *sites = allocate((size_t)model->site_count, sizeof *sites);
    for (int s = 0; s < model->site_count; s++) {
        sites[s] = flights->shapes->sites[s];
        sites[s].map = kinds->of_site[s];
    }
    flights->bodies = (Bodies){
        flights->shapes->bodies,
        buffer_adopt(&flights->memory, sites, (size_t)model->site_count, sizeof *sites).device,
        kinds->potential};
    MIRROR(&flights->memory, flights->bodies.bodies, model->species_count);
    if (!meet)
        return;
    flights->pairs = pairs_among(model, (const int[MOST_COMPONENTS]){0, 1, 2, 3, 4, 5, 6, 7},
                                 model->species_count);
    flights->pairs.couplings = send_couplings(&flights->memory, model, &flights->pairs,
                                              kernel_precision(flights->compute));
    GasPairs *copy = allocate(1, sizeof *copy);
    *copy = flights->pairs;
    flights->pairs_on_device = buffer_adopt(&flights->memory, copy, 1, sizeof *copy).device;
}

Flights flights_open(const Model *model, const Shapes *shapes, Compute *compute,
                     const Crystal *crystals, size_t count, const bool *wanted, const Cell *boxes)
{
    Flights flights = {model,
                       shapes,
                       compute,
                       .patterns = allocate(count, sizeof(Flock)),
                       .memory = device_memory(compute),
                       .scratch = device_memory(compute)};
    bool *all = allocate(model->guest_count, sizeof *all);
    memset(all, true, model->guest_count);
    MapKinds kinds = map_kinds(model, all);
    send_guests(&flights, &kinds, boxes != NULL);

    Potential potential = is_ion(model->guests[model->guest_count - 1])
                              ? potential_without_ions(model, crystals, count)
                              : potential_create(model, crystals, count);
    Cell *cells = allocate(count, sizeof *cells);
    HostMaps *maps = allocate(count, sizeof *maps);
#pragma omp parallel for schedule(dynamic)
    for (size_t h = 0; h < count; h++) {
        if (!wanted[h])
            continue;
        cells[h] = primitive_cell(&potential, h, &crystals[h].cell);
        maps[h] = plan_maps(&cells[h], crystals[h].count ? SPACING : TOKEN_SPACING);
    }
    MapMaker maker = {.compute = compute, .kinds = &kinds, .cells = cells};
    maps_open(&maker, &potential);
    maps_fill(&maker, &flights.scratch, maps);
    maps_fit(&maker, &flights.memory, maps);
    maps_close(&maker);
    device_release(&flights.scratch);
    for (size_t h = 0; h < count; h++) {
        if (!wanted[h])
            continue;
        flights.patterns[h] = (Flock){.maps = maps[h], .damping = 1};
        set_rows(flights.patterns[h].to_map, cell_normals(&cells[h]));
        if (boxes)
            plan_box(&flights, &flights.patterns[h], &boxes[h]);
    }
    potential_free(&potential);
    map_kinds_free(&kinds);
    free(all);
    free(cells);
    free(maps);
    return flights;
}

void flights_close(Flights *flights)
{
    device_release(&flights->memory);
    device_release(&flights->scratch);
    free(flights->patterns);
}

Flock flock_in(const Flights *flights, size_t host, Rigid *molecules, int count, bool meet)
{
    Flock flock = flights->patterns[host];
    flock.gas = meet ? flights->pairs_on_device : NULL;
    flock.molecules = molecules;
    flock.count = count;
    flock.capacity = (count + FLOCK_PADDING - 1) / FLOCK_PADDING * FLOCK_PADDING;
    flock.crew = 1;
    if (meet && flights->compute->device == DEVICE_GPU) {
        /* A warp for each vector of sites, or for an even share of them. */
        const int vectors = flock.capacity / FLOCK_PADDING * flights->pairs.most_sites,
                  rounds = (vectors + LARGEST_CREW - 1) / LARGEST_CREW;
        flock.crew = (vectors + rounds - 1) / rounds;
    }
    return flock;
}

bool flock_has_room(const Flights *flights, const Flock *flock, int count)
{
    return flights->compute->device == DEVICE_GPU && flock->gas && flights->pairs.count == 1 &&
           !flights->pairs.charged && flock->count + count <= FLOCK_PADDING;
}

void flock_add_box(Flock *flock, int count)
{
    for (int m = 0; m < flock->count + count; m++) {
        Rigid *molecule = &flock->molecules[m];
        if (m >= flock->count)
            molecule->first_met = (uint16_t)flock->count;
        if (molecule->end_met == 0)
            molecule->end_met = (uint16_t)(flock->count + (m < flock->count ? 0 : count));
    }
    flock->count += count;
}

static size_t work_bytes(const Flights *flights, const Flock *flock)
{
    const int arrays = SITE_ARRAYS + (flights->compute->device == DEVICE_GPU ? 0 : REACTION_ARRAYS),
              numbers = (1 + arrays * flights->pairs.most_sites) * flock->capacity +
                        2 * flock->box.wave_count;
    return flock->gas ? (size_t)numbers * precision_bytes(kernel_precision(flights->compute)) : 0;
}

static void make_room(Flights *flights, const size_t bytes[3])
{
    if (bytes[0] <= flights->room[0] && bytes[1] <= flights->room[1] &&
        bytes[2] <= flights->room[2])
        return;
    device_release(&flights->scratch);
    for (int i = 0; i < 3; i++)
        flights->room[i] = larger(flights->room[i], bytes[i]);
    flights->molecules = buffer_create(&flights->scratch, flights->room[0], 1);
    flights->flocks = buffer_create(&flights->scratch, flights->room[1], 1);
    flights->work = device_allocate(&flights->scratch, flights->room[2] + 1, 1);
}

void flights_run(Flights *flights, Flock *const *flocks, size_t count)
{
    size_t bytes[3] = {0, count * sizeof(Flock), 0};
    for (size_t f = 0; f < count; f++) {
        bytes[0] += (size_t)flocks[f]->count * sizeof(Rigid);
        bytes[2] += work_bytes(flights, flocks[f]);
    }
    if (count == 0)
        return;
    make_room(flights, bytes);
    Flock *sent = flights->flocks.host;
    Rigid *molecules = flights->molecules.host;
    for (size_t f = 0, first = 0, work = 0; f < count; first += (size_t)flocks[f++]->count) {
        sent[f] = *flocks[f];
        sent[f].molecules = (Rigid *)flights->molecules.device + first;
        sent[f].work = (char *)flights->work + work;
        work += work_bytes(flights, flocks[f]);
        for (int m = 0; flocks[f]->gas && m < flocks[f]->count; m++)
            sent[f].ends[flocks[f]->molecules[m].species] = m + 1;
        memcpy(&molecules[first], flocks[f]->molecules, (size_t)flocks[f]->count * sizeof(Rigid));
    }
    buffer_send(&flights->molecules, bytes[0]);
    buffer_send(&flights->flocks, bytes[1]);
    TIMED(flights->compute, KERNELS(flights->compute, flocks)
                                ->fly(&flights->bodies, flights->flocks.device, sent, (int)count));
    buffer_fetch(&flights->molecules, bytes[0]);
    buffer_fetch(&flights->flocks, bytes[1]);
    for (size_t f = 0, first = 0; f < count; first += (size_t)flocks[f++]->count) {
        memcpy(flocks[f]->molecules, &molecules[first], (size_t)flocks[f]->count * sizeof(Rigid));
        flocks[f]->among = sent[f].among;
        flocks[f]->ran_away = sent[f].ran_away;
        flocks[f]->first_step += (uint64_t)flocks[f]->steps;
    }
}
