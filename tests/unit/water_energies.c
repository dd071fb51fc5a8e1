/* Prints gcmc's dispersion, tail and total energy among guests, in K, and then how far advance's
   forces and torques are from the slopes of that total, over their size. Takes a force field with
   the guest SPCE, and one of NIST's configurations of that water. */
#define REAL_BITS 64
#include "check.h"

#include "base/memory.h"
#include "energy/box/supercell.h"
#include "energy/rigid/flights.h"
#include "stages/gcmc/energies.h"
#include "stages/gcmc/gases.h"

#include <stdio.h>
#include <stdlib.h>

enum { CAPACITY = 512, ATOMS = 3 };

typedef struct {
    Cell cell;
    int count;
    double atoms[CAPACITY * ATOMS][3];
} Water;

static bool read_vector(FILE *file, int words_before, double vector[3])
{
    char word[64];
    for (int k = -words_before; k < 3; k++) {
        if (fscanf(file, "%63s", word) != 1)
            return false;
        if (k >= 0)
            vector[k] = strtod(word, NULL);
    }
    return true;
}

static void read_water(const char *path, Water *water)
{
    FILE *file = fopen(path, "r");
    CHECK(file);
    for (int axis = 0; axis < 3; axis++)
        CHECK(read_vector(file, 1, water->cell.axis[axis]));
    int atoms = 0;
    while (atoms < CAPACITY * ATOMS && read_vector(file, 3, water->atoms[atoms]))
        atoms++;
    CHECK(atoms % ATOMS == 0 && atoms < CAPACITY * ATOMS);
    water->count = atoms / ATOMS;
    const Cell normals = cell_normals(&water->cell);
    for (int i = 0; i < 3 * atoms; i++) { /* makes each molecule whole */
        double *atom = water->atoms[i / 3];
        const double *normal = normals.axis[i % 3],
                     cells = round(dot(normal, atom) -
                                   dot(normal, water->atoms[i / 3 / ATOMS * ATOMS]));
        for (int k = 0; k < 3; k++)
            atom[k] -= cells * water->cell.axis[i % 3][k];
    }
    fclose(file);
}

/* Of a chain that holds these molecules, and no host. */
static double chain_energy(const Water *water, const Gases *gases, const Supercell *box,
                           double own_energy)
{
    Point *point = allocate(1, sizeof(Point) + sizeof(Component) + sizeof(Chain) + sizeof(Tally));
    *point = (Point){
        gases->gas,  *box,      .maps.shape = {1, 1, 1}, .temperature = 298, .components = 1,
        .chains = 1, .kinds = 1};
    components_of(point)->own_energy = (float)own_energy;
    *chains_of(point) = (Chain){
        allocate((size_t)gases->gas->fields * CAPACITY + FACTOR_FIELDS * (size_t)box->wave_count,
                 sizeof(real)),
        .capacity = CAPACITY, .count = water->count};
    tallies_of(point, 0)->count = water->count;
    const Walker walker = walker_for(&gases->guests, point, 0, RIGID_GAS, (Crew){0});
    const Cell normals = cell_normals(&water->cell);
    for (int atom = 0; atom < water->count * ATOMS; atom++)
        for (int k = 0; k < 3; k++)
            site_field(&walker, atom % ATOMS, k)[atom / ATOMS] =
                dot(normals.axis[k], water->atoms[atom]);
    const double energy = whole_energy(&walker);
    free(walker.store);
    free(point);
    return energy;
}

static double energy_of(const Water *water, const ModelOptions *options)
{
    Model model = model_create(options);
    const GasState state = {.count = 1, .temperature = 298};
    Gases gases = gases_create(&model, &(IonKinds){0}, &state, 1);
    gases_send(&gases, &(SamplingOptions){
                           .compute = {.device = DEVICE_CPU, .precision = PRECISION_DOUBLE}});
    gases.guests.map_of_site = (int[ATOMS]){NO_MAP, NO_MAP, NO_MAP};
    gases.guests.potential_map = NO_MAP;
    Supercell box = supercell_for(&water->cell, &water->cell, &model);
    CHECK(fabs(box.volume / cell_volume(&water->cell) - 1) < 1e-9);
    void *waves = plan_waves(&box, PRECISION_DOUBLE);
    box.waves = waves;
    const double energy =
        chain_energy(water, &gases, &box, -self_energy(&box, &model.interactions, 0));
    free(waves);
    gases_free(&gases);
    model_free(&model);
    return energy;
}

static void shift(double atom[3], const double centre[3], const double step[3],
                  const double turn[3])
{
    const double arm[3] = {atom[0] - centre[0], atom[1] - centre[1], atom[2] - centre[2]};
    for (int k = 0; k < 3; k++)
        atom[k] +=
            step[k] + turn[(k + 1) % 3] * arm[(k + 2) % 3] - turn[(k + 2) % 3] * arm[(k + 1) % 3];
}

/* The force along an axis, or the torque about it. */
static double slope_of(const Water *water, const ModelOptions *options, int m,
                       const double centre[3], int way)
{
    static Water moved;
    const double small = 1e-4;
    double fall = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double change[2][3] = {{0}};
        change[way / 3][way % 3] = sign * small;
        moved = *water;
        for (int atom = m * ATOMS; atom < (m + 1) * ATOMS; atom++)
            shift(moved.atoms[atom], centre, change[0], change[1]);
        fall -= sign * energy_of(&moved, options);
    }
    return fall / (2 * small);
}

/* The waves act in one step of four, so the mean of four is the force. */
static double misfit_of_forces(const Water *water, const ModelOptions *options)
{
    enum { STEPS = 4, TRIED = 3 };
    Model model = model_create(options);
    Shapes shapes = shapes_create(&model);
    Compute compute = {.device = DEVICE_CPU, .precision = PRECISION_DOUBLE};
    const Crystal empty = {.cell = water->cell};
    Flights flights =
        flights_open(&model, &shapes, &compute, &empty, 1, (bool[]){true}, &water->cell);
    static Rigid molecules[CAPACITY];
    for (int m = 0; m < water->count; m++) {
        float sites[ATOMS][3];
        for (int i = 0; i < 3 * ATOMS; i++)
            sites[i / 3][i % 3] = (float)water->atoms[m * ATOMS + i / 3][i % 3];
        molecules[m] = rigid_from_sites(&shapes, 0, (const float(*)[3])sites);
    }
    Flock flock = flock_in(&flights, 0, molecules, water->count, true);
    double found[TRIED][6] = {{0}}, misfit = 0, size = 0;
    for (flock.first_step = 0; flock.first_step < STEPS; flock.first_step++) {
        flights_run(&flights, (Flock *[]){&flock}, 1);
        for (int t = 0; t < TRIED; t++) {
            const Rigid *molecule = &molecules[t * (water->count - 1) / (TRIED - 1)];
            real matrix[3][3];
            rotation_of(molecule->turn, matrix);
            for (int k = 0; k < 3; k++) {
                found[t][k] += molecule->force[k] / STEPS;
                found[t][3 + k] += dot(matrix[k], molecule->torque) / STEPS;
            }
        }
    }
    for (int i = 0; i < 6 * TRIED; i++) {
        const int m = i / 6 * (water->count - 1) / (TRIED - 1);
        const double right = slope_of(water, options, m, molecules[m].position, i % 6);
        misfit = hypot(misfit, found[i / 6][i % 6] - right);
        size = hypot(size, right);
    }
    flights_close(&flights);
    shapes_free(&shapes);
    model_free(&model);
    return misfit / size;
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    static Water water;
    read_water(argv[2], &water);
    ModelOptions options = {.cutoff = 10, .among_guests = true, .no_charges = true};
    list_add(&options.forcefields, argv[1]);
    list_add(&options.guests, "SPCE");
    const double dispersion = energy_of(&water, &options);
    options.tail = true;
    const double tail = energy_of(&water, &options) - dispersion;
    options.no_charges = false;
    printf("%.3f %.3f %.3f ", dispersion, tail, energy_of(&water, &options));
    options.shift = true;
    printf("%g\n", misfit_of_forces(&water, &options));
    list_free(&options.forcefields);
    list_free(&options.guests);
}
