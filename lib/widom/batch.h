/* Takes a batch of jobs from the survey to their results. */
#ifndef POREPIPE_WIDOM_BATCH_H
#define POREPIPE_WIDOM_BATCH_H

#include "base/compute.h"
#include "crystal/cell.h"
#include "field/window.h"
#include "widom/rounds.h"

#define STATUS_BLOCKED "blocked"

typedef struct {
    bool tail, block_pockets;
    double barrier; /* in units of T */
    const WindowKernels *windows;
} Corrections;

void choose_kernels(const Compute *compute, Sampler *sampler, Corrections *corrections);

/* Cuts the reduced cell, which is the one that a field uses. Returns the number of bricks, or fails
   past the documented limit. */
double cut_bricks(const char *name, const Cell *cell, int bricks[3]);
bool check_bricks(const Cell *cell, Fault *fault);

/* The survey of one job, with its pockets out of bounds. NULL if no pore is open. */
float *map_open_pores(Sampler *sampler, const Corrections *corrections, const Field *field,
                      WidomJob *job);

/* The jobs need their host, guest, bricks, key and temperature. */
void run_batch(Sampler *sampler, const Corrections *corrections, const Field *field, WidomJob *jobs,
               int count, WidomResult *results);

#endif
