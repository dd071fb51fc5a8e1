#include "stream/h5md.h"

#include "config.h"
#include "stream/attribute.h"
#include "stream/internal.h"

#include <stdlib.h>

/* Takes over `type`. A `count` of 0 is a scalar. */
static void set(Stream *file, const char *path, const char *name, hid_t type, hsize_t count,
                const void *values)
{
    const hid_t space = count ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    attribute_write(file, path, name, type, space, values);
    H5Sclose(space);
    H5Tclose(type);
}

void h5md_start(Stream *file, bool periodic)
{
    static const char *const groups[] = {"/h5md",      "/h5md/author",   "/h5md/creator",
                                         "/particles", "/particles/all", "/particles/all/box",
                                         H5MD_POSITION};
    static const char boundaries[2][3][sizeof "periodic"] = {{"none", "none", "none"},
                                                             {"periodic", "periodic", "periodic"}};
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        stream_add_group(file, groups[i], NULL);
    if (periodic)
        stream_add_group(file, H5MD_EDGES, NULL);
    set(file, "/h5md", "version", H5Tcopy(H5T_NATIVE_INT), 2, (int[]){1, 1});
    attribute_set_text(file, "/h5md/author", "name", "unknown");
    attribute_set_text(file, "/h5md/creator", "name", PACKAGE_NAME);
    attribute_set_text(file, "/h5md/creator", "version", PACKAGE_VERSION);
    set(file, "/particles/all/box", "dimension", H5Tcopy(H5T_NATIVE_INT), 0, &(int){3});
    set(file, "/particles/all/box", "boundary", text_type(sizeof "periodic"), 3,
        boundaries[periodic]);
}

/* MDAnalysis reads a unit only from text of variable length. */
void h5md_set_units(Stream *file, const char *group)
{
    static const char *const units[][2] = {{"time", "ps"}, {"value", "Angstrom"}};
    for (size_t i = 0; i < 2; i++) {
        char *path = string_format("%s/%s", group, units[i][0]);
        const hid_t type = H5Tcopy(H5T_C_S1);
        H5Tset_size(type, H5T_VARIABLE);
        set(file, path, "unit", type, 0, &units[i][1]);
        free(path);
    }
}
