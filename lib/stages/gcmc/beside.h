/* Exchanges beside a partner. The host's guide knows nothing of clusters, so it seldom finds the
   place where water would bond to its neighbours. These insertions choose a molecule, and a pose
   that binds to it. The density of such trials is summed over all partners, so any molecule can be
   deleted by the reverse move. */
#ifndef POREPIPE_GCMC_BESIDE_H
#define POREPIPE_GCMC_BESIDE_H

#include "stages/gcmc/bearings.h"
#include "stages/gcmc/trials.h"

/* For the first stage; see outcome.h. Farther molecules add a tenth or so to the partners' energy.
 */
#define BESIDE_LEEWAY 20.0f
#define WITH_FARTHER 1.1f

enum { MOST_PARTNERS = 16 }; /* with more, a molecule is left to the other moves */

typedef struct {
    int count; /* past MOST_PARTNERS if one is too near */
    int slot[MOST_PARTNERS];
} Nearby;

/* For one member alone, as is all that follows. Distances are found a run at a time, with no branch
   between them to wait for. */
FORMULA void find_nearby(const Walker *walker, const real centre[3], int skipped, Nearby *nearby)
{
    const real nearest = pp_square(walker->partners->nearest),
               farthest = pp_square(walker->partners->farthest);
    nearby->count = 0;
    for (int first = 0; first < walker->count; first += GROUP_MOVES) {
        unsigned near = 0, too_near = 0;
        UNROLL_ON_GPU(16)
        for (int start = 0; start < GROUP_MOVES; start += LANES) {
            reals to[3];
            UNROLL
            for (int k = 0; k < 3; k++)
                to[k] = reals_load(field(walker, CENTRE + k) + first + start);
            const reals square = square_between(walker, centre, to);
            near |= lanes_below(square, farthest) << start;
            too_near |= lanes_below(square, nearest) << start;
        }
        for (; near; near &= near - 1) {
            const int slot = first + first_member(near);
            if (slot >= walker->count || slot == skipped)
                continue;
            if (too_near >> (slot - first) & 1 || nearby->count == MOST_PARTNERS) {
                nearby->count = MOST_PARTNERS + 1;
                return;
            }
            nearby->slot[nearby->count++] = slot;
        }
    }
}

/* Returns ln of the density of trials at a molecule's pose, over an even spread's, were it inserted
   among `others`. `gain` is a guess at what they add to ln(odds) of that. */
FORMULA real log_bias_beside(const Walker *walker, int slot, const Nearby *nearby, int others,
                             real *gain)
{
    const Partners *partners = walker->partners;
    real quaternion[4], own[3][3], theirs[3][3], density = 0, energy = 0;
    orientation_at(walker, slot, quaternion);
    rotation_of(quaternion, own);
    for (int i = 0; i < nearby->count; i++) {
        real gap[3], line[3];
        UNROLL
        for (int k = 0; k < 3; k++) {
            gap[k] = field(walker, CENTRE + k)[slot] - field(walker, CENTRE + k)[nearby->slot[i]];
            gap[k] -= whole_below(gap[k] + (real)0.5);
        }
        transform(gap, walker->point->box.edge, line);
        const real square = line[0] * line[0] + line[1] * line[1] + line[2] * line[2],
                   inverse = pp_rsqrt(square);
        UNROLL
        for (int k = 0; k < 3; k++)
            line[k] *= inverse;
        orientation_at(walker, nearby->slot[i], quaternion);
        rotation_of(quaternion, theirs);
        const int shell = (int)((square * inverse - partners->nearest) * PAIR_SHELLS /
                                (partners->farthest - partners->nearest)),
                  grade = READ_ONLY(
                      &partners->grade[pair_bin(pp_min(shell, PAIR_SHELLS - 1),
                                                bearing_of(theirs, line), bearing_of(own, line))]);
        density += partners->density[grade] * inverse * inverse;
        energy += partners->energy[grade];
    }
    *gain = -WITH_FARTHER * energy * walker->coldness;
    return density > 0 ? pp_log(density * (real)walker->point->box.volume / (real)others)
                       : -INFINITY;
}

FORMULA void draw_beside(const Walker *walker, const uint32_t random[8], real centre[3],
                         real quaternion[4])
{
    const Partners *partners = walker->partners;
    const int partner = choose_below(random[7], walker->count);
    real frame[4], within[PAIR_COORDINATES], offset[3];
    UNROLL
    for (int k = 0; k < PAIR_COORDINATES; k++)
        within[k] = random_part(random[4 + k / 2], 16 * (k % 2), 16);
    orientation_at(walker, partner, frame);
    pose_beside(partners,
                READ_ONLY(&partners->drawn[choose_below(random[3], partners->drawn_count)]), within,
                frame, offset, quaternion);
    make_unit(quaternion);
    transform(offset, walker->point->box.to_fraction, centre);
    UNROLL
    for (int k = 0; k < 3; k++)
        centre[k] += field(walker, CENTRE + k)[partner];
}

/* Returns ln of the odds that the molecule which comes or leaves had of being inserted, were it
   alone, or NaN if neither move is allowed there. The cheapest tests come first. */
FORMULA real odds_beside(const Walker *walker, const GroupPlan *plan, int move,
                         const uint32_t random[8], bool arrives, real *gain)
{
    const int others = walker->count - !arrives,
              slot = arrives ? trial_slot(walker, move) : choose_below(random[1], walker->count);
    if (others < 1)
        return NAN;
    real centre[3], quaternion[4];
    if (arrives)
        draw_beside(walker, random, centre, quaternion);
    else
        for (int k = 0; k < 3; k++)
            centre[k] = field(walker, CENTRE + k)[slot];
    Nearby nearby;
    find_nearby(walker, centre, slot, &nearby);
    if (nearby.count > MOST_PARTNERS)
        return NAN;
    if (arrives) {
        put_molecule(walker, slot, 0, centre, quaternion, NOBODY, 0, random);
        field(walker, LEVEL)[slot] = (real)level_at(walker, walker->components, slot, quaternion);
    }
    const int level = (int)field(walker, LEVEL)[slot];
    if (level >= WALL_LEVEL || (arrives && !meet_host(walker, slot, 0, level)))
        return NAN;
    const real log_bias = log_bias_beside(walker, slot, &nearby, others, gain);
    return log_bias > -INFINITY
               ? log_weight(walker, walker->components, field(walker, HOST_ENERGY)[slot]) +
                     plan->boost - log_bias
               : NAN;
}

/* It holds only until a move is taken. */
FORMULA void prepare_beside(const Walker *walker, const GroupPlan *plan, int move,
                            GroupTrials *trials)
{
    uint32_t random[8];
    Trial trial = start_trial(plan, trials, move, random);
    real gain = 0;
    const real odds = odds_beside(walker, plan, move, random, trial.arrives, &gain);
    if (odds == odds)
        trial.log_odds = trial.arrives ? odds : -odds;
    trials->trial[move] = trial;
    trials->gain[move] = trial.arrives ? gain : -gain;
}

#endif
