/* Keeps a folder of batches in step with a screen's crystal files.

   A batch is the file NAME.list, of paths each ended by NUL, with NAME.stamp, which records the
   state of those files. Whatever else is called NAME.* was made from it. The file `order` names the
   batches in the order of their files. */
#ifndef POREPIPE_SCREEN_BATCHES_H
#define POREPIPE_SCREEN_BATCHES_H

#include "base/text.h"

#include <stdint.h>

typedef struct {
    const char *folder;
    uint64_t size;           /* 0 keeps the last run's, or else follows from the next two */
    uint64_t parts, largest; /* how many batches to aim for, and the most files in one */
} BatchOptions;

/* Removes all that was made from a batch that has changed. Returns whether any has. */
bool plan_batches(const TextList *operands, const BatchOptions *options);

#endif
