/* A framework's charges, and the ions that cancel them. */
#ifndef POREPIPE_CATIONS_BALANCE_H
#define POREPIPE_CATIONS_BALANCE_H

#include "stages/cations/cations.h"

/* A framework keeps its own, is given the force field's, or has different ones replaced by them. */
typedef enum { CHARGES_KEPT, CHARGES_GIVEN, CHARGES_REPLACED } ChargeFate;

/* An ion's charge belongs with those of its force field, so the framework takes those too if it
   can. One that is `substituted` must. */
bool charge_framework(Crystal *host, const ForceField *field, bool substituted, ChargeFate *fate,
                      Fault *fault);
/* Adds the ions as its last atoms, with no places yet, and fills in the `counts` of each kind. It
   is `cells` of the input's. */
bool add_ions(Crystal *host, const IonOrder *order, int cells, size_t *counts, Fault *fault);

#endif
