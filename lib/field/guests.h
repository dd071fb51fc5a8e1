/* The guests' part of a Field. */
#ifndef POREPIPE_FIELD_GUESTS_H
#define POREPIPE_FIELD_GUESTS_H

#include "field/interactions.h"
#include "formulas/field.h"

void field_add_guests(Field *field, const Interactions *interactions);

/* How far from a guest's centre a host atom can matter, for the guest that reaches furthest. */
double longest_reach(const Interactions *interactions);

#endif
