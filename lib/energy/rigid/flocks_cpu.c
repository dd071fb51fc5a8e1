/* Rigid molecules on the CPU. Compiled once for each instruction set and precision. */
#include "base/memory.h"
#include "energy/box/supercell.h"
#include "energy/rigid/motion.h"

#include <stdlib.h>

/* With fewer, nearly all tiles meet. Bins are thinner along the last edge, where tiles end. */
enum { LEAST_TILED = 512, LAYERS = 8 };

/* Its arrays are NULL if tiles would not help. Charges meet as far as half the box. */
static Tiles tiles_for(const Flock *flock)
{
    Tiles tiles = {0};
    if (!flock->gas || flock->gas->charged || flock->count < LEAST_TILED)
        return tiles;
    size_t bins = (size_t)flock->gas->count;
    for (int k = 0; k < 3; k++) {
        tiles.reach[k] = (real)(flock->gas->cutoff / box_width(&flock->box, k));
        tiles.bins[k] = cutoffs_across(&flock->box, k, flock->gas->cutoff) * (k == 2 ? LAYERS : 1);
        bins *= (size_t)tiles.bins[k];
    }
    tiles.start = allocate(bins + 1, sizeof *tiles.start);
    tiles.slot = allocate((size_t)flock->count, sizeof *tiles.slot);
    tiles.tile = allocate((size_t)(flock->gas->most_sites * flock->capacity / LANES), sizeof(Tile));
    return tiles;
}

static void fly(const Bodies *bodies, Flock *flocks, const Flock *on_host, int count)
{
#pragma omp parallel for schedule(dynamic)
    for (int f = 0; f < count; f++) {
        Flock own = on_host[f];
        Tiles tiles = tiles_for(&own);
        own.tiles = tiles.slot ? &tiles : NULL;
        fly_flock(bodies, &own, &flocks[f]);
        free(tiles.start);
        free(tiles.slot);
        free(tiles.tile);
    }
}

const FlockKernels KERNEL_NAME(flocks) = {fly};
