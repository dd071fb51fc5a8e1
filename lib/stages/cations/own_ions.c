#include "stages/cations/own_ions.h"

#include "base/memory.h"
#include "model/zeolite.h"
#include "stages/cations/balance.h"

#include <stdlib.h>
#include <string.h>

/* Returns `kind_count` if it is of none. */
static int kind_of_atom(const Crystal *crystal, size_t atom, const IonOrder *order)
{
    int k = 0;
    while (k < order->kind_count && order->kinds[k].element != crystal->element[atom])
        k++;
    return k;
}

Crystal framework_of(const Crystal *crystal, const IonOrder *order)
{
    const bool has_loose_ions = order->keeps_places || (crystal->count && is_zeolite(crystal));
    uint8_t *loose = allocate(crystal->count, sizeof *loose);
    for (size_t i = 0; i < crystal->count; i++)
        loose[i] = is_mobile(crystal, i) ||
                   (has_loose_ions && kind_of_atom(crystal, i, order) < order->kind_count);
    const Crystal framework = crystal_without(crystal, loose);
    free(loose);
    return framework;
}

bool restore_ions(Crystal *host, const Crystal *crystal, const IonOrder *order, Fault *fault)
{
    if (host->count == crystal->count && crystal_is_charged(host))
        return REFUSE(fault, 0, "it has no %s to keep; leave out --keep-places to add ions",
                      element_symbol(order->kinds->element));
    IonOrder own = *order;
    own.given = own.kind_count;
    for (int k = 0; k < own.kind_count; k++)
        own.counts[k] = count_of_element(crystal, own.kinds[k].element);
    size_t next = host->count, counts[MOST_ION_KINDS];
    if (!add_ions(host, &own, 1, counts, fault))
        return false;
    for (int k = 0; k < own.kind_count; k++)
        for (size_t i = 0; i < crystal->count; i++)
            if (kind_of_atom(crystal, i, order) == k)
                memcpy(&host->position[3 * next++], &crystal->position[3 * i], 3 * sizeof(double));
    return true;
}
