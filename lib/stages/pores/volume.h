/* The volume that a probe can occupy (Ongari et al., Langmuir 33, 14529, 2017), and how it is
   shared among sizes of pore. A point's size is that of the largest ball that holds it and no atom
   (Gelb and Gubbins, Langmuir 15, 305, 1999). */
#ifndef POREPIPE_PORES_VOLUME_H
#define POREPIPE_PORES_VOLUME_H

#include "base/number.h"
#include "stages/pores/network.h"

#define SIZE_BIN 0.1 /* Å of diameter */

/* In Å³ a cell. */
typedef struct {
    double open, closed;
    NumberList of_size; /* the open volume in each bin from 0, up to the last that has any */
} Volume;

/* The network must have admitted this probe, and no smaller one. */
Volume measure_volume(Network *network, double probe_radius);

#endif
