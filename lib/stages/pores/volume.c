/* The largest ball of each voxel is laid over a lattice of points, from the largest down. Each gets
   the points that no earlier one covered. */
#include "stages/pores/volume.h"

#include "base/memory.h"
#include "crystal/binned.h"

#include <stdlib.h>

enum { WORD = 64, LEAST_LINES = 40, POINTS_A_VOXEL = 2 };
/* Large balls overlap much, so fewer serve: above this radius in Å, one in each octet, and then one
   in each block of octets whose edge is the radius over BLOCKS_A_RADIUS. */
static const double LARGE_BALL = 3.5, BLOCKS_A_RADIUS = 5;
static const double GOLDEN = 0.6180339887, SILVER = 0.4142135624;

typedef struct {
    Ball *items;
    size_t count, capacity;
} Balls;

typedef struct {
    Network *network;
    float probe_radius;
    bool *tried;    /* each octet */
    Ball *in_voxel; /* with a radius of 0 where it is not known */
    Balls open, closed;
} Gathering;

static int wrapped(int index, int count)
{
    return (index % count + count) % count;
}

/* x counts fastest. */
static int index_in(const int size[3], int x, int y, int z)
{
    return (wrapped(z, size[2]) * size[1] + wrapped(y, size[1])) * size[0] + wrapped(x, size[0]);
}

static void add_ball(Gathering *all, int voxel, Ball ball)
{
    Balls *balls = voxel_access(all->network, voxel) == PLACE_OPEN ? &all->open : &all->closed;
    balls->items = reserve(balls->items, &balls->capacity, balls->count + 1, sizeof ball);
    balls->items[balls->count++] = ball;
}

static void gather_octet(Gathering *all, const int octet[3], double clearance)
{
    Ball found[OCTET_VOXELS];
    all->network->kernels->find_balls(all->network->batch, all->network->grid, octet, clearance,
                                      found);
    int largest = 0;
    for (int v = 0; v < OCTET_VOXELS; v++)
        largest = found[v].radius > found[largest].radius ? v : largest;
    for (int v = 0; v < OCTET_VOXELS; v++) {
        const int voxel = index_in(all->network->size, 2 * octet[0] + v % 2,
                                   2 * octet[1] + v / 2 % 2, 2 * octet[2] + v / 4);
        all->in_voxel[voxel] = found[v];
        if (found[v].radius >= all->probe_radius &&
            (found[v].radius < fmax(LARGE_BALL, all->probe_radius + 1) || v == largest))
            add_ball(all, voxel, found[v]);
    }
}

/* Pushes the probe from where it fits towards where it does not, until it sticks. */
static void wedge_probe(Gathering *all, int from, int towards)
{
    Ball ball = all->in_voxel[from];
    const Ball smaller = all->in_voxel[towards];
    if (ball.radius < all->probe_radius || smaller.radius >= all->probe_radius ||
        smaller.radius <= 0)
        return;
    const float share = (ball.radius - all->probe_radius) / (ball.radius - smaller.radius);
    for (int k = 0; k < 3; k++)
        ball.centre[k] += share * remainderf(smaller.centre[k] - ball.centre[k], 1);
    ball.radius = all->probe_radius;
    add_ball(all, from, ball);
}

static void gather_face(Gathering *all, int face)
{
    const int *size = all->network->size, *octets = all->network->grid->octets, voxel = face / 3;
    const double clearance = all->network->faces[face];
    int at[3];
    network_coordinates(all->network, voxel, at);
    bool is_new = false;
    for (int side = 0; side < 2; side++) {
        at[face % 3] = (at[face % 3] + side) % size[face % 3];
        bool *tried = &all->tried[(at[2] / 2 * octets[1] + at[1] / 2) * octets[0] + at[0] / 2];
        if (!*tried)
            gather_octet(all, (int[3]){at[0] / 2, at[1] / 2, at[2] / 2}, clearance);
        is_new |= !*tried;
        *tried = true;
    }
    if (clearance < all->probe_radius) {
        const int beyond = (at[2] * size[1] + at[1]) * size[0] + at[0];
        wedge_probe(all, voxel, beyond);
        wedge_probe(all, beyond, voxel);
    }
    const int reach = (int)(pp_min(clearance / BLOCKS_A_RADIUS,
                                   fmax(clearance - all->probe_radius - 1, 0) / 2)),
              edge = 2 * reach + 1;
    for (int i = 0; is_new && i < edge * edge * edge; i++)
        all->tried[index_in(octets, at[0] / 2 + i % edge - reach,
                            at[1] / 2 + i / edge % edge - reach,
                            at[2] / 2 + i / edge / edge - reach)] = true;
}

/* Lines of points along the cell's first edge, a bit for each. Layers of lines are shifted against
   each other, so that the lattice has none of a crystal's symmetry. */
typedef struct {
    int count[3];
    double step[3][3]; /* rows: between points, between lines and between layers; triangular */
    uint64_t *covered;
} Lattice;

static Lattice lattice_over(const BinGrid *grid, const int voxels[3])
{
    Lattice lattice = {.count = {(POINTS_A_VOXEL * voxels[0] + WORD - 1) / WORD * WORD,
                                 pp_max(voxels[1], LEAST_LINES), pp_max(voxels[2], LEAST_LINES)}};
    for (int k = 0; k < 3; k++)
        for (int j = 0; j <= k; j++) { /* by Cholesky's method */
            double rest = dot(grid->axis[k], grid->axis[j]) / lattice.count[k] / lattice.count[j];
            for (int i = 0; i < j; i++)
                rest -= lattice.step[k][i] * lattice.step[j][i];
            lattice.step[k][j] = j < k ? rest / lattice.step[j][j] : sqrt(rest);
        }
    lattice.covered =
        allocate((size_t)lattice.count[1] * (size_t)lattice.count[2], (size_t)lattice.count[0] / 8);
    return lattice;
}

/* Returns how many of the points were not yet covered. */
static int cover_run(uint64_t *line, int points, int first, int count)
{
    int fresh = 0;
    if (first < 0 || first >= points)
        first = wrapped(first, points);
    for (count = pp_min(count, points); count > 0;) {
        const int bit = first % WORD, bits = pp_min(count, WORD - bit);
        const uint64_t mask = ~(uint64_t)0 >> (WORD - bits) << bit & ~line[first / WORD];
        if (mask) {
            fresh += __builtin_popcountll(mask);
            line[first / WORD] |= mask;
        }
        count -= bits;
        first = first + bits < points ? first + bits : 0;
    }
    return fresh;
}

/* Of a number that is not far below 0. A cast is faster than ceil(). */
static int next_whole(double number)
{
    return (int)(number + 0x1p20) + 1 - (1 << 20);
}

static int64_t cover_ball(Lattice *lattice, const Ball *ball)
{
    const int *count = lattice->count;
    const double *along = lattice->step[0], *across = lattice->step[1], *up = lattice->step[2],
                 per_point = 1 / along[0], per_line = 1 / across[1], radius = ball->radius,
                 centre[3] = {(double)ball->centre[0] * count[0],
                              (double)ball->centre[1] * count[1],
                              (double)ball->centre[2] * count[2]};
    int64_t fresh = 0;
    for (int z = next_whole(centre[2] - SILVER - radius / up[2]);; z++) {
        const double layers = z + SILVER - centre[2],
                     square = radius * radius - pp_square(layers * up[2]);
        if (square < 0)
            return fresh;
        const int layer = wrapped(z, count[2]);
        const double shift = layer * GOLDEN - (int)(layer * GOLDEN) - centre[1];
        int y = next_whole(-shift - (layers * up[1] + sqrt(square)) * per_line);
        for (int line = wrapped(y, count[1]);; y++, line = line + 1 < count[1] ? line + 1 : 0) {
            const double left = square - pp_square((y + shift) * across[1] + layers * up[1]);
            if (left < 0)
                break;
            const double middle = centre[0] - SILVER * (1 + layer % 3) -
                                  ((y + shift) * across[0] + layers * up[0]) * per_point,
                         half = sqrt(left) * per_point;
            const int first = next_whole(middle - half);
            fresh += cover_run(&lattice->covered[(layer * count[1] + line) * (count[0] / WORD)],
                               count[0], first, next_whole(middle + half) - first);
        }
    }
}

static size_t bin_of(const Ball *ball)
{
    return (size_t)(2 * ball->radius / SIZE_BIN);
}

static int largest_first(const void *left, const void *right)
{
    const size_t a = bin_of(left), b = bin_of(right);
    return (a < b) - (a > b);
}

Volume measure_volume(Network *network, double probe_radius)
{
    const int *octets = network->grid->octets;
    const size_t count = (size_t)octets[0] * (size_t)octets[1] * (size_t)octets[2];
    Gathering all = {network, (float)probe_radius, .tried = allocate(count, sizeof(bool)),
                     .in_voxel = allocate(count * OCTET_VOXELS, sizeof(Ball))};
    int face;
    for (size_t i = 0; (face = network_face(network, i, probe_radius - HALF_VOXEL)) != NO_FACE; i++)
        gather_face(&all, face);

    Lattice lattice = lattice_over(&network->batch->hosts[network->grid->host].grid, network->size);
    const double each = lattice.step[0][0] * lattice.step[1][1] * lattice.step[2][2];
    Volume volume = {0};
    if (all.open.count) {
        qsort(all.open.items, all.open.count, sizeof(Ball), largest_first);
        volume.of_size.count = bin_of(all.open.items) + 1;
        volume.of_size.values = allocate(volume.of_size.count, sizeof(double));
    }
    for (size_t i = 0; i < all.open.count; i++) {
        const double fresh = each * (double)cover_ball(&lattice, &all.open.items[i]);
        volume.of_size.values[bin_of(&all.open.items[i])] += fresh;
        volume.open += fresh;
    }
    for (size_t i = 0; i < all.closed.count; i++)
        volume.closed += each * (double)cover_ball(&lattice, &all.closed.items[i]);
    free(lattice.covered);
    free(all.tried);
    free(all.in_voxel);
    free(all.open.items);
    free(all.closed.items);
    return volume;
}
