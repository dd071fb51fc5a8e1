#include "stream/copy.h"

#include "base/memory.h"
#include "stream/attribute.h"
#include "stream/internal.h"

#include <stdlib.h>
#include <string.h>

enum { SLAB_BYTES = 1 << 22 };

void spans_add(Spans *spans, const Layout *from, size_t material)
{
    Span *last = spans->count ? &spans->items[spans->count - 1] : NULL;
    if (last && last->from == from && last->first + last->count == material) {
        last->count++;
        return;
    }
    spans->items = reserve(spans->items, &spans->capacity, spans->count + 1, sizeof(Span));
    spans->items[spans->count++] = (Span){from, material, 1};
}

/* Reads a span's rows in slabs. An offset is read as the lengths that it marks off, which do not
   depend on where the span lies. */
typedef struct {
    const Layout *from;
    const LayoutEntry *entry;
    Dataset dataset;
    hid_t type;
    size_t row_bytes, next, end;
    void *slab;
} RowReader;

static void reader_close(RowReader *reader)
{
    if (reader->from)
        dataset_close(&reader->dataset);
    free(reader->slab);
}

static size_t slab_rows(const RowReader *reader)
{
    return SLAB_BYTES / larger(reader->row_bytes, 1) + 1;
}

static void reader_seek(RowReader *reader, const char *path, hid_t type, Span span)
{
    if (!reader->entry || reader->from != span.from) {
        reader_close(reader);
        *reader = (RowReader){span.from,
                              layout_find(span.from, path),
                              dataset_open(span.from->stream, path),
                              type,
                              0,
                              0,
                              0,
                              NULL};
        reader->row_bytes = reader->dataset.width * H5Tget_size(type);
        reader->slab = reallocate(NULL, slab_rows(reader) + 1, reader->row_bytes);
    }
    reader->next = (size_t)reader->entry->bounds[span.first];
    reader->end = (size_t)reader->entry->bounds[span.first + span.count];
}

static size_t reader_fill(RowReader *reader)
{
    const size_t count = smaller(reader->end - reader->next, slab_rows(reader));
    dataset_read(&reader->dataset, reader->type, reader->next, count + reader->entry->is_offset,
                 reader->slab);
    int64_t *offset = reader->slab;
    for (size_t i = 0; reader->entry->is_offset && i < count; i++)
        offset[i] = offset[i + 1] - offset[i];
    reader->next += count;
    return count;
}

/* A type that holds the rows of all: the widest text, or the one type of number that they share. */
static hid_t common_type(const char *path, const Layout *const *models, size_t count,
                         Dataset *shape)
{
    *shape = dataset_open(models[0]->stream, path);
    const bool is_text = H5Tget_class(shape->type) == H5T_STRING;
    size_t width = H5Tget_size(shape->type);
    for (size_t i = 1; i < count; i++) {
        Dataset other = dataset_open(models[i]->stream, path);
        const bool same_type = is_text ? H5Tget_class(other.type) == H5T_STRING
                                       : H5Tequal(other.type, shape->type) > 0;
        if (!same_type || other.rank != shape->rank ||
            memcmp(&other.extent[1], &shape->extent[1],
                   (size_t)(other.rank - 1) * sizeof(hsize_t)) != 0)
            fail("%s has one type or shape in %s and another in %s", path,
                 stream_name(models[0]->stream), stream_name(models[i]->stream));
        width = larger(width, H5Tget_size(other.type));
        dataset_close(&other);
    }
    const hid_t type =
        H5Tcopy(layout_find(models[0], path)->is_offset ? H5T_NATIVE_INT64 : shape->type);
    if (is_text)
        H5Tset_size(type, width);
    dataset_close(shape);
    return type;
}

static void copy_dataset(Stream *target, const char *path, const Layout *const *models,
                         size_t model_count, const Spans *spans)
{
    Dataset shape;
    const hid_t type = common_type(path, models, model_count, &shape);
    const bool is_offset = layout_find(models[0], path)->is_offset;
    ColumnWriter *writer = writer_create(target, path, type, shape.rank, shape.extent);
    int64_t end = 0;
    if (is_offset)
        column_append(writer, &end, 1);
    RowReader reader = {0};
    for (size_t s = 0; s < spans->count; s++) {
        reader_seek(&reader, path, type, spans->items[s]);
        for (size_t count; (count = reader_fill(&reader));) {
            int64_t *lengths = reader.slab;
            for (size_t i = 0; is_offset && i < count; i++)
                lengths[i] = end += lengths[i];
            column_append(writer, reader.slab, count);
        }
    }
    reader_close(&reader);
    column_close(writer);
}

void copy_entry(Stream *target, const char *path, const Layout *const *models, size_t model_count,
                const Spans *spans)
{
    const Stream *first = models[0]->stream;
    for (size_t i = 1; i < model_count; i++) {
        char *name = attributes_differ(first, models[i]->stream, path);
        if (name)
            fail("%s was made with different parameters in %s and %s: %s differs", path,
                 stream_name(first), stream_name(models[i]->stream), name);
    }
    if (layout_find(models[0], path)->is_group)
        stream_add_group(target, path, NULL);
    else
        copy_dataset(target, path, models, model_count, spans);
    attributes_copy(target, first, path);
}

bool same_rows(const char *path, Span a, Span b)
{
    Dataset shape;
    const hid_t type = common_type(path, (const Layout *const[]){a.from, b.from}, 2, &shape);
    RowReader first = {0}, second = {0};
    reader_seek(&first, path, type, a);
    reader_seek(&second, path, type, b);
    bool same = first.end - first.next == second.end - second.next;
    for (size_t count; same && (count = reader_fill(&first));)
        same = reader_fill(&second) == count &&
               memcmp(first.slab, second.slab, count * first.row_bytes) == 0;
    reader_close(&first);
    reader_close(&second);
    H5Tclose(type);
    return same;
}
