/* Prepares a group's moves, which members do side by side: their random numbers, the places that
   they try, and the host's energy there. */
#ifndef POREPIPE_GCMC_TRIALS_H
#define POREPIPE_GCMC_TRIALS_H

#include "stages/gcmc/growth.h"
#include "stages/gcmc/turns.h"

enum { SHIFTS_A_REGROWTH = 4 }; /* of a flexible molecule, about its root */

typedef enum { EXCHANGE_GROUP, SHIFT_GROUP, SWAP_GROUP, JUMP_GROUP } GroupKind;

/* Exchanges are all of one component. The other kinds go from `first` through the `span` molecules
   before `end`, which are the guests or the ions. A jump takes an ion to a place by its guide. */
typedef struct {
    GroupKind kind;
    int moves, component, first, span, end;
    real boost, usual_gain, leeway;
    uint32_t deleting; /* an exchange is a deletion if these random bits are all 0 */
    bool is_beside;    /* see beside.h */
} GroupPlan;

typedef struct {
    alignas(16) real log_odds; /* all that is known before the other guests are met */
    real chance;               /* a move is taken if its odds are above this */
    uint32_t choice;           /* of a molecule to delete, or of a place in the list */
    int arrives;               /* whether it brings a molecule, from its place among the trials */
} Trial;

/* Every move takes out at most one molecule, and puts in at most one. */
typedef struct {
    int leaving, coming;
    real log_odds, factor; /* its odds, but for the other guests, are factor·exp(log_odds) */
    real usual_gain;       /* a guess at what they add to log_odds */
    real leeway;
} Move;

typedef struct {
    real chance;        /* that the move had, once it passed the first stage */
    real change, among; /* in the energy, and in its part among guests; 0 if it had no chance */
    real luck;          /* even from 0 to 1; it is taken if its chance is above this */
    bool taken;
} Outcome;

/* In a flat run, the numbers of molecules that a group keeps to. */
typedef struct {
    const Rung *rungs;
    RungSums *sums;
    int low, high, top; /* the last is the ladder's */
    float shift_share;
    uint32_t deleting;
    int tried[2]; /* at the present number, and not yet in `sums` */
    float chance[2];
} Window;

typedef struct {
    Trial trial[GROUP_MOVES];
    uint32_t random[8][GROUP_MOVES];
    Window window;
    real gain[GROUP_MOVES]; /* the `usual_gain` of each exchange beside a partner */
} GroupTrials;

FORMULA int trial_slot(const Walker *walker, int move)
{
    return walker->capacity - GROUP_MOVES + move;
}

FORMULA int molecule_moved(const GroupPlan *plan, int move)
{
    return plan->first + move - (plan->first + move >= plan->end ? plan->span : 0);
}

FORMULA int choose_below(uint32_t random, int count)
{
    return (int)((uint64_t)random * (uint32_t)count >> 32);
}

FORMULA void draw_numbers(uint64_t key, int chain, uint32_t group, GroupTrials *trials)
{
    UNROLL_ON_GPU(2)
    for (uint32_t half = 0; half < 2; half++)
        EACH (move, GROUP_MOVES) {
            const RandomBits bits = philox(key, group, (uint32_t)chain, (uint32_t)move, half);
            UNROLL
            for (uint32_t k = 0; k < 4; k++)
                trials->random[4 * half + k][move] = bits.word[k];
        }
}

FORMULA int draw_level(const Component *component, uint32_t random)
{
    const float share = (float)random_part(random, 9, 23);
    int level = 0;
    UNROLL
    for (int half = LEVELS / 2; half > 0; half /= 2)
        level += component->up_to[level + half - 1] < share ? half : 0;
    return level;
}

FORMULA const uint32_t *pose_of_level(const Component *component, int level, uint32_t random)
{
    const int first = component->first[level];
    return &component->sorted[first + choose_below(random, component->first[level + 1] - first)];
}

/* A guide with turns is larger than a core's cache, and the core would wait for each pose in turn.
 */
FORMULA void fetch_poses(const Component *component, const GroupTrials *trials)
{
    for (int move = 0; TEAM == 1 && move < GROUP_MOVES; move++)
        FETCH_SOON(pose_of_level(component, draw_level(component, trials->random[2][move]),
                                 trials->random[3][move]));
}

/* A pose by the guide, in any of the box's cells. Returns its level. */
FORMULA int draw_pose(const Walker *walker, const Component *component, const uint32_t random[8],
                      real centre[3], real quaternion[4])
{
    const Supercell *box = &walker->point->box;
    const int level = draw_level(component, random[2]);
    uint32_t voxel = READ_ONLY(pose_of_level(component, level, random[3]));
    if (has_turns(walker)) {
        const uint32_t turns = (uint32_t)component->grid.turns;
        const real within[TURN_AXES] = {
            random_part(random[7], 0, 16), random_part(random[7], 16, 16),
            random_part(random[6], 17, 15), random_part(random[6], 16, 1)};
        orientation_in(component->grid.bins, voxel % turns, within, quaternion);
        voxel /= turns;
    }
    const real anywhere[3] = {random_part(random[5], 0, 16), random_part(random[5], 16, 16),
                              random_part(random[6], 0, 16)};
    real in_cells[3];
    transform(anywhere, box->cells, in_cells);
    UNROLL
    for (int k = 2; k >= 0; k--) {
        const uint32_t count = (uint32_t)component->grid.voxels[k];
        const real along =
            (real)(int)(voxel % count) + random_part(random[4], 10 * k, 10) - (real)0.5;
        in_cells[k] = whole_below(in_cells[k]) + along / (real)(int)count;
        voxel /= count;
    }
    transform(in_cells, box->from_cells, centre);
    return level;
}

FORMULA void make_unit(real quaternion[4])
{
    real square = 0;
    UNROLL
    for (int k = 0; k < 4; k++)
        square += quaternion[k] * quaternion[k];
    UNROLL
    for (int k = 0; k < 4; k++)
        quaternion[k] *= pp_rsqrt(square);
}

/* A small step and turn, of sizes that are random too, so that no one size has to suit every
   molecule. Each is as likely as its reverse. */
FORMULA void draw_shift(const Walker *walker, int molecule, real step, const uint32_t random[8],
                        real centre[3], real quaternion[4])
{
    const real size = 2 * step * random_part(random[5], 0, 16);
    real shift[3], turn[4] = {0, 0, 0, 1};
    UNROLL
    for (int k = 0; k < 3; k++) {
        shift[k] = size * (random_part(random[4], 10 * k, 10) - (real)0.5);
        turn[k] = step * random_part(random[5], 16, 16) *
                  (random_part(random[6], 10 * k, 10) - (real)0.5);
    }
    transform(shift, walker->point->box.to_fraction, centre);
    UNROLL
    for (int k = 0; k < 3; k++)
        centre[k] += field(walker, CENTRE + k)[molecule];
    if (!has_turns(walker))
        return;
    real old[4];
    orientation_at(walker, molecule, old);
    quaternion_product(turn, old, quaternion);
    make_unit(quaternion);
}

/* On a GPU an atom keeps no more digits than 1 has. Its gaps to the others are then exact, here and
   in abreast.h, so that the two agree on which pairs are inside the cutoff. */
FORMULA real into_box(const Walker *walker, real fraction)
{
    fraction -= whole_below(fraction);
    return TEAM > 1 && walker->plain ? (fraction + 1) - 1 : fraction;
}

/* See `grow` for the last three. */
FORMULA void put_molecule(const Walker *walker, int slot, int component, real centre[3],
                          const real quaternion[4], int like, real step, const uint32_t seed[2])
{
    field(walker, COMPONENT)[slot] = (real)component;
    UNROLL
    for (int k = 0; k < 3; k++)
        field(walker, CENTRE + k)[slot] = centre[k] = into_box(walker, centre[k]);
    if (!has_turns(walker))
        return;
    const Species *guest = &walker->guests->species[walker->gas->species[component]];
    real matrix[3][3];
    rotation_of(quaternion, matrix);
    UNROLL
    for (int k = 0; k < 4; k++)
        field(walker, ORIENTATION + k)[slot] = quaternion[k];
    if (walker->flexible && guest->flexible) {
        grow(walker, slot, component, matrix, like, step, seed);
        return;
    }
    if (walker->flexible)
        flexible_field(walker, SHAPE_BIAS)[slot] = flexible_field(walker, INNER_ENERGY)[slot] = 0;
    /* The sites that it lacks repeat its first, and meet nothing. */
    for (int s = 0; s < walker->gas->most_sites; s++) {
        const double *body =
            walker->guests->sites[guest->first_site + (s < guest->site_count ? s : 0)].position;
        real arm[3], fraction[3];
        UNROLL
        for (int k = 0; k < 3; k++)
            arm[k] = matrix[k][0] * (real)body[0] + matrix[k][1] * (real)body[1] +
                     matrix[k][2] * (real)body[2];
        transform(arm, walker->point->box.to_fraction, fraction);
        UNROLL
        for (int k = 0; k < 3; k++)
            site_field(walker, s, k)[slot] = centre[k] + fraction[k];
    }
}

/* Of `count` points along an edge. */
FORMULA int nearest_point(real fraction, int count)
{
    const int point = (int)(fraction * (real)count + (real)0.5);
    return point < count ? point : 0;
}

FORMULA int level_at(const Walker *walker, const Component *component, int slot,
                     const real quaternion[4])
{
    real fraction[3];
    int index = 0;
    place_in_cell(walker, field(walker, CENTRE), slot, fraction);
    UNROLL
    for (int k = 0; k < 3; k++)
        index = index * component->grid.voxels[k] +
                nearest_point(fraction[k], component->grid.voxels[k]);
    if (has_turns(walker))
        index = index * component->grid.turns + turn_of(component->grid.bins, quaternion);
    return READ_ONLY(&component->level[index]);
}

/* ln of a molecule's weight, were it alone with the host. */
FORMULA real log_weight(const Walker *walker, const Component *component, real host)
{
    return component->log_activity - host * walker->coldness;
}

/* ln of the odds of inserting it, were it alone. Those of deleting it are the inverse. */
FORMULA real exchange_odds(const Walker *walker, const GroupPlan *plan, real host, int level)
{
    const Component *component = &walker->components[plan->component];
    return log_weight(walker, component, host) + plan->boost - component->log_bias[level];
}

FORMULA bool is_blocked(const Walker *walker, int slot, int component)
{
    const Species *guest = &walker->guests->species[walker->gas->species[component]];
    bool blocked = false;
    UNROLL_ON_GPU(1)
    for (int s = 0; guest->sphere_count && s < guest->site_count && !blocked; s++) {
        real place[3];
        place_in_cell(walker, site_field(walker, s, 0), slot, place);
        const float fraction[3] = {(float)place[0], (float)place[1], (float)place[2]};
        blocked =
            is_in_sphere(walker->guests->spheres, guest, &walker->point->box.own_cell, fraction, 0);
    }
    return blocked;
}

/* Keeps a trial's energy with the host. Returns whether a move may lead there. */
FORMULA bool meet_host(const Walker *walker, int slot, int component, int level)
{
    const real host = field(walker, HOST_ENERGY)[slot] = host_energy(walker, slot, component);
    return level != CLOSED_LEVEL && host < walker->components[component].ceiling &&
           !is_blocked(walker, slot, component);
}

FORMULA real deletion_odds(const Walker *walker, const GroupPlan *plan, int leaving)
{
    return shape_bias_at(walker, leaving) - exchange_odds(walker, plan,
                                                          field(walker, HOST_ENERGY)[leaving],
                                                          (int)field(walker, LEVEL)[leaving]);
}

/* With no chance yet. `random` gets its numbers, of which it uses the first three. */
FORMULA Trial start_trial(const GroupPlan *plan, const GroupTrials *trials, int move,
                          uint32_t random[8])
{
    UNROLL
    for (int k = 0; k < 8; k++)
        random[k] = trials->random[k][move];
    const Trial trial = {-INFINITY, ((real)random[0] + (real)0.5) * (real)0x1p-32, random[1],
                         plan->kind != EXCHANGE_GROUP || (random[2] & plan->deleting)};
    return trial;
}

/* `abreast` leaves an insertion's odds to abreast.h. */
FORMULA void prepare_trial(const Walker *walker, const GroupPlan *plan, int move, bool abreast,
                           GroupTrials *trials)
{
    uint32_t random[8];
    Trial trial = start_trial(plan, trials, move, random);
    const bool exchange = plan->kind == EXCHANGE_GROUP,
               jump = walker->ions && plan->kind == JUMP_GROUP;
    if (trial.arrives) {
        const int slot = trial_slot(walker, move), components = walker->point->components;
        int component = plan->component, level = 0, like = NOBODY;
        real centre[3], quaternion[4] = {0, 0, 0, 1}, before = 0, step = 0;
        if (exchange || jump) {
            const int ion = jump ? molecule_moved(plan, move) : NOBODY;
            component = jump ? component_at(walker, ion) : component;
            const Component *own = &walker->components[component];
            level = draw_pose(walker, own, random, centre, quaternion);
            if (jump)
                before = log_weight(walker, own, field(walker, HOST_ENERGY)[ion]) +
                         own->log_bias[level] - own->log_bias[(int)field(walker, LEVEL)[ion]];
        } else {
            const int molecule = molecule_moved(plan, move), was = component_at(walker, molecule);
            component = plan->kind == SHIFT_GROUP
                            ? was
                            : (was + 1 + choose_below(random[3], components - 1)) % components;
            before =
                log_weight(walker, &walker->components[was], field(walker, HOST_ENERGY)[molecule]);
            step = pp_min(walker->components[was].step, walker->components[component].step);
            draw_shift(walker, molecule, step, random, centre, quaternion);
            like = plan->kind == SHIFT_GROUP && random[3] % SHIFTS_A_REGROWTH ? molecule : NOBODY;
            before -= like == NOBODY ? shape_bias_at(walker, molecule) : 0;
        }
        const Component *own = &walker->components[component];
        put_molecule(walker, slot, component, centre, quaternion, like, step, random);
        level = exchange || jump ? level : level_at(walker, own, slot, quaternion);
        field(walker, LEVEL)[slot] = (real)level;
        if (!(abreast && exchange) && meet_host(walker, slot, component, level)) {
            const real host = field(walker, HOST_ENERGY)[slot];
            trial.log_odds = exchange ? exchange_odds(walker, plan, host, level)
                                      : log_weight(walker, own, host) - before;
        }
        if (walker->flexible && like == NOBODY)
            trial.log_odds -= shape_bias_at(walker, slot);
    }
    trials->trial[move] = trial;
}

#endif
