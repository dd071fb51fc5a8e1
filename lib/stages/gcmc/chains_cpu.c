/* Guides and chains on the CPU. Compiled once for each instruction set and precision. */
#include "stages/gcmc/chain.h"
#include "stages/gcmc/survey.h"

static void make_guides(const MappedGuests *guests, Guide *guides, int count)
{
    for (int step = 0; step < GUIDE_STEPS; step++) {
        const int items = guide_items(step);
#pragma omp parallel for schedule(dynamic, 1 + items / 16)
        for (int item = 0; item < count * items; item++)
            guide_step(guests, &guides[item / items], step, item % items);
    }
}

/* A function for each kind compiles sooner than one for all, and keeps more in registers. */
#define RUN_KIND(name, kind)                                                                       \
    __attribute__((noinline)) static void name(const MappedGuests *guests, Point *point,           \
                                               int chain)                                          \
    {                                                                                              \
        GroupTrials trials;                                                                        \
        run_chain(guests, point, chain, kind, true, &trials, (Crew){0});                           \
    }
RUN_KIND(run_plain, PLAIN_GAS)
RUN_KIND(run_rigid, point->partners ? PARTNERED_GAS : RIGID_GAS)
RUN_KIND(run_flexible, FLEXIBLE_GAS)

static void run(const MappedGuests *guests, double *points, const ChainTask *tasks,
                const int first[GAS_KINDS + 1])
{
#pragma omp parallel for schedule(dynamic)
    for (int t = 0; t < first[GAS_KINDS]; t++) {
        Point *point = (Point *)&points[tasks[t].point];
        if (t < first[RIGID_GAS])
            run_plain(guests, point, tasks[t].chain);
        else if (t < first[FLEXIBLE_GAS])
            run_rigid(guests, point, tasks[t].chain);
        else
            run_flexible(guests, point, tasks[t].chain);
    }
}

const ChainKernels KERNEL_NAME(chains) = {make_guides, run};
