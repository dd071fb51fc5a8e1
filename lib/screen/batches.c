#include "screen/batches.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/output.h"
#include "base/records.h"
#include "screen/inventory.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_CHOSEN = 10 };

typedef struct {
    const char *folder;
    size_t size;
    TextList old; /* the names of the last run's batches */
    size_t *old_order;
    size_t serial;
} Plan;

static TextList read_if_there(const Plan *plan, const char *name, const char *ending,
                              char separator)
{
    char *path = string_format("%s/%s%s", plan->folder, name, ending);
    const TextList records =
        access(path, F_OK) == 0 ? read_records(path, separator) : (TextList){0};
    free(path);
    return records;
}

static bool holds(const Plan *plan, const char *name, const char *ending, const char *text)
{
    TextList old = read_if_there(plan, name, ending, '\0');
    const bool same = strcmp(old.count ? list_at(&old, 0) : "", text) == 0;
    list_free(&old);
    return same;
}

static void write_file(const Plan *plan, const char *name, const char *ending, const Text *text)
{
    char *path = string_format("%s/%s%s", plan->folder, name, ending);
    Output output = output_open(path);
    fwrite(text_of(text), 1, text->length, output.file);
    output_commit(&output);
    free(path);
}

static bool update_file(const Plan *plan, const char *name, const Text *text)
{
    const bool differs = !holds(plan, name, "", text_of(text));
    if (differs)
        write_file(plan, name, "", text);
    return differs;
}

typedef struct {
    char *name;
    const TextList *paths;
    size_t first, end;
    Text stamp;
    bool changed;
} Batch;

typedef struct {
    Batch *items;
    size_t count, capacity;
} Batches;

/* A copy that keeps its time of modification still gets a new time of change. */
static Text stamp_of(const Batch *batch)
{
    Text stamp = {0};
    for (size_t i = batch->first; i < batch->end; i++) {
        struct stat status = {0};
        stat(list_at(batch->paths, i), &status); /* if it fails, the converter will say why */
        text_add(&stamp, "%jd %jd.%09ld %jd.%09ld %s\n", (intmax_t)status.st_size,
                 (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                 (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec, list_at(batch->paths, i));
    }
    return stamp;
}

static char *new_name(Plan *plan, const char *kind)
{
    for (;;) {
        char *name = string_format("%s-%04zu", kind, ++plan->serial);
        if (list_search(&plan->old, plan->old_order, name) == plan->old.count)
            return name;
        free(name);
    }
}

/* The first batch of the range takes `old_name`, if there is one. */
static void add_range(Plan *plan, Batches *batches, Batch range, const char *kind,
                      const char *old_name)
{
    const size_t count = range.end - range.first, pieces = (count + plan->size - 1) / plan->size;
    for (size_t piece = 0; piece < pieces; piece++) {
        Batch batch = {.name = piece == 0 && old_name ? string_format("%s", old_name)
                                                      : new_name(plan, kind),
                       .paths = range.paths,
                       .first = range.first + count * piece / pieces,
                       .end = range.first + count * (piece + 1) / pieces};
        batch.stamp = stamp_of(&batch);
        batch.changed = !holds(plan, batch.name, ".stamp", text_of(&batch.stamp));
        batches->items =
            reserve(batches->items, &batches->capacity, batches->count + 1, sizeof batch);
        batches->items[batches->count++] = batch;
    }
}

/* An old batch keeps the files from its first up to the next one's first, so that a change to one
   file moves no other. It is split if that makes it too large. */
static void cut_kind(Plan *plan, Batches *batches, const TextList *paths, const char *kind)
{
    Batch range = {.paths = paths};
    const char *owner = NULL;
    for (size_t b = 0; b < plan->old.count; b++) {
        const char *name = list_at(&plan->old, b);
        TextList files = strncmp(name, kind, strlen(kind)) == 0
                             ? read_if_there(plan, name, ".list", '\0')
                             : (TextList){0};
        while (owner && files.count && range.end < paths->count &&
               strcmp(list_at(paths, range.end), list_at(&files, 0)) < 0)
            range.end++;
        if (files.count) {
            add_range(plan, batches, range, kind, owner);
            range.first = range.end;
            owner = name;
        }
        list_free(&files);
    }
    range.end = paths->count;
    add_range(plan, batches, range, kind, owner);
}

/* Stamps go first: a batch without one counts as changed, however far its removal got. */
static void remove_stale(const Plan *plan, const Batches *batches)
{
    TextList kept = {0};
    for (size_t b = 0; b < batches->count; b++)
        if (!batches->items[b].changed)
            list_add(&kept, batches->items[b].name);
    size_t *order = list_order(&kept);
    DIR *folder = opendir(plan->folder);
    if (!folder)
        fail("%s: %s", plan->folder, strerror(errno));
    for (int pass = 0; pass < 2; pass++, rewinddir(folder))
        for (const struct dirent *entry; (entry = readdir(folder));) {
            const char *file = entry->d_name, *ending = strchrnul(file, '.');
            char *name = string_format("%.*s", (int)(ending - file), file);
            const bool stale = strncmp(file, ".porepipe-", strlen(".porepipe-")) == 0 ||
                               (*name && *ending && list_search(&kept, order, name) == kept.count);
            if (stale && (pass || strcmp(ending, ".stamp") == 0) &&
                unlinkat(dirfd(folder), file, 0) != 0)
                fail("cannot remove %s/%s: %s", plan->folder, file, strerror(errno));
            free(name);
        }
    closedir(folder);
    free(order);
    list_free(&kept);
}

static void write_batch(const Plan *plan, const Batch *batch)
{
    Text list = {0};
    for (size_t i = batch->first; i < batch->end; i++)
        text_add_bytes(&list, list_at(batch->paths, i), strlen(list_at(batch->paths, i)) + 1);
    write_file(plan, batch->name, ".list", &list);
    write_file(plan, batch->name, ".stamp", &batch->stamp);
    text_free(&list);
}

static void settle_size(Plan *plan, const BatchOptions *options, size_t files)
{
    TextList recorded = read_if_there(plan, "size", "", '\n');
    uint64_t before = 0;
    if (recorded.count)
        parse_count(list_at(&recorded, 0), &before);
    list_free(&recorded);
    const size_t even = (files + options->parts - 1) / options->parts;
    const size_t chosen = smaller(larger(even, SMALLEST_CHOSEN), options->largest);
    plan->size = options->size ? options->size : before ? before : chosen;
    if (plan->size == before)
        plan->old = read_if_there(plan, "order", "", '\n');
    plan->old_order = list_order(&plan->old);
}

bool plan_batches(const TextList *operands, const BatchOptions *options)
{
    Inventory inventory = take_inventory(operands);
    const size_t files = inventory.paths[0].count + inventory.paths[1].count;
    if (files == 0)
        fail("there is no crystal file to read");
    if (mkdir(options->folder, 0777) != 0 && errno != EEXIST)
        fail("cannot make %s: %s", options->folder, strerror(errno));
    Plan plan = {.folder = options->folder};
    settle_size(&plan, options, files);
    Batches batches = {0};
    for (int kind = 0; kind < KINDS; kind++)
        cut_kind(&plan, &batches, &inventory.paths[kind], KIND_NAMES[kind]);

    remove_stale(&plan, &batches);
    Text order = {0}, size = {0};
    bool changed = false;
    for (Batch *batch = batches.items; batch < batches.items + batches.count; batch++) {
        if (batch->changed)
            write_batch(&plan, batch);
        changed |= batch->changed;
        text_add(&order, "%s\n", batch->name);
        text_free(&batch->stamp);
        free(batch->name);
    }
    text_add(&size, "%zu\n", plan.size);
    changed |= update_file(&plan, "order", &order);
    changed |= update_file(&plan, "refused", &inventory.failures);
    update_file(&plan, "size", &size);
    text_free(&order);
    text_free(&size);
    free(batches.items);
    free(plan.old_order);
    list_free(&plan.old);
    inventory_free(&inventory);
    return changed;
}
