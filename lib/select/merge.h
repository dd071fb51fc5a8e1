/* Joins streams: more materials, or more stages of the same ones. */
#ifndef POREPIPE_SELECT_MERGE_H
#define POREPIPE_SELECT_MERGE_H

#include "stream/stream.h"

void merge_streams(Stream *target, const TextList *inputs);

#endif
