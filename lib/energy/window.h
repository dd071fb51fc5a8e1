/* Exact energies for the planners: how low a guest can get in a window, and what it meets at
   points. They use no random numbers, so what is blocked does not depend on the seed. */
#ifndef POREPIPE_ENERGY_WINDOW_H
#define POREPIPE_ENERGY_WINDOW_H

#include "energy/potential_plan.h"

/* A guest in a host. */
typedef struct {
    const Potential *potential;
    int host, guest;
    /* For a bulky guest, few of whose orientations fit: the distance in Å inside which atoms repel
       its sites, so that those atoms alone can pick them out. 0 for any other. */
    double contact;
    float blur; /* see pair.h */
    /* Atoms beyond `reach` hardly move a minimum, so a search puts `offset` in their place. */
    float reach, offset;
} Probe;

/* A small disc across the way that the guest would go, or a ball if `normal` is zeros. In Å. */
typedef struct {
    double centre[3], normal[3], radius;
} Window;

/* In K. A search stops at an energy below `enough`, or when it has no hope of one below `high`.
   Neither changes which poses it tries until then. From `low` to `high`, its result is exact. */
typedef struct {
    double enough, low, high;
} Wanted;

typedef struct {
    double place[3], energy;
} Lowest;

typedef struct {
    /* Searches the window, and all orientations. */
    Lowest (*lowest)(const Probe *probe, const Window *window, Wanted wanted);
    /* Of a guest of one site, or of a bulky one turned to fit, at fractional places that lie within
       `half` of `centre`. */
    void (*energies)(const Probe *probe, const double centre[3], const double half[3],
                     const double *fraction, size_t count, double *energy);
} WindowKernels;

#endif
