#include "stages/pores/pores.h"

#include "base/memory.h"
#include "crystal/binned.h"
#include "crystal/materials.h"
#include "crystal/reach.h"
#include "device/arrays.h"
#include "device/kernels.h"
#include "driver/driver.h"
#include "energy/widom/widom.h"
#include "model/native.h"
#include "stages/pores/surface.h"
#include "stages/pores/volume.h"
#include "stream/attribute.h"

#include <stdlib.h>

static const double LONGEST_OCTET = 1; /* Å */
static const double OCTETS_A_SECOND = 2e5;
enum { MOST_OCTETS = 1 << 23, GPU_BATCH_OCTETS = 1 << 23, THREAD_BATCH_OCTETS = 1 << 17 };
/* The host waits for a batch's first launch, so that is short. */
enum { FIRST_LAUNCH_OCTETS = 1 << 19, LAUNCH_OCTETS = 1 << 20 };

USE_KERNELS(PoreKernels, pores);

typedef struct {
    const Model *model;
    PoreOptions *options;
    double probe_radius, largest_radius, *radius;
    DeviceMemory memory; /* of `faces`, which is kept from one batch to the next */
    Buffer faces;
    size_t face_room;
    double *results[PORE_COLUMN_COUNT];
    NumberList *sizes; /* of each material, in cm³/(g·Å); NULL unless they are wanted */
    TextList status;
} Run;

Model probe_model(PoreOptions *options)
{
    if (options->model.guests.count != 1)
        fail_usage("--probe takes one guest");
    options->model.no_charges = options->model.needs_radii = true;
    return model_create(&options->model);
}

static bool measure_cost(void *self, const Outline *material, Cost *cost, Fault *fault)
{
    const Run *run = self;
    if (material->atoms == 0)
        return true;
    cost->size = cut_cell(material->cell, LONGEST_OCTET, (int[3]){0});
    cost->seconds = cost->size / OCTETS_A_SECOND;
    if (cost->size > MOST_OCTETS)
        return REFUSE(fault, 0,
                      "the cell, of %.3g A^3, is past the limit of about 8e6 A^3 for pores",
                      cell_volume(material->cell));
    return check_reach(material->cell, material->atoms,
                       2 * (run->largest_radius + run->probe_radius), fault);
}

/* Returns the batch as the device has it. */
static PoreBatch send_batch(Run *run, const Potential *potential, PoreBatch *on_host,
                            DeviceMemory *copies)
{
    const size_t faces = (size_t)on_host->octet_count * OCTET_FACES;
    if (faces > run->face_room) {
        device_release(&run->memory);
        run->memory = device_memory(&run->options->compute);
        run->face_room = faces + faces / 8;
        run->faces = buffer_create(&run->memory, run->face_room, sizeof(float));
    }
    on_host->faces = run->faces.host;
    PoreBatch batch = *on_host;
    MIRROR(copies, batch.hosts, potential->host_count);
    MIRROR(copies, batch.atoms, potential->atom_count);
    MIRROR(copies, batch.bin_start, potential->bin_count);
    MIRROR(copies, batch.radius, run->model->forcefield.host_count);
    MIRROR(copies, batch.grids, batch.grid_count);
    batch.faces = run->faces.device;
    return batch;
}

/* Fills whole grids from `first`, with about that many octets. Returns the next grid. */
static int fill_faces(Run *run, const PoreBatch *on_host, const PoreBatch *on_device, int first,
                      int64_t octets)
{
    Compute *compute = &run->options->compute;
    const int64_t from = on_host->grids[first].first_octet;
    int next = first + 1;
    while (next < on_host->grid_count && on_host->grids[next].first_octet < from + octets)
        next++;
    const int64_t end =
        next < on_host->grid_count ? on_host->grids[next].first_octet : on_host->octet_count;
    TIMED(compute, KERNELS(compute, pores)->fill_faces(on_device, from, end));
    compute->work_done += (double)(end - from) * OCTET_VOXELS;
    device_copy(&on_host->faces[from * OCTET_FACES], &on_device->faces[from * OCTET_FACES],
                (size_t)(end - from) * OCTET_FACES * sizeof(float));
    return next;
}

static void keep_volume(const Run *run, Volume volume, double to_cm3_g, size_t row)
{
    run->results[PORE_VOLUME][row] = volume.open * to_cm3_g;
    run->results[PORE_CLOSED_VOLUME][row] = volume.closed * to_cm3_g;
    for (size_t bin = 0; bin < volume.of_size.count; bin++)
        volume.of_size.values[bin] *= to_cm3_g / SIZE_BIN;
    if (run->sizes)
        run->sizes[row] = volume.of_size;
    else
        free(volume.of_size.values);
}

static void measure(const Run *run, const PoreBatch *batch, const PoreGrid *grid,
                    const Crystal *crystal, size_t row)
{
    const double to_m2_g = 1e7 / (crystal_density(crystal) * cell_volume(&crystal->cell));
    const PoreKernels *kernels = CPU_KERNELS(&run->options->compute, pores);
    Network network = network_create(batch, kernels, grid);
    run->results[PORE_CAVITY][row] = 2 * largest_cavity_radius(&network);
    network_admit(&network, run->probe_radius);
    run->results[PORE_DIMENSIONS][row] = network_dimensions(&network);
    const Surface surface = measure_surface(&network, run->probe_radius);
    run->results[PORE_AREA][row] = surface.open * to_m2_g;
    run->results[PORE_CLOSED_AREA][row] = surface.closed * to_m2_g;
    run->results[PORE_AREA_BY_VOLUME][row] = 1e4 * surface.open / cell_volume(&crystal->cell);
    if (run->options->volume)
        keep_volume(run, measure_volume(&network, run->probe_radius), to_m2_g / 1e4, row);
    network_admit_until_open(&network, 0);
    run->results[PORE_LIMIT][row] =
        fmin(2 * network.limiting_radius, run->results[PORE_CAVITY][row]);
    network_free(&network);
}

/* One thread has a GPU fill the grids, while the others measure those that are ready. */
static void measure_grids(Run *run, const Batch *given, const Potential *potential,
                          PoreBatch *batch)
{
    DeviceMemory copies = device_memory(&run->options->compute);
    const PoreBatch on_device = send_batch(run, potential, batch, &copies);
    int filled = fill_faces(run, batch, &on_device, 0,
                            copies.on_gpu ? FIRST_LAUNCH_OCTETS : batch->octet_count);
#pragma omp parallel
#pragma omp master
    for (int g = 0; g < batch->grid_count; g++) {
        if (g == filled)
            filled = fill_faces(run, batch, &on_device, g, LAUNCH_OCTETS);
        const PoreGrid *grid = &batch->grids[g];
#pragma omp task
        measure(run, batch, grid, &given->crystals[grid->host], given->first + (size_t)grid->host);
    }
    device_release(&copies);
}

static int octets_of(const PoreGrid *grid)
{
    return grid->octets[0] * grid->octets[1] * grid->octets[2];
}

static int largest_first(const void *left, const void *right)
{
    return octets_of(right) - octets_of(left);
}

static void compute_batch(void *self, const Batch *given)
{
    Run *run = self;
    PoreGrid *grids = allocate(given->count, sizeof *grids);
    Potential potential = potential_create(run->model, given->crystals, given->count);
    PoreBatch batch = {potential.hosts, potential.atoms,     potential.bin_start,
                       run->radius,     run->largest_radius, .grids = grids};
    for (size_t i = 0; i < given->count; i++) {
        list_add(&run->status, host_status(&given->crystals[i]));
        for (int c = 0; c < PORE_COLUMN_COUNT; c++)
            run->results[c][given->first + i] = NAN;
        if (given->crystals[i].count == 0)
            continue;
        PoreGrid *grid = &grids[batch.grid_count++];
        grid->host = (int)i;
        cut_cell(&given->crystals[i].cell, LONGEST_OCTET, grid->octets);
    }
    qsort(grids, (size_t)batch.grid_count, sizeof *grids, largest_first);
    for (PoreGrid *grid = grids; grid < grids + batch.grid_count; grid++) {
        grid->first_octet = batch.octet_count;
        batch.octet_count += octets_of(grid);
    }
    if (batch.grid_count)
        measure_grids(run, given, &potential, &batch);
    potential_free(&potential);
    free(grids);
}

/* Returns that of each type of atom. */
static double *take_radii(Run *run)
{
    const ForceField *forcefield = &run->model->forcefield;
    const Guest *probe = run->model->guests[0];
    double *radius = allocate(forcefield->host_count, sizeof *radius);
    for (size_t h = 0; h < forcefield->host_count; h++)
        run->largest_radius =
            fmax(run->largest_radius, radius[h] = forcefield->hosts[h].parameters.sigma / 2);
    if (run->options->probe_radius >= 0) {
        run->probe_radius = run->options->probe_radius;
        return radius;
    }
    for (size_t s = 0; s < probe->site_count; s++)
        if (probe->sites[s].parameters.epsilon > 0)
            run->probe_radius = fmax(run->probe_radius, probe->sites[s].parameters.sigma / 2);
    bool repels = false;
    for (size_t s = 0; s < probe->site_count; s++)
        repels |=
            run->model->interactions.sites[s].repels || *probe->sites[s].parameters.unmodelled;
    if (run->probe_radius == 0 && repels)
        fail("the probe %s has no Lennard-Jones parameters of its own, and so no radius",
             probe->name);
    return radius;
}

/* From the probe's diameter to one bin past the largest pore's, so that a plot ends at 0. */
static void write_sizes(Stream *stream, const Run *run)
{
    stream_add_group(stream, SIZES_TABLE, MATERIALS_TABLE);
    ColumnWriter *offset = column_create(stream, SIZES_TABLE, &OFFSET_COLUMN),
                 *diameter = column_create(stream, SIZES_TABLE, &SIZE_DIAMETER),
                 *volume = column_create(stream, SIZES_TABLE, &SIZE_VOLUME);
    int64_t rows = 0;
    column_append(offset, &rows, 1);
    for (const NumberList *sizes = run->sizes; sizes < run->sizes + run->status.count; sizes++) {
        size_t bin = (size_t)(2 * run->probe_radius / SIZE_BIN);
        for (; sizes->count && bin <= sizes->count; bin++, rows++) {
            column_append(diameter, &(double){((double)bin + 0.5) * SIZE_BIN}, 1);
            column_append(volume, &(double){bin < sizes->count ? sizes->values[bin] : 0}, 1);
        }
        column_append(offset, &rows, 1);
        free(sizes->values);
    }
    column_close(offset);
    column_close(diameter);
    column_close(volume);
}

static void write_table(Stream *stream, const Run *run)
{
    char *parameters = forcefield_text(&run->model->forcefield, run->model->guests, 1);
    stream_remove_table(stream, PORES_TABLE);
    stream_remove_table(stream, VOID_GROUP);
    stream_add_group(stream, PORES_TABLE, MATERIALS_TABLE);
    attribute_set_text(stream, PORES_TABLE, "probe",
                       run->options->probe_radius >= 0 ? "sphere" : run->model->guests[0]->name);
    attribute_set_number(stream, PORES_TABLE, "probe_radius", run->probe_radius);
    attribute_set_text(stream, PORES_TABLE, "forcefield", parameters);
    attribute_set_text(stream, PORES_TABLE, "precision", precision_name(&run->options->compute));
    for (int c = 0; c < (run->options->volume ? PORE_COLUMN_COUNT : PORE_VOLUME); c++)
        column_write(stream, PORES_TABLE, &PORE_COLUMNS[c], run->results[c], run->status.count);
    column_write_text(stream, PORES_TABLE, "status", &run->status);
    if (run->sizes)
        write_sizes(stream, run);
    free(parameters);
}

static void store_void_fractions(Stream *stream, const PoreOptions *options)
{
    ModelOptions chosen = {.forcefields = options->model.forcefields, .is_repeat = true};
    list_add(&chosen.guests, "He");
    Model helium = model_create(&chosen);
    WidomOptions insert = {.group = VOID_GROUP,
                           .temperatures = {(double[]){298}, 1},
                           .goal = {.error = 0.01, .most_insertions = 1000000000},
                           .keep_going = options->keep_going,
                           .compute = options->compute};
    insert.compute.precision = PRECISION_FLOAT;
    insert.compute.kernel_seconds = insert.compute.work_done = 0;
    widom_insert(stream, &helium, &insert);
    model_free(&helium);
    list_free(&chosen.guests);
}

void store_pores(Stream *stream, const Model *model, PoreOptions *options)
{
    Materials materials = materials_read(stream);
    Run run = {.model = model, .options = options};
    options->volume |= options->sizes;
    run.sizes = options->sizes ? allocate(materials.count, sizeof *run.sizes) : NULL;
    run.radius = take_radii(&run);
    for (int c = 0; c < PORE_COLUMN_COUNT; c++)
        run.results[c] = allocate(materials.count, sizeof(double));
    drive(&materials,
          &(Work){&run, measure_cost, NULL, compute_batch, &options->compute, "voxels", model,
                  .gpu_batch = GPU_BATCH_OCTETS, .thread_batch = THREAD_BATCH_OCTETS,
                  .keep_going = options->keep_going});
    write_table(stream, &run);
    for (int c = 0; c < PORE_COLUMN_COUNT; c++)
        free(run.results[c]);
    device_release(&run.memory);
    free(run.radius);
    free(run.sizes);
    list_free(&run.status);
    materials_free(&materials);
    if (options->void_fraction)
        store_void_fractions(stream, options);
}
