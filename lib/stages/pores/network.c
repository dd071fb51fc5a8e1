#include "stages/pores/network.h"

#include "base/memory.h"

#include <stdlib.h>

/* Faces are sorted to within 1/LEVELS_AN_ANGSTROM, or 1/MOST_LEVELS of the widest. */
enum { LEVELS_AN_ANGSTROM = 2048, MOST_LEVELS = 1 << 16, MOST_PEAKS = 200 };
enum { FAR = 1 << 24 }; /* voxels; added to a coordinate, it lets a cast round down */

/* Å. Faces are filled and sorted down to WIDE_FACE, and only if need be to this, and then to 0. */
static const float NARROW_FACE = 1;

/* Adds to `order` the faces with over `least` of clearance that it lacks. */
static void sort_faces(Network *network, float least)
{
    if (least < WIDE_FACE)
        network->kernels->fill_narrower(network->batch, network->grid, least);
    const float *faces = network->faces, most = network->sorted_above;
    const int total = 3 * network->size[0] * network->size[1] * network->size[2];
    int *taken = reallocate(NULL, (size_t)total + 1, sizeof *taken);
    size_t count = 0;
    for (int face = 0; face < total; face++) {
        taken[count] = face;
        count += (faces[face] > least) & (faces[face] <= most);
    }
    float widest = 1;
    for (size_t i = 0; i < count; i++)
        widest = pp_max(widest, faces[taken[i]]);
    const float scale = fminf(LEVELS_AN_ANGSTROM, MOST_LEVELS / widest);
    const int top = (int)(widest * scale);
    int *start = allocate((size_t)top + 2, sizeof *start);
    for (size_t i = 0; i < count; i++)
        start[top - (int)(faces[taken[i]] * scale) + 1]++;
    for (int level = 0; level <= top; level++)
        start[level + 1] += start[level];
    network->order = reallocate(network->order, network->sorted + count, sizeof(int));
    int *order = network->order + network->sorted;
    for (size_t i = 0; i < count; i++)
        order[start[top - (int)(faces[taken[i]] * scale)]++] = taken[i];
    network->sorted += count;
    network->sorted_above = least;
    free(start);
    free(taken);
}

int network_face(Network *network, size_t rank, double least)
{
    while (rank >= network->sorted && network->sorted_above > fmax(least, 0))
        sort_faces(network, network->sorted_above > WIDE_FACE     ? WIDE_FACE
                            : network->sorted_above > NARROW_FACE ? NARROW_FACE
                                                                  : 0);
    return rank < network->sorted && network->faces[network->order[rank]] >= least
               ? network->order[rank]
               : NO_FACE;
}

Network network_create(const PoreBatch *batch, const PoreKernels *kernels, const PoreGrid *grid)
{
    Network network = {.batch = batch,
                       .kernels = kernels,
                       .grid = grid,
                       .size = {2 * grid->octets[0], 2 * grid->octets[1], 2 * grid->octets[2]},
                       .faces = &batch->faces[grid->first_octet * OCTET_FACES],
                       .sorted_above = INFINITY};
    const size_t voxels =
        (size_t)network.size[0] * (size_t)network.size[1] * (size_t)network.size[2];
    network.region_of = allocate(voxels, sizeof(int));
    return network;
}

void network_free(Network *network)
{
    free(network->order);
    free(network->region_of);
    free(network->regions.items);
    free(network->loops);
}

static Placed region_at(Network *network, int voxel, Image image)
{
    if (!network->region_of[voxel])
        network->region_of[voxel] = regions_add(&network->regions) + 1;
    return (Placed){network->region_of[voxel] - 1, image};
}

/* `image` is the step across the cell's face, if `next` lies past one. */
static void join_voxels(Network *network, int face, int next, Image image)
{
    int *here = &network->region_of[face / 3], *there = &network->region_of[next];
    if (!image && (*here || *there) && (*here == *there || !*here || !*there)) {
        *here = *there = *here | *there;
        return;
    }
    const Placed own = region_at(network, face / 3, 0),
                 loop = regions_join(&network->regions, own, region_at(network, next, image));
    if (!loop.image)
        return;
    if (network->limiting_radius == 0)
        network->limiting_radius = network->faces[face];
    /* A wide channel closes the same few loops again and again. */
    for (size_t i = network->loop_count;
         i-- > network->loop_count - smaller(network->loop_count, 16);)
        if (network->loops[i].region == loop.region && network->loops[i].image == loop.image)
            return;
    network->loops =
        reserve(network->loops, &network->loop_capacity, network->loop_count + 1, sizeof loop);
    network->loops[network->loop_count++] = loop;
}

/* `coordinate` is the voxel's along the face's axis. */
static inline void join_face(Network *network, int voxel, int axis, int coordinate)
{
    const int *size = network->size, strides[3] = {1, size[0], size[0] * size[1]};
    const bool wraps = coordinate == size[axis] - 1;
    join_voxels(network, 3 * voxel + axis, voxel + strides[axis] * (wraps ? -coordinate : 1),
                wraps ? image_step(axis) : 0);
}

void network_admit_until_open(Network *network, double radius)
{
    for (int face, at[3]; network->limiting_radius == 0 &&
                          (face = network_face(network, network->joined, radius)) != NO_FACE;
         network->joined++) {
        network_coordinates(network, face / 3, at);
        join_face(network, face / 3, face % 3, at[face % 3]);
    }
}

/* The order matters only until the first channel opens. After that, the order of memory is
   faster. */
void network_admit(Network *network, double radius)
{
    network_admit_until_open(network, radius);
    if (network->limiting_radius == 0)
        return;
    if (radius < network->sorted_above && radius < WIDE_FACE)
        network->kernels->fill_narrower(network->batch, network->grid, (float)radius);
    int at[3], voxel = 0;
    for (at[2] = 0; at[2] < network->size[2]; at[2]++)
        for (at[1] = 0; at[1] < network->size[1]; at[1]++)
            for (at[0] = 0; at[0] < network->size[0]; at[0]++, voxel++)
                for (int axis = 0; axis < 3; axis++)
                    if (network->faces[3 * voxel + axis] >= radius)
                        join_face(network, voxel, axis, at[axis]);
}

static int by_region(const void *left, const void *right)
{
    const Placed *a = left, *b = right;
    return (a->region > b->region) - (a->region < b->region);
}

/* Gaussian elimination in whole numbers: a row for each dimension found so far. */
static int rank_with(int64_t rows[3][3], int rank, Image image)
{
    int64_t *row = rows[rank];
    for (int k = 0; k < 3; k++)
        row[k] = image_along(image, k);
    for (int r = 0; r < rank; r++) {
        const int pivot = rows[r][0] ? 0 : rows[r][1] ? 1 : 2;
        const int64_t factor = row[pivot];
        for (int k = 0; k < 3; k++)
            row[k] = row[k] * rows[r][pivot] - factor * rows[r][k];
    }
    return rank + (row[0] || row[1] || row[2]);
}

int network_dimensions(Network *network)
{
    Placed *loops = network->loops;
    if (network->loop_count == 0)
        return 0;
    for (size_t i = 0; i < network->loop_count; i++)
        loops[i].region = regions_find(&network->regions, loops[i]).region;
    qsort(loops, network->loop_count, sizeof *loops, by_region);
    int most = 0, rank = 0;
    int64_t rows[3][3];
    for (size_t i = 0; i < network->loop_count && most < 3; i++) {
        rank = rank_with(rows, i > 0 && loops[i].region == loops[i - 1].region ? rank : 0,
                         loops[i].image);
        most = rank > most ? rank : most;
    }
    return most;
}

Access voxel_access(Network *network, int voxel)
{
    const int region = network->region_of[voxel] - 1;
    return region < 0                                      ? PLACE_UNKNOWN
           : regions_percolates(&network->regions, region) ? PLACE_OPEN
                                                           : PLACE_CLOSED;
}

Access network_access(Network *network, const double fraction[3])
{
    int voxel = 0;
    for (int k = 2; k >= 0; k--) {
        const int size = network->size[k], at = (int)(fraction[k] * size + FAR) - FAR;
        voxel = voxel * size + at - floor_divide(at, size) * size;
    }
    return voxel_access(network, voxel);
}

double largest_cavity_radius(Network *network)
{
    const int *octets = network->grid->octets;
    bool *tried =
        allocate((size_t)octets[0] * (size_t)octets[1] * (size_t)octets[2], sizeof *tried);
    double best = 0;
    int face, at[3];
    for (size_t i = 0, peaks = 0;
         peaks < MOST_PEAKS && (face = network_face(network, i, best - HALF_VOXEL)) != NO_FACE;
         i++) {
        network_coordinates(network, face / 3, at);
        const int octet[3] = {at[0] / 2, at[1] / 2, at[2] / 2};
        bool *mark = &tried[(octet[2] * octets[1] + octet[1]) * octets[0] + octet[0]];
        if (!*mark)
            best = fmax(best, network->kernels->peak(network->batch, network->grid, octet, best));
        peaks += !*mark;
        *mark = true;
    }
    free(tried);
    return best;
}
