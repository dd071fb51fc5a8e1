#include "forcefield/forcefield.h"

#include "base/memory.h"
#include "base/number.h"
#include "crystal/element.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void forcefield_free(ForceField *field)
{
    for (size_t i = 0; i < field->guest_count; i++)
        free(field->guests[i].sites);
    free(field->guests);
    free(field->hosts);
}

void forcefield_set_host(ForceField *field, HostType type)
{
    size_t i = 0;
    while (i < field->host_count && field->hosts[i].element != type.element)
        i++;
    if (i == field->host_count)
        field->hosts = reallocate(field->hosts, ++field->host_count, sizeof type);
    field->hosts[i] = type;
}

static size_t find_guest(const ForceField *field, const char *name)
{
    size_t i = 0;
    while (i < field->guest_count && strcasecmp(field->guests[i].name, name) != 0)
        i++;
    return i;
}

Guest *forcefield_set_guest(ForceField *field, const char *name, double mass)
{
    const size_t i = find_guest(field, name);
    if (i == field->guest_count)
        field->guests = reallocate(field->guests, ++field->guest_count, sizeof *field->guests);
    else
        free(field->guests[i].sites);
    Guest *guest = &field->guests[i];
    *guest = (Guest){.mass = mass};
    snprintf(guest->name, sizeof guest->name, "%s", name);
    return guest;
}

void guest_add_site(Guest *guest, GuestSite site)
{
    guest->sites = reallocate(guest->sites, guest->site_count + 1, sizeof site);
    guest->sites[guest->site_count++] = site;
}

const Guest *forcefield_guest(const ForceField *field, const char *name)
{
    const size_t found = find_guest(field, name);
    if (found < field->guest_count)
        return &field->guests[found];
    Text known = {0};
    for (size_t i = 0; i < field->guest_count; i++)
        text_add(&known, "%s%s", i ? ", " : "", field->guests[i].name);
    fail_usage("unknown guest '%s'; there are %s", name, text_of(&known));
}

void forcefield_assign(const ForceField *field, const Crystal *crystal, int *types)
{
    int of_element[ELEMENT_LIMIT];
    for (int element = 0; element < ELEMENT_LIMIT; element++)
        of_element[element] = -1;
    for (size_t i = 0; i < field->host_count; i++)
        of_element[field->hosts[i].element] = (int)i;
    for (size_t i = 0; i < crystal->count; i++) {
        types[i] = of_element[crystal->element[i]];
        if (types[i] < 0)
            fail("%s: the force field has no parameters for the element %s", crystal->name,
                 element_symbol(crystal->element[i]));
    }
}

LennardJones forcefield_pair(const ForceField *field, const GuestSite *site, size_t host)
{
    const LennardJones a = site->parameters, b = field->hosts[host].parameters;
    return (LennardJones){sqrt(a.epsilon * b.epsilon), (a.sigma + b.sigma) / 2};
}

static void add_parameters(Text *text, const char *keyword, const char *name, LennardJones values)
{
    text_add(text, "%s %s %s %s", keyword, name, exact_numeral(values.epsilon).text,
             exact_numeral(values.sigma).text);
}

char *forcefield_text(const ForceField *field, const Guest *guest)
{
    Text text = {0};
    for (size_t i = 0; i < field->host_count; i++) {
        add_parameters(&text, "element", field->hosts[i].name, field->hosts[i].parameters);
        text_add(&text, "\n");
    }
    text_add(&text, "guest %s %s\n", guest->name, exact_numeral(guest->mass).text);
    for (size_t i = 0; i < guest->site_count; i++) {
        add_parameters(&text, "site", guest->sites[i].name, guest->sites[i].parameters);
        text_add(&text, "\n");
    }
    return text.data;
}
