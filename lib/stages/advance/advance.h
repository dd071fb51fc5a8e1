/* Moves a stream's particles or gcmc's copies, and sums the run up for each material. */
#ifndef POREPIPE_ADVANCE_ADVANCE_H
#define POREPIPE_ADVANCE_ADVANCE_H

#include "driver/stage.h"
#include "energy/forces/engine.h"

typedef struct {
    ForceOptions forces;
    Motion motion; /* a dt or friction time of 0 asks for the default */
    bool free_flight;
    uint64_t every;     /* steps between frames; 0 for no trajectory */
    double error;       /* the goal; with one, the steps are a limit. 0 for none */
    bool has_precision; /* the user chose it */
    bool has_steps;     /* likewise; a slow guest then takes them all, for a tighter bound */
    bool are_rigid;     /* they move as rigid bodies, by the host's maps */
} AdvanceOptions;

extern AdvanceOptions advance_options;
extern const Stage ADVANCE_STAGE;
extern const Report ADVANCE_REPORT, DIFFUSION_REPORT, PERMEABILITY_REPORT;

/* The caller frees it. */
Report *membrane_selectivity_report(const char *guests);

void advance_particles(Stream *stream, AdvanceOptions *options);

#endif
