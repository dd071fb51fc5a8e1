#include "stages/gcmc/tuning.h"

#include "stages/gcmc/guides.h"

/* No move may take a molecule this many T, and K, above both the lowest energy and 0. */
static const double CEILING = 60, CEILING_MARGIN = 3000;
static const double FIRST_STEP = 0.7, LEAST_STEP = 0.05, LONGEST_STEP = 3; /* Å */
static const double SITE_VOLUME = 3;       /* Å³ in which a molecule keeps others out */
static const double CHANCE_STEPS = 0x1p23; /* that draw_pose tells apart */
/* Insertions follow the guide at 1, 2 and 4 times the temperature in these shares. */
static const double TEMPERED[] = {0.6, 0.3, 0.1};
/* They follow the molecules seen too, for up to this share, and half of it at this many. Where few
   get in, the chances that they had count as FORESEEN molecules. */
static const double MOST_LEARNT = 0.7, HALF_LEARNT = 4, FORESEEN = 16;
static const double EVEN =
    0.05; /* the share spread over all levels, for poses that the guide misjudges */
/* Shares of the moves. Shifts get more as exchanges succeed less. */
static const double FEW_SHIFTS = 0.03, MOST_SHIFTS = 0.25, SHIFTS_TAKEN = 0.4;
static const double GROUP_COST = 8; /* in moves, to begin one */
/* Among ions, the bare framework says less of a guest's chance. */
static const double LEEWAY = 1.5, LEEWAY_AMONG_IONS = 30;
/* In a crowd, so does any guess at the other guests: the leeway is at least this, over the share of
   insertions that succeed. */
static const double LEEWAY_BY_SUCCESS = 0.05;
static const float ION_SHIFTS = 0.2f, ION_JUMPS = 0.05f; /* shares of the groups */
static const double FIRST_ION_STEP = 0.3;                /* Å */

/* Langmuir's coverage of each level, were its molecules alone on their sites. */
static void add_expected(const Guide *guide, double log_density, double hotter, double share,
                         double chance[LEVELS])
{
    const double at_lowest = log_density + log(SITE_VOLUME) - guide->lowest / guide->temperature;
    /* A nearly empty host has the same shares as one that is emptier still. */
    const double held = fmax(at_lowest, -20);
    double weight[WALL_LEVEL], total = 0;
    for (int level = 0; level < WALL_LEVEL; level++) {
        const double above = 2 * expm1((level + 0.5) / LEVEL_SCALE);
        total += weight[level] = guide->at_level[level] / (1 + exp((above - held) / hotter));
    }
    for (int level = 0; level < WALL_LEVEL; level++)
        chance[level] += share * weight[level] / total;
}

static void set_chances(Component *component, const Guide *guide, const double chance[LEVELS])
{
    const double poses = (double)pose_count(&guide->grid);
    double steps[LEVELS] = {0}, left = CHANCE_STEPS, below = 0;
    int likeliest = 0;
    for (int level = 0; level < WALL_LEVEL; level++) {
        left -= steps[level] = guide->at_level[level] ? ceil(chance[level] * CHANCE_STEPS) : 0;
        likeliest = steps[level] > steps[likeliest] ? level : likeliest;
    }
    steps[likeliest] += left;
    for (int level = 0; level < LEVELS; level++) {
        component->up_to[level] = (float)((below += steps[level]) / CHANCE_STEPS);
        component->log_bias[level] = steps[level] > 0
                                         ? (float)log(steps[level] / CHANCE_STEPS * poses /
                                                      pp_max(guide->at_level[level], 1))
                                         : -INFINITY;
    }
}

static void aim_insertions(Point *point, int c, const Guide *guide)
{
    Component *component = &components_of(point)[c];
    double chance[LEVELS] = {0}, inserted[LEVELS] = {0}, seen = 0, all = 0, levels = 0;
    for (int level = 0; level < WALL_LEVEL; level++) {
        for (int chain = 0; chain < point->chains; chain++) {
            chance[level] += tallies_of(point, chain)[c].at_level[level];
            inserted[level] += tallies_of(point, chain)[c].inserted[level];
        }
        seen += chance[level];
        all += inserted[level];
        levels += guide->at_level[level] > 0;
    }
    const double foreseen = all > 0 ? FORESEEN : 0;
    const double learnt = MOST_LEARNT * (seen + foreseen) / (seen + foreseen + HALF_LEARNT);
    for (int level = 0; level < WALL_LEVEL; level++) {
        chance[level] += all > 0 ? foreseen * inserted[level] / all : 0;
        chance[level] *= learnt > 0 ? learnt / (seen + foreseen) : 0;
        chance[level] += guide->at_level[level] ? EVEN / levels : 0;
    }
    for (int t = 0; t < 3 && levels > 0; t++)
        add_expected(guide, component->log_activity - log(point->box.volume), 1 << t,
                     (1 - learnt - EVEN) * TEMPERED[t], chance);
    set_chances(component, guide, chance);
}

/* Of the groups that are left by the ions. */
static float for_guests(const Point *point, float share)
{
    return point->ions ? share * (1 - ION_SHIFTS - ION_JUMPS) : share;
}

static float swap_share_at(const Point *point, double molecules)
{
    return point->components == 1 ? 0 : molecules >= 1 ? 0.25f : 0.1f;
}

float shift_share_at(const Point *point, double molecules, double success)
{
    /* A sweep of a few molecules is a short group. */
    const double moves = molecules >= 1 ? fmin(MOST_SHIFTS, FEW_SHIFTS / sqrt(success)) : 0.1,
                 sweep = fmin(GROUP_MOVES, molecules + GROUP_COST) / GROUP_MOVES;
    return for_guests(point, (float)(moves / (moves + (1 - moves) * sweep)) *
                                 (1 - swap_share_at(point, molecules)));
}

static void share_out_groups(Point *point, double molecules, double exchanged)
{
    point->swap_share = for_guests(point, swap_share_at(point, molecules));
    point->shift_share = shift_share_at(point, molecules, exchanged);
    if (point->ions == 0)
        return;
    point->ion_shift_share = ION_SHIFTS;
    point->ion_jump_share = ION_JUMPS;
}

void tune_first(Point *point, const Guide *const *guides)
{
    for (int c = 0; c < point->kinds; c++) {
        Component *component = &components_of(point)[c];
        const Guide *guide = guides[c];
        component->level = guide->level;
        component->sorted = guide->sorted;
        component->grid = guide->grid;
        for (int level = 1; level < LEVELS; level++)
            component->first[level] = component->first[level - 1] + guide->at_level[level - 1];
        /* An ion may start high up a wall, and must be able to slide down. */
        component->ceiling =
            c >= point->components
                ? INFINITY
                : component->own_energy + (float)(fmax(guide->lowest, 0) +
                                                  CEILING * guide->temperature + CEILING_MARGIN);
        if (component->first[WALL_LEVEL] == 0)
            component->ceiling = -INFINITY;
        component->step = (float)(c < point->components ? FIRST_STEP : FIRST_ION_STEP);
        if (c >= point->components) /* cancels in its moves, and aims its jumps low */
            component->log_activity =
                (float)log(point->box.volume) + guide->lowest / guide->temperature;
        component->leeway = INFINITY;
        aim_insertions(point, c, guide);
    }
    share_out_groups(point, 0, 1);
}

static void fit_step(Component *component, const Sums *total)
{
    const double taken = (total->shifts_taken + 4) / (total->shifts_tried + 10);
    component->step = (float)fmin(
        LONGEST_STEP, fmax(LEAST_STEP, component->step * fmax(0.5, taken / SHIFTS_TAKEN)));
}

static void tune_ions(Point *point, const Guide *const *guides)
{
    for (int c = point->components; c < point->kinds; c++) {
        Sums total = {0};
        for (int chain = 0; chain < point->chains; chain++) {
            total.shifts_tried += tallies_of(point, chain)[c].sums.shifts_tried;
            total.shifts_taken += tallies_of(point, chain)[c].sums.shifts_taken;
        }
        fit_step(&components_of(point)[c], &total);
        aim_insertions(point, c, guides[c]);
    }
}

/* A polar molecule that the host hardly binds may be held by its neighbours instead. A first stage
   would keep such clusters from growing or shrinking. */
float leeway_at(const Point *point, double success)
{
    if (point->is_polar)
        return INFINITY;
    return (float)fmax(point->ions ? LEEWAY_AMONG_IONS : LEEWAY, LEEWAY_BY_SUCCESS / success);
}

static float leeway_for(const Point *point, const Sums *total)
{
    if (total->molecules < total->samples)
        return INFINITY;
    return leeway_at(point, (total->created + 1) / total->inserting.tried);
}

void tune_again(Point *point, const Guide *const *guides, const Blocks *step)
{
    double tried = 0, arrived = 0;
    for (int c = 0; c < point->components; c++) {
        Component *component = &components_of(point)[c];
        const Sums total = blocks_total(step, c, -1);
        fit_step(component, &total);
        if (total.created > 0)
            component->usual_gain =
                (float)(-total.created_among / (total.created + 4) / point->temperature);
        component->leeway = leeway_for(point, &total);
        aim_insertions(point, c, guides[c]);
        tried += total.inserting.tried;
        arrived += total.inserting.molecules;
    }
    tune_ions(point, guides);
    share_out_groups(point, blocks_molecules(step), (arrived + 1) / (tried + 1));
}
