#include "widom/tasks.h"

#include "formulas/proposal.h"

/* The cold rung is the best guess. The others are insurance against a well that the map misses. */
static const double RUNG_SHARE[RUNGS] = {0.45, 0.30, 0.14, 0.08, 0.03};
static const double TASK_INSERTIONS = 8192, MOST_SLICES = 262144;

static void brick_rungs(const WidomJob *job, const BrickSummary *summary, double rungs[RUNGS])
{
    float weight[RUNGS];
    rung_weights(summary->lowest - job->reference, job->steepness, weight);
    for (int r = 0; r < RUNGS; r++)
        rungs[r] = (double)weight[r] * summary->rung[r];
}

double share_probability(WidomJob *job, const BrickSummary *summaries, double *edges)
{
    const int first = job->first_brick, end = first + job_brick_count(job);
    job->reference = INFINITY;
    for (int brick = first; brick < end; brick++)
        if (summaries[brick].lowest < job->reference)
            job->reference = summaries[brick].lowest;

    double rungs[RUNGS], total[RUNGS] = {0}, edge = 0;
    for (int brick = first; brick < end; brick++) {
        brick_rungs(job, &summaries[brick], rungs);
        for (int r = 0; r < RUNGS; r++)
            total[r] += rungs[r];
    }
    for (int r = 0; r < RUNGS; r++)
        job->mixture[r] = (float)(RUNG_SHARE[r] / total[r]);
    for (int brick = first; brick < end; brick++) {
        brick_rungs(job, &summaries[brick], rungs);
        for (int r = 0; r < RUNGS; r++)
            edge += job->mixture[r] * rungs[r];
        edges[brick] = edge;
    }
    for (int brick = first; brick < end; brick++)
        edges[brick] /= edge;
    return total[0];
}

/* A smaller box has fewer neighbours, but needs enough insertions to repay its own search. */
static int box_voxels(double insertions)
{
    return insertions > 200000 ? 8 : insertions > 8000 ? 64 : BRICK_VOXELS;
}

size_t cut_tasks(const WidomJob *job, const double *edges, WidomTask *tasks)
{
    const double insertions = (double)job->insertions;
    const double a_task =
        fmax(fmax(TASK_INSERTIONS / job->cost, 16 * BLOCKS), insertions / MOST_SLICES);
    size_t count = 0;
    double low = 0;
    for (int brick = job->first_brick; brick < job->first_brick + job_brick_count(job); brick++) {
        const double high = edges[brick], share = (high - low) * insertions;
        const int slices = (int)ceil(share / a_task);
        double from = low;
        for (int slice = 1; tasks && slice <= slices; slice++) {
            const double to = slice == slices ? high : low + (high - low) * slice / slices;
            *tasks++ = (WidomTask){low, high, from, to, brick, box_voxels(share * job->cost)};
            from = to;
        }
        count += (size_t)slices;
        low = high;
    }
    return count;
}
