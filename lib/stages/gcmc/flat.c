#include "stages/gcmc/flat.h"

#include "base/memory.h"
#include "stages/gcmc/course.h"
#include "stages/gcmc/loops.h"
#include "stages/gcmc/tuning.h"
#include "stages/gcmc/verdict.h"

#include <stdlib.h>

/* In each block. More keep a GPU busy, but each then moves less in a circuit. With 32, all still
   remember how they were first packed, and agree on a loading that is too low. */
enum { CPU_WINDOWS = 4, GPU_WINDOWS = 8 };
enum { FIRST_GROUPS = 16, SPARE_RUNGS = WINDOW_REACH + 1 };
/* With this many pressures of a vapour, one flat run is cheaper than a direct one for each. */
enum { MANY_PRESSURES = 20 };

static const double USUAL_MOST_MOVES = 1e10;
static const double VAPOUR_BOOST = 10, GAS_BOOST = 4, STILL_FILLING = 1.07;
/* Molecules thrown in at random jam at two thirds of a liquid's density, until they have had time
   to make room. */
static const double FILLING_MOVES = 100;      /* for each */
static const double FIRST_MOVES_A_RUNG = 100; /* each way, in each block */
/* In kT below the last peak of ln Π: how far it is reported. The ladder reaches that deep at a
   higher fugacity too, since a liquid that is still badly packed seems less stable than it is. */
static const double FULL_DEPTH = 10, OVERSHOOT = 0.2;
static const double SOME_TURNOVER = 0.5;
static const double SHORTER_LADDER = 0.93, LONGER_LADDER = 1.04, MUCH_LONGER = 1.08,
                    MOST_MISFIT = 0.15;
static const double SLOW_GROWTH = 1.3, LEAST_GROWTH = 1.6, MOST_GROWTH = 3, MARGIN = 1.2;
/* In circuits. By then each chain has been empty or full since it was first placed. */
static const double LEAST_TURNED = 0.5;
/* A circuit's moves a rung, times the goal squared: enough to tell a jam by, and too many. */
static const double TELLING_EFFORT = 6, JAMMED_EFFORT = 120, ROUGH_GOAL = 0.02;
static const double BEFORE_COOLING = 0.6; /* of the most moves, that circuits may then take */
static const double FIRST_ROUND = 600;    /* moves of each chain, for each rung */
/* Cooled chains pack closer than those before them, so a round's ladder has room to spare. */
static const double BELOW_PEAK = 0.85, FIRST_HEADROOM = 1.35, HEADROOM = 1.07, MORE_HEADROOM = 1.15;

static const char TOO_MANY[] = "its box holds more than a flat run's limit of 16384 molecules";

static bool share_an_isotherm(const GasState *a, const GasState *b)
{
    return a->count == 1 && b->count == 1 && a->species[0] == b->species[0] &&
           a->temperature == b->temperature;
}

static bool is_below(const GasState *a, const GasState *b)
{
    return a->fugacity[0] < b->fugacity[0] || (a->fugacity[0] == b->fugacity[0] && a < b);
}

/* A gas that cannot condense is bistable only through slow sites, and a flat run is no cure. */
void plan_isotherms(GasState *states, size_t count, const SamplingOptions *options)
{
    const bool needs_direct = options->keep_copies || options->keep_density || options->moves;
    for (GasState *state = states; state < states + count; state++) {
        size_t pressures = 0;
        state->top = state;
        for (const GasState *other = states; other < states + count; other++) {
            if (!share_an_isotherm(state, other))
                continue;
            pressures++;
            state->top = is_below(state->top, other) ? other : state->top;
            if (is_below(other, state) && (!state->below || is_below(state->below, other)))
                state->below = other;
        }
        state->method = options->method;
        if (state->count > 1 ||
            (state->method == SAMPLE_AUTO && (needs_direct || state->to_condense == 0)))
            state->method = SAMPLE_DIRECT;
        if (state->method == SAMPLE_AUTO && state->top->to_condense < NEARLY_LIQUID &&
            pressures >= MANY_PRESSURES)
            state->method = SAMPLE_FLAT;
    }
}

static int flat_chains(const SamplingOptions *options)
{
    return LOADING_BLOCKS * (options->compute.device == DEVICE_GPU ? GPU_WINDOWS : CPU_WINDOWS);
}

static double groups_left(const FlatCourse *course, Point *point)
{
    const double share = course->jammed < 0 && course->phase != FLAT_COOLING ? BEFORE_COOLING : 1;
    return groups_within(point, share * move_limit(course->options, USUAL_MOST_MOVES));
}

static double fill_boost(const GasState *state)
{
    return log(state->to_condense > 0 ? VAPOUR_BOOST * state->to_condense : GAS_BOOST);
}

static void set_step(FlatCourse *course, Point *point, FlatPhase phase, double groups)
{
    groups = fmax(1, ceil(fmin(groups, groups_left(course, point))));
    course->phase = phase;
    course->moves_before = moves_of(point);
    const bool fills = phase == FLAT_FILLING;
    for (int index = fills ? point->chains / 2 : 0; index < point->chains; index++)
        begin_step(point, index, groups, fills ? fill_boost(course->top) : 0);
    if (fills) {
        components_of(point)->leeway = INFINITY; /* or it would undo the boost */
        return;
    }
    const double turns = phase == FLAT_CIRCLING ? (double)LOADING_BLOCKS / point->chains : 0;
    point->ladder.turned += turns;
    point->ladder.pace = turns / groups;
    clear_rung_sums(point);
}

void flat_start(FlatCourse *course, Point **point)
{
    Point *first = *point, shape = *first;
    shape.chains = flat_chains(course->options);
    Point *made = *point = allocate(point_bytes(&shape), 1);
    *made = shape;
    memcpy(components_of(made), components_of(first), (size_t)made->kinds * sizeof(Component));
    for (int index = 0; index < made->chains; index++) {
        chains_of(made)[index] = *chains_of(first);
        memcpy(tallies_of(made, index), tallies_of(first, 0), (size_t)made->kinds * sizeof(Tally));
    }
    free(first);
    tune_first(made, course->guides);
    for (const GasState *state = course->top; state; state = state->below)
        course->states++;
    course->earlier = allocate(course->states, sizeof *course->earlier);
    course->was_ok = allocate(course->states, sizeof *course->was_ok);
    for (size_t s = 0; s < course->states; s++)
        course->earlier[s].value = NAN;
    set_step(course, made, FLAT_FILLING, course->length = FIRST_GROUPS);
}

void flat_free(FlatCourse *course)
{
    free(course->earlier);
    free(course->was_ok);
    cooling_free(&course->cooling);
}

static bool give_up(const FlatCourse *course, Point *point, const char *cause, StateResult *results)
{
    flat_result_free(&results->flat);
    size_t s = 0;
    for (const GasState *state = course->top; state; state = state->below, s++) {
        leave_without_number(&results[s], 1, cause);
        results[s].components->status = STATUS_UNCONVERGED;
    }
    results->moves = moves_of(point);
    return true;
}

static void start_circuit(FlatCourse *course, Point *point)
{
    const double least = FIRST_MOVES_A_RUNG * WAYS * point->ladder.rungs * LOADING_BLOCKS /
                         (GROUP_MOVES * point->chains);
    course->length = fmax(course->length, fmax(least, FIRST_GROUPS));
    set_step(course, point, FLAT_CIRCLING, course->length);
}

static bool after_filling(FlatCourse *course, Point **point, StateResult *results)
{
    const int chains = (*point)->chains;
    const double before = course->peak;
    course->peak = 0;
    for (int index = chains / 2; index < chains; index++)
        course->peak += 2.0 * (chains_of(*point)[index].count - (*point)->ions) / chains;
    const double rungs = LONGER_LADDER * course->peak + 4 * SPARE_RUNGS;
    if (rungs > MOST_RUNGS)
        return give_up(course, *point, TOO_MANY, results);
    if (course->peak > STILL_FILLING * before + 1 ||
        course->length * GROUP_MOVES < FILLING_MOVES * course->peak) {
        set_step(course, *point, FLAT_FILLING, course->length *= 2);
        return false;
    }
    lay_ladder(point, (int)rungs, NULL, fill_boost(course->top));
    set_step(course, *point, FLAT_PLACING, course->length / 8);
    course->length = 0;
    return false;
}

/* Where chains were dragged, a dense phase may have been missed, so little is cut off at a time,
   unless cooling will look there. */
static int rungs_wanted(const Survey *survey, double jammed)
{
    const int count = survey->hopeful.count, shorter = (int)(SHORTER_LADDER * count);
    if (is_too_short(survey, jammed))
        return (int)((likely_rungs(survey, jammed) == count ? MUCH_LONGER : LONGER_LADDER) *
                     count) +
               SPARE_RUNGS;
    const int wanted =
        pp_min(count, end_of_tail(&survey->hopeful, jammed + OVERSHOOT, FULL_DEPTH) + SPARE_RUNGS);
    return jammed == 0 && survey->turnover[shorter] < SOME_TURNOVER ? pp_max(wanted, shorter)
                                                                    : wanted;
}

static double growth_for(double times)
{
    return isinf(times) ? 2 : fmax(LEAST_GROWTH, fmin(MOST_GROWTH, MARGIN * times));
}

static bool has_seen_little(const FlatCourse *course, const Circuit *circuit)
{
    return circuit->all.best.count < likely_rungs(&circuit->survey, course->jammed) / 2;
}

/* Longer circuits are wasted while the weights or the range are still far off. */
static void go_round_again(FlatCourse *course, Point **point, const Circuit *circuit, int rungs,
                           double times)
{
    const Survey *survey = &circuit->survey;
    const bool is_rough = is_too_short(survey, course->jammed) || has_seen_little(course, circuit);
    const double misfit = ladder_misfit(*point, rungs, survey), length = course->length;
    course->length *= is_rough ? SLOW_GROWTH : growth_for(times);
    if (rungs > (*point)->ladder.rungs || isinf(times) || misfit > MOST_MISFIT) {
        lay_ladder(point, rungs, survey, 0);
        set_step(course, *point, FLAT_PLACING, length * fmin(0.5, 2 * misfit));
    } else {
        start_circuit(course, *point);
    }
}

static void circuit_free(Circuit *circuit)
{
    survey_free(&circuit->survey);
    macrostates_free(&circuit->all);
}

static void keep_distribution(const Circuit *circuit, StateResult *results)
{
    ln_probabilities(&circuit->all, end_of_tail(&circuit->all.best, 0, FULL_DEPTH), &results->flat);
}

static void set_cooling_step(FlatCourse *course, Point *point)
{
    set_step(course, point, FLAT_COOLING, course->length * cooling_step_share(&course->cooling));
}

static bool start_round(FlatCourse *course, Point **point, double rungs, StateResult *results)
{
    if (rungs > MOST_RUNGS)
        return give_up(course, *point, TOO_MANY, results);
    /* Each step is rounded up, and all must fit. */
    course->length = fmin(course->length, groups_left(course, *point) - COOLING_STEPS);
    cooling_start_round(&course->cooling, point,
                        (int)fmax(rungs, HEADROOM * course->cooling.first) + SPARE_RUNGS);
    set_cooling_step(course, *point);
    return false;
}

/* It takes over the last circuit's `all`. */
static bool start_cooling(FlatCourse *course, Point **point, Circuit *circuit, StateResult *results)
{
    const double peak = moments_of(&circuit->all.best, course->jammed).mean,
                 rungs = FIRST_HEADROOM * fmax(course->peak, (*point)->ladder.rungs);
    course->cooling = (Cooling){circuit->all, (int)(course->is_settled ? peak : BELOW_PEAK * peak),
                                .temperature = course->top->temperature};
    circuit->all = (Macrostates){0};
    course->phase = FLAT_COOLING;
    course->length = FIRST_ROUND * rungs / GROUP_MOVES;
    return start_round(course, point, rungs, results);
}

static bool after_cooling_step(FlatCourse *course, Point **point, StateResult *results)
{
    if (!cooling_end_step(&course->cooling, *point)) {
        set_cooling_step(course, *point);
        return false;
    }
    Circuit round = {.is_mature = course->cooling.rounds > 1};
    cooling_results(&course->cooling, &round.all, &round.survey);
    const double times = assess_circuit(course, *point, &round, results);
    bool is_done = times <= 1 || groups_left(course, *point) < course->length + COOLING_STEPS;
    if (is_done) {
        keep_distribution(&round, results);
    } else {
        const int tail = end_of_tail(&round.all.best, OVERSHOOT, FULL_DEPTH);
        const bool is_cut_short = tail == round.all.best.count;
        course->length *= is_cut_short ? SLOW_GROWTH : growth_for(times);
        is_done =
            start_round(course, point, tail * (is_cut_short ? MORE_HEADROOM : HEADROOM), results);
    }
    circuit_free(&round);
    return is_done;
}

/* Cooling costs more for a finer goal, so circuits then get more time. */
static void look_for_jam(FlatCourse *course, Point *point, const Circuit *circuit, double moves)
{
    const double effort =
        moves / point->ladder.rungs * pow(fmin(goal_of(course->options), ROUGH_GOAL), 2);
    if (course->may_cool && circuit->is_mature && effort > TELLING_EFFORT &&
        !has_seen_little(course, circuit) && groups_left(course, point) > 2 * course->length)
        course->jammed = find_jam(course, point, circuit, JAMMED_EFFORT / effort);
}

static bool after_circuit(FlatCourse *course, Point **point, StateResult *results)
{
    const double moves = (double)(moves_of(*point) - course->moves_before);
    Circuit circuit = {macrostates_from(*point),
                       .is_mature = (*point)->ladder.turned >= LEAST_TURNED,
                       .for_moves = (double)course->options->moves / moves};
    circuit.survey = weigh_rungs(*point);
    const Survey *survey = &circuit.survey;
    look_for_jam(course, *point, &circuit, moves);
    const int rungs =
        course->circuits++ ? rungs_wanted(survey, course->jammed) : survey->hopeful.count;
    const double times = assess_circuit(course, *point, &circuit, results);
    bool is_done = times <= 1 || groups_left(course, *point) < 2 * course->length;
    if (is_done && course->jammed < 0) {
        course->is_settled = times > 0 && times <= 1; /* at 0, they had nothing to settle */
        is_done = start_cooling(course, point, &circuit, results);
    } else if (is_done) {
        keep_distribution(&circuit, results);
    } else if (rungs > MOST_RUNGS) {
        is_done = give_up(course, *point, TOO_MANY, results);
    } else {
        go_round_again(course, point, &circuit, rungs, times);
    }
    circuit_free(&circuit);
    return is_done;
}

bool flat_judge(FlatCourse *course, Point **point, StateResult *results)
{
    Blocks step = blocks_create(1);
    blocks_add_chains(&step, *point);
    tune_again(*point, course->guides, &step);
    free(step.sums);
    if (course->phase == FLAT_COOLING)
        return after_cooling_step(course, point, results);
    if (course->phase == FLAT_CIRCLING)
        return after_circuit(course, point, results);
    if (course->circuits == 0 && groups_left(course, *point) < 1)
        return give_up(course, *point, NULL, results);
    if (course->phase == FLAT_FILLING)
        return after_filling(course, point, results);
    start_circuit(course, *point);
    return false;
}
