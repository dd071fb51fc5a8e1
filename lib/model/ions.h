/* A host's mobile ions. Each is an atom of a host type; where it moves, it is also a species. */
#ifndef POREPIPE_MODEL_IONS_H
#define POREPIPE_MODEL_IONS_H

#include "model/model.h"

typedef struct {
    char label[NAME_SIZE];
    int element;
    double charge;
} Ion;

/* Any metal but aluminium, which belongs to frameworks; or a halogen. */
bool may_be_ion(int element);
/* Its charge as a free ion, where its element has only one; otherwise 0. */
int valence_of(int element);
/* The host type that an atom of it takes, or NULL with the cause. */
const HostType *ion_type(const ForceField *field, const Ion *ion, Fault *fault);
/* Whether no mobile ion is on top of another atom. The cause ends with `advice`. */
bool ions_have_room(const Crystal *crystal, const char *advice, Fault *fault);
/* Returns its species. It meets guests as its host type does. */
int model_add_ion(Model *model, const Ion *ion, const HostType *type);

#endif
