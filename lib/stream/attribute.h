/* Single values attached to a group or dataset. */
#ifndef POREPIPE_STREAM_ATTRIBUTE_H
#define POREPIPE_STREAM_ATTRIBUTE_H

#include "stream/stream.h"

#include <stdint.h>

void attribute_set_text(Stream *stream, const char *path, const char *name, const char *value);
void attribute_set_number(Stream *stream, const char *path, const char *name, double value);
void attribute_set_count(Stream *stream, const char *path, const char *name, uint64_t value);

bool attribute_exists(const Stream *stream, const char *path, const char *name);
double attribute_number(const Stream *stream, const char *path, const char *name);
/* A new string, or NULL if the attribute is not one text of fixed length. */
char *attribute_text(const Stream *stream, const char *path, const char *name);

/* Copies those of the object at `path` that the target lacks. */
void attributes_copy(Stream *target, const Stream *source, const char *path);
/* The name of an attribute in which the two streams differ at `path`, or NULL. The caller frees
   it. */
char *attributes_differ(const Stream *a, const Stream *b, const char *path);

#endif
