/* One guest's self-diffusivity, from how far its molecules have spread, along each axis. */
#ifndef POREPIPE_ADVANCE_SPREAD_H
#define POREPIPE_ADVANCE_SPREAD_H

#include "stages/advance/diffusion.h"

enum { LAGS = 4 }; /* of 1, 2, 4 and all the segments */

/* Sums over tracks. Groups must be independent of each other; the tracks of one need not be. */
typedef struct {
    double tracks, square[LAGS][3];
} SpreadGroup;

typedef struct {
    SpreadGroup *groups;
    size_t count;
} Spread;

/* In m²/s. A guest that has no value may have a bound. */
typedef struct {
    double value, error, along[3], below;
    double bias;   /* by which longer lags surely disagree, at least */
    double travel; /* the mean square displacement over all the segments, in Å² */
    Status status;
} Diffusion;

Spread spread_create(size_t groups);
void spread_add(Spread *spread, size_t group, const Track *track);
Diffusion diffusion_of(const Spread *spread, double segment_time);
Diffusion no_diffusion(Status status);
/* Whether its bound shows that a run of `time` ps would give no value either. */
bool is_out_of_reach(const Diffusion *found, double time);

#endif
