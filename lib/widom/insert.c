#include "widom/insert.h"

#include "base/memory.h"
#include "base/random.h"
#include "crystal/materials.h"
#include "cuda/kernels.h"
#include "widom/rounds.h"
#include "widom/store.h"

#include <omp.h>
#include <stdlib.h>

static const double LONGEST_BRICK = 4.8; /* Å */
static const double MOST_BRICKS = 1 << 20;
/* A batch should fill the device. On the CPU it should also fit the cache. */
enum { GPU_BATCH_BRICKS = 1 << 19, THREAD_BATCH_BRICKS = 1 << 11 };

DECLARE_CPU_KERNELS(WidomKernels, widom);

/* A case is one guest at one temperature. */
typedef struct {
    const Interactions *interactions;
    const InsertOptions *options;
    size_t cases;
    ResultWriter **writers;
    Sampler sampler;
    double batch_bricks, bricks_done, bricks_in_all;
} Run;

/* Cuts the reduced cell, which is the one that the field uses. Returns the number of bricks. */
static double cut_bricks(const Cell *cell, int bricks[3])
{
    const Cell reduced = cell_reduced(cell);
    double count = 1;
    for (int k = 0; k < 3; k++) {
        bricks[k] = (int)ceil(sqrt(dot(reduced.axis[k], reduced.axis[k])) / LONGEST_BRICK);
        count *= bricks[k];
    }
    return count;
}

static double bricks_of(const Crystal *crystal)
{
    int bricks[3];
    return crystal->count ? cut_bricks(&crystal->cell, bricks) : 0;
}

/* Refuses what is past a limit before any work, and guesses the seconds on one core. */
static double look_ahead(Run *run, const Materials *materials)
{
    const double pairs_a_second = 4e9;
    const Goal *goal = &run->options->goal;
    const double insertions = goal->insertions
                                  ? (double)goal->insertions
                                  : fmin(1 / pow(goal->error, 2), (double)goal->most_insertions);
    double pairs = 0;
    for (size_t m = 0; m < materials->count; m++) {
        const size_t atoms = (size_t)(materials->atom_offset[m + 1] - materials->atom_offset[m]);
        const char *name = list_at(&materials->name, m);
        if (atoms == 0)
            continue;
        int shape[3];
        const double bricks = cut_bricks(&materials->cell[m], shape);
        if (bricks > MOST_BRICKS)
            fail("%s: the cell, of %.3g A^3, is past the limit of about 1e8 A^3", name,
                 cell_volume(&materials->cell[m]));
        run->bricks_in_all += bricks * (double)run->cases;
        pairs +=
            (bricks * BRICK_VOXELS + insertions) *
            (100 + atoms_in_reach(name, &materials->cell[m], atoms, run->interactions->cutoff));
    }
    return pairs * (double)run->cases / pairs_a_second;
}

static void choose_kernels(Run *run, const Compute *compute)
{
    static const WidomKernels *const cpu[][PRECISION_COUNT] = CPU_KERNELS(widom);
    static const WidomKernels *const gpu[] = GPU_KERNELS(widom);
    const bool on_gpu = compute->device == DEVICE_GPU;
    run->sampler.kernels = (on_gpu ? gpu : cpu[compute->instruction_set])[compute->precision];
    run->sampler.launch_insertions = on_gpu ? 4e9 : 4e6 * omp_get_max_threads();
    run->batch_bricks = on_gpu ? GPU_BATCH_BRICKS : THREAD_BATCH_BRICKS * omp_get_max_threads();
}

/* The atoms beyond twice σ vary the energy by some tens of kelvin, which matters to the map only
   in the cold. */
static void plan_survey(const Field *field, WidomJob *job)
{
    const double reach = job->temperature < 200
                             ? field->cutoff
                             : fmin(field->cutoff, 1.9 * field->guests[job->guest].size);
    job->survey_reach = (float)reach;
    job->survey_offset = (float)(field_tail(field, job->host, job->guest, reach) -
                                 field_tail(field, job->host, job->guest, field->cutoff));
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
    cut_bricks(&crystals[host].cell, job.bricks);
    return job;
}

/* Runs the cases `first` to `end` for a few materials. */
static void run_batch(Run *run, const Field *field, const Crystal *crystals, size_t first,
                      size_t end)
{
    const size_t materials = (size_t)field->host_count;
    WidomJob *jobs = allocate(materials * (end - first), sizeof *jobs);
    WidomResult *results = allocate(materials * (end - first), sizeof *results);
    int count = 0;
    run->sampler.progress_from = run->bricks_done / run->bricks_in_all;
    for (size_t m = 0; m < materials; m++) {
        run->bricks_done += bricks_of(&crystals[m]) * (double)(end - first);
        for (size_t which = first; which < end && crystals[m].count; which++)
            jobs[count++] = job_for(run, crystals, m, which);
    }
    run->sampler.progress_to = run->bricks_done / run->bricks_in_all;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (int j = 0; j < count; j++)
        plan_survey(field, &jobs[j]);
    if (count)
        run_rounds(&run->sampler, field, jobs, count, results);

    const WidomResult *next = results;
    for (size_t m = 0; m < materials; m++) {
        const WidomResult none = {.log_scale = NAN,
                                  .blocked_fraction = NAN,
                                  .status =
                                      crystal_is_ok(&crystals[m]) ? "no-host" : crystals[m].status};
        for (size_t which = first; which < end; which++)
            results_append(run->writers[which], crystals[m].count ? next++ : &none);
    }
    free(jobs);
    free(results);
}

static void run_slab(Run *run, const Crystal *crystals, size_t count)
{
    for (size_t first = 0, end; first < count; first = end) {
        double bricks = bricks_of(&crystals[first]);
        for (end = first + 1; end < count; end++) {
            const double with_next = bricks + bricks_of(&crystals[end]);
            if (with_next * (double)run->cases > run->batch_bricks)
                break;
            bricks = with_next;
        }
        Field field = field_create(run->interactions, &crystals[first], end - first);
        /* One large material may fill a batch with only some of its cases. */
        const size_t step = (size_t)fmax(1, run->batch_bricks / fmax(bricks, 1));
        for (size_t which = 0; which < run->cases; which += step)
            run_batch(run, &field, &crystals[first], which, smaller(which + step, run->cases));
        field_free(&field);
    }
}

void widom_insert(Stream *stream, const Interactions *interactions, InsertOptions *options)
{
    const size_t temperatures = options->temperatures.count;
    Run run = {.interactions = interactions,
               .options = options,
               .cases = interactions->guest_count * temperatures,
               .sampler.goal = options->goal};
    Materials materials = materials_read(stream);
    compute_start(&options->compute, look_ahead(&run, &materials));
    choose_kernels(&run, &options->compute);

    run.writers = allocate(run.cases, sizeof(ResultWriter *));
    for (size_t which = 0; which < run.cases; which++)
        run.writers[which] = results_create(stream, options, interactions,
                                            interactions->guests[which / temperatures],
                                            options->temperatures.values[which % temperatures]);
    for (Slab slab = {0}; materials_next_slab(&materials, WITH_POSITIONS, &slab);)
        run_slab(&run, slab.crystals, slab.count);
    for (size_t which = 0; which < run.cases; which++)
        results_close(run.writers[which]);

    compute_report(&options->compute, run.sampler.kernel_seconds, run.sampler.insertions,
                   "insertions");
    free(run.writers);
    materials_free(&materials);
}
