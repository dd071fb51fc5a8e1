/* One evaluation of the forces on a stream's particles. */
#ifndef POREPIPE_DYNAMICS_LJFORCE_H
#define POREPIPE_DYNAMICS_LJFORCE_H

#include "dynamics/engine.h"
#include "stream/column.h"

/* Adds force·kick/m to each velocity. */
void compute_forces(Stream *stream, ForceOptions *options, double kick);

/* Stores the options as attributes of a stage's table. */
void record_force_options(Stream *stream, const char *table, const ForceOptions *options,
                          const char *forcefield);

#endif
