/* Exact energies for the planners: whether a guest can cross a window, and what it meets at
   points. */
#ifndef POREPIPE_FIELD_WINDOW_H
#define POREPIPE_FIELD_WINDOW_H

#include "formulas/field.h"

/* A small disc, across the way that the guest would go. Cartesian, in Å. */
typedef struct {
    double centre[3], normal[3], radius;
} Window;

typedef struct {
    /* Searches the disc, and all orientations, for an energy below `limit`. It uses no random
       numbers, so what is blocked does not depend on the seed. */
    bool (*passable)(const Field *field, int host, int guest, const Window *window, double limit);
    /* Of the field's first guest, of one site, in its first host, at fractional places that lie
       within `half` of `centre`. */
    void (*energies)(const Field *field, const double centre[3], const double half[3],
                     const double *fraction, size_t count, double *energy);
} WindowKernels;

#endif
