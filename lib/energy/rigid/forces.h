/* The forces on a flock's molecules: the slopes of the energies that gcmc samples. */
#ifndef POREPIPE_RIGID_FORCES_H
#define POREPIPE_RIGID_FORCES_H

#include "energy/energy.h"
#include "energy/grid/spline.h"
#include "energy/rigid/tiles.h"

/* The waves' forces change slowly, so they act once in this many steps, that much harder. The
   motion stays symplectic (Tuckerman, Berne and Martyna, J. Chem. Phys. 97, 1990, 1992). */
enum { WAVE_STEPS = 4 };
/* A CPU would otherwise wait on each pair's long chain of steps. */
enum { GAPS_AT_ONCE = TEAM == 1 ? 32 : 1 };

FORMULA real *work_array(const Flock *flock, int site, int which)
{
    IN_MAIN_MEMORY(flock->work);
    return (real *)flock->work + (1 + SITE_ARRAYS * site + which) * flock->capacity;
}

FORMULA void turn_matrix(const Body *body, const Rigid *molecule, real matrix[3][3])
{
    const real turn[4] = {(real)molecule->turn[0], (real)molecule->turn[1], (real)molecule->turn[2],
                          (real)molecule->turn[3]};
    if (body->site_count > 1)
        rotation_of(turn, matrix);
    else
        memset(matrix, 0, 9 * sizeof(real));
}

FORMULA void turned_arm(real matrix[3][3], const BodySite *site, double arm[3])
{
    UNROLL
    for (int k = 0; k < 3; k++)
        arm[k] =
            matrix[k][0] * site->arm[0] + matrix[k][1] * site->arm[1] + matrix[k][2] * site->arm[2];
}

FORMULA void fractions_of(const double normal[3][3], const Rigid *molecule, const double arm[3],
                          real fraction[3])
{
    const double at[3] = {molecule->position[0] + arm[0], molecule->position[1] + arm[1],
                          molecule->position[2] + arm[2]};
    UNROLL
    for (int k = 0; k < 3; k++) {
        const double along = dot(normal[k], at);
        fraction[k] = (real)(along - floor(along));
    }
}

/* The sites that a molecule lacks repeat its first, and meet nothing. */
FORMULA void place_sites(const Bodies *bodies, const Flock *flock)
{
    if (has_tiles(flock))
        sort_into_tiles(flock);
    EACH_IN_CREW (m, flock->count) {
        const Rigid *molecule = &flock->molecules[m];
        const Body *body = &bodies->bodies[molecule->species];
        real matrix[3][3];
        turn_matrix(body, molecule, matrix);
        for (int s = 0; s < flock->gas->most_sites; s++) {
            double arm[3];
            real fraction[3];
            turned_arm(matrix, &bodies->sites[body->first_site + (s < body->site_count ? s : 0)],
                       arm);
            fractions_of(flock->normal, molecule, arm, fraction);
            UNROLL
            for (int k = 0; k < 3; k++)
                work_array(flock, s, SITE_PLACE + k)[slot_of(flock, m)] = fraction[k];
        }
    }
    for (int i = 0; has_tiles(flock) && i < 3 * flock->gas->most_sites; i++)
        bound_tiles(flock, i / 3, i % 3, work_array(flock, i / 3, SITE_PLACE + i % 3));
}

/* The force is `push` times the vector from the other site. */
typedef struct {
    reals push, energy;
} Pull;

typedef struct {
    real edge[3][3], cutoff, coulomb_cutoff, stretch, coulomb_shift, at_cutoff;
} PairRules;

/* From another site to each of a vector. `inverse` is 1/r with charges, and else 1/r². */
typedef struct {
    reals apart[3], r2, inverse;
} Gap;

FORMULA Gap gap_between(const PairRules *rules, const reals place[3], const real *other, int stride,
                        bool charged)
{
    Gap gap;
    reals part[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        part[k] = beyond_whole(place[k] - other[k * stride]);
    UNROLL
    for (int k = 0; k < 3; k++)
        gap.apart[k] =
            part[0] * rules->edge[0][k] + part[1] * rules->edge[1][k] + part[2] * rules->edge[2][k];
    gap.r2 =
        gap.apart[0] * gap.apart[0] + gap.apart[1] * gap.apart[1] + gap.apart[2] * gap.apart[2];
    gap.inverse = charged ? reals_rsqrt(gap.r2) : reals_reciprocal(gap.r2);
    return gap;
}

/* The energy is shifted whatever the model says, since no force can make up for a step in it. */
FORMULA Pull pull_between(const PairRules *rules, const reals pair[4], const Gap *gap, bool charged)
{
    const reals r2 = gap->r2, inverse = gap->inverse,
                inverse2 = charged ? inverse * inverse : inverse,
                inverse6 = inverse2 * inverse2 * inverse2;
    Pull pull = {reals_within(r2, rules->cutoff,
                              PAIR_VIRIAL(inverse6, pair[PAIR_C12], pair[PAIR_C6]) * inverse2),
                 reals_within(r2, rules->cutoff,
                              PAIR_ENERGY(inverse6, pair[PAIR_C12], pair[PAIR_C6]) -
                                  PAIR_ENERGY(rules->at_cutoff, pair[PAIR_C12], pair[PAIR_C6]))};
    if (!charged)
        return pull;
    const real stretch = rules->stretch;
    const reals stretched = r2 * (stretch * stretch);
    pull.push += reals_within(r2, rules->coulomb_cutoff,
                              pair[PAIR_CHARGES] *
                                  (inverse * inverse2 + 2 * stretch * stretch * stretch *
                                                            smooth_series(stretched, true)));
    pull.energy += reals_within(
        r2, rules->coulomb_cutoff,
        pair[PAIR_CHARGES] * (inverse - stretch * smooth_part(stretched) - rules->coulomb_shift));
    return pull;
}

FORMULA PairRules rules_of(const Flock *flock)
{
    const real cutoff = (real)flock->gas->cutoff, square = cutoff * cutoff;
    PairRules rules = {{{0}},
                       cutoff,
                       (real)flock->box.coulomb_cutoff,
                       (real)(flock->box.alpha / EWALD_ALPHA),
                       (real)flock->box.coulomb_shift,
                       1 / (square * square * square)};
    UNROLL
    for (int k = 0; k < 9; k++)
        rules.edge[k / 3][k % 3] = (real)flock->edge[k / 3][k % 3];
    return rules;
}

/* One site of each of a vector of molecules. */
typedef struct {
    reals place[3], force[3], energy;
    int first;
} Meeting;

/* Each lane's share of the reaction on a site, which the CPU sums once a step. */
FORMULA real *reactions_on(const Flock *flock, int site, int m)
{
    return work_array(flock, flock->gas->most_sites, 0) + (site * flock->capacity + m) * 3 * LANES;
}

/* With site `b` of the molecules from `start` to `end`. Unless they `react`, each pair must be met
   from both ends. */
FORMULA void meet_sites(const Flock *flock, const PairRules *rules, const reals pair[4],
                        Meeting *own, int b, int start, int end, bool react, bool charged,
                        bool with_energy)
{
    const real *others = work_array(flock, b, SITE_PLACE);
    const int capacity = flock->capacity, count = flock->count;
    real *reactions = react ? reactions_on(flock, b, 0) : NULL;
    UNROLL_ON_GPU(4)
    for (; start < end; start += GAPS_AT_ONCE) {
        const int here = TEAM > 1 ? 1 : pp_min(end - start, (int)GAPS_AT_ONCE);
        Gap gaps[GAPS_AT_ONCE];
        for (int i = 0; i < here; i++)
            gaps[i] = gap_between(rules, own->place, &others[start + i], capacity, charged);
        for (int i = 0, other = start; i < here; i++, other++) {
            const Pull pull = pull_between(rules, pair, &gaps[i], charged);
            const reals push = react ? pull.push : only_items(pull.push, own->first, count, other);
            UNROLL
            for (int k = 0; k < 3; k++) {
                own->force[k] += push * gaps[i].apart[k];
                if (react)
                    reals_store(&reactions[(3 * other + k) * LANES],
                                reals_load(&reactions[(3 * other + k) * LANES]) -
                                    push * gaps[i].apart[k]);
            }
            if (with_energy)
                own->energy +=
                    react ? pull.energy : only_items(pull.energy, own->first, count, other) / 2;
        }
    }
}

/* Sets the force on site `a` of the molecules from `first`, and returns their energies. A GPU does
   better to meet every pair twice than to sum across its warp. */
FORMULA reals meet_all(const Flock *flock, const PairRules *rules, int first, int a, bool charged,
                       bool with_energy)
{
    const GasPairs *gas = flock->gas;
    const real *components = (const real *)flock->work;
    const int first_reacting = TEAM == 1 ? first + LANES : flock->count;
    Meeting own;
    own.first = first;
    own.energy = reals_all(0);
    UNROLL
    for (int k = 0; k < 3; k++) {
        own.place[k] = reals_load(work_array(flock, a, SITE_PLACE + k) + first);
        own.force[k] = reals_all(0);
    }
    for (int start = TEAM == 1 ? first : 0, end; start < flock->count; start = end) {
        const int c = (int)components[start];
        end = flock->ends[c];
        const Rigid *molecule = &flock->molecules[first];
        const bool has_own_box = molecule->end_met > 0 && TEAM > 1;
        for (int b = 0; b < gas->sites[c]; b++) {
            const real *row = (const real *)gas->couplings +
                              ((c * gas->most_sites + b) * gas->most_sites + a) * COUPLING_ROW;
            if (row[ANY_COUPLING] == 0)
                continue;
            reals pair[4];
            look_up(row, reals_load(components + first), pair);
            meet_sites(flock, rules, pair, &own, b, has_own_box ? molecule->first_met : start,
                       has_own_box ? molecule->end_met : pp_min(end, first_reacting), false,
                       charged, with_energy);
            for (int from = pp_max(start, first_reacting), to; TEAM == 1 && from < end; from = to) {
                to = has_tiles(flock) ? pp_min((from / LANES + 1) * LANES, end) : end;
                if (!has_tiles(flock) ||
                    may_meet(flock, tile_at(flock, a, first), tile_at(flock, b, from)))
                    meet_sites(flock, rules, pair, &own, b, from, to, true, charged, with_energy);
            }
        }
    }
    UNROLL
    for (int k = 0; k < 3; k++)
        reals_store(work_array(flock, a, SITE_FORCE + k) + first, own.force[k]);
    return own.energy;
}

FORMULA reals add_pairs(const Flock *flock, bool charged, bool with_energy)
{
    const PairRules rules = rules_of(flock);
    reals energy = reals_all(0);
    const int padded = TEAM == 1 ? (flock->count + LANES - 1) / LANES * LANES : flock->capacity;
    EACH_VECTOR_IN_CREW (item, flock->gas->most_sites * padded)
        if (item % padded < flock->count)
            energy += meet_all(flock, &rules, item % padded, item / padded, charged, with_energy);
    return energy;
}

/* Leaves them at 0. */
FORMULA void add_reactions(const Flock *flock)
{
    for (int site = 0; site < flock->gas->most_sites; site++)
        for (int m = LANES; m < flock->count; m++)
            for (int k = 0; k < 3; k++) {
                real *shares = reactions_on(flock, site, m) + k * LANES;
                work_array(flock, site, SITE_FORCE + k)[m] += team_sum(reals_load(shares));
                reals_store(shares, reals_all(0));
            }
}

FORMULA void phases_of(const Flock *flock, int first, int site, int m, reals index[3], reals *sine,
                       reals *cosine)
{
    reals turns = reals_all(0);
    UNROLL
    for (int k = 0; k < 3; k++) {
        index[k] = reals_load((const real *)flock->box.waves + k * flock->box.wave_count + first);
        turns += index[k] * work_array(flock, site, SITE_PLACE + k)[m];
    }
    reals_sine_and_cosine(turns, sine, cosine);
}

/* Keeps each wave's structure factor times its weight, and returns their energies. */
FORMULA reals sum_waves(const Flock *flock, real *weighted)
{
    const int waves = flock->box.wave_count;
    reals energy = reals_all(0);
    EACH_VECTOR_IN_CREW (first, waves) {
        reals re = reals_all(0), im = reals_all(0), index[3], sine, cosine;
        for (int s = 0; s < flock->gas->most_sites; s++) {
            UNROLL_ON_GPU(4)
            for (int m = 0; m < flock->count; m++) {
                const real charge = work_array(flock, s, SITE_CHARGE)[m];
                if (TEAM == 1 && charge == 0)
                    continue;
                phases_of(flock, first, s, m, index, &sine, &cosine);
                re += charge * cosine;
                im += charge * sine;
            }
        }
        const reals weight =
            reals_load((const real *)flock->box.waves + WAVE_WEIGHT * waves + first);
        reals_store(weighted + first, weight * re);
        reals_store(weighted + waves + first, weight * im);
        energy += weight * (re * re + im * im);
    }
    return energy;
}

FORMULA void push_by_waves(const Flock *flock, const real *weighted, int m, int site, real charge)
{
    reals along[3] = {reals_all(0), reals_all(0), reals_all(0)};
    UNROLL_ON_GPU(3)
    EACH_VECTOR (first, flock->box.wave_count) {
        reals index[3], sine, cosine;
        phases_of(flock, first, site, m, index, &sine, &cosine);
        const reals push = reals_load(weighted + first) * sine -
                           reals_load(weighted + flock->box.wave_count + first) * cosine;
        UNROLL
        for (int k = 0; k < 3; k++)
            along[k] += push * index[k];
    }
    UNROLL
    for (int k = 0; k < 3; k++) {
        const real force =
            team_sum(along[0] * (real)flock->normal[0][k] + along[1] * (real)flock->normal[1][k] +
                     along[2] * (real)flock->normal[2][k]);
        if (is_leader())
            work_array(flock, site, SITE_FORCE + k)[m] += (real)(4 * M_PI) * charge * force;
    }
}

/* Their forces count `times` over. */
FORMULA reals add_waves(const Flock *flock, real times)
{
    real *weighted = reactions_on(flock, TEAM == 1 ? flock->gas->most_sites : 0, 0);
    const reals energy = sum_waves(flock, weighted);
    crew_sync();
    for (int m = place_in_crew(); times > 0 && m < flock->count; m += crew_size()) {
        for (int s = 0; s < flock->gas->most_sites; s++) {
            const real charge = work_array(flock, s, SITE_CHARGE)[m];
            if (charge != 0)
                push_by_waves(flock, weighted, m, s, times * charge);
        }
    }
    return energy;
}

/* Returns the site's energy. */
FORMULA real add_host(const Bodies *bodies, const Flock *flock, const BodySite *site,
                      const real fraction[3], double force[3])
{
    const SplinePlace place = spline_place(&flock->maps, fraction);
    const SplineSlopes slopes = spline_slopes(&flock->maps, fraction);
    real energy = 0, slope[3] = {0, 0, 0}, gradient[3];
    if (site->map >= 0) {
        const real room = spline_gradient(&flock->maps, site->map, &place, &slopes, gradient);
        energy = energy_of_room(room);
        UNROLL
        for (int k = 0; k < 3; k++)
            slope[k] = -2 * (energy + ROOM_OFFSET) / pp_max(room, LEAST_ROOM) * gradient[k];
    }
    if (site->charge != 0 && bodies->potential_map >= 0) {
        const real factor = (real)(COULOMB_CONSTANT * site->charge);
        energy += factor *
                  spline_gradient(&flock->maps, bodies->potential_map, &place, &slopes, gradient);
        UNROLL
        for (int k = 0; k < 3; k++)
            slope[k] += factor * gradient[k];
    }
    UNROLL
    for (int k = 0; k < 3; k++)
        force[k] -= slope[0] * flock->to_map[0][k] + slope[1] * flock->to_map[1][k] +
                    slope[2] * flock->to_map[2][k];
    return energy;
}

/* For one member alone. */
FORMULA void sum_forces(const Bodies *bodies, const Flock *flock, int m)
{
    Rigid *molecule = &flock->molecules[m];
    const Body *body = &bodies->bodies[molecule->species];
    real matrix[3][3];
    double total[3] = {0, 0, 0}, torque[3] = {0, 0, 0}, energy = 0;
    turn_matrix(body, molecule, matrix);
    for (int s = 0; s < body->site_count; s++) {
        const BodySite *site = &bodies->sites[body->first_site + s];
        double arm[3], force[3];
        real fraction[3];
        turned_arm(matrix, site, arm);
        fractions_of(flock->to_map, molecule, arm, fraction);
        UNROLL
        for (int k = 0; k < 3; k++)
            force[k] = flock->gas ? work_array(flock, s, SITE_FORCE + k)[slot_of(flock, m)] : 0;
        energy += add_host(bodies, flock, site, fraction, force);
        UNROLL
        for (int k = 0; k < 3; k++) {
            total[k] += force[k];
            torque[k] +=
                arm[(k + 1) % 3] * force[(k + 2) % 3] - arm[(k + 2) % 3] * force[(k + 1) % 3];
        }
    }
    molecule->energy = energy;
    UNROLL
    for (int k = 0; k < 3; k++) {
        molecule->force[k] = total[k];
        molecule->torque[k] =
            matrix[0][k] * torque[0] + matrix[1][k] * torque[1] + matrix[2][k] * torque[2];
    }
}

/* Returns the energy among the molecules, if it is wanted. */
FORMULA real find_forces(const Bodies *bodies, const Flock *flock, uint64_t step, bool with_energy)
{
    const bool meets_waves = step % WAVE_STEPS == 0;
    reals among = reals_all(0);
    if (flock->gas) {
        place_sites(bodies, flock);
        crew_sync();
        among = with_energy           ? add_pairs(flock, flock->gas->charged, true)
                : flock->gas->charged ? add_pairs(flock, true, false)
                                      : add_pairs(flock, false, false);
        if (TEAM == 1)
            add_reactions(flock);
        if (flock->gas->charged && (meets_waves || with_energy))
            among += add_waves(flock, meets_waves ? WAVE_STEPS : 0);
        crew_sync();
    }
    EACH_IN_CREW (m, flock->count)
        sum_forces(bodies, flock, m);
    return with_energy ? crew_sum(team_sum(among)) : 0;
}

#endif
