#include "stages/cations/balance.h"

#include "model/typing.h"
#include "model/zeolite.h"
#include "stages/cations/aluminium.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static const double SAME_CHARGE = 1e-3; /* e */

/* Unless the file has its own labels for them. */
static bool needs_oxygens_labelled(const Crystal *host, const ForceField *field)
{
    for (size_t i = 0; i < host->count; i++)
        if (strcasecmp(list_at(&host->labels, i), ALUMINIUM_OXYGEN) == 0)
            return false;
    return forcefield_find_host(field, ALUMINIUM_OXYGEN) ||
           forcefield_find_wildcard(field, ALUMINIUM_OXYGEN);
}

bool charge_framework(Crystal *host, const ForceField *field, bool substituted, ChargeFate *fate,
                      Fault *fault)
{
    if (substituted || needs_oxygens_labelled(host, field))
        label_oxygens(host);
    int *types = allocate(host->count, sizeof *types);
    bool sound = forcefield_assign(field, host, types, fault);
    size_t charged = 0;
    while (sound && charged < host->count && field->hosts[types[charged]].charge != 0)
        charged++;
    const bool has_all = charged == host->count, had_own = uses_own_charges(field, host);
    if (sound && substituted && (!has_all || field->charges == CHARGES_CRYSTAL))
        sound = has_all
                    ? REFUSE(fault, 0, "--si-al cannot keep the crystal's own charges")
                    : REFUSE(fault, 0,
                             "--si-al needs a force field with charges, and this has none for %s",
                             list_at(&host->labels, charged));
    *fate = CHARGES_KEPT;
    if (sound && (!had_own || (has_all && field->charges == CHARGES_AUTO))) {
        *fate = CHARGES_GIVEN;
        for (size_t i = 0; i < host->count; i++) {
            const double charge = field->hosts[types[i]].charge;
            if (had_own && !substituted && fabs(charge - host->charge[i]) > SAME_CHARGE)
                *fate = CHARGES_REPLACED;
            host->charge[i] = charge;
        }
        host->extrapolated = false;
    }
    if (sound && !uses_own_charges(&(ForceField){.charges = CHARGES_AUTO}, host))
        sound = REFUSE(fault, 0,
                       "neither it nor the force field has charges; run charges first, with "
                       "--net-charge if the crystal lacks its ions");
    host->has_charges = true;
    free(types);
    return sound;
}

bool add_ions(Crystal *host, const IonOrder *order, int cells, size_t *counts, Fault *fault)
{
    const double bare = crystal_net_charge(host);
    const Ion *last = &order->kinds[order->kind_count - 1];
    double left = bare, total = 0;
    for (int k = 0; k < order->kind_count; k++) {
        const double count = k < order->given ? (double)order->counts[k] * cells
                                              : fmax(0, round(-left / last->charge));
        if ((total += count) > MOST_IONS)
            return REFUSE(fault, 0, "it needs more ions than the limit of %d", MOST_IONS);
        counts[k] = (size_t)count;
        left += count * order->kinds[k].charge;
    }
    for (int k = 0; k < order->kind_count; k++)
        for (size_t n = 0; n < counts[k]; n++)
            crystal_add_ion(host, order->kinds[k].label, order->kinds[k].element,
                            order->kinds[k].charge);
    return !crystal_is_charged(host) ||
           REFUSE(fault, 0,
                  "its framework has a charge of %.6g e, and with %g ions (%s has %g e) the cell "
                  "still has %.4g e; it must be neutral%s",
                  bare, total, last->label, last->charge, left,
                  order->keeps_places
                      ? ". If their sites are partly occupied, leave out --keep-places"
                      : "");
}
