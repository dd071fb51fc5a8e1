/* The layout of H5MD 1.1 (de Buyl, Colberg and Höfling, Comput. Phys. Commun. 185, 1546, 2014). */
#ifndef POREPIPE_STREAM_H5MD_H
#define POREPIPE_STREAM_H5MD_H

#include "stream/stream.h"

#define H5MD_POSITION "/particles/all/position"
#define H5MD_EDGES "/particles/all/box/edges"

/* Adds the groups, into each of which go the columns step, time and value. */
void h5md_start(Stream *file, bool periodic);
/* Once those are written. */
void h5md_set_units(Stream *file, const char *group);

#endif
