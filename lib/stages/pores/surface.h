/* The area that the centre of a probe traces as it rolls over a host's atoms. */
#ifndef POREPIPE_PORES_SURFACE_H
#define POREPIPE_PORES_SURFACE_H

#include "stages/pores/network.h"

/* In Å² a cell. */
typedef struct {
    double open, closed;
} Surface;

/* The network must have admitted this probe, and no smaller one. */
Surface measure_surface(Network *network, double probe_radius);

#endif
