#include "import/sources.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void add_file(Sources *sources, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : strcmp(path, "-") ? path : "stdin";
    size_t length = length_without(base, strlen(base), ".gz");
    const char *dot = memrchr(base, '.', length);
    if (dot && dot > base)
        length = (size_t)(dot - base);
    char *stem = string_format("%.*s", (int)length, base);
    Text name = {0};
    text_add_utf8(&name, stem);
    list_add(&sources->paths, path);
    list_add(&sources->names, text_of(&name));
    text_free(&name);
    free(stem);
}

/* Hidden files are passed over: macOS leaves a ._x.cif beside each x.cif. */
static bool is_wanted(const char *entry, const char *extension)
{
    const size_t length = length_without(entry, strlen(entry), ".gz");
    return entry[0] != '.' && length_without(entry, length, extension) < length;
}

static void add_folder(Sources *sources, const char *folder, const char *extension)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, alphasort); /* the locale is always C */
    if (count < 0)
        fail("%s: %s", folder, strerror(errno));
    const size_t before = sources->paths.count;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        if (is_wanted(entries[i]->d_name, extension)) {
            char *path = string_format("%s%s%s", folder, slash, entries[i]->d_name);
            add_file(sources, path);
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
    if (sources->paths.count == before)
        fail("%s: the folder has no %s files", folder, extension);
}

Sources sources_find(const TextList *operands, const char *extension)
{
    Sources sources = {0};
    for (size_t i = 0; i < operands->count; i++) {
        const char *operand = list_at(operands, i);
        struct stat status;
        if (stat(operand, &status) == 0 && S_ISDIR(status.st_mode))
            add_folder(&sources, operand, extension);
        else
            add_file(&sources, operand);
    }
    size_t twins[2];
    if (list_find_twins(&sources.names, twins))
        fail("%s and %s would both be the material '%s'; rename one",
             list_at(&sources.paths, twins[0]), list_at(&sources.paths, twins[1]),
             list_at(&sources.names, twins[0]));
    return sources;
}

void sources_free(Sources *sources)
{
    list_free(&sources->paths);
    list_free(&sources->names);
}
