/* Whether a guest can cross a given place below a given energy. */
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
} WindowKernels;

#endif
