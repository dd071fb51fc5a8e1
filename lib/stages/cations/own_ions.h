/* The ions that a crystal comes with. */
#ifndef POREPIPE_CATIONS_OWN_IONS_H
#define POREPIPE_CATIONS_OWN_IONS_H

#include "stages/cations/cations.h"

/* Without an earlier run's ions, and without a zeolite's own atoms of the ions' elements. Where
   their places are kept, those of any host count. */
Crystal framework_of(const Crystal *crystal, const IonOrder *order);
/* Puts them back into its framework, as mobile ions. */
bool restore_ions(Crystal *host, const Crystal *crystal, const IonOrder *order, bool keeps_charges,
                  Fault *fault);
/* For a warning, if any is lost or stays still; or NULL. The caller frees it. */
char *fate_of_own_ions(const Crystal *crystal, const IonOrder *order);

#endif
