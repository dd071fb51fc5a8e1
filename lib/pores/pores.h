/* The geometry of each material's pores: the table /pores. */
#ifndef POREPIPE_PORES_PORES_H
#define POREPIPE_PORES_PORES_H

#include "base/compute.h"
#include "field/interactions.h"
#include "stream/column.h"

#define PORES_TABLE "/pores"
#define VOID_GROUP "/void"

enum { PORE_CAVITY, PORE_LIMIT, PORE_DIMENSIONS, PORE_AREA, PORE_CLOSED_AREA, PORE_COLUMN_COUNT };
extern const Column PORE_COLUMNS[PORE_COLUMN_COUNT];

typedef struct {
    InteractionOptions model; /* its one guest is the probe */
    bool keep_going, void_fraction;
    Compute compute;
} PoreOptions;

/* The probe's force field. Stops on misuse. */
Interactions probe_interactions(PoreOptions *options);
void store_pores(Stream *stream, const Interactions *interactions, PoreOptions *options);

#endif
