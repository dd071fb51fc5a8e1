#include "stages/gcmc/verdict.h"

#include "stages/gcmc/course.h"
#include "stages/gcmc/loops.h"

static const double ENOUGH_TURNOVER = 1;
static const double DRIFTING = 3;         /* standard errors */
static const double MOST_UNSEEN = 0.05;   /* of a loading that is given at all */
static const double MOST_ON_A_STEP = 0.1; /* the relative error of a loading that is still ok */
static const double STILL_OK = 2; /* times too short, for a loading that cooling only touched */
/* Of shifts: about how well cooling finds one, and the step of the search for a jam. */
static const double COOLING_PRECISION = 0.07, JAM_STEP = 0.1;
/* Where fewer exchanges succeed, chains of both ways are forced up their last rungs, and agree on
   a loading that is too low. */
static const double SELDOM = 2e-3;

static double shift_of(const FlatCourse *course, const GasState *state)
{
    return log(state->fugacity[0] / course->top->fugacity[0]);
}

static double lowest_shift(const FlatCourse *course)
{
    const GasState *lowest = course->top;
    while (lowest->below)
        lowest = lowest->below;
    return shift_of(course, lowest);
}

static Measured whole_loading(const Macrostates *all, double shift)
{
    return loading_in(all, shift, (Basin){0, all->best.count});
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

/* How many times longer the circuit must be for this loading, were it steady and in range. */
static double times_for(const FlatCourse *course, const Circuit *circuit, double shift)
{
    const Survey *survey = &circuit->survey;
    const double error = whole_loading(&circuit->all, shift).error;
    return fmax(ENOUGH_TURNOVER / survey->turnover[likely_rungs(survey, shift) - 1],
                course->options->moves || error == 0
                    ? circuit->for_moves
                    : pow(error / allowed_error(course, &circuit->all, shift), 2));
}

static bool is_on_plateau(const FlatCourse *course, const Distribution *distribution, double shift)
{
    const double rise =
        log(moments_of(distribution, shift).mean / moments_of(distribution, shift - JAM_STEP).mean);
    return basin_of(distribution, shift - JAM_STEP, DESORBING).first == 0 &&
           rise / JAM_STEP < fmin(PLATEAU_SLOPE, goal_of(course->options) / COOLING_PRECISION);
}

/* A ladder that was cut at a jam says nothing of what lies above. */
static bool is_jammed(const FlatCourse *course, Point *point, const Circuit *circuit, double shift,
                      double times)
{
    const Survey *survey = &circuit->survey;
    return rungs_of(point)[likely_rungs(survey, shift) - 1].success < SELDOM ||
           (course->jammed < 0 && is_too_short(survey, shift)) ||
           times_for(course, circuit, shift) > times;
}

double find_jam(const FlatCourse *course, Point *point, const Circuit *circuit, double times)
{
    double shift = 0;
    while (shift >= lowest_shift(course) && is_on_plateau(course, &circuit->all.best, shift) &&
           is_on_plateau(course, &circuit->survey.hopeful, shift) &&
           is_jammed(course, point, circuit, shift, times))
        shift -= JAM_STEP;
    return shift;
}

/* As `times_for`, but infinite if that cannot be told. */
static double shortfall(const FlatCourse *course, const Circuit *circuit, double shift,
                        Measured now, Measured earlier)
{
    const Survey *survey = &circuit->survey;
    const double allowed = allowed_error(course, &circuit->all, shift);
    if (!circuit->is_mature || is_too_short(survey, shift) ||
        unseen_share(circuit, shift) > goal_of(course->options) / 2 ||
        !(fabs(now.value - earlier.value) <=
          fmax(DRIFTING * hypot(now.error, earlier.error), allowed)))
        return INFINITY;
    return times_for(course, circuit, shift);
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

/* Cooled chains all freeze a little short of the best packing, which their scatter cannot show. */
static void widen_errors(StateResult *result, Measured loading, double least_share)
{
    const double least = least_share * loading.value;
    for (int block = 0; block < LOADING_BLOCKS && loading.error < least; block++)
        result->components->per_cell[block] =
            loading.value + (block % 2 ? least : -least) * sqrt(LOADING_BLOCKS - 1);
    for (Branch branch = 0; branch < BRANCHES; branch++)
        result->branch_error[branch] =
            fmax(result->branch_error[branch], least_share * result->branch[branch]);
}

/* Fills the result, but for its status. A loading whose peak the chains have not reached has no
   number. */
static Measured measure_point(const Circuit *circuit, double shift, double temperature,
                              StateResult *result)
{
    if (!(unseen_share(circuit, shift) < MOST_UNSEEN &&
          likely_rungs(&circuit->survey, shift) < circuit->survey.hopeful.count)) {
        leave_without_number(result, 1, NULL);
        return (Measured){NAN, NAN};
    }
    fill_result(&circuit->all, shift, temperature, result);
    return whole_loading(&circuit->all, shift);
}

/* Frozen chains tell no heat, so only a point below the jam has one, from the circuits. */
static Measured measure_cooled_point(const FlatCourse *course, const Circuit *round, double shift,
                                     StateResult *result)
{
    const Uptake before = *result->components;
    const Measured now = measure_point(round, shift, course->top->temperature, result);
    if (isnan(now.value))
        return now;
    const bool is_above_jam = shift > course->jammed;
    result->components->heat = is_above_jam ? NAN : before.heat;
    result->components->heat_error = is_above_jam ? NAN : before.heat_error;
    if (is_above_jam)
        widen_errors(result, now, goal_of(course->options) / 2);
    return now;
}

/* Circuits answer for the points up to the jam, and cooling for those above. Cooling hardly moves
   the others, and cannot make up for short circuits. */
static double assess_points(FlatCourse *course, Point *point, const Circuit *circuit,
                            StateResult *results)
{
    const bool is_cooled = course->phase == FLAT_COOLING;
    double most = 0;
    size_t s = 0;
    for (const GasState *state = course->top; state; state = state->below, s++) {
        const double shift = shift_of(course, state);
        const Measured now = is_cooled
                                 ? measure_cooled_point(course, circuit, shift, &results[s])
                                 : measure_point(circuit, shift, state->temperature, &results[s]);
        const double times = shortfall(course, circuit, shift, now, course->earlier[s]),
                     on_a_step =
                         now.error == 0 ? 0 : pow(now.error / (MOST_ON_A_STEP * now.value), 2);
        bool is_ok = course->was_ok[s] && is_cooled && fmax(times, on_a_step) <= STILL_OK;
        if ((shift > course->jammed) == is_cooled) {
            is_ok = times <= 1 && on_a_step <= 1;
            most = fmax(most, course->options->moves ? times : fmax(times, on_a_step));
        }
        if (!is_cooled)
            course->was_ok[s] = is_ok;
        results[s].moves = moves_of(point) / (int64_t)course->states;
        results[s].components->status = is_ok ? STATUS_OK : STATUS_UNCONVERGED;
        course->earlier[s] = now;
    }
    return most;
}

/* Only the steps among the pressures that were asked for prolong the run. */
static double assess_loops(const FlatCourse *course, FlatResult *result, bool are_points_ok)
{
    double most = 0;
    for (Loop *loop = result->loops; loop < result->loops + result->loop_count; loop++) {
        const double times =
            course->options->moves ? 0 : pow(loop->step_error / goal_of(course->options), 2);
        loop->status = times <= 1 && are_points_ok ? STATUS_OK : STATUS_UNCONVERGED;
        if (loop->step <= course->jammed && loop->step >= lowest_shift(course))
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
    if (course->phase == FLAT_COOLING) { /* which is too rough to place a step */
        assess_loops(course, &results->flat, times <= 1 && course->is_settled);
        return times;
    }
    const bool is_built_on = course->jammed < 0 && course->jammed >= lowest_shift(course);
    return fmax(fmax(times, is_built_on ? times_for(course, circuit, course->jammed) : 0),
                assess_loops(course, &results->flat, times <= 1));
}
