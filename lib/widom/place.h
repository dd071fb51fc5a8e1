/* Draws places for a one-site guest by their Boltzmann weight, in a host's open pores. */
#ifndef POREPIPE_WIDOM_PLACE_H
#define POREPIPE_WIDOM_PLACE_H

#include "base/compute.h"
#include "crystal/crystal.h"
#include "formulas/field.h"

typedef struct {
    double temperature, barrier; /* the barrier in units of T */
    uint64_t key;
    size_t count;
} Placement;

/* For the field's first host and guest. Returns three numbers a place, or NULL if no pore is
   open. */
double *place_by_weight(const Field *field, const Crystal *crystal, const Compute *compute,
                        const Placement *placement);

#endif
