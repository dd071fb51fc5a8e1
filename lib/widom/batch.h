/* Takes a batch of jobs from the survey to their results. */
#ifndef POREPIPE_WIDOM_BATCH_H
#define POREPIPE_WIDOM_BATCH_H

#include "field/window.h"
#include "widom/rounds.h"

#define STATUS_BLOCKED "blocked"

typedef struct {
    bool tail, block_pockets;
    double barrier; /* in units of T */
    const WindowKernels *windows;
} Corrections;

/* The jobs need their host, guest, bricks, key and temperature. */
void run_batch(Sampler *sampler, const Corrections *corrections, const Field *field, WidomJob *jobs,
               int count, WidomResult *results);

#endif
