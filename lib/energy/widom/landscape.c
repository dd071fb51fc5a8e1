#include "energy/widom/landscape.h"

#include "base/memory.h"

#include <float.h>
#include <stdlib.h>

enum { SAME_PASS = 2 /* voxels */, UNKNOWN = NOWHERE - 1, BORDERS_AT_ONCE = 3 * 512 };

/* One of the rim is a voxel of the cell, in another image. */
static Voxel voxel_at(const Landscape *land, int index)
{
    Voxel voxel = {0};
    row_coordinates(&land->rows, index, voxel.at);
    for (int k = 0; k < 3; k++) {
        const int beyond = (voxel.at[k] == land->rows.size[k]) - (voxel.at[k] < 0);
        voxel.at[k] -= beyond * land->rows.size[k];
        voxel.image += beyond * image_step(k);
    }
    return voxel;
}

static int add_copy(Landscape *land, Placed copy)
{
    land->copies = reserve(land->copies, &land->copy_capacity, land->copy_count + 1, sizeof copy);
    land->copies[land->copy_count] = copy;
    return (int)land->copy_count++;
}

static int add_basin(Landscape *land, Voxel bottom)
{
    land->basins =
        reserve(land->basins, &land->basin_capacity, land->basin_count + 1, sizeof(Basin));
    land->basins[land->basin_count] = (Basin){bottom, {.energy = NAN}};
    return add_copy(land, (Placed){(int)land->basin_count++, 0});
}

/* A tie drains down an axis. The rim at the foot of each is raised a hair, lest a flat row drain
   round and round. */
static void find_downhill(const Rows *rows, float *restrict energy, int *restrict downhill)
{
    const int row = rows->step[3], plane = rows->step[5], end = rows->count - plane;
    for (int k = 0; k < 3; k++) {
        const int layer = rows->step[2 * k + 1];
        for (int first = 0; first < rows->count; first += layer * (rows->size[k] + 2))
            for (int i = first; i < first + layer; i++)
                energy[i] += fabsf(energy[i]) * FLT_EPSILON + FLT_MIN;
    }
    const int step[DIRECTIONS] = {-1, 1, -row, row, -plane, plane};
    for (int i = plane; i < end; i++) {
        float lowest = energy[i];
        int way = NOWHERE;
        UNROLL
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            const float beside = energy[i + step[direction]];
            way = (direction % 2 ? beside < lowest : beside <= lowest) ? direction : way;
            lowest = beside < lowest ? beside : lowest;
        }
        downhill[i] = way;
    }
}

static void find_lowland(Landscape *land)
{
    const Rows rows = land->rows;
    const float *energy = land->energy, top = (float)land->top;
    int *lowland = land->lowland, *copy_of = land->copy_of, count = 0;
    for (int i = 0; i < rows.count; i++)
        copy_of[i] = energy[i] < top ? UNKNOWN : NOWHERE;
    for (int z = 0; z < rows.size[2]; z++)
        for (int y = 0; y < rows.size[1]; y++)
            for (int i = row_index(&rows, (const int[3]){0, y, z}), end = i + rows.size[0]; i < end;
                 i++) {
                lowland[count] = i;
                count += copy_of[i] == UNKNOWN;
            }
    land->lowland_count = count;
}

/* Returns where each voxel's way down ends: at a basin's bottom, or in the rim. */
static int *find_ends(const Landscape *land)
{
    const int *lowland = land->lowland, count = land->lowland_count, all = land->rows.count;
    int *end = reallocate(NULL, (size_t)all, sizeof *end), step[1 + DIRECTIONS] = {0};
    memcpy(&step[-NOWHERE], land->rows.step, sizeof land->rows.step);
    for (int i = 0; i < all; i++)
        end[i] = i;
    for (int i = 0; i < count; i++)
        end[lowland[i]] += step[land->downhill[lowland[i]] - NOWHERE];
    /* Every sweep at least doubles the steps that have been taken. */
    for (int sweep = 0, moved = 1; moved; sweep++) {
        moved = 0;
        for (int i = 0; i < count; i++) {
            int *own = &end[lowland[sweep % 2 ? count - 1 - i : i]];
            const int farther = end[end[*own]];
            *own = end[farther];
            moved |= *own ^ farther;
        }
    }
    return end;
}

/* Finds the copy that lies at the end of a way. From the rim, the way goes on in the next cell. */
static void name_end(Landscape *land, const int *end, int first)
{
    Image image = 0;
    int index = first;
    while (land->copy_of[index] == UNKNOWN) {
        const Voxel voxel = voxel_at(land, index);
        if (voxel.image == 0)
            land->copy_of[index] = add_basin(land, voxel);
        image += voxel.image;
        index = end[index_of(land, voxel.at)];
    }
    const Placed basin = land->copies[land->copy_of[index]];
    land->copy_of[first] =
        image ? add_copy(land, (Placed){basin.region, basin.image + image}) : land->copy_of[index];
}

void landscape_drain(Landscape *land, const float *map)
{
    const size_t count = (size_t)land->rows.count;
    land->energy = rows_of_map(&land->rows, map);
    land->downhill = reallocate(NULL, count, sizeof *land->downhill);
    land->copy_of = reallocate(NULL, count, sizeof *land->copy_of);
    land->lowland = reallocate(NULL, count, sizeof *land->lowland);
    find_lowland(land);
    find_downhill(&land->rows, land->energy, land->downhill);
    int *end = find_ends(land);
    for (int i = 0, lowlands = land->lowland_count; i < lowlands; i++) {
        const int index = land->lowland[i];
        if (land->copy_of[end[index]] == UNKNOWN)
            name_end(land, end, end[index]);
        land->copy_of[index] = land->copy_of[end[index]];
    }
    free(end);
}

void landscape_free(Landscape *land)
{
    rows_free(&land->rows);
    free(land->energy);
    free(land->downhill);
    free(land->copy_of);
    free(land->lowland);
    free(land->copies);
    free(land->basins);
}

static Placed basin_at(const Landscape *land, const int at[3])
{
    return land->copies[land->copy_of[index_of(land, at)]];
}

/* Seen from the basin whose bottom comes first in the map, so that each pair has one form. */
static Pass pass_between(const Landscape *land, Voxel voxel, int direction, float level)
{
    const Voxel next = voxel_beside(land, voxel, direction);
    const Placed here = basin_at(land, voxel.at), there = basin_at(land, next.at);
    const Image apart = next.image + there.image - here.image;
    const int order = index_of(land, land->basins[there.region].bottom.at) -
                      index_of(land, land->basins[here.region].bottom.at);
    Pass pass = order > 0 || (order == 0 && apart > 0)
                    ? (Pass){voxel, direction, here.region, {there.region, apart}, level}
                    : (Pass){next, direction ^ 1, there.region, {here.region, -apart}, level};
    pass.voxel.image = -basin_at(land, pass.voxel.at).image;
    return pass;
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int lowest_first(const void *first, const void *second)
{
    const Pass *a = first, *b = second;
    int order = (a->level > b->level) - (a->level < b->level);
    for (int k = 0; k < 3 && !order; k++)
        order = compare(a->voxel.at[k], b->voxel.at[k]);
    return order ? order : compare(a->direction, b->direction);
}

static int compare_basins(const Pass *a, const Pass *b)
{
    return a->from != b->from             ? compare(a->from, b->from)
           : a->to.region != b->to.region ? compare(a->to.region, b->to.region)
                                          : compare(a->to.image, b->to.image);
}

static int by_basins(const void *first, const void *second)
{
    const int order = compare_basins(first, second);
    return order ? order : lowest_first(first, second);
}

static bool are_close(const Landscape *land, Voxel a, Voxel b)
{
    for (int k = 0; k < 3; k++)
        if (llabs(a.at[k] - b.at[k] + image_along(a.image - b.image, k) * land->rows.size[k]) >
            SAME_PASS)
            return false;
    return true;
}

/* Two basins meet along a whole surface, of which only the lowest points need a search. */
static size_t keep_lowest(const Landscape *land, Pass *passes, size_t count)
{
    qsort(passes, count, sizeof *passes, by_basins);
    size_t kept = count;
    for (size_t i = count; i-- > 0;) {
        bool lowest = true;
        for (size_t j = i; lowest && j-- > 0 && compare_basins(&passes[i], &passes[j]) == 0;)
            lowest = !are_close(land, passes[i].voxel, passes[j].voxel);
        if (lowest)
            passes[--kept] = passes[i];
    }
    memmove(passes, passes + kept, (count - kept) * sizeof *passes);
    qsort(passes, count - kept, sizeof *passes, lowest_first);
    return count - kept;
}

static bool joining_matters(const Regions *regions, Placed a, Placed b)
{
    return (a.region != b.region || a.image != b.image) &&
           !(regions->items[a.region].percolates && regions->items[b.region].percolates);
}

bool pass_matters(Regions *regions, const Pass *pass)
{
    const Placed from = regions_find(regions, (Placed){pass->from, 0});
    return joining_matters(regions, from, regions_find(regions, pass->to));
}

/* Where a voxel and the next in a direction may drain into different basins. */
typedef struct {
    int index, direction;
} Border;

/* Goes on through the lowland from `*next`, until `borders` is nearly full. */
static int find_borders(const Landscape *land, int *next, Border borders[restrict BORDERS_AT_ONCE])
{
    int count = 0, i = *next;
    for (; i < land->lowland_count && count + 3 <= BORDERS_AT_ONCE; i++) {
        const int index = land->lowland[i], here = land->copy_of[index];
        UNROLL
        for (int direction = 1; direction < DIRECTIONS; direction += 2) {
            const int there = land->copy_of[index + land->rows.step[direction]];
            borders[count] = (Border){index, direction};
            count += (there != NOWHERE) & (there != here);
        }
    }
    *next = i;
    return count;
}

/* The copy of the root that a voxel drains into, which may be in the rim. */
static Placed root_at(const Landscape *land, Regions *regions, int index)
{
    if (land->copy_of[index] != UNKNOWN)
        return regions_find(regions, land->copies[land->copy_of[index]]);
    const Voxel voxel = voxel_at(land, index);
    const Placed basin = basin_at(land, voxel.at);
    return regions_find(regions, (Placed){basin.region, basin.image + voxel.image});
}

Pass *landscape_passes(const Landscape *land, Regions *regions, size_t *count)
{
    size_t found = 0, capacity = 0;
    Pass *passes = reserve(NULL, &capacity, 1, sizeof *passes);
    /* Most borders are between copies that are already known to percolate. */
    bool *table = allocate(land->copy_count - (size_t)UNKNOWN, sizeof *table),
         *open = table - UNKNOWN;
    Border borders[BORDERS_AT_ONCE];
    for (int next = 0; next < land->lowland_count;)
        for (const Border *b = borders, *end = b + find_borders(land, &next, borders); b < end;
             b++) {
            const int beside = b->index + land->rows.step[b->direction];
            if (open[land->copy_of[b->index]] & open[land->copy_of[beside]])
                continue;
            const Placed from = root_at(land, regions, b->index),
                         to = root_at(land, regions, beside);
            open[land->copy_of[b->index]] = regions->items[from.region].percolates;
            open[land->copy_of[beside]] = regions->items[to.region].percolates;
            open[UNKNOWN] = false;
            if (!joining_matters(regions, from, to))
                continue;
            const float level = fmaxf(land->energy[b->index], land->energy[beside]);
            if (level < land->sure) {
                regions_join(regions, from, to);
                continue;
            }
            passes = reserve(passes, &capacity, found + 1, sizeof *passes);
            passes[found++] = pass_between(land, voxel_at(land, b->index), b->direction, level);
        }
    free(table);
    *count = 0;
    for (size_t i = 0; i < found; i++)
        if (pass_matters(regions, &passes[i]))
            passes[(*count)++] = passes[i];
    *count = keep_lowest(land, passes, *count);
    return passes;
}
