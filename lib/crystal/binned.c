#include "crystal/binned.h"

#include "base/memory.h"

#include <stdlib.h>

Cell grid_cell(const BinGrid *grid)
{
    Cell cell;
    memcpy(cell.axis, grid->axis, sizeof cell.axis);
    return cell;
}

size_t bin_count(const BinGrid *grid)
{
    return (size_t)grid->bins[0] * (size_t)grid->bins[1] * (size_t)grid->bins[2];
}

double cut_cell(const Cell *cell, double longest, int pieces[3])
{
    const Cell reduced = cell_reduced(cell);
    for (int k = 0; k < 3; k++)
        pieces[k] = (int)ceil(sqrt(dot(reduced.axis[k], reduced.axis[k])) / longest);
    return (double)pieces[0] * pieces[1] * pieces[2];
}

BinGrid bin_grid(const Cell *cell, size_t points, double size)
{
    const Cell reduced = cell_reduced(cell), normals = cell_normals(&reduced);
    BinGrid grid;
    memcpy(grid.axis, reduced.axis, sizeof grid.axis);
    memcpy(grid.normal, normals.axis, sizeof grid.normal);
    do {
        for (int k = 0; k < 3; k++) {
            grid.inverse_width[k] = sqrt(dot(grid.normal[k], grid.normal[k]));
            /* Runs lie along axis 0, where finer bins trim them at no cost. */
            const double bins = (k == 0 ? 3 : 1) / (size * grid.inverse_width[k]);
            grid.bins[k] = (int)fmax(1, round(bins));
        }
        size *= 1.5;
    } while (bin_count(&grid) > 8 * points + 64);
    return grid;
}

/* Gives the fractional coordinates of the image of `position` in the grid's cell, and that
   image. */
static void fold_into_cell(const BinGrid *grid, const double position[3], double fraction[3],
                           double image[3])
{
    for (int k = 0; k < 3; k++)
        fraction[k] = dot(grid->normal[k], position);
    wrap_fraction(fraction);
    for (int k = 0; k < 3; k++)
        image[k] = fraction[0] * grid->axis[0][k] + fraction[1] * grid->axis[1][k] +
                   fraction[2] * grid->axis[2][k];
}

static int bin_of(const BinGrid *grid, const double position[3], double image[3])
{
    double fraction[3];
    fold_into_cell(grid, position, fraction, image);
    int bin = 0;
    for (int k = 2; k >= 0; k--)
        bin = bin * grid->bins[k] + (int)(fraction[k] * grid->bins[k]);
    return bin;
}

Binned binned_create(const BinGrid *grid, const double *position, size_t count)
{
    const size_t bins = bin_count(grid);
    const Binned binned = {*grid, allocate(bins + 2, sizeof(int)), allocate(count, sizeof(int)),
                           allocate(count, 3 * sizeof(double)), count};
    /* A counting sort. The counts sit two places up, so that filling leaves the starts in place. */
    double image[3];
    for (size_t i = 0; i < count; i++)
        binned.bin_start[bin_of(grid, &position[3 * i], image) + 2]++;
    for (size_t bin = 2; bin < bins + 2; bin++)
        binned.bin_start[bin] += binned.bin_start[bin - 1];
    for (size_t i = 0; i < count; i++) {
        const size_t slot = (size_t)binned.bin_start[bin_of(grid, &position[3 * i], image) + 1]++;
        binned.original[slot] = (int)i;
        memcpy(&binned.position[3 * slot], image, sizeof image);
    }
    return binned;
}

void binned_free(Binned *binned)
{
    free(binned->bin_start);
    free(binned->original);
    free(binned->position);
}

Search search_near(const Binned *binned, const double place[3], double reach)
{
    Search search = {.binned = binned, .reach = reach};
    const double point[3] = {0};
    double fraction[3];
    fold_into_cell(&binned->grid, place, fraction, search.place);
    search.walk = bin_walk(&binned->grid, fraction, point, reach);
    return search;
}

bool search_next(Search *search)
{
    const Binned *binned = search->binned;
    AtomRun *run = &search->run;
    do {
        while (run->first < run->end) {
            const size_t slot = (size_t)run->first++;
            for (size_t k = 0; k < 3; k++)
                search->offset[k] =
                    binned->position[3 * slot + k] + run->shift[k] - search->place[k];
            const double square = dot(search->offset, search->offset);
            if (square < search->reach * search->reach) {
                search->index = binned->original[slot];
                search->distance = sqrt(square);
                return true;
            }
        }
    } while (bin_walk_next(&search->walk, &binned->grid, binned->bin_start, run));
    return false;
}
