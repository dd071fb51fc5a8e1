/* Takes a batch of jobs through its rounds in step, so that each launch serves them all. */
#ifndef POREPIPE_WIDOM_ROUNDS_H
#define POREPIPE_WIDOM_ROUNDS_H

#include "widom/schedule.h"

/* What outlasts a batch. */
typedef struct {
    const WidomKernels *kernels;
    Goal goal;
    double launch_insertions;          /* the most in one launch, so that progress can be shown */
    double progress_from, progress_to; /* the share of the whole run that the batch stands for */
    double kernel_seconds, insertions; /* so far, pilots included */
} Sampler;

/* The jobs need their host, guest, bricks, key and temperature. */
void run_rounds(Sampler *sampler, const Field *field, WidomJob *jobs, int count,
                WidomResult *results);

#endif
