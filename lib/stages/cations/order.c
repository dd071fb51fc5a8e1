/* From the options to the ions that are wanted, and their model. */
#include "base/number.h"
#include "base/textfile.h"
#include "crystal/element.h"
#include "stages/cations/cations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Ion ion_named(const char *name)
{
    const int symbol = element_of_symbol(name, strlen(name));
    Ion ion = {.element = symbol ? symbol : element_of_label(name, &(bool){false})};
    if (!may_be_ion(ion.element) || strlen(name) >= NAME_SIZE || strpbrk(name, " \t\n"))
        fail_usage("--ion takes a metal or a halogen by its symbol, or a type that starts with it, "
                   "such as Na; not '%s'",
                   name);
    snprintf(ion.label, sizeof ion.label, "%s", symbol ? element_symbol(symbol) : name);
    return ion;
}

static void add_kind(IonOrder *order, const char *name)
{
    const ForceField *field = &order->model.forcefield;
    Ion ion = ion_named(name);
    for (int k = 0; k < order->kind_count; k++) {
        if (strcmp(order->kinds[k].label, ion.label) == 0)
            fail_usage("--ion names %s twice", ion.label);
        if (order->keeps_places && order->kinds[k].element == ion.element)
            fail_usage("--keep-places takes one --ion of each element");
    }
    Fault fault;
    const HostType *type = ion_type(field, &ion, &fault);
    if (!type)
        fail("%s", fault.cause);
    ion.charge = type->charge != 0 || field->charges == CHARGES_TYPES ? type->charge
                                                                      : valence_of(ion.element);
    if (ion.charge == 0 || order->model.no_charges)
        fail("the force field gives %s no charge; lay a file that does over it", ion.label);
    model_add_ion(&order->model, &ion, type);
    order->kinds[order->kind_count++] = ion;
}

/* Returns how many there are. */
static size_t read_counts(const char *given, size_t counts[MOST_ION_KINDS])
{
    char *copy = given ? string_format("%s", given) : NULL;
    size_t found = 0;
    for (char *rest = copy, *item; (item = strsep(&rest, ",")); found++) {
        uint64_t count;
        if (!parse_count(trim_blanks(item), &count) || count > MOST_IONS)
            fail_usage("--count takes whole numbers from 0 to %d, not '%s'", MOST_IONS, item);
        if (found < MOST_ION_KINDS)
            counts[found] = count;
    }
    free(copy);
    return found;
}

IonOrder order_read(const CationOptions *options)
{
    IonOrder order = {.keeps_places = options->keep_places};
    const size_t kinds = options->ions.count, given = read_counts(options->counts, order.counts);
    if (kinds > MOST_ION_KINDS)
        fail_usage("--ion takes up to %d kinds", MOST_ION_KINDS);
    if (options->keep_places && (given || options->ratio > 0))
        fail_usage("--keep-places cannot be given with %s", given ? "--count" : "--si-al");
    if (given > kinds || (given + 1 < kinds && !options->keep_places))
        fail_usage("--count needs a number for each --ion, or for each but the last");
    if (options->ratio > 0 && options->ratio < 1)
        fail_usage("--si-al cannot be below 1, or two aluminium atoms would share an oxygen");
    ModelOptions model = options->model;
    model.stored = model.forcefields.count ? NULL : "base trappe-zeo";
    order.model = model_create(&model);
    order.given = (int)given;
    for (size_t k = 0; k < kinds; k++)
        add_kind(&order, list_at(&options->ions, k));
    return order;
}
