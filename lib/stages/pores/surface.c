#include "stages/pores/surface.h"

#include "base/memory.h"

#define REAL_BITS 64
#include "math/kronecker.h"
#include "math/rotation.h"

#include <stdlib.h>

/* A cell of few atoms goes over each several times, for as many points as one of LEAST_SPHERES. */
enum { LEAST_SPHERES = 800 };
static const float LARGE_CAP = 0.6f; /* a level below which a cap covers over a fifth */

typedef struct {
    Cap *items;
    size_t count, capacity;
} Caps;

/* Fibonacci's spiral, on which each point stands for an equal area. */
static Directions even_directions(void)
{
    Directions even = {.count = SPHERE_POINTS};
    for (int i = 0; i < SPHERE_POINTS; i++) {
        const double z = 1 - (2 * i + 1.0) / SPHERE_POINTS, angle = i * M_PI * (3 - sqrt(5));
        even.at[0][i] = (float)(sqrt(1 - z * z) * cos(angle));
        even.at[1][i] = (float)(sqrt(1 - z * z) * sin(angle));
        even.at[2][i] = (float)z;
    }
    return even;
}

static void find_caps(const PoreBatch *batch, const Host *host, int own, double probe, Caps *caps)
{
    const HostAtom *atoms = &batch->atoms[host->first_atom];
    const BinGrid *grid = &host->grid;
    const double *centre = atoms[own].position, radius = batch->radius[atoms[own].type] + probe;
    const double fraction[3] = {dot(grid->normal[0], centre), dot(grid->normal[1], centre),
                                dot(grid->normal[2], centre)};
    caps->count = 0;
    AtomRun run;
    for (BinWalk walk =
             bin_walk(grid, fraction, (double[3]){0}, radius + batch->largest_radius + probe);
         bin_walk_next(&walk, grid, &batch->bin_start[host->first_bin], &run);)
        for (int i = run.first; i < run.end; i++) {
            double apart[3];
            for (int k = 0; k < 3; k++)
                apart[k] = atoms[i].position[k] + run.shift[k] - centre[k];
            const double square = dot(apart, apart), other = batch->radius[atoms[i].type] + probe;
            /* Of two equal atoms at one point, the first keeps its surface. */
            if (square >= pp_square(radius + other) || (square == 0 && other == radius && i >= own))
                continue;
            const double distance = fmax(sqrt(square), 1e-9);
            caps->items = reserve(caps->items, &caps->capacity, caps->count + 1, sizeof(Cap));
            caps->items[caps->count++] =
                (Cap){{(float)(apart[0] / distance), (float)(apart[1] / distance),
                       (float)(apart[2] / distance)},
                      (float)((radius * radius + square - other * other) / (2 * radius * distance) -
                              1e-9)};
        }
}

static void put_large_first(Caps *caps)
{
    for (size_t i = 0, large = 0; i < caps->count; i++) {
        const Cap cap = caps->items[i];
        if (cap.level < LARGE_CAP) {
            caps->items[i] = caps->items[large];
            caps->items[large++] = cap;
        }
    }
}

/* A point on the surface may lie in a corner of a voxel that has no open face; then look farther
   out. */
static bool is_open(Network *network, const BinGrid *grid, const double centre[3], double radius,
                    const double direction[3])
{
    Access access = PLACE_UNKNOWN;
    for (int step = 0; step < 4 && access == PLACE_UNKNOWN; step++) {
        double fraction[3];
        for (int k = 0; k < 3; k++)
            fraction[k] = dot(grid->normal[k], centre) +
                          (radius + 0.1 * step) * dot(grid->normal[k], direction);
        access = network_access(network, fraction);
    }
    return access == PLACE_OPEN;
}

Surface measure_surface(Network *network, double probe_radius)
{
    const PoreBatch *batch = network->batch;
    const Host *host = &batch->hosts[network->grid->host];
    const Directions even = even_directions();
    const int repeats = (LEAST_SPHERES + host->atom_count - 1) / host->atom_count;
    Caps caps = {0};
    Surface surface = {0, 0};
    for (int own = 0; own < host->atom_count; own++) {
        const HostAtom *atom = &batch->atoms[host->first_atom + own];
        const double radius = batch->radius[atom->type] + probe_radius;
        find_caps(batch, host, own, probe_radius, &caps);
        put_large_first(&caps);
        for (int repeat = 0; repeat < repeats; repeat++) {
            /* Each atom is turned its own way, so that the errors of symmetry copies do not add up.
             */
            double uniform[3], turn[3][3];
            nth_orientation(own * repeats + repeat, uniform);
            rotation_from(uniform, turn);
            Directions left;
            network->kernels->uncovered(&even, turn[0], caps.items, caps.count, &left);
            for (int i = 0; i < left.count; i++) {
                const double direction[3] = {left.at[0][i], left.at[1][i], left.at[2][i]};
                const bool open = is_open(network, &host->grid, atom->position, radius, direction);
                *(open ? &surface.open : &surface.closed) +=
                    4 * M_PI * radius * radius / (SPHERE_POINTS * repeats);
            }
        }
    }
    free(caps.items);
    return surface;
}
