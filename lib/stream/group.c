/* The groups of a stream. */
#include "stream/attribute.h"
#include "stream/internal.h"

#include <stdlib.h>
#include <string.h>

hid_t timeless_properties(hid_t kind)
{
    const hid_t properties = H5Pcreate(kind);
    H5Pset_obj_track_times(properties, false);
    return properties;
}

bool stream_has(const Stream *stream, const char *path)
{
    /* H5Lexists fails, rather than saying no, where a group on the way is missing. */
    bool found = true;
    for (const char *end = path; found && *end;) {
        end = strchrnul(end + 1, '/');
        char *part = string_format("%.*s", (int)(end - path), path);
        found = was_read(stream, part, H5Lexists(stream->file, part, H5P_DEFAULT)) > 0;
        free(part);
    }
    return found;
}

bool stream_is_group(const Stream *stream, const char *path)
{
    const hid_t object = was_read(stream, path, H5Oopen(stream->file, path, H5P_DEFAULT));
    const bool is_group = H5Iget_type(object) == H5I_GROUP;
    H5Oclose(object);
    return is_group;
}

static herr_t add_name(hid_t group, const char *name, const H5L_info_t *link, void *names)
{
    (void)group;
    (void)link;
    list_add(names, name);
    return 0;
}

TextList stream_children(const Stream *stream, const char *path)
{
    const hid_t group = was_read(stream, path, H5Gopen2(stream->file, path, H5P_DEFAULT));
    const hid_t creation = was_read(stream, path, H5Gget_create_plist(group));
    unsigned ordered = 0; /* groups that other programs add may keep no order */
    H5Pget_link_creation_order(creation, &ordered);
    TextList names = {0};
    was_read(stream, path,
             H5Literate(group, ordered ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, NULL,
                        add_name, &names));
    H5Pclose(creation);
    H5Gclose(group);
    return names;
}

void stream_add_group(Stream *stream, const char *path, const char *parent)
{
    if (stream_has(stream, path))
        was_written(stream, H5Ldelete(stream->file, path, H5P_DEFAULT));
    const hid_t creation = timeless_properties(H5P_GROUP_CREATE);
    H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED);
    const hid_t group =
        was_written(stream, H5Gcreate2(stream->file, path, H5P_DEFAULT, creation, H5P_DEFAULT));
    was_written(stream, H5Gclose(group));
    H5Pclose(creation);
    if (parent)
        attribute_set_text(stream, path, "parent", parent);
}

static void remove_children_of(Stream *stream, const char *parent, TextList *removed)
{
    TextList names = stream_children(stream, "/");
    for (size_t i = 0; i < names.count; i++) {
        char *path = string_format("/%s", list_at(&names, i));
        char *own = attribute_exists(stream, path, "parent")
                        ? attribute_text(stream, path, "parent")
                        : NULL;
        if (strcmp(path, parent) == 0 || (own && strcmp(own, parent) == 0)) {
            was_written(stream, H5Ldelete(stream->file, path, H5P_DEFAULT));
            list_add(removed, path);
        }
        free(own);
        free(path);
    }
    list_free(&names);
}

void stream_remove_table(Stream *stream, const char *path)
{
    TextList removed = {0};
    remove_children_of(stream, path, &removed);
    for (size_t i = 0; i < removed.count; i++) {
        char *parent = string_format("%s", list_at(&removed, i));
        remove_children_of(stream, parent, &removed);
        free(parent);
    }
    list_free(&removed);
}
