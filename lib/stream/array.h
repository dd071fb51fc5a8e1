/* Datasets of numbers that the user names, of any shape and from any program. */
#ifndef POREPIPE_STREAM_ARRAY_H
#define POREPIPE_STREAM_ARRAY_H

#include "stream/column.h"

enum { MOST_AXES = 32 };

typedef struct {
    int rank; /* 0 for a single number */
    size_t extent[MOST_AXES];
} Shape;

size_t shape_size(const Shape *shape);
bool same_shape(const Shape *a, const Shape *b);
/* Like "1000 x 3". The caller frees it. */
char *shape_text(const Shape *shape);

/* From the root, with no doubled or final slash. The caller frees it. */
char *full_path(const char *path);

typedef struct ArrayReader ArrayReader;

/* Fails, naming the cause, unless there are numbers at `path` that can be read. Chunks that span
   many reads are kept in up to `cache_bytes`. */
ArrayReader *array_open(const Stream *stream, const char *path, size_t cache_bytes);
bool array_is_real(const ArrayReader *reader);
const Shape *array_shape(const ArrayReader *reader);
/* Counts numbers in storage order, not rows. `type` is one of the three precisions. */
void array_read(const ArrayReader *reader, NumberType type, size_t first, size_t count,
                void *numbers);
void array_close(ArrayReader *reader);

typedef struct ArrayWriter ArrayWriter;

ArrayWriter *array_create(Stream *stream, const char *path, NumberType type, const Shape *shape);
void array_append(ArrayWriter *writer, const void *numbers, size_t count);
/* Only now does the dataset take the place of any at its path, which can be read until then. */
void array_finish(ArrayWriter *writer);
void array_discard(ArrayWriter *writer);

#endif
