/* Widom insertion for every material of a stream, and each guest and temperature. */
#ifndef POREPIPE_WIDOM_INSERT_H
#define POREPIPE_WIDOM_INSERT_H

#include "base/compute.h"
#include "base/number.h"
#include "field/field.h"
#include "stream/stream.h"
#include "widom/schedule.h"

#define INSERT_GROUP "/insert"

typedef struct {
    const char *group; /* that gets the tables */
    NumberList temperatures;
    Goal goal;
    uint64_t seed;
    bool block_pockets, keep_going;
    double barrier; /* in units of T */
    Compute compute;
} InsertOptions;

/* Settles the device in `options->compute`. */
void widom_insert(Stream *stream, const Interactions *interactions, InsertOptions *options);

#endif
