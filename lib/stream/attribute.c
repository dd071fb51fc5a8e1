#include "stream/attribute.h"

#include "base/memory.h"
#include "stream/internal.h"

#include <string.h>

static void set(Stream *stream, const char *path, const char *name, hid_t type, const void *value)
{
    const hid_t scalar = H5Screate(H5S_SCALAR);
    const hid_t attribute =
        was_written(stream, H5Acreate_by_name(stream->file, path, name, type, scalar, H5P_DEFAULT,
                                              H5P_DEFAULT, H5P_DEFAULT));
    was_written(stream, H5Awrite(attribute, type, value));
    was_written(stream, H5Aclose(attribute));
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
