#include "stages/gcmc/verdict.h"

#include "stages/gcmc/course.h"
#include "stages/gcmc/loops.h"

static const double ENOUGH_TURNOVER = 1;
/* In circuits. By then each chain has been empty or full since it was first placed. */
static const double LEAST_TURNED = 0.5;
static const double DRIFTING = 3;         /* standard errors */
static const double MOST_UNSEEN = 0.05;   /* of a loading that is given at all */
static const double MOST_ON_A_STEP = 0.1; /* the relative error of a loading that is still ok */

static double shift_of(const FlatCourse *course, const GasState *state)
{
    return log(state->fugacity[0] / course->top->fugacity[0]);
}

/* On a step, the goal may be met in the fugacity instead. */
static double allowed_error(const FlatCourse *course, const Macrostates *all, double shift)
{
    const double goal = goal_of(course->options);
    return fmax(
        goal * moments_of(&all->best, shift).mean,
        (moments_of(&all->best, shift + goal).mean - moments_of(&all->best, shift - goal).mean) /
            2);
}

/* The share of the fullest branch's loading that may lie past what every block has seen. */
static double unseen_share(const Circuit *circuit, double shift)
{
    const Distribution *hopeful = &circuit->survey.hopeful;
    const int seen = circuit->all.best.count;
    const Basin full = basin_of(hopeful, shift, DESORBING);
    if (needed_rungs(&circuit->survey, shift) <= seen)
        return 0;
    return full.first >= seen ? 1
                              : 1 - moments_in(hopeful, shift, (Basin){full.first, seen}).mean /
                                        moments_in(hopeful, shift, full).mean;
}

/* How many times longer the circuit must be for this loading; infinite if that cannot be told. */
static double shortfall(const FlatCourse *course, const Circuit *circuit, double shift,
                        Measured now, Measured earlier)
{
    const Survey *survey = &circuit->survey;
    const double allowed = allowed_error(course, &circuit->all, shift);
    if (is_too_short(survey, shift) ||
        unseen_share(circuit, shift) > goal_of(course->options) / 2 ||
        !(fabs(now.value - earlier.value) <=
          fmax(DRIFTING * hypot(now.error, earlier.error), allowed)))
        return INFINITY;
    return fmax(ENOUGH_TURNOVER / survey->turnover[likely_rungs(survey, shift) - 1],
                course->options->moves || now.error == 0 ? circuit->for_moves
                                                         : pow(now.error / allowed, 2));
}

static void fill_result(const Macrostates *all, double shift, double temperature,
                        StateResult *result)
{
    *result->components = uptake_at(all, shift, temperature);
    for (Branch branch = 0; branch < BRANCHES; branch++) {
        const Measured loading = loading_in(all, shift, basin_of(&all->best, shift, branch));
        result->branch[branch] = loading.value;
        result->branch_error[branch] = loading.error;
    }
}

/* A loading whose peak the chains have not reached has no number. */
static double assess_points(FlatCourse *course, Point *point, const Circuit *circuit,
                            StateResult *results)
{
    const Macrostates *all = &circuit->all;
    double most = 0;
    size_t s = 0;
    for (const GasState *state = course->top; state; state = state->below, s++) {
        const double shift = shift_of(course, state);
        Measured now = {NAN, NAN};
        if (unseen_share(circuit, shift) < MOST_UNSEEN &&
            likely_rungs(&circuit->survey, shift) < circuit->survey.hopeful.count) {
            now = loading_in(all, shift, (Basin){0, all->best.count});
            fill_result(all, shift, point->temperature, &results[s]);
        } else {
            leave_without_number(&results[s], 1, NULL);
        }
        const double times = point->ladder.turned < LEAST_TURNED
                                 ? INFINITY
                                 : shortfall(course, circuit, shift, now, course->earlier[s]),
                     on_a_step =
                         now.error == 0 ? 0 : pow(now.error / (MOST_ON_A_STEP * now.value), 2);
        results[s].moves = moves_of(point) / (int64_t)course->states;
        results[s].components->status =
            times <= 1 && on_a_step <= 1 ? STATUS_OK : STATUS_UNCONVERGED;
        course->earlier[s] = now;
        most = fmax(most, course->options->moves ? times : fmax(times, on_a_step));
    }
    return most;
}

/* Only the steps among the pressures that were asked for prolong the run. */
static double assess_loops(const FlatCourse *course, FlatResult *result, bool are_points_ok)
{
    const GasState *lowest = course->top;
    while (lowest->below)
        lowest = lowest->below;
    double most = 0;
    for (Loop *loop = result->loops; loop < result->loops + result->loop_count; loop++) {
        const double times =
            course->options->moves ? 0 : pow(loop->step_error / goal_of(course->options), 2);
        loop->status = times <= 1 && are_points_ok ? STATUS_OK : STATUS_UNCONVERGED;
        if (loop->step <= 0 && loop->step >= shift_of(course, lowest))
            most = fmax(most, times);
    }
    return most;
}

double assess_circuit(FlatCourse *course, Point *point, const Circuit *circuit,
                      StateResult *results)
{
    const double times = assess_points(course, point, circuit, results);
    flat_result_free(&results->flat);
    find_loops(&circuit->all, &results->flat);
    return fmax(times, assess_loops(course, &results->flat, times <= 1));
}
