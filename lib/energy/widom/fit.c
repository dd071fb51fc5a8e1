/* The survey's few orientations seldom fit a bulky guest into a narrow pore. This turns it to fit
   wherever it nearly does, and follows each pore from there. */
#include "energy/widom/landscape.h"

#include "base/memory.h"
#include "energy/widom/halo.h"

#include <stdlib.h>

/* The search for room starts from the voxels below this many times `top`. */
static const double SEED = 4;

/* `energy` is the map in rows. */
static bool is_near_room(const Landscape *land, const float *energy, int index)
{
    bool near = energy[index] < SEED * land->top;
    for (int direction = 0; direction < DIRECTIONS && !near; direction++)
        near = energy[index + land->rows.step[direction]] < land->top;
    return near;
}

/* Marks the voxels to be turned next, and says whether there are any. */
static bool find_due(const Landscape *land, const float *map, bool *turned, bool *due)
{
    const Rows *rows = &land->rows;
    float *energy = rows_of_map(rows, map);
    bool any = false;
    int at[3];
    for (at[2] = 0; at[2] < rows->size[2]; at[2]++)
        for (at[1] = 0; at[1] < rows->size[1]; at[1]++)
            for (at[0] = 0; at[0] < rows->size[0]; at[0]++) {
                const int v = rows->part[0][at[0]] + rows->part[1][at[1]] + rows->part[2][at[2]];
                any |= due[v] = !turned[v] && map[v] >= land->job->low_enough &&
                                is_near_room(land, energy, row_index(rows, at));
                turned[v] |= due[v];
            }
    free(energy);
    return any;
}

static void turn_tile(const Landscape *land, int tile, const bool *due, float *map)
{
    const WidomJob *job = land->job;
    double centre[3], half[3], fraction[TILE_VOXELS][3], energy[TILE_VOXELS];
    int corner[3];
    for (int k = 0; k < 3; k++) {
        corner[k] = tile_coordinate(job, job->first_tile + tile, k) * TILE_SIDE;
        half[k] = 0.5 / job->tiles[k];
        centre[k] = (double)corner[k] / land->rows.size[k] + half[k];
    }
    size_t count = 0;
    for (int voxel = 0; voxel < TILE_VOXELS; voxel++) {
        for (int k = 0; k < 3; k++)
            fraction[count][k] =
                (corner[k] + voxel_coordinate(voxel, k) + 0.5) / land->rows.size[k];
        count += due[voxel];
    }
    if (count == 0)
        return;
    land->kernels->energies(&land->probe, centre, half, fraction[0], count, energy);
    for (int voxel = 0, next = 0; voxel < TILE_VOXELS; voxel++)
        if (due[voxel])
            map[voxel] = fminf(map[voxel], (float)energy[next++]);
}

void turn_to_fit(const Landscape *land, float *map)
{
    const int tiles = job_tile_count(land->job);
    bool *turned = allocate((size_t)tiles, TILE_VOXELS * sizeof *turned),
         *due = allocate((size_t)tiles, TILE_VOXELS * sizeof *due);
    while (find_due(land, map, turned, due)) {
#pragma omp parallel for schedule(dynamic)
        for (int tile = 0; tile < tiles; tile++)
            turn_tile(land, tile, &due[(size_t)tile * TILE_VOXELS],
                      &map[(size_t)tile * TILE_VOXELS]);
    }
    free(turned);
    free(due);
}
