/* The guests and gases of a run, as the kernels read them. */
#ifndef POREPIPE_GCMC_GASES_H
#define POREPIPE_GCMC_GASES_H

#include "energy/grid/maps.h"
#include "stages/gcmc/sampling.h"

/* A guest or an ion at a temperature, for which each host gets a guide. */
typedef struct {
    int species;
    double temperature;
    int first_map; /* of its temperature */
    /* Set by gases_send. */
    Conformers conformers;
    const Partners *partners; /* on the device, if flat runs gain by them */
} GuideKind;

/* The guests as guides see them: of a flexible one, only the root and the sites bonded to it. */
typedef struct {
    Species *species;
    Site *sites;
    int *map_of_site;
    float *whole; /* for each species, its sites over those */
} Anchors;

typedef struct {
    const Model *model;
    const IonKinds *ions;
    const GasState *states;
    size_t state_count;
    MapKinds maps;
    Site *upright_sites; /* the Model's, with each rigid guest turned to be longest along z */
    Anchors anchors;
    GuideKind *guides;
    int guide_count, (*guide_of)[MOST_COMPONENTS]; /* for each state, and component or ion */
    GasPairs *gas; /* for each state; and again with the ions, if there are any */
    size_t gas_count;
    bool charged; /* whether any is */

    /* Set by gases_send. */
    const GasPairs *gas_on_device;
    MappedGuests guests, surveyed;
    DeviceMemory memory;
} Gases;

static inline bool is_ion_guide(const Gases *gases, size_t guide)
{
    return is_ion(gases->model->guests[gases->guides[guide].species]);
}

Gases gases_create(const Model *model, const IonKinds *ions, const GasState *states,
                   size_t state_count);
void gases_send(Gases *gases, const SamplingOptions *options);
void gases_free(Gases *gases);

#endif
