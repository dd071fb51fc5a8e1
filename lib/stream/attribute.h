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

#endif
