/* Guides and chains on the GPU, a warp or a crew of them for each chain.
   Compiled once for each precision. */
#include "cuda/launch.cuh"
#include "stages/gcmc/chain.h"
#include "stages/gcmc/survey.h"

namespace
{

enum { GUIDE_WARPS = 4 };

__global__ void __launch_bounds__(GUIDE_WARPS *WARP)
    step_guides(const MappedGuests guests, Guide *guides, int step)
{
    const int item = blockIdx.y * GUIDE_WARPS + threadIdx.x / WARP;
    if (item < guide_items(step))
        guide_step(&guests, &guides[blockIdx.x], step, item);
}

void make_guides(const MappedGuests *guests, Guide *guides, int count)
{
    for (int step = 0; step < GUIDE_STEPS; step++)
        step_guides<<<dim3(count, GUIDE_PARTS / GUIDE_WARPS), GUIDE_WARPS * WARP>>>(*guests, guides,
                                                                                    step);
}

/* For each helper of a chain's crew, until the chain pauses. */
FORMULA void help(Walker walker, const Chain *chain)
{
    if (chain->next_store) {
        walker.store = (real *)chain->next_store;
        walker.capacity = chain->next_capacity;
    }
    const Orders *orders = walker.crew.orders;
    for (crew_sync(); orders->count >= 0; crew_sync()) {
        const int leaving = orders->leaving[team_member()], coming = orders->coming[team_member()];
        Shares shares;
        if (walker.plain)
            shares = meet_abreast(&walker, leaving, coming, orders->count, orders->is_sweep);
        else
            meet_move(&walker, leaving, coming, orders->count, INFINITY, &shares);
        hand_in(&walker.crew, shares);
    }
}

/* That a multiprocessor is to hold, which limits their registers. */
template <GasKind kind>
constexpr int RESIDENT_WARPS = (kind == PLAIN_GAS) && (REAL_BITS == 32) ? 16 : 12;

/* A block is one chain, so that none waits for a slower one. Blurred molecules of every kind share
   a kernel, which is quicker to compile. */
template <GasKind kind, bool blurred>
__global__ void __launch_bounds__(RESIDENT_WARPS<kind> *WARP, 1)
    run_chains(const MappedGuests guests, double *points, const ChainTask *tasks)
{
    __shared__ GroupTrials trials;
    __shared__ Orders orders;
    extern __shared__ Desk desks[];
    const ChainTask task = tasks[blockIdx.x];
    Point *point = reinterpret_cast<Point *>(&points[task.point]);
    const bool is_rigid = blurred && kind == FLEXIBLE_GAS && !point->gas->flexible;
    const GasKind own = !is_rigid ? kind : point->partners ? PARTNERED_GAS : RIGID_GAS;
    const Crew crew = {&orders, desks};
    if (place_in_crew() > 0)
        help(walker_for(&guests, point, task.chain, own, crew), &chains_of(point)[task.chain]);
    else
        run_chain(&guests, point, task.chain, own, blurred, &trials, crew, nullptr);
}

template <GasKind kind>
void run_kind(const MappedGuests *guests, double *points, const ChainTask *tasks, const int *first)
{
    constexpr GasKind shared = kind == PLAIN_GAS ? kind : FLEXIBLE_GAS;
    const auto kernel = guests->blurred ? run_chains<shared, true> : run_chains<kind, false>;
    const int count = first[kind + 1] - first[kind];
    if (count == 0)
        return;
    const int sharing = blocks_for(count, multiprocessors()),
              crew = HAS_HELPERS ? max(1, RESIDENT_WARPS<kind> / sharing) : 1;
    kernel<<<count, crew * WARP, crew * sizeof(Desk)>>>(*guests, points, tasks + first[kind]);
}

void run(const MappedGuests *guests, double *points, const ChainTask *tasks,
         const int first[GAS_KINDS + 1])
{
    run_kind<PLAIN_GAS>(guests, points, tasks, first);
    run_kind<LEAN_GAS>(guests, points, tasks, first);
    run_kind<RIGID_GAS>(guests, points, tasks, first);
    run_kind<PARTNERED_GAS>(guests, points, tasks, first);
    run_kind<FLEXIBLE_GAS>(guests, points, tasks, first);
}

} // namespace

extern "C" const ChainKernels KERNEL_NAME(chains) = {make_guides, run};
