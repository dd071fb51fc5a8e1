/* Makes the table of poses in which a guest binds to its own kind; see beside.h. */
#ifndef POREPIPE_GCMC_PARTNERS_H
#define POREPIPE_GCMC_PARTNERS_H

#include "device/arrays.h"
#include "stages/gcmc/plan.h"

/* In K, of the best bond between two rigid molecules. `sites` stand for the Model's own. */
double bond_strength(const Interactions *model, const Site *sites, int species);

/* On the device. */
const Partners *send_partners(DeviceMemory *memory, const Interactions *model, const Site *sites,
                              int species);

#endif
