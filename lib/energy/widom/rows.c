#include "energy/widom/rows.h"

#include "base/memory.h"
#include "energy/widom/halo.h"

#include <stdlib.h>

Rows rows_create(const WidomJob *job)
{
    Rows rows = {.count = 1};
    for (int k = 0; k < 3; k++) {
        rows.size[k] = job->tiles[k] * TILE_SIDE;
        rows.step[2 * k] = -rows.count;
        rows.step[2 * k + 1] = rows.count;
        rows.count *= rows.size[k] + 2;
        rows.part[k] = (int *)allocate((size_t)rows.size[k] + 2, sizeof(int)) + 1;
        for (int coordinate = -1; coordinate <= rows.size[k]; coordinate++)
            rows.part[k][coordinate] = index_part(job, k, coordinate);
    }
    return rows;
}

void rows_free(Rows *rows)
{
    for (int k = 0; k < 3; k++)
        free(rows->part[k] - 1);
}

float *rows_of_map(const Rows *rows, const float *map)
{
    float *entries = reallocate(NULL, (size_t)rows->count, sizeof *entries), *row = entries + 1;
    const int length = rows->size[0];
    for (int z = -1; z <= rows->size[2]; z++)
        for (int y = -1; y <= rows->size[1]; y++, row += length + 2) {
            const float *from = &map[rows->part[1][y] + rows->part[2][z]];
            for (int first = 0; first < length; first += TILE_SIDE, from += TILE_VOXELS)
                for (int x = 0; x < TILE_SIDE; x++)
                    row[first + x] = from[spread_bits(x)];
            row[-1] = row[length - 1];
            row[length] = row[0];
        }
    return entries;
}

void rows_repeat_in_rim(const Rows *rows, uint8_t *entries)
{
    for (int k = 0; k < 3; k++) {
        const size_t layer = (size_t)rows->step[2 * k + 1], cell = layer * (size_t)rows->size[k];
        for (uint8_t *low = entries; low < entries + rows->count; low += cell + 2 * layer) {
            memcpy(low, low + cell, layer);
            memcpy(low + cell + layer, low + layer, layer);
        }
    }
}

void rows_to_map(const Rows *rows, const uint8_t *entries, uint8_t *restrict map)
{
    for (int z = 0; z < rows->size[2]; z++)
        for (int y = 0; y < rows->size[1]; y++) {
            const uint8_t *row = &entries[row_index(rows, (const int[3]){0, y, z})];
            uint8_t *to = &map[rows->part[1][y] + rows->part[2][z]];
            for (int first = 0; first < rows->size[0]; first += TILE_SIDE, to += TILE_VOXELS)
                for (int x = 0; x < TILE_SIDE; x++)
                    to[spread_bits(x)] = row[first + x];
        }
}
