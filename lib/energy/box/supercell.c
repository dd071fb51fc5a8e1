#include "energy/box/supercell.h"

#include "base/memory.h"
#include "crystal/bins.h"
#include "energy/potential.h"

#include <stdlib.h>

enum { MOST_ACROSS = 32 };

/* α times the cutoff, and the last wave's length over 2α. Both parts of the sum are then cut where
   they have fallen below 1e-3; with the shift, and the self-energy of the same waves, the energy
   of a liquid is good to 1e-4. */
static const double EWALD_REACH = 2.7;
/* Other programs copy the cell as it was given, and a box's shape can matter a little. So do we,
   unless the reduced cell makes a box this many times smaller. */
static const double WORTH_RESHAPING = 1.5;

static Cell copies_of(const Cell *cell, double width)
{
    const Cell normals = cell_normals(cell);
    Cell box = *cell;
    for (int axis = 0; axis < 3; axis++) {
        const double copies =
            ceil(width * sqrt(dot(normals.axis[axis], normals.axis[axis])) - 1e-9);
        for (int k = 0; k < 3; k++)
            box.axis[axis][k] *= fmax(1, copies);
    }
    return box;
}

static void invert(double matrix[3][3], double inverse[3][3])
{
    Cell cell;
    memcpy(cell.axis, matrix, sizeof cell.axis);
    const Cell normals = cell_normals(&cell);
    for (int k = 0; k < 9; k++)
        inverse[k / 3][k % 3] = normals.axis[k % 3][k / 3];
}

/* Turns the box, and keeps its hand. */
static void set_upright(const Cell *box, double edge[3][3])
{
    const double *a = box->axis[0], *b = box->axis[1], *c = box->axis[2];
    double across[3];
    cross(a, b, across);
    edge[0][0] = sqrt(dot(a, a));
    edge[1][0] = dot(a, b) / edge[0][0];
    edge[1][1] = sqrt(dot(across, across)) / edge[0][0];
    edge[2][0] = dot(a, c) / edge[0][0];
    edge[2][1] = (dot(b, c) - edge[1][0] * edge[2][0]) / edge[1][1];
    edge[2][2] = dot(across, c) / (edge[0][0] * edge[1][1]);
}

Supercell supercell_of(const Cell *edges)
{
    Supercell box = {.volume = cell_volume(edges)};
    set_upright(edges, box.edge);
    invert(box.edge, box.to_fraction);
    return box;
}

Supercell supercell_for(const Cell *cell, const Cell *mapped, const Model *model)
{
    const Interactions *all = &model->interactions;
    double width = 2 * all->guest_cutoff;
    for (int g = 0; g < all->species_count; g++) /* nor may a molecule meet its own image */
        width = fmax(width, all->guest_cutoff + 2 * all->species[g].radius);
    const Cell reduced = cell_reduced(cell), normals = cell_normals(mapped);
    const Cell given = copies_of(cell, width), compact = copies_of(&reduced, width);
    const Cell *edges =
        cell_volume(&given) > WORTH_RESHAPING * cell_volume(&compact) ? &compact : &given;
    Supercell box = supercell_of(edges);
    box.own_cell = own_cell(cell, mapped);
    for (int k = 0; k < 9; k++)
        box.cells[k / 3][k % 3] = round(dot(edges->axis[k / 3], normals.axis[k % 3]));
    invert(box.cells, box.from_cells);
    return box;
}

Cell supercell_edges(const Supercell *box, const Cell *mapped)
{
    Cell edges;
    for (int axis = 0; axis < 3; axis++)
        to_cartesian(mapped, box->cells[axis], edges.axis[axis]);
    return edges;
}

double box_width(const Supercell *box, int axis)
{
    const double normal[3] = {box->to_fraction[0][axis], box->to_fraction[1][axis],
                              box->to_fraction[2][axis]};
    return 1 / sqrt(dot(normal, normal));
}

int cutoffs_across(const Supercell *box, int axis, double cutoff)
{
    return (int)fmin(box_width(box, axis) / cutoff, MOST_ACROSS);
}

static double last_wave(const Supercell *box)
{
    return 2 * box->alpha * EWALD_REACH;
}

/* Lists one of each two opposite waves, unless `waves` is NULL, and returns how many. */
static int list_waves(const Supercell *box, void *waves, Precision precision)
{
    const double longest = last_wave(box);
    int most[3], count = 0;
    for (int k = 0; k < 3; k++)
        most[k] = (int)(longest * sqrt(dot(box->edge[k], box->edge[k])) / (2 * M_PI));
    for (int h = 0; h <= most[0]; h++)
        for (int k = h ? -most[1] : 0; k <= most[1]; k++)
            for (int l = h || k ? -most[2] : 1; l <= most[2]; l++) {
                double wave[WAVE_FIELDS] = {h, k, l}, square = 0;
                for (int axis = 0; axis < 3; axis++)
                    square += pow(2 * M_PI * dot(box->to_fraction[axis], wave), 2);
                if (square >= longest * longest)
                    continue;
                wave[WAVE_WEIGHT] = 4 * M_PI * COULOMB_CONSTANT / box->volume *
                                    exp(-square / (4 * box->alpha * box->alpha)) / square;
                for (int f = 0; waves && f < WAVE_FIELDS; f++)
                    set_number_at(waves, precision,
                                  (size_t)f * (size_t)box->wave_count + (size_t)count, wave[f]);
                count++;
            }
    return count;
}

void *plan_waves(Supercell *box, Precision precision)
{
    /* Every pair is looked at anyway, so the longest cutoff that fits saves waves for nothing. */
    box->coulomb_cutoff = INFINITY;
    for (int k = 0; k < 3; k++)
        box->coulomb_cutoff = fmin(box->coulomb_cutoff, box_width(box, k) / 2);
    box->alpha = EWALD_REACH / box->coulomb_cutoff;
    box->coulomb_shift = erfc(EWALD_REACH) / box->coulomb_cutoff;
    box->wave_count =
        (list_waves(box, NULL, precision) + WAVES_AT_ONCE - 1) / WAVES_AT_ONCE * WAVES_AT_ONCE;
    void *waves = allocate((size_t)box->wave_count, WAVE_FIELDS * precision_bytes(precision));
    list_waves(box, waves, precision);
    return waves;
}

double self_energy(const Supercell *box, const Interactions *model, int species)
{
    enum { STEPS = 48 }; /* of the midpoint rule, over the lengths of waves */
    const Species *guest = &model->species[species];
    const Site *first = &model->sites[guest->first_site], *end = first + guest->site_count;
    const double step = last_wave(box) / STEPS;
    double sum = 0;
    for (const Site *a = first; guest->charged && a < end; a++)
        for (const Site *b = first; b <= a; b++) {
            const double gap[3] = {a->position[0] - b->position[0], a->position[1] - b->position[1],
                                   a->position[2] - b->position[2]};
            for (int i = 0; i < STEPS; i++) {
                const double k = (i + 0.5) * step, phase = k * sqrt(dot(gap, gap));
                sum += (a == b ? 1 : 2) * a->charge * b->charge *
                       exp(-k * k / (4 * box->alpha * box->alpha)) *
                       (phase > 0 ? sin(phase) / phase : 1);
            }
        }
    return COULOMB_CONSTANT / M_PI * step * sum;
}
