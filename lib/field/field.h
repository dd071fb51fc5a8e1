/* Builds the arrays from which kernels compute a guest's energy in a host. */
#ifndef POREPIPE_FIELD_FIELD_H
#define POREPIPE_FIELD_FIELD_H

#include "field/interactions.h"
#include "formulas/field.h"

/* Host i is crystal i, and guest j is guest j. A crystal with no atoms gets an empty place. */
Field field_create(const Interactions *interactions, const Crystal *crystals, size_t count);
void field_free(Field *field);

bool has_mesh(const FieldHost *host);

/* Whether `most_neighbors` allows for a search from a box of these fractional half-widths. */
bool box_is_small(const BinGrid *grid, const double half[3]);

/* Sums over every pair of a guest's site and an atom of the host's cell. */
typedef struct {
    double c12, c6; /* per Å³ */
    double size;    /* the largest σ */
} PairTotals;

PairTotals field_totals(const Field *field, int host, int guest);
/* The guest's mean energy from all atoms beyond `distance`, were they spread evenly. */
double tail_beyond(const PairTotals *totals, double distance);

bool has_parameters(const ForceField *forcefield, const Crystal *crystal, Fault *fault);

#endif
