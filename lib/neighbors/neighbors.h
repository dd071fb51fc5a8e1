/* The vectors from each particle to what surrounds it: the table /vectors. */
#ifndef POREPIPE_NEIGHBORS_NEIGHBORS_H
#define POREPIPE_NEIGHBORS_NEIGHBORS_H

#include "base/compute.h"
#include "stream/stream.h"

#define VECTORS_TABLE "/vectors"

void find_neighbors(Stream *stream, double cutoff, Compute *compute);

#endif
