/* The ions repeat with the cell. So an ion's energy with another, and with all its images, is the
   map of a crystal that holds that one alone. */
#include "stages/cations/anneal.h"

#include "base/memory.h"
#include "energy/grid/maps.h"
#include "stages/cations/dice.h"

#undef REAL_BITS
#define REAL_BITS 32
#include "energy/grid/spline.h"

#include <stdlib.h>

enum { SWEEPS = 500, TRIES_A_VISIT = 12 };

/* Å between nodes. Ions keep apart, where their energy is smooth. */
static const double HOST_SPACING = 0.27, PAIR_SPACING = 0.45;
/* In K; the first is for a charge of 1 e. The last sweeps go on down to COLD, into the wells. */
static const double HOT = 5000, WARM = 300, COLD = 10, QUENCH_SHARE = 0.1;
static const double SHORTEST_STEP = 0.02, LONGEST_STEP = 4; /* Å */
static const double MOST_REPULSION = 20000; /* K, of a node that an ion may jump to */

typedef struct {
    int kind;
    float place[3]; /* fractions of the reduced cell */
} Particle;

typedef struct {
    int *nodes;
    size_t count;
} Openings;

typedef struct {
    /* The framework's, and then each kind's alone. Map k of each is for an ion of kind k. */
    HostMaps maps[1 + MOST_ION_KINDS];
    Openings openings[MOST_ION_KINDS];
    Cell cell, normals;
    Particle *ions;
    size_t count;
    Dice dice;
} Annealer;

static size_t nodes_of(const HostMaps *maps)
{
    return (size_t)maps->shape[0] * (size_t)maps->shape[1] * (size_t)maps->shape[2];
}

static Openings find_openings(const HostMaps *maps, int map)
{
    Openings open = {allocate(nodes_of(maps), sizeof(int)), 0};
    for (int node = 0; node < (int)nodes_of(maps); node++)
        if (energy_of_room(maps->values[map * maps->stride + node]) < MOST_REPULSION)
            open.nodes[open.count++] = node;
    return open;
}

/* Adds the electrostatic energy to the rest. It counts from the lowest, since a map holds nothing
   far below 0. */
static void add_charge(const HostMaps *maps, int map, int potential_map, double charge)
{
    float *values = &maps->values[map * maps->stride], lowest = INFINITY;
    const float *potential = &maps->values[potential_map * maps->stride];
    for (size_t node = 0; node < nodes_of(maps); node++) {
        values[node] =
            energy_of_room(values[node]) + (float)(COULOMB_CONSTANT * charge) * potential[node];
        lowest = pp_min(lowest, values[node]);
    }
    for (size_t node = 0; node < nodes_of(maps); node++)
        values[node] = room_of(values[node] - lowest);
}

static void make_maps(Annealer *annealer, const Crystal *framework, const IonOrder *order,
                      Compute *compute, DeviceMemory *memory)
{
    const int count = order->kind_count;
    Crystal sources[1 + MOST_ION_KINDS] = {*framework};
    Cell cells[1 + MOST_ION_KINDS];
    Species probes[1 + MOST_ION_KINDS];
    for (int k = 0; k < count; k++) {
        Crystal *alone = &sources[1 + k];
        alone->cell = framework->cell;
        crystal_allocate_atoms(alone, 1);
        *alone->element = (uint8_t)order->kinds[k].element;
        *alone->charge = order->kinds[k].charge;
        list_add(&alone->labels, order->kinds[k].label);
        probes[k] = (Species){.first_site = k, .site_count = 1};
    }
    probes[count] = (Species){.site_count = 1, .charged = true};
    for (int h = 0; h <= count; h++) {
        cells[h] = annealer->cell;
        annealer->maps[h] = plan_maps(&cells[h], h ? PAIR_SPACING : HOST_SPACING);
    }
    Potential potential = potential_create(&order->model, sources, (size_t)count + 1);
    const MapKinds kinds = {.count = count + 1, .potential = count, .probes = probes};
    MapMaker maker = {.compute = compute, .kinds = &kinds, .cells = cells};
    DeviceMemory scratch = device_memory(compute);
    maps_open(&maker, &potential);
    maps_fill(&maker, &scratch, annealer->maps);
    for (int k = 0; k < count; k++) {
        annealer->openings[k] = find_openings(annealer->maps, k);
        for (int h = 0; h <= count; h++)
            add_charge(&annealer->maps[h], k, kinds.potential, order->kinds[k].charge);
        crystal_free(&sources[1 + k]);
    }
    maps_fit(&maker, memory, annealer->maps);
    maps_close(&maker);
    device_release(&scratch);
    potential_free(&potential);
}

static float energy_in(const HostMaps *maps, int kind, const float fraction[3])
{
    const SplinePlace place = spline_place(maps, fraction);
    return energy_of_room(spline_value(maps, kind, &place));
}

/* No term is far below 0, so it may stop once past `enough`. */
static double energy_of(const Annealer *annealer, const Particle *ion, size_t own, double enough)
{
    double energy = energy_in(annealer->maps, ion->kind, ion->place);
    for (size_t i = 0; i < annealer->count && energy < enough; i++) {
        const Particle *other = &annealer->ions[i];
        float gap[3];
        for (int k = 0; k < 3; k++)
            gap[k] = ion->place[k] - other->place[k] + (float)(ion->place[k] < other->place[k]);
        energy += i == own ? 0 : energy_in(&annealer->maps[1 + other->kind], ion->kind, gap);
    }
    return energy;
}

static void jump(Annealer *annealer, Particle *ion)
{
    const Openings *open = &annealer->openings[ion->kind];
    int node = open->nodes[roll_below(&annealer->dice, open->count)];
    for (int k = 2; k >= 0; node /= annealer->maps->shape[k--])
        ion->place[k] = (float)(node % annealer->maps->shape[k]) / (float)annealer->maps->shape[k];
}

/* Of every size, so that none has to suit the temperature. */
static void shift(Annealer *annealer, Particle *ion, double longest)
{
    const double size = SHORTEST_STEP * pow(longest / SHORTEST_STEP, roll(&annealer->dice));
    double step[3], fraction[3];
    for (int k = 0; k < 3; k++)
        step[k] = size * (2 * roll(&annealer->dice) - 1);
    to_fractional(&annealer->normals, step, fraction);
    for (int k = 0; k < 3; k++)
        fraction[k] += ion->place[k];
    wrap_fraction(fraction);
    for (int k = 0; k < 3; k++)
        ion->place[k] = (float)fraction[k];
}

static void visit(Annealer *annealer, size_t i, double temperature)
{
    const bool is_quench = temperature < WARM;
    double energy = energy_of(annealer, &annealer->ions[i], i, INFINITY);
    for (int n = 0; n < TRIES_A_VISIT; n++) {
        Particle moved = annealer->ions[i];
        if (n % 2 || is_quench)
            shift(annealer, &moved, is_quench ? LONGEST_STEP / 8 : LONGEST_STEP);
        else
            jump(annealer, &moved);
        const double allowed = energy - temperature * log(roll(&annealer->dice)),
                     found = energy_of(annealer, &moved, i, allowed);
        if (found < allowed) {
            annealer->ions[i] = moved;
            energy = found;
        }
    }
}

static void cool(Annealer *annealer, const IonOrder *order)
{
    double hot = 2 * WARM;
    for (int k = 0; k < order->kind_count; k++)
        hot = fmax(hot, HOT * fabs(order->kinds[k].charge));
    for (size_t i = 0; i < annealer->count; i++)
        jump(annealer, &annealer->ions[i]);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        const double left = 1 - (sweep + 1.0) / SWEEPS;
        const double temperature =
            left > QUENCH_SHARE ? WARM * pow(hot / WARM, (left - QUENCH_SHARE) / (1 - QUENCH_SHARE))
                                : COLD * pow(WARM / COLD, left / QUENCH_SHARE);
        for (size_t i = 0; i < annealer->count; i++)
            visit(annealer, i, temperature);
    }
}

bool anneal_ions(Crystal *host, const IonOrder *order, const size_t *counts, uint64_t key,
                 Compute compute, Fault *fault)
{
    Annealer annealer = {.cell = cell_reduced(&host->cell),
                         .ions = allocate(crystal_ions(host), sizeof(Particle)),
                         .dice.key = key};
    annealer.normals = cell_normals(&annealer.cell);
    for (int k = 0; k < order->kind_count; k++)
        for (size_t n = 0; n < counts[k]; n++)
            annealer.ions[annealer.count++].kind = k;
    Crystal framework = *host;
    framework.count -= annealer.count;
    DeviceMemory memory = device_memory(&compute);
    make_maps(&annealer, &framework, order, &compute, &memory);
    bool sound = true;
    for (int k = 0; sound && k < order->kind_count; k++)
        sound = annealer.openings[k].count > 0 ||
                REFUSE(fault, 0, "it has no room for %s", order->kinds[k].label);
    if (sound)
        cool(&annealer, order);
    for (size_t i = 0; i < annealer.count; i++) {
        const float *place = annealer.ions[i].place;
        double *position = &host->position[3 * (framework.count + i)], fraction[3];
        const Cell normals = cell_normals(&host->cell);
        to_cartesian(&annealer.cell, (double[]){place[0], place[1], place[2]}, position);
        to_fractional(&normals, position, fraction);
        wrap_fraction(fraction);
        to_cartesian(&host->cell, fraction, position);
    }
    for (int k = 0; k < order->kind_count; k++)
        free(annealer.openings[k].nodes);
    free(annealer.ions);
    device_release(&memory);
    return sound;
}
