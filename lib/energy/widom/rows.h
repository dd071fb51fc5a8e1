/* A job's voxels in plain rows, x fastest, inside a *rim* of one more on every side. A neighbour is
   then always the same distance away in memory, so that loops over neighbours make vectors. */
#ifndef POREPIPE_WIDOM_ROWS_H
#define POREPIPE_WIDOM_ROWS_H

#include "energy/widom/plan.h"

/* The six directions are 2·axis for down, and one more for up. */
enum { DIRECTIONS = 6 };

typedef struct {
    int size[3], count; /* of the cell; of all entries, with the rim */
    int step[DIRECTIONS];
    int *part[3]; /* index_part of each coordinate, from −1 */
} Rows;

Rows rows_create(const WidomJob *job);
void rows_free(Rows *rows);

/* Coordinates run from −1 to `size`. */
static inline int row_index(const Rows *rows, const int at[3])
{
    return at[0] + 1 + (at[1] + 1) * rows->step[3] + (at[2] + 1) * rows->step[5];
}

static inline void row_coordinates(const Rows *rows, int index, int at[3])
{
    at[0] = index % rows->step[5] % rows->step[3] - 1;
    at[1] = index % rows->step[5] / rows->step[3] - 1;
    at[2] = index / rows->step[5] - 1;
}

/* The rim repeats the far side of the cell. The caller frees the result. */
float *rows_of_map(const Rows *rows, const float *map);
void rows_repeat_in_rim(const Rows *rows, uint8_t *entries);
/* Puts the cell's entries in the map's order. */
void rows_to_map(const Rows *rows, const uint8_t *entries, uint8_t *map);

#endif
