/* Gives a stream's hosts partial charges, and says in /charges where each one's came from. */
#ifndef POREPIPE_CHARGES_CHARGES_H
#define POREPIPE_CHARGES_CHARGES_H

#include "base/compute.h"
#include "charges/eqeq.h"
#include "crystal/materials.h"

#define CHARGES_TABLE "/charges"

typedef struct {
    const char *table_path; /* NULL for EQeq */
    bool replace, keep_going;
    Compute compute;
} ChargeOptions;

void store_charges(Stream *stream, const EqeqModel *model, ChargeOptions *options);

/* file, eqeq, table or none. `recorded` is the column of /charges, or empty if the stream has
   none. */
const char *charge_source(const TextList *recorded, size_t material, const Crystal *crystal);
TextList charge_column(const Materials *materials, const char *name);

#endif
