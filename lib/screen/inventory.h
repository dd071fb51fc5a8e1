/* The crystal files of a screen. */
#ifndef POREPIPE_SCREEN_INVENTORY_H
#define POREPIPE_SCREEN_INVENTORY_H

#include "base/text.h"

enum { KINDS = 2 };

/* As the names of the converters begin. */
extern const char *const KIND_NAMES[KINDS];

typedef struct {
    TextList paths[KINDS]; /* absolute, in byte order */
    Text failures;         /* lines of TSV, for the files that no converter should be given */
} Inventory;

Inventory take_inventory(const TextList *operands);
void inventory_free(Inventory *inventory);

#endif
