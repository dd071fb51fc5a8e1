#include "model/ions.h"

#include "base/memory.h"
#include "crystal/bonds.h"
#include "crystal/chemistry.h"
#include "model/typing.h"
#include "model/zeolite.h"

#include <string.h>

enum { HALOGENS = 17 };

static const double CLOSEST = 1.3; /* Å, from an ion to any atom */

bool may_be_ion(int element)
{
    return element &&
           (is_metal(element) ? !is_hidden(element) : table_place(element).group == HALOGENS);
}

int valence_of(int element)
{
    const int group = table_place(element).group;
    return group <= 2 ? group : group == HALOGENS ? -1 : 0;
}

const HostType *ion_type(const ForceField *field, const Ion *ion, Fault *fault)
{
    Crystal alone = {.count = 1, .element = &(uint8_t){(uint8_t)ion->element}};
    list_add(&alone.labels, ion->label);
    int type;
    const bool found = forcefield_assign(field, &alone, &type, fault);
    list_free(&alone.labels);
    return found ? &field->hosts[type] : NULL;
}

bool ions_have_room(const Crystal *crystal, const char *advice, Fault *fault)
{
    Binned binned = bin_atoms(crystal);
    bool sound = true;
    for (size_t i = 0; sound && i < crystal->count; i++) {
        if (!is_mobile(crystal, i))
            continue;
        for (Search near = search_near(&binned, &crystal->position[3 * i], CLOSEST);
             sound && search_next(&near);)
            sound =
                (size_t)near.index == i ||
                REFUSE(fault, 0, "an ion of %s is %.2g A from %s; %s", list_at(&crystal->labels, i),
                       near.distance, list_at(&crystal->labels, (size_t)near.index), advice);
    }
    binned_free(&binned);
    return sound;
}

int model_add_ion(Model *model, const Ion *ion, const HostType *type)
{
    /* With no mass, it is classical, as any atom of a host is. */
    Guest *guest = allocate(1, sizeof *guest);
    *guest = (Guest){.sites = allocate(1, sizeof(GuestSite)), .site_count = 1, .built_in = true};
    guest->sites->charge = ion->charge;
    guest->sites->ion_type = (size_t)(type - model->forcefield.hosts) + 1;
    /* RASPA's ions often have given pairs alone. */
    if (strcmp(type->parameters.unmodelled, UNDEFINED) != 0)
        guest->sites->parameters = type->parameters;
    memcpy(guest->name, ion->label, NAME_SIZE);
    memcpy(guest->sites->name, ion->label, NAME_SIZE);
    model->guests = reallocate(model->guests, model->guest_count + 1, sizeof(const Guest *));
    model->guests[model->guest_count++] = guest;
    interactions_free(&model->interactions);
    model->interactions = interactions_of(model);
    return (int)model->guest_count - 1;
}
