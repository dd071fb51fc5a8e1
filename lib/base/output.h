/* Where a tool's result goes. A file appears whole, by a rename, or not at all. */
#ifndef POREPIPE_BASE_OUTPUT_H
#define POREPIPE_BASE_OUTPUT_H

#include <stdio.h>

typedef struct {
    FILE *file;
    const char *name; /* for messages */
    char *target;     /* with `temporary`, NULL for a pipe or a device */
    char *temporary;
} Output;

/* NULL or "-" is standard output. */
Output output_open(const char *path);
/* Fails if any write did. */
void output_commit(Output *output);

#endif
