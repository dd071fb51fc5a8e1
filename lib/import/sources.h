/* The files that a converter's operands stand for, and the names of their materials. */
#ifndef POREPIPE_IMPORT_SOURCES_H
#define POREPIPE_IMPORT_SOURCES_H

#include "base/text.h"

typedef struct {
    TextList paths, names;
} Sources;

/* A folder gives its files with `extension`, gzipped or not, in byte order. Fails if two files
   would share a name. */
Sources sources_find(const TextList *operands, const char *extension);
void sources_free(Sources *sources);

#endif
