/* Guides and chains on the CPU. Compiled once for each instruction set and precision. */
#include "base/memory.h"
#include "energy/box/supercell.h"
#include "stages/gcmc/chain.h"
#include "stages/gcmc/survey.h"

#include <stdlib.h>

enum { LEAST_COLUMNS = 25 }; /* with fewer, meeting every atom is as quick */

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
                                               int chain, Columns *columns)                        \
    {                                                                                              \
        GroupTrials trials;                                                                        \
        run_chain(guests, point, chain, kind, true, &trials, (Crew){0}, columns);                  \
    }
RUN_KIND(run_plain, PLAIN_GAS)
RUN_KIND(run_rigid, point->partners ? PARTNERED_GAS : RIGID_GAS)
RUN_KIND(run_flexible, FLEXIBLE_GAS)

/* Its store is NULL if the box is too narrow. */
static Columns sort_into_columns(const MappedGuests *guests, Point *point, int chain)
{
    Columns columns = {0};
    for (int k = 0; k < 2; k++)
        columns.across[k] = cutoffs_across(&point->box, k, point->gas->cutoff);
    const size_t count = (size_t)columns.across[0] * (size_t)columns.across[1];
    if (count < LEAST_COLUMNS || pp_min(columns.across[0], columns.across[1]) < 3)
        return columns;
    Walker walker = walker_for(guests, point, chain, PLAIN_GAS, (Crew){0});
    walker.columns = &columns;
    columns.count = allocate(count, sizeof *columns.count);
    int most = 0;
    for (int slot = 0; slot < walker.count; slot++) {
        const int here = ++columns.count[column_of(&walker, slot)];
        most = pp_max(most, here);
    }
    memset(columns.count, 0, count * sizeof *columns.count);
    columns.capacity = (most / GROUP_MOVES + 3) * GROUP_MOVES;
    columns.store = allocate(count * ORIENTATION * (size_t)columns.capacity, sizeof(real));
    for (int slot = 0; slot < walker.count; slot++)
        change_column(&walker, slot, 1);
    return columns;
}

static void run_atoms(const MappedGuests *guests, Point *point, int chain)
{
    Columns columns = sort_into_columns(guests, point, chain);
    run_plain(guests, point, chain, columns.store ? &columns : NULL);
    free(columns.count);
    free(columns.store);
}

static void run(const MappedGuests *guests, double *points, const ChainTask *tasks,
                const int first[GAS_KINDS + 1])
{
#pragma omp parallel for schedule(dynamic)
    for (int t = 0; t < first[GAS_KINDS]; t++) {
        Point *point = (Point *)&points[tasks[t].point];
        if (t < first[LEAN_GAS])
            run_atoms(guests, point, tasks[t].chain);
        else if (t < first[FLEXIBLE_GAS])
            run_rigid(guests, point, tasks[t].chain, NULL);
        else
            run_flexible(guests, point, tasks[t].chain, NULL);
    }
}

const ChainKernels KERNEL_NAME(chains) = {make_guides, run};
