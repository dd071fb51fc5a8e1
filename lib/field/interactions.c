#include "field/interactions.h"

#include "base/memory.h"
#include "base/output.h"
#include "crystal/materials.h"
#include "forcefield/load.h"
#include "forcefield/native.h"

#include <stdlib.h>

Interactions interactions_create(const InteractionOptions *options)
{
    TextList names = {0};
    Interactions result = {.forcefield = forcefield_load(options->stored, &options->forcefields,
                                                         &options->guests, &names),
                           .no_charges = options->no_charges};
    ForceField *forcefield = &result.forcefield;
    forcefield->cutoff = options->cutoff > 0 ? options->cutoff : forcefield->cutoff;
    forcefield->shift |= options->shift;
    forcefield->tail |= options->tail;
    for (size_t i = 0; options->guests.count == 0 && i < forcefield->guest_count; i++)
        list_add(&names, forcefield->guests[i].name);
    result.guests = allocate(names.count, sizeof(const Guest *));
    for (size_t i = 0; i < names.count; i++) {
        result.guests[result.guest_count] = result.last_named =
            forcefield_guest(forcefield, list_at(&names, i));
        size_t first = 0;
        while (result.guests[first] != result.guests[result.guest_count])
            first++;
        result.guest_count += first == result.guest_count;
    }
    list_free(&names);
    return result;
}

void interactions_print(const Interactions *interactions, const char *output_path)
{
    char *text =
        forcefield_text(&interactions->forcefield, interactions->guests, interactions->guest_count);
    Output output = output_open(output_path);
    fputs(text, output.file);
    output_commit(&output);
    free(text);
}

void interactions_free(Interactions *interactions)
{
    forcefield_free(&interactions->forcefield);
    free(interactions->guests);
}

bool uses_charges(const Interactions *interactions, size_t guest)
{
    bool charged = false;
    for (size_t s = 0; s < interactions->guests[guest]->site_count; s++)
        charged = charged || interactions->guests[guest]->sites[s].charge != 0;
    return charged && !interactions->no_charges;
}

int host_parts(const Interactions *interactions)
{
    int parts = WITH_POSITIONS;
    for (size_t g = 0; g < interactions->guest_count; g++)
        parts |= uses_charges(interactions, g) ? WITH_CHARGES : 0;
    for (size_t h = 0; h < interactions->forcefield.host_count; h++)
        parts |= interactions->forcefield.hosts[h].element ? 0 : WITH_LABELS;
    return parts;
}
