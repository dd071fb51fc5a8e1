/* A guest's energy on a grid over each cell: the table /grid. */
#ifndef POREPIPE_GRID_LJGRID_H
#define POREPIPE_GRID_LJGRID_H

#include "base/compute.h"
#include "field/interactions.h"
#include "stream/column.h"

#define GRID_TABLE "/grid"

/* Points along a, b and c, with a row for each material. */
extern const Column GRID_SHAPE;

/* Stops unless there is one guest, with one site and no charge. */
void check_grid_guest(const Interactions *interactions);
void store_grids(Stream *stream, const Interactions *interactions, double spacing,
                 Compute *compute);

#endif
