/* Compiled once for each instruction set and precision. */
#define POSES_A_LANE 1
#include "energy/window.h"

#include "base/memory.h"
#include "energy/gather.h"
#include "math/kronecker.h"
#include "math/newton.h"

#include <stdlib.h>

/* Each step of a search tries this many poses, and keeps the best. */
enum { TRIALS = 32, MOST_NEWTON_STEPS = 12, FITTING_STEPS = 4 };
/* Searches from fresh orientations, for a molecule and for a bulky one. */
enum { ATTEMPTS = 3, BULKY_ATTEMPTS = 8 };

/* In Å, which for a turn is how far it moves the farthest site. */
static const double PROBING_STEP = 0.04, LONGEST_STEP = 0.7;
/* In K: about the attraction in a window, and a gain too small to go on for. */
static const double DEPTH = 5000, SETTLED = 8;
/* In K: an allowance for what the distant atoms add to the constant that stands for them. */
static const double DISTANT_ERROR = 400;

typedef struct {
    real offset[3]; /* from the window's centre */
    real turn[3][3];
    real energy;
} Trial;

typedef struct {
    const Species *guest;
    real basis[3][3], radius;
    int moves, turns; /* how many coordinates of each kind */
    int tried;
} Search;

static void span_disc(const double normal[3], real basis[3][3])
{
    int least = 0;
    for (int k = 1; k < 3; k++)
        least = pp_abs(normal[k]) < pp_abs(normal[least]) ? k : least;
    double vectors[3][3] = {{0}};
    vectors[0][least] = 1;
    for (int v = 1; v < 3; v++) {
        for (int k = 0; k < 3; k++)
            vectors[v][k] = normal[(k + 1) % 3] * vectors[v - 1][(k + 2) % 3] -
                            normal[(k + 2) % 3] * vectors[v - 1][(k + 1) % 3];
        for (int k = 0; k < 3; k++)
            basis[v - 1][k] = (real)(vectors[v][k] / pp_sqrt(dot(vectors[v], vectors[v])));
    }
}

/* `step` has the moves along the basis, and then the turns. */
static Trial stepped(const Search *search, const Trial *from, const double *step)
{
    Trial trial = *from;
    for (int axis = 0; axis < search->moves; axis++)
        for (int k = 0; k < 3; k++)
            trial.offset[k] += (real)step[axis] * search->basis[axis][k];
    if (!search->turns)
        return trial;
    real quaternion[4] = {0, 0, 0, 1}, turn[3][3];
    for (int k = 0; k < 3; k++)
        quaternion[k] = (real)(step[search->moves + k] / (2 * search->guest->radius));
    rotation_of(quaternion, turn);
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            trial.turn[i][k] = turn[i][0] * from->turn[0][k] + turn[i][1] * from->turn[1][k] +
                               turn[i][2] * from->turn[2][k];
    return trial;
}

static Trial kept_inside(const Search *search, Trial trial)
{
    const real out = pp_sqrt(pp_square(trial.offset[0]) + pp_square(trial.offset[1]) +
                             pp_square(trial.offset[2]));
    for (int k = 0; k < 3 && out > search->radius; k++)
        trial.offset[k] *= search->radius / out;
    return trial;
}

/* The one copy of the pair loops. */
__attribute__((noinline)) static void weigh(const Surroundings *around, Trial *trials, int count)
{
    for (int first = 0; first < count; first += POSES) {
        Poses poses;
        real energy[POSES];
        for (int i = 0; i < POSES; i++) {
            Trial *trial = &trials[first + i < count ? first + i : first];
            for (int k = 0; k < 3; k++)
                poses.position[k][i] = trial->offset[k];
            set_turn(&poses, i, trial->turn);
        }
        pose_energies(around, around->guest->plain, &poses, energy);
        for (int i = 0; i < POSES && first + i < count; i++)
            trials[first + i].energy = energy[i];
    }
}

static void keep_best(const Surroundings *around, Trial trials[TRIALS], Trial *best)
{
    weigh(around, trials, TRIALS);
    for (int i = 0; i < TRIALS; i++)
        if (trials[i].energy < best->energy)
            *best = trials[i];
}

/* Tries poses within `range` of the best, or anywhere if it is 0. */
static void scatter(Search *search, const Surroundings *around, double range, Trial *best)
{
    Trial trials[TRIALS];
    for (int i = 0; i < TRIALS; i++) {
        real place[3], uniform[3];
        nth_position(search->tried, place);
        nth_orientation(search->tried++, uniform);
        double step[NEWTON_SIZE] = {0};
        for (int k = 0; k < search->moves; k++)
            step[k] = (range > 0 ? range / 2 : 0.8 * search->radius) * (2 * place[k] - 1);
        for (int k = 0; k < search->turns && range > 0; k++)
            step[search->moves + k] = range * (2 * uniform[k] - 1);
        Trial from = range > 0 ? *best : (Trial){0};
        if (search->turns && range == 0)
            rotation_from(uniform, from.turn);
        trials[i] = kept_inside(search, stepped(search, &from, step));
    }
    keep_best(around, trials, best);
}

/* A pose in which a bulky guest fits, by the atoms that it touches. */
static Trial fitted(Search *search, const Surroundings *touching)
{
    Trial best = {.energy = INFINITY};
    scatter(search, touching, 0, &best);
    double range = 0.35 * search->guest->radius;
    for (int i = 0; i < FITTING_STEPS; i++, range *= 0.55)
        scatter(search, touching, range, &best);
    return best;
}

/* Fits a quadratic to the logarithm of the energy, which is nearly one even up a wall, and tries
   the steps that it suggests, from the boldest to the most careful. */
static void newton_step(const Search *search, const Surroundings *around, Trial *best)
{
    const int size = search->moves + search->turns, count = stencil_size(size);
    Trial trials[STENCIL_MOST] = {0};
    double step[NEWTON_SIZE], values[STENCIL_MOST] = {0};
    for (int i = 0; i < count; i++) {
        stencil_point(size, i, PROBING_STEP, step);
        trials[i] = stepped(search, best, step);
    }
    weigh(around, trials, count);
    best->energy = trials[0].energy;
    const double scale = fmax(best->energy, 0) + DEPTH;
    for (int i = 0; i < count; i++)
        values[i] = log(fmax(1 + (trials[i].energy - best->energy) / scale, 0.01));
    const Quadratic quadratic = quadratic_through(size, values, PROBING_STEP);
    double damping = 0.004;
    for (int i = 0; i < TRIALS; i++, damping *= 1.45) {
        damped_step(&quadratic, damping, LONGEST_STEP, step);
        trials[i] = kept_inside(search, stepped(search, best, step));
    }
    keep_best(around, trials, best);
}

static void settle(const Search *search, const Surroundings *around, double enough, double limit,
                   Trial *best)
{
    for (int i = 0; i < MOST_NEWTON_STEPS && best->energy >= enough; i++) {
        const double before = best->energy;
        newton_step(search, around, best);
        const double gain = before - best->energy;
        if (gain < SETTLED || best->energy - 4 * gain > limit)
            return;
    }
}

typedef enum { TOUCHING, NEAR, ALL } Atoms;

/* `list` needs room for the potential's `most_neighbors`. */
static Surroundings surround(const Probe *probe, const Box *box, Atoms atoms, Neighbor *list)
{
    const Potential *potential = probe->potential;
    Terms terms = all_terms(potential, &potential->model.species[probe->guest]);
    if (atoms == NEAR)
        terms.cutoff = probe->reach;
    if (atoms == TOUCHING)
        terms = (Terms){(real)probe->contact, false};
    Surroundings around = surroundings_of(potential, probe->host, probe->guest, box, terms);
    around.blur = probe->blur;
    gather(&around, box, list);
    return around;
}

static Search search_of(const Probe *probe, const Window *window)
{
    const Species *guest = &probe->potential->model.species[probe->guest];
    Search search = {.guest = guest,
                     .basis = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                     .radius = (real)window->radius,
                     .moves = dot(window->normal, window->normal) > 0 ? 2 : 3,
                     .turns = is_molecule(guest) ? 3 : 0};
    if (search.moves == 2)
        span_disc(window->normal, search.basis);
    return search;
}

static Lowest lowest(const Probe *probe, const Window *window, Wanted wanted)
{
    const double enough = wanted.enough - probe->offset, limit = wanted.high - probe->offset;
    const BinGrid *grid = &probe->potential->hosts[probe->host].grid;
    const size_t most = (size_t)probe->potential->most_neighbors;
    double fraction[3], half[3];
    for (int k = 0; k < 3; k++) {
        fraction[k] = dot(grid->normal[k], window->centre);
        half[k] = window->radius * grid->inverse_width[k];
    }
    const Box box = box_around(grid, fraction, half);
    const bool bulky = probe->contact > 0;
    Neighbor *lists = reallocate(NULL, 2 * most, sizeof *lists);
    const Surroundings around = surround(probe, &box, NEAR, lists),
                       touching = bulky ? surround(probe, &box, TOUCHING, lists + most) : around;
    Search search = search_of(probe, window);

    const int attempts = bulky ? BULKY_ATTEMPTS : search.turns ? ATTEMPTS : 1;
    const double hopeless = limit + fabs(limit) + DEPTH;
    Trial best = {.energy = INFINITY};
    for (int attempt = 0; attempt < attempts && best.energy >= enough; attempt++) {
        Trial trial = {.energy = INFINITY};
        if (bulky) {
            trial = fitted(&search, &touching);
            weigh(&around, &trial, 1);
        } else {
            scatter(&search, &around, 0, &trial);
        }
        settle(&search, &around, enough, limit, &trial);
        best = trial.energy < best.energy ? trial : best;
        if (2 * (attempt + 1) >= attempts - 1 && best.energy > hopeless)
            break;
    }
    best.energy += probe->offset;
    if (best.energy >= fmax(wanted.enough, wanted.low - DISTANT_ERROR) &&
        best.energy < wanted.high + DISTANT_ERROR) {
        const Surroundings all = surround(probe, &box, ALL, lists);
        weigh(&all, &best, 1);
    }
    free(lists);
    Lowest found = {.energy = best.energy};
    for (int k = 0; k < 3; k++)
        found.place[k] = window->centre[k] + best.offset[k];
    return found;
}

static Trial turned_to_fit(const Probe *probe, const double fraction[3], Neighbor *list)
{
    const Box point = box_around(&probe->potential->hosts[probe->host].grid, fraction,
                                 (const double[3]){0, 0, 0});
    const Surroundings touching = surround(probe, &point, TOUCHING, list);
    Search search = {.guest = touching.guest, .turns = 3};
    return fitted(&search, &touching);
}

static void energies(const Probe *probe, const double centre[3], const double half[3],
                     const double *fraction, size_t count, double *energy)
{
    const BinGrid *grid = &probe->potential->hosts[probe->host].grid;
    const size_t most = (size_t)probe->potential->most_neighbors;
    const Box box = box_around(grid, centre, half);
    Neighbor *lists = reallocate(NULL, 2 * most, sizeof *lists);
    const Surroundings around = surround(probe, &box, ALL, lists);
    for (size_t first = 0; first < count; first += POSES) {
        const size_t taken = smaller(count - first, POSES);
        Trial trials[POSES];
        for (size_t i = 0; i < taken; i++) {
            const double *at = &fraction[3 * (first + i)];
            trials[i] = probe->contact > 0 ? turned_to_fit(probe, at, lists + most) : (Trial){0};
            for (int k = 0; k < 3; k++)
                trials[i].offset[k] = (real)(at[0] * grid->axis[0][k] + at[1] * grid->axis[1][k] +
                                             at[2] * grid->axis[2][k] - box.centre[k]);
        }
        weigh(&around, trials, (int)taken);
        for (size_t i = 0; i < taken; i++)
            energy[first + i] = trials[i].energy;
    }
    free(lists);
}

const WindowKernels KERNEL_NAME(window) = {lowest, energies};
