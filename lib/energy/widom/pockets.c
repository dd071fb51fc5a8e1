#include "energy/widom/pockets.h"

#include "base/memory.h"
#include "energy/potential.h"
#include "energy/widom/landscape.h"

#include <stdlib.h>

/* About the attraction at a window, in K. With the barrier it gives the repulsion there, which is
   what changes quickly from a voxel's centre to the true pass. */
static const double ATTRACTION = 5000;
static const double BULKY_RADIUS = 1.2; /* Å; just over that of CO2 */

/* The barriers at which basins are judged: T below the given one, that one, and T above. */
enum { BELOW, AT, ABOVE, BARRIERS };

bool is_bulky(const Species *guest)
{
    return guest->radius > BULKY_RADIUS;
}

double surely_below(const Species *guest, double barrier)
{
    return barrier - (is_bulky(guest) ? 0.3 : 0.1) * (fabs(barrier) + ATTRACTION);
}

/* Returns, for each basin, the first of the barriers at which it is open, or BARRIERS. */
static char *open_basins(Landscape *land, double barrier)
{
    Regions regions = {0};
    for (size_t b = 0; b < land->basin_count; b++)
        regions_add(&regions);
    size_t count;
    Pass *passes = landscape_passes(land, &regions, &count);
    double *height = allocate(count, sizeof *height);
    char *opens = memset(allocate(land->basin_count, 1), BARRIERS, land->basin_count);
    const double limits[BARRIERS] = {land->low, barrier, land->high};
    for (int which = BELOW; which < BARRIERS; which++) {
        for (size_t i = 0; i < count; i++) {
            if (!pass_matters(&regions, &passes[i]))
                continue;
            if (which == BELOW)
                height[i] = pass_height(land, &passes[i]);
            if (height[i] < limits[which])
                regions_join(&regions, (Placed){passes[i].from, 0}, passes[i].to);
        }
        for (size_t b = 0; b < land->basin_count; b++)
            if (opens[b] == BARRIERS && regions_percolates(&regions, (int)b))
                opens[b] = (char)which;
    }
    free(height);
    free(passes);
    free(regions.items);
    return opens;
}

/* For each voxel of the map, the first barrier at which it is open. The face of a wall goes with
   the most open basin beside it. */
static uint8_t *open_voxels(const Landscape *land, const char *opens, size_t voxels)
{
    const Rows rows = land->rows;
    const size_t count = (size_t)rows.count;
    const int *lowland = land->lowland, *copy_of = land->copy_of;
    const Placed *copies = land->copies;
    uint8_t *own = memset(reallocate(NULL, count, 1), UINT8_MAX, count),
            *faced = reallocate(NULL, count, 1), *opening = reallocate(NULL, voxels, 1);
    for (int i = 0, lowlands = land->lowland_count; i < lowlands; i++)
        own[lowland[i]] = (uint8_t)opens[copies[copy_of[lowland[i]]].region];
    rows_repeat_in_rim(&rows, own);
    const int row = rows.step[3], plane = rows.step[5], end = rows.count - plane;
    const int step[DIRECTIONS] = {-1, 1, -row, row, -plane, plane};
#pragma omp simd
    for (int i = plane; i < end; i++) {
        uint8_t first = BARRIERS;
        UNROLL
        for (int direction = 0; direction < DIRECTIONS; direction++)
            first = own[i + step[direction]] < first ? own[i + step[direction]] : first;
        faced[i] = own[i] == UINT8_MAX ? first : own[i];
    }
    rows_to_map(&rows, faced, opening);
    free(own);
    free(faced);
    return opening;
}

static Pockets mark_voxels(const Landscape *land, const char *opens, double barrier)
{
    const size_t voxels = (size_t)job_tile_count(land->job) * TILE_VOXELS;
    Pockets pockets = {.closed = allocate(voxels, sizeof(bool))};
    bool any_marginal = false, deep_marginal = false;
    for (size_t b = 0; b < land->basin_count; b++) {
        const Basin *basin = &land->basins[b];
        const bool marginal = opens[b] == AT || opens[b] == ABOVE;
        const double floor =
            fmin(land->energy[index_of(land, basin->bottom.at)], basin->floor.energy);
        pockets.any_surely_open |= opens[b] == BELOW;
        pockets.any_open |= opens[b] <= AT;
        any_marginal |= marginal;
        deep_marginal |= marginal && floor < fmax(land->sure, barrier / 2);
    }
    if (deep_marginal || (any_marginal && !pockets.any_surely_open))
        pockets.marginal = allocate(voxels, sizeof(bool));
    uint8_t *opening = open_voxels(land, opens, voxels);
    for (size_t v = 0; v < voxels; v++)
        pockets.closed[v] = opening[v] > AT;
    for (size_t v = 0; pockets.marginal && v < voxels; v++)
        pockets.marginal[v] = opening[v] == AT || opening[v] == ABOVE;
    free(opening);
    return pockets;
}

Pockets find_pockets(const Potential *potential, const WidomJob *job, const WindowKernels *kernels,
                     float *map, double barrier)
{
    const Species *guest = &potential->model.species[job->guest];
    const double contact =
        is_bulky(guest) ? fmin(potential->model.cutoff,
                               fmax(potential_totals(potential, job->host, job->guest).size, 1))
                        : 0;
    Landscape land = {.job = job,
                      .kernels = kernels,
                      .probe = {potential, job->host, job->guest, contact, job->blur,
                                job->survey_reach, job->survey_offset},
                      .sure = surely_below(guest, barrier - job->temperature),
                      .low = barrier - job->temperature,
                      .high = barrier + job->temperature,
                      /* Half an ångström off a window's axis, the repulsion is up to three times
                         that on it. A molecule's map also misses its best orientation. */
                      .top = (is_molecule(guest) ? 8 : 3) *
                             (fabs(barrier) + job->temperature + ATTRACTION)};
    land.rows = rows_create(job);
    if (contact > 0)
        turn_to_fit(&land, map);
    landscape_drain(&land, map);
    char *opens = open_basins(&land, barrier);
    const Pockets pockets = mark_voxels(&land, opens, barrier);
    free(opens);
    landscape_free(&land);
    return pockets;
}

void pockets_free(Pockets *pockets)
{
    free(pockets->closed);
    free(pockets->marginal);
}
