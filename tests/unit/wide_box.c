/* In a box so wide that advance skips most pairs, its forces are those of a sum over them all. */
#define REAL_BITS 64
#include "check.h"

#include "energy/pair.h"
#include "energy/rigid/flights.h"
#include "math/kronecker.h"

enum { ACROSS = 10, COUNT = ACROSS * ACROSS * ACROSS, MOST_SITES = 2 };

static const double CUTOFF = 8, ETHANE = 1.54;
static const Cell SKEW = {{{60, 0, 0}, {20, 55, 0}, {-15, 10, 52}}};

static float sites[COUNT][MOST_SITES][3];

static int species_of(int m)
{
    return m >= COUNT / 3;
}

/* On a shaken lattice, in no order of place, and partly outside the box. */
static void place(int m)
{
    const int node = m * 37 % COUNT,
              at[3] = {node % ACROSS, node / ACROSS % ACROSS, node / ACROSS / ACROSS};
    double shake[3], fraction[3], centre[3];
    nth_position(m, shake);
    for (int k = 0; k < 3; k++)
        fraction[k] = (at[k] + 0.3 * shake[k] - 2.15) / ACROSS;
    to_cartesian(&SKEW, fraction, centre);
    for (int i = 0; i < 3 * MOST_SITES; i++)
        sites[m][i / 3][i % 3] = (float)(centre[i % 3] + (i == 3 + m % 3 ? ETHANE : 0));
}

static void add_pair(const PairTerms *pair, const float on[3], const float from[3], double force[3])
{
    const Cell normals = cell_normals(&SKEW);
    double gap[3], fraction[3];
    for (int k = 0; k < 3; k++)
        gap[k] = (double)on[k] - from[k];
    for (int k = 0; k < 3; k++)
        fraction[k] = remainder(dot(normals.axis[k], gap), 1);
    to_cartesian(&SKEW, fraction, gap);
    const double square = dot(gap, gap);
    for (int k = 0; k < 3 && square < CUTOFF * CUTOFF; k++)
        force[k] += (12 * pair->c12 / pow(square, 7) - 6 * pair->c6 / pow(square, 4)) * gap[k];
}

static void sum_directly(const Interactions *model, int m, double force[3])
{
    const Species *own = &model->species[species_of(m)];
    for (int other = 0; other < COUNT; other++) {
        const Species *theirs = &model->species[species_of(other)];
        for (int a = 0; a < own->site_count && other != m; a++)
            for (int b = 0; b < theirs->site_count; b++)
                add_pair(&model->guest_pairs[(own->first_site + a) * model->site_count +
                                             theirs->first_site + b],
                         sites[m][a], sites[other][b], force);
    }
}

int main(void)
{
    ModelOptions options = {.cutoff = CUTOFF, .among_guests = true};
    list_add(&options.guests, "Xe");
    list_add(&options.guests, "ethane");
    Model model = model_create(&options);
    Shapes shapes = shapes_create(&model);
    Compute compute = {.device = DEVICE_CPU, .precision = PRECISION_DOUBLE};
    Flights flights =
        flights_open(&model, &shapes, &compute, &(Crystal){.cell = SKEW}, 1, (bool[]){true}, &SKEW);
    static Rigid molecules[COUNT];
    for (int m = 0; m < COUNT; m++) {
        place(m);
        molecules[m] = rigid_from_sites(&shapes, species_of(m), (const float(*)[3])sites[m]);
    }
    Flock flock = flock_in(&flights, 0, molecules, COUNT, true);
    flights_run(&flights, (Flock *[]){&flock}, 1);
    for (int m = 0; m < COUNT; m++) {
        double right[3] = {0};
        sum_directly(&model.interactions, m, right);
        for (int k = 0; k < 3; k++) /* a pair at the cutoff has over 2 K/Å */
            CHECK(fabs(molecules[m].force[k] - right[k]) < 0.05 + 1e-4 * sqrt(dot(right, right)));
    }
    flights_close(&flights);
    shapes_free(&shapes);
    model_free(&model);
    list_free(&options.guests);
}
