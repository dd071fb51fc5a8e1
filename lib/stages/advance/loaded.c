/* Moves the copies that gcmc has left of each point. The guests of a copy feel each other. */
#include "base/memory.h"
#include "crystal/copies.h"
#include "driver/ratio.h"
#include "energy/box/ions.h"
#include "math/random.h"
#include "model/gas.h"
#include "stages/advance/fleet.h"
#include "stages/advance/point.h"
#include "stages/advance/results.h"
#include "stream/attribute.h"

#include <stdlib.h>
#include <string.h>

/* This many copies serve, if they hold that many of each guest and the goal is no finer. */
enum { FEW_COPIES = 8, MANY_MOLECULES = 256 };
static const double ROUGH_GOAL = 0.05;
static const double SAME_CHARGE = 1e-9; /* e */

typedef struct {
    Fleet fleet;
    const Materials *materials;
    const StoredPoint *point;
    Copies copies;
    int *species;       /* of each molecule */
    Summary *summaries; /* NULL but for the first point */
    DiffusionRows *rows;
} Loaded;

static size_t count_in(const Fleet *fleet, size_t material)
{
    const Copies *copies = &((const Loaded *)fleet)->copies;
    return (size_t)(copies->first_molecule[copies->first_copy[material + 1]] -
                    copies->first_molecule[copies->first_copy[material]]);
}

static const Cell *box_of(const Fleet *fleet, size_t material)
{
    const Copies *copies = &((const Loaded *)fleet)->copies;
    return &copies->box[copies->first_copy[material]];
}

static int64_t end_of_copies(const Loaded *loaded, size_t material)
{
    const Copies *copies = &loaded->copies;
    const int64_t first = copies->first_copy[material], end = copies->first_copy[material + 1];
    if (loaded->fleet.options->error < ROUGH_GOAL || end - first != COPY_BLOCKS)
        return end;
    size_t counts[MOST_COMPONENTS] = {0}, least = SIZE_MAX;
    for (int64_t i = copies->first_molecule[first]; i < copies->first_molecule[first + FEW_COPIES];
         i++)
        counts[loaded->species[i]]++;
    for (size_t g = 0; g < loaded->fleet.guests; g++)
        least = smaller(least, counts[g]);
    return least >= MANY_MOLECULES ? first + FEW_COPIES : end;
}

/* In the order of their species. */
static void add_molecules(const Loaded *loaded, int64_t copy, Flight *flight)
{
    const Copies *copies = &loaded->copies;
    for (int species = 0; species < (int)loaded->fleet.model->guest_count; species++)
        for (int64_t i = copies->first_molecule[copy]; i < copies->first_molecule[copy + 1]; i++) {
            if (loaded->species[i] != species)
                continue;
            flight->group[flight->count] = copies->block[copy];
            flight->molecules[flight->count++] = rigid_from_sites(
                flight->shapes, species,
                (const float(*)[3]) & copies->sites[(size_t)i * copies->most_sites]);
        }
}

/* A molecule that is alone in its box meets only its own images, which hardly move it. */
static bool board(Fleet *fleet, const Flights *flights, const Batch *batch, size_t index,
                  Flight *flight)
{
    const Loaded *loaded = (const Loaded *)fleet;
    const size_t material = batch->first + index;
    const int64_t first = loaded->copies.first_copy[material],
                  end = end_of_copies(loaded, material), *starts = loaded->copies.first_molecule;
    flight->molecules = allocate(count_in(fleet, material), sizeof(Rigid));
    flight->group = allocate(count_in(fleet, material), sizeof(size_t));
    flight->groups = COPY_BLOCKS;
    flight->flocks = allocate((size_t)(end - first), sizeof(Flock));
    flight->temperature = loaded->point->temperature;
    flight->key = random_key(fleet->options->motion.seed, "advance", loaded->point->name,
                             batch->crystals[index].name);
    flight->is_bulk = batch->crystals[index].count == 0;
    for (int64_t copy = first; copy < end; copy++)
        if (starts[copy + 1] - starts[copy] == 1)
            add_molecules(loaded, copy, flight);
    add_loners(flight, flights, index, flight->count);
    for (int64_t copy = first; copy < end; copy++) {
        const int count = (int)(starts[copy + 1] - starts[copy]);
        if (count < 2)
            continue;
        Rigid *molecules = &flight->molecules[flight->count];
        add_molecules(loaded, copy, flight);
        Flock *next = &flight->flocks[flight->flock_count];
        if (!flight->is_bulk && flight->flock_count && flock_has_room(flights, next - 1, count))
            flock_add_box(next - 1, count);
        else
            flight->flocks[flight->flock_count++] =
                flock_in(flights, index, molecules, count, true);
    }
    return true;
}

static void finish(Fleet *fleet, const Crystal *crystal, size_t material, const Flight *flight)
{
    const Loaded *loaded = (const Loaded *)fleet;
    const StoredPoint *point = loaded->point;
    const double to_mol_m3 = 1e30 / AVOGADRO / cell_volume(&loaded->materials->cell[material]);
    const Status status = crystal_is_ok(crystal) ? STATUS_NO_PARTICLES : status_of(crystal->status);
    if (loaded->summaries)
        loaded->summaries[material] = flight ? flight_summary(flight) : no_summary(status);
    for (size_t g = 0; g < fleet->guests; g++) {
        const PointGuest *guest = &point->guests[g];
        const Diffusion found = flight ? flight->found[g] : no_diffusion(status);
        const char *sampled = list_at(&guest->status, material);
        const bool is_absent =
            found.status == STATUS_NO_PARTICLES && status_of(sampled) >= STATUS_BLOCKED;
        double *numbers =
            diffusion_add(loaded->rows, material, point->gas, fleet->model->guests[g]->name,
                          point->temperature, &found,
                          !crystal_is_ok(crystal) ? crystal->status
                          : is_absent             ? sampled
                                      : worse_status_text(sampled, status_word(found.status)));
        numbers[D_PRESSURE] = point->pressure;
        numbers[D_FUGACITY] = guest->fugacity;
        numbers[D_DENSITY] = guest->per_cell[material] * to_mol_m3;
        numbers[D_DENSITY_ERROR] = guest->error[material] * to_mol_m3;
        numbers[D_LOADING] = crystal->count ? numbers[D_DENSITY] / crystal_density(crystal) : NAN;
    }
}

static int *species_of(const Materials *materials, const Model *model, const Copies *copies)
{
    int *species = allocate(copies->species.count, sizeof *species);
    for (size_t i = 0; i < copies->species.count; i++)
        for (;; species[i]++) {
            if ((size_t)species[i] == model->guest_count)
                fail("%s has a copy with %s, which is neither a guest of its point nor one of its "
                     "hosts' ions; run gcmc again",
                     stream_name(materials->stream), list_at(&copies->species, i));
            const Guest *guest = model->guests[species[i]];
            if (guest->site_count <= copies->most_sites &&
                strcmp(guest->name, list_at(&copies->species, i)) == 0 &&
                (!is_ion(guest) || fabs(guest->sites->charge - copies->charge[i]) < SAME_CHARGE))
                break;
        }
    return species;
}

static void check_point(const StoredPoint *point, const AdvanceOptions *options)
{
    if (options->motion.temperature > 0 && options->motion.temperature != point->temperature)
        fail("%s is at %g K, so --thermostat must be too", point->name, point->temperature);
    Model model = point_model(point); /* which refuses a flexible guest */
    model_free(&model);
}

static void move_point(Loaded loaded, Stream *stream, AdvanceOptions *options)
{
    const StoredPoint *point = loaded.point;
    Model model = point_model(point);
    const size_t guests = model.guest_count;
    if (!model.no_charges && !model.no_host_charges)
        ions_join(&model, loaded.materials, (int)guests);
    loaded.fleet = (Fleet){options, &model, guests, count_in, box_of, board, .finish = finish};
    loaded.copies = copies_read(loaded.materials, point->name);
    loaded.species = species_of(loaded.materials, &model, &loaded.copies);
    fleet_drive(&loaded.fleet, stream, loaded.materials);
    free(loaded.species);
    copies_free(&loaded.copies);
    model_free(&model);
}

void advance_copies(Stream *stream, const Materials *materials, AdvanceOptions *options)
{
    const ModelOptions *given = &options->forces.model;
    if (given->cutoff > 0 || given->shift || given->forcefields.count)
        fail("gcmc's molecules keep its model, so --cutoff, --shift and --forcefield must go to "
             "gcmc");
    if (options->every)
        fail("--every keeps the trajectory of birth's particles, not of gcmc's copies");
    size_t count;
    StoredPoint *points = points_read(materials, &count);
    for (size_t p = 0; p < count; p++)
        check_point(&points[p], options);
    TextList sampled = stream_children(stream, GCMC_GROUP);
    if (sampled.count > count)
        tell("warning: %zu of gcmc's %zu points were made without --keep-copies, and get no "
             "diffusivity",
             sampled.count - count, sampled.count);
    list_free(&sampled);
    Summary *summaries = allocate(materials->count, sizeof *summaries);
    DiffusionRows rows = {0};
    Text inputs = {0};
    Compute *compute = &options->forces.compute;
    const Compute asked = *compute;
    for (size_t p = 0; p < count; p++) {
        /* A light point leaves the next free to take a GPU. The last reports for all. */
        compute->device = compute->device == DEVICE_CPU ? asked.device : compute->device;
        compute->stats = asked.stats && p + 1 == count;
        move_point((Loaded){.materials = materials,
                            .point = &points[p],
                            .summaries = p ? NULL : summaries,
                            .rows = &rows},
                   stream, options);
        text_add(&inputs, "%s%s/%s", p ? "\n" : "", COPIES_GROUP, points[p].name);
    }
    if (options->motion.temperature > 0)
        tell("warning: a thermostat slows diffusion, and gcmc's copies need none");
    stream_remove_table(stream, ADVANCE_TABLE);
    summaries_write(stream, options, points->forcefield, summaries, NULL, materials->count);
    attribute_set_text(stream, ADVANCE_TABLE, "input", text_of(&inputs));
    attribute_set_text(stream, ADVANCE_TABLE, "gas", points->gas);
    attribute_set_text(stream, ADVANCE_TABLE, "guest",
                       points->names.count == 1 ? list_at(&points->names, 0) : "");
    attribute_set_number(stream, ADVANCE_TABLE, "gas_temperature", points->temperature);
    attribute_set_number(stream, ADVANCE_TABLE, "pressure", points->pressure);
    diffusion_write(stream, &rows, materials->count, text_of(&inputs));
    text_free(&inputs);
    diffusion_free(&rows);
    free(summaries);
    points_free(points, count);
}
