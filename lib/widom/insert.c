#include "widom/insert.h"

#include "base/memory.h"
#include "base/random.h"
#include "crystal/materials.h"
#include "crystal/reach.h"
#include "field/guests.h"
#include "widom/batch.h"
#include "widom/store.h"

#include <omp.h>
#include <stdlib.h>

enum { NAMED_WARNINGS = 5 };
/* A batch should fill the device. On the CPU it should also fit the cache. */
enum { GPU_BATCH_BRICKS = 1 << 19, THREAD_BATCH_BRICKS = 1 << 11 };

/* A case is one guest at one temperature. */
typedef struct {
    const Interactions *interactions;
    const InsertOptions *options;
    size_t cases;
    ResultWriter **writers;
    Sampler sampler;
    Corrections corrections;
    size_t charged_hosts;
    double batch_bricks, bricks_done, bricks_in_all;
} Run;

static double bricks_of(const Crystal *crystal)
{
    int bricks[3];
    return crystal->count ? cut_bricks(crystal->name, &crystal->cell, bricks) : 0;
}

static bool is_within_limits(const Run *run, const Cell *cell, size_t atoms, Fault *fault)
{
    return check_bricks(cell, fault) &&
           check_reach(cell, atoms, longest_reach(run->interactions), fault);
}

/* Turns what would end the run into the material's status. */
static void set_aside_faulty(const Run *run, Crystal *crystal)
{
    Fault fault;
    if (crystal->count && !(is_within_limits(run, &crystal->cell, crystal->count, &fault) &&
                            has_parameters(&run->interactions->forcefield, crystal, &fault)))
        crystal_set_aside(crystal, &fault);
}

/* Refuses what is past a limit before any work, and guesses the seconds on one core. */
static double look_ahead(Run *run, const Materials *materials)
{
    const double pairs_a_second = 4e9;
    const Goal *goal = &run->options->goal;
    const double insertions = goal->insertions
                                  ? (double)goal->insertions
                                  : fmin(1 / pow(goal->error, 2), (double)goal->most_insertions);
    const double reach = longest_reach(run->interactions);
    double pairs = 0, cost = 0; /* of a pair, over all the guests */
    for (size_t g = 0; g < run->interactions->guest_count; g++) {
        const double sites = (double)run->interactions->guests[g]->site_count;
        cost += sites * (sites > 1 ? 5 : 1) * (uses_charges(run->interactions, g) ? 3 : 1);
    }
    for (size_t m = 0; m < materials->count; m++) {
        const size_t atoms = atoms_of(materials, m);
        const char *name = list_at(&materials->name, m);
        Fault fault;
        if (atoms == 0 || (run->options->keep_going &&
                           !is_within_limits(run, &materials->cell[m], atoms, &fault)))
            continue;
        int shape[3];
        const double bricks = cut_bricks(name, &materials->cell[m], shape);
        run->bricks_in_all += bricks * (double)run->cases;
        pairs += (bricks * BRICK_VOXELS + insertions) *
                 (100 + atoms_in_reach(name, &materials->cell[m], atoms, reach));
    }
    return pairs * cost * (double)run->options->temperatures.count / pairs_a_second;
}

/* NULL if the case can be run in this host, and otherwise its status. */
static const char *obstacle(const Run *run, const Field *field, const Crystal *crystals,
                            size_t host, size_t which)
{
    if (crystals[host].count == 0)
        return host_status(&crystals[host]);
    const bool needs_charges = field->guests[which / run->options->temperatures.count].charged;
    return needs_charges && !has_mesh(&field->hosts[host]) ? "no-charges" : NULL;
}

static void warn_of_net_charges(Run *run, const Field *field, const Crystal *crystals)
{
    for (int64_t m = 0; m < field->host_count; m++)
        if (field->hosts[m].net_charge != 0 && run->charged_hosts++ < NAMED_WARNINGS)
            tell("warning: %s has a net charge of %.4g e, and is given a uniform background; are "
                 "its counter-ions missing?",
                 crystals[m].name, field->hosts[m].net_charge);
}

static WidomJob job_for(const Run *run, const Crystal *crystals, size_t host, size_t which)
{
    const size_t guest = which / run->options->temperatures.count;
    WidomJob job = {
        .host = (int)host,
        .guest = (int)guest,
        .temperature = run->options->temperatures.values[which % run->options->temperatures.count],
        .key = random_key(run->options->seed, "insert", run->interactions->guests[guest]->name,
                          crystals[host].name),
    };
    cut_bricks(crystals[host].name, &crystals[host].cell, job.bricks);
    return job;
}

/* Runs the cases `first` to `end` for a few materials. */
static void run_cases(Run *run, const Field *field, const Crystal *crystals, size_t first,
                      size_t end)
{
    const size_t materials = (size_t)field->host_count;
    WidomJob *jobs = allocate(materials * (end - first), sizeof *jobs);
    WidomResult *results = allocate(materials * (end - first), sizeof *results);
    int count = 0;
    run->sampler.progress_from = run->bricks_done / run->bricks_in_all;
    for (size_t m = 0; m < materials; m++) {
        run->bricks_done += bricks_of(&crystals[m]) * (double)(end - first);
        for (size_t which = first; which < end; which++)
            if (!obstacle(run, field, crystals, m, which))
                jobs[count++] = job_for(run, crystals, m, which);
    }
    run->sampler.progress_to = run->bricks_done / run->bricks_in_all;
    if (count)
        run_batch(&run->sampler, &run->corrections, field, jobs, count, results);

    const WidomResult *next = results;
    for (size_t m = 0; m < materials; m++)
        for (size_t which = first; which < end; which++) {
            const WidomResult none = {.log_scale = NAN,
                                      .blocked_fraction = NAN,
                                      .status = obstacle(run, field, crystals, m, which)};
            results_append(run->writers[which], none.status ? &none : next++);
        }
    free(jobs);
    free(results);
}

static void run_slab(Run *run, Crystal *crystals, size_t count)
{
    for (size_t m = 0; m < count && run->options->keep_going; m++)
        set_aside_faulty(run, &crystals[m]);
    for (size_t first = 0, end; first < count; first = end) {
        double bricks = bricks_of(&crystals[first]);
        for (end = first + 1; end < count; end++) {
            const double with_next = bricks + bricks_of(&crystals[end]);
            if (with_next * (double)run->cases > run->batch_bricks)
                break;
            bricks = with_next;
        }
        Field field = field_create(run->interactions, &crystals[first], end - first);
        warn_of_net_charges(run, &field, &crystals[first]);
        /* One large material may fill a batch with only some of its cases. */
        const size_t step = (size_t)fmax(1, run->batch_bricks / fmax(bricks, 1));
        for (size_t which = 0; which < run->cases; which += step)
            run_cases(run, &field, &crystals[first], which, smaller(which + step, run->cases));
        field_free(&field);
    }
}

void widom_insert(Stream *stream, const Interactions *interactions, InsertOptions *options)
{
    const size_t temperatures = options->temperatures.count;
    Run run = {.interactions = interactions,
               .options = options,
               .cases = interactions->guest_count * temperatures,
               .sampler.goal = options->goal,
               .corrections = {interactions->forcefield.tail, options->block_pockets,
                               options->barrier, NULL}};
    Materials materials = materials_read(stream);
    compute_start(&options->compute, look_ahead(&run, &materials));
    choose_kernels(&options->compute, &run.sampler, &run.corrections);
    run.batch_bricks = options->compute.device == DEVICE_GPU
                           ? GPU_BATCH_BRICKS
                           : THREAD_BATCH_BRICKS * omp_get_max_threads();

    run.writers = allocate(run.cases, sizeof(ResultWriter *));
    for (size_t which = 0; which < run.cases; which++)
        run.writers[which] = results_create(stream, options, interactions, which / temperatures,
                                            options->temperatures.values[which % temperatures]);
    for (Slab slab = {0}; materials_next_slab(&materials, host_parts(interactions), &slab);)
        run_slab(&run, slab.crystals, slab.count);
    for (size_t which = 0; which < run.cases; which++)
        results_close(run.writers[which]);

    if (run.charged_hosts > NAMED_WARNINGS)
        tell("warning: so have %zu more materials; reduce --of structure lists them",
             run.charged_hosts - NAMED_WARNINGS);
    compute_report(&options->compute, run.sampler.kernel_seconds, run.sampler.insertions,
                   "insertions");
    free(run.writers);
    materials_free(&materials);
}
