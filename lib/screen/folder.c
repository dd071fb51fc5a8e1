#include "screen/folder.h"

#include "screen/system.h"
#include "stages/gcmc/pressures.h"
#include "stream/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char MARK[] = ".pore-screen", SCRIPTS[] = "stages/*.{h5,tsv}";
static const char SET_ASIDE[] = "exit 1 # this script's streams are being set aside\n";

/* Those that are in the folder. Other tables than these are ours only if the plan has them. */
static TextList result_files(void)
{
    const char *always = "results,selectivity,structure,failures,pores,charges", *tables = always;
    for (char *rest = (char *)planned("TABLES"), *name; (name = strsep(&rest, " "));)
        if (!strstr(always, name))
            tables = lasting("%s,%s", tables, name);
    return paths_matching(lasting("{report.html,warnings.log,{%s}.tsv}", tables));
}

void remove_results(void)
{
    TextList files = result_files();
    for (size_t i = 0; i < files.count; i++)
        remove_file(list_at(&files, i));
    list_free(&files);
}

static struct stat status_of_file(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return status;
}

static void spare_users_files(const Steps *steps, const Request *request)
{
    TextList files = result_files(), folders = paths_matching("{batches,stages,slurm}");
    const bool is_run = exists(MARK) || (exists("stages/plan.mk") && exists("batches/order"));
    if (!is_run && files.count + folders.count)
        fail("%s is not a run's folder, and a screen would replace its %s", request->out,
             list_at(files.count ? &files : &folders, 0));
    for (const Step *step = steps->items; step < steps->items + steps->count; step++) {
        const char *table = lasting("%s.tsv", step->name);
        if (strcmp(step->ending, "tsv") == 0 && exists(table) &&
            list_find(&files, table) == files.count)
            fail("this screen would replace %s in %s, which no screen made", table, request->out);
    }
    for (const Setting *at = request->settings; at < request->settings + request->setting_count;
         at++)
        for (size_t i = 0; at->path && i < files.count; i++) {
            const struct stat ours = status_of_file(list_at(&files, i)),
                              theirs = status_of_file(at->path);
            if (ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino)
                fail("a screen would replace %s; keep the file for --%s elsewhere", at->value,
                     at->option->name);
        }
    list_free(&files);
    list_free(&folders);
}

/* The lock lasts as long as any process that we start. A make that called us has it already. */
void lock_folder(const char *name)
{
    const char *held = getenv("PORE_LOCKED");
    if (held && strcmp(lasting("%s/.", held), absolute_path(".")) == 0)
        return;
    const int how = access(".", W_OK) == 0 ? O_WRONLY | O_CREAT : O_RDONLY;
    const int lock = 9, opened = open("lock", how | O_CLOEXEC, 0666);
    if (opened < 0 || dup2(opened, lock) < 0 || fcntl(lock, F_SETFD, 0) != 0) /* run.sh knows it */
        fail("cannot open %s/lock: %s", name, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) == 0)
        return;
    const bool is_taken = errno == EWOULDBLOCK;
    if (is_taken)
        tell("waiting for another run in %s", name);
    if (!is_taken || flock(lock, LOCK_EX) != 0)
        tell("warning: %s cannot be locked (%s), so start no second run there while this one lasts",
             name, strerror(errno));
}

void enter_folder(const Steps *steps, const Request *request)
{
    make_folder(request->out);
    if (chdir(request->out) != 0)
        fail("%s: %s", request->out, strerror(errno));
    spare_users_files(steps, request);
    close(open(MARK, O_WRONLY | O_CREAT, 0666));
    lock_folder(request->out);
}

/* A stream has checksums of its own, so its size is enough. */
static const char *seal_of(const char *batch, const TextList *scripts)
{
    const char *seal = "";
    for (size_t i = 0; i < scripts->count; i++) {
        const char *path = lasting("batches/%s.%s", batch, basename(list_at(scripts, i)));
        seal = ends_in(path, ".h5")
                   ? lasting("%s%jd %s\n", seal, (intmax_t)status_of_file(path).st_size, path)
                   : lasting("%s%s %s\n", seal, file_digest(path), path);
    }
    return seal;
}

void seal_batch(const char *batch)
{
    TextList scripts = paths_matching(SCRIPTS);
    const char *seal = seal_of(batch, &scripts);
    write_file(lasting("batches/%s.done", batch), seal, strlen(seal));
    list_free(&scripts);
}

/* The check ends the process that makes it. */
static bool is_whole_stream(const char *path)
{
    const pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        spool_check(open(path, O_RDONLY), path);
        _exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        fail("cannot check %s: %s", path, strerror(errno));
    return status == 0;
}

/* A stream that lost materials for lack of memory is tried again, since there may be more now. */
static void check_batch(const char *batch, const TextList *scripts)
{
    const char *done = lasting("batches/%s.done", batch);
    const bool sealed = strcmp(text_in(done), seal_of(batch, scripts)) == 0;
    for (size_t i = 0; i < scripts->count; i++) {
        const char *path = lasting("batches/%s.%s", batch, basename(list_at(scripts, i))),
                   *lost = lasting("%s.lost", path);
        if (exists(path)) /* a step may have been killed before it dropped its base */
            remove_matching(lasting("%s.base{,.log}", path));
        if (!exists(lost) &&
            (sealed || (ends_in(path, ".h5") && exists(path) && is_whole_stream(path))))
            continue;
        remove_file("report.html");
        remove_file(done);
        remove_file(path);
        remove_file(lost);
    }
}

void check_batches(void)
{
    TextList scripts = paths_matching(SCRIPTS), batches = records_in("batches/order", '\n'),
             results = result_files();
    for (size_t b = 0; b < batches.count; b++)
        check_batch(list_at(&batches, b), &scripts);
    /* A table that is newer than the report was edited since, or left by a run cut short. */
    const struct timespec report = status_of_file("report.html").st_mtim;
    for (size_t i = 0; i < results.count; i++) {
        const struct timespec table = status_of_file(list_at(&results, i)).st_mtim;
        if (table.tv_sec != report.tv_sec ? table.tv_sec > report.tv_sec
                                          : table.tv_nsec > report.tv_nsec)
            remove_results();
    }
    list_free(&scripts);
    list_free(&batches);
    list_free(&results);
}

static void unseal_batches(void)
{
    remove_results();
    remove_matching("batches/*.done");
}

/* The script goes last, so that the run after a kill still finds what it made. */
static void withdraw_script(const char *script)
{
    unseal_batches();
    remove_matching(lasting("batches/*.%s{.base,.base.log,,.log,.lost}", basename(script)));
    remove_file(script);
}

/* Keeps a script's streams as FILE.base, for its successor to extend. The script is marked first,
   so that the run after a kill goes on from here, and takes no new base for an old one. */
static void set_streams_aside(const char *script, bool begun)
{
    unseal_batches();
    if (!begun) {
        remove_matching(lasting("batches/*.%s.base{,.log}", basename(script)));
        update_file(script, lasting("%s%s", SET_ASIDE, text_in(script)));
    }
    TextList made = paths_matching(lasting("batches/*.%s{,.log}", basename(script)));
    for (size_t i = 0; i < made.count; i++) {
        const char *path = list_at(&made, i), *log = ends_in(path, ".log") ? ".log" : "";
        if (rename(path, lasting("%.*s.base%s", (int)(strlen(path) - strlen(log)), path, log)) != 0)
            fail("cannot rename %s: %s", path, strerror(errno));
    }
    list_free(&made);
}

static void write_script(const char *path, const Step *step, const Request *request)
{
    const char *old = text_in(path), *head = step->head;
    if (strncmp(old, head, strlen(head)) == 0)
        return;
    const bool begun = strncmp(old, SET_ASIDE, strlen(SET_ASIDE)) == 0;
    const char *pipe = script_extension(step, request, begun ? old + strlen(SET_ASIDE) : old);
    if (pipe)
        set_streams_aside(path, begun);
    else
        withdraw_script(path);
    update_file(path, lasting("%s%s%s", head,
                              pipe ? lasting("[[ $1 != more ]] || { %s; exit; }\n", pipe) : "",
                              script_command(step, request)));
}

void write_plan(const Steps *steps, const Request *request)
{
    TextList old = paths_matching(SCRIPTS), current = {0};
    const char *sources = "", *chain = "", *tables = "";
    remove_matching("stages/*.new"); /* drafts of a run that was killed */
    for (const Step *step = steps->items; step < steps->items + steps->count; step++) {
        const char *path = lasting("stages/%s.%s", step->name, step->ending);
        write_script(path, step, request);
        list_add(&current, path);
        if (ends_in(path, ".h5")) {
            chain = lasting("%s %s", chain, step->name);
        } else {
            tables = lasting("%s %s", tables, step->name);
            sources = lasting("%sFROM_%s := %s\n", sources, step->name, step->source->name);
        }
    }
    for (size_t i = 0; i < old.count; i++)
        if (list_find(&current, list_at(&old, i)) == current.count)
            withdraw_script(list_at(&old, i));
    if (request->swing) /* for the report */
        sources = lasting("%sSWING_HIGH_PA := %.10g\n", sources,
                          swing_parse(request->swing).high.pressure);
    const int card = request->compute.gpu_index;
    update_file("stages/plan.mk",
                lasting("%sCHAIN :=%s\nTABLES :=%s\nDEVICE := %s\n%s", sources, chain, tables,
                        request->compute.device == DEVICE_GPU ? "gpu" : "cpu",
                        card < 0 ? "" : lasting("GPU_INDEX := %d\n", card)));
    list_free(&old);
    list_free(&current);
}

const char *planned(const char *variable)
{
    const char *line = strstr(text_in("stages/plan.mk"), lasting("\n%s := ", variable));
    const char *value = line ? strchr(line, '=') + 2 : "";
    return lasting("%.*s", (int)strcspn(value, "\n"), value);
}
