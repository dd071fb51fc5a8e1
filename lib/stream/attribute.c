#include "stream/attribute.h"

#include "base/memory.h"
#include "stream/internal.h"

#include <stdlib.h>
#include <string.h>

void attribute_write(Stream *stream, const char *path, const char *name, hid_t type, hid_t space,
                     const void *value)
{
    const hid_t attribute =
        was_written(stream, H5Acreate_by_name(stream->file, path, name, type, space, H5P_DEFAULT,
                                              H5P_DEFAULT, H5P_DEFAULT));
    was_written(stream, H5Awrite(attribute, type, value));
    was_written(stream, H5Aclose(attribute));
}

static void set(Stream *stream, const char *path, const char *name, hid_t type, const void *value)
{
    const hid_t scalar = H5Screate(H5S_SCALAR);
    attribute_write(stream, path, name, type, scalar, value);
    H5Sclose(scalar);
}

void attribute_set_text(Stream *stream, const char *path, const char *name, const char *value)
{
    const hid_t type = text_type(strlen(value));
    set(stream, path, name, type, value);
    H5Tclose(type);
}

void attribute_set_number(Stream *stream, const char *path, const char *name, double value)
{
    set(stream, path, name, H5T_NATIVE_DOUBLE, &value);
}

void attribute_set_count(Stream *stream, const char *path, const char *name, uint64_t value)
{
    set(stream, path, name, H5T_NATIVE_UINT64, &value);
}

bool attribute_exists(const Stream *stream, const char *path, const char *name)
{
    return was_read(stream, path, H5Aexists_by_name(stream->file, path, name, H5P_DEFAULT)) > 0;
}

static hid_t open_attribute(const Stream *stream, const char *path, const char *name)
{
    return was_read(stream, path,
                    H5Aopen_by_name(stream->file, path, name, H5P_DEFAULT, H5P_DEFAULT));
}

static bool is_single(hid_t attribute)
{
    const hid_t space = H5Aget_space(attribute);
    const bool single = H5Sget_simple_extent_npoints(space) == 1;
    H5Sclose(space);
    return single;
}

double attribute_number(const Stream *stream, const char *path, const char *name)
{
    const hid_t attribute = open_attribute(stream, path, name);
    double value = 0;
    if (!is_single(attribute) || H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) < 0)
        stream_damaged(stream, name, "is not one number");
    H5Aclose(attribute);
    return value;
}

char *attribute_text(const Stream *stream, const char *path, const char *name)
{
    const hid_t attribute = open_attribute(stream, path, name);
    const hid_t type = H5Aget_type(attribute);
    char *value = NULL;
    if (is_single(attribute) && H5Tget_class(type) == H5T_STRING && !H5Tis_variable_str(type)) {
        value = allocate(H5Tget_size(type) + 1, 1);
        was_read(stream, path, H5Aread(attribute, type, value));
    }
    H5Tclose(type);
    H5Aclose(attribute);
    return value;
}

static herr_t add_name(hid_t object, const char *name, const H5A_info_t *info, void *names)
{
    (void)object;
    (void)info;
    list_add(names, name);
    return 0;
}

static TextList attribute_names(const Stream *stream, const char *path)
{
    TextList names = {0};
    was_read(stream, path,
             H5Aiterate_by_name(stream->file, path, H5_INDEX_NAME, H5_ITER_INC, NULL, add_name,
                                &names, H5P_DEFAULT));
    return names;
}

/* An attribute of any type and shape. */
typedef struct {
    hid_t type, space;
    size_t size;
    void *bytes;
} Raw;

static Raw read_raw(const Stream *stream, const char *path, const char *name)
{
    const hid_t attribute = open_attribute(stream, path, name);
    Raw raw = {.type = H5Aget_type(attribute), .space = H5Aget_space(attribute)};
    refuse_variable_length(stream, path, raw.type);
    raw.size = (size_t)H5Sget_simple_extent_npoints(raw.space) * H5Tget_size(raw.type);
    raw.bytes = allocate(raw.size, 1);
    was_read(stream, path, H5Aread(attribute, raw.type, raw.bytes));
    H5Aclose(attribute);
    return raw;
}

static void raw_free(Raw *raw)
{
    H5Tclose(raw->type);
    H5Sclose(raw->space);
    free(raw->bytes);
}

void attributes_copy(Stream *target, const Stream *source, const char *path)
{
    TextList names = attribute_names(source, path);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = list_at(&names, i);
        if (attribute_exists(target, path, name))
            continue;
        Raw raw = read_raw(source, path, name);
        attribute_write(target, path, name, raw.type, raw.space, raw.bytes);
        raw_free(&raw);
    }
    list_free(&names);
}

static bool same_attribute(const Stream *a, const Stream *b, const char *path, const char *name)
{
    if (!attribute_exists(b, path, name))
        return false;
    Raw first = read_raw(a, path, name), second = read_raw(b, path, name);
    const bool same =
        first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0;
    raw_free(&first);
    raw_free(&second);
    return same;
}

char *attributes_differ(const Stream *a, const Stream *b, const char *path)
{
    char *found = NULL;
    for (int turn = 0; turn < 2; turn++) {
        TextList names = attribute_names(turn ? b : a, path);
        for (size_t i = 0; i < names.count && !found; i++)
            if (!same_attribute(turn ? b : a, turn ? a : b, path, list_at(&names, i)))
                found = string_format("%s", list_at(&names, i));
        list_free(&names);
    }
    return found;
}
