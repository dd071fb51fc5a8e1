#include "stages/cations/own_ions.h"

#include "base/memory.h"
#include "model/zeolite.h"
#include "stages/cations/balance.h"

#include <stdlib.h>
#include <string.h>

/* Negative if it is of none. */
static int kind_of_atom(const Crystal *crystal, size_t atom, const IonOrder *order)
{
    int k = order->kind_count - 1;
    while (k >= 0 && order->kinds[k].element != crystal->element[atom])
        k--;
    return k;
}

/* The element of an earlier run's ions that the order does not name; or NULL. */
static const char *unnamed_ion(const Crystal *crystal, const IonOrder *order)
{
    for (size_t i = 0; i < crystal->count; i++)
        if (is_mobile(crystal, i) && kind_of_atom(crystal, i, order) < 0)
            return element_symbol(crystal->element[i]);
    return NULL;
}

static bool has_loose_ions(const Crystal *crystal, const IonOrder *order)
{
    return order->keeps_places || (crystal->count && is_zeolite(crystal));
}

Crystal framework_of(const Crystal *crystal, const IonOrder *order)
{
    const bool are_loose = has_loose_ions(crystal, order);
    uint8_t *loose = allocate(crystal->count, sizeof *loose);
    for (size_t i = 0; i < crystal->count; i++)
        loose[i] = is_mobile(crystal, i) || (are_loose && kind_of_atom(crystal, i, order) >= 0);
    const Crystal framework = crystal_without(crystal, loose);
    free(loose);
    return framework;
}

/* The ions of one kind have one charge, so it is their mean. */
static IonOrder order_of_own(const Crystal *crystal, const IonOrder *order, bool keeps_charges)
{
    IonOrder own = *order;
    own.given = own.kind_count;
    for (int k = 0; k < own.kind_count; k++) {
        double charge = 0;
        for (size_t i = 0; i < crystal->count; i++)
            charge += kind_of_atom(crystal, i, order) == k ? crystal->charge[i] : 0;
        own.counts[k] = count_of_element(crystal, own.kinds[k].element);
        if (keeps_charges && charge != 0)
            own.kinds[k].charge = charge / (double)own.counts[k];
    }
    return own;
}

bool restore_ions(Crystal *host, const Crystal *crystal, const IonOrder *order, bool keeps_charges,
                  Fault *fault)
{
    const char *unnamed = unnamed_ion(crystal, order);
    if (unnamed)
        return REFUSE(fault, 0, "it has ions of %s too; add that to --ion", unnamed);
    if (host->count == crystal->count && crystal_is_charged(host))
        return REFUSE(fault, 0, "it has no %s to keep; leave out --keep-places to add ions",
                      element_symbol(order->kinds->element));
    const IonOrder own = order_of_own(crystal, order, keeps_charges);
    size_t next = host->count, counts[MOST_ION_KINDS];
    if (!add_ions(host, &own, 1, counts, fault))
        return false;
    for (int k = 0; k < own.kind_count; k++)
        for (size_t i = 0; i < crystal->count; i++)
            if (kind_of_atom(crystal, i, order) == k)
                memcpy(&host->position[3 * next++], &crystal->position[3 * i], 3 * sizeof(double));
    return true;
}

char *fate_of_own_ions(const Crystal *crystal, const IonOrder *order)
{
    const char *unnamed = unnamed_ion(crystal, order);
    if (unnamed)
        return string_format("loses its ions of %s, which --ion does not name", unnamed);
    for (size_t i = 0; !order->keeps_places && i < crystal->count; i++)
        if (!is_mobile(crystal, i) && kind_of_atom(crystal, i, order) >= 0)
            return string_format(
                "has %s of its own, which %s; with --keep-places, those atoms are the ions",
                element_symbol(crystal->element[i]),
                has_loose_ions(crystal, order) ? "is replaced" : "stays still beside the new ions");
    return NULL;
}
