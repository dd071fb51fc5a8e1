/* The one loop over materials. It refuses what is past a limit before any work, chooses the device,
   reads the hosts a slab at a time, and hands them to a stage in batches. */
#ifndef POREPIPE_DRIVER_DRIVER_H
#define POREPIPE_DRIVER_DRIVER_H

#include "crystal/materials.h"
#include "device/compute.h"
#include "model/model.h"

#define KEEP_GOING_OPTION(setting)                                                                 \
    {                                                                                              \
        "keep-going", NULL,                                                                        \
            "give a material that is past a limit, or lacks parameters, the cause as its status",  \
            .flag = &(setting)                                                                     \
    }

/* What is known of a material before its atoms are read. */
typedef struct {
    size_t index, atoms;
    const Cell *cell;
} Outline;

typedef struct {
    double size;    /* in the stage's own unit; it cuts batches and measures progress */
    double seconds; /* a guess for one core, by which --device auto chooses */
} Cost;

/* Consecutive materials. One that was set aside has no atoms, and the cause as its status. */
typedef struct {
    size_t first, count;
    Crystal *crystals;
    double size;
    bool keep_going;
} Batch;

/* A stage's part in the loop. Each function gets `self`, and only `compute` must be given. */
typedef struct {
    void *self;
    /* Returns false for a material that is past a limit. */
    bool (*measure)(void *self, const Outline *material, Cost *cost, Fault *fault);
    /* Once the device is settled. */
    void (*start)(void *self);
    /* Sees each material once, in order. progress_show there takes the share of the batch. */
    void (*compute)(void *self, const Batch *batch);

    Compute *device;
    const char *unit;   /* of the work that --stats counts */
    const Model *model; /* that must have parameters for each host whose size is not 0; or NULL */
    int parts;          /* of an atom to read, beyond those that the model needs */
    double gpu_batch, thread_batch; /* the largest size of a batch; 0 for a whole slab */
    bool keep_going;
} Work;

void drive(const Materials *materials, const Work *work);
/* For a stage whose table has no room for a cause: keeps them in a table of their own. */
void drive_noting_skips(Stream *stream, const Materials *materials, const Work *work);

double batch_limit(const Work *work);

/* Ends the run with the fault, or with --keep-going sets the material aside. */
void batch_refuse(const Batch *batch, size_t index, const Fault *fault);

#endif
