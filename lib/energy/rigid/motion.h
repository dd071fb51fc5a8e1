/* Moves a flock by velocity Verlet. Between two kicks a molecule spins freely, as a few turns about
   fixed axes that are each symplectic (Dullweber, Leimkuhler and McLachlan, J. Chem. Phys. 107,
   5840, 1997). A thermostat acts in the middle of that flight, as in energy/forces/verlet.h. */
#ifndef POREPIPE_RIGID_MOTION_H
#define POREPIPE_RIGID_MOTION_H

#include "energy/rigid/forces.h"
#include "energy/rigid/thermostat.h"

/* By the angle whose half has the tangent |half|, about that vector of the molecule's own frame. It
   leaves the quaternion too long. */
FORMULA void turn_by(double turn[4], const double half[3])
{
    const double old[4] = {turn[0], turn[1], turn[2], turn[3]};
    turn[3] -= dot(old, half);
    UNROLL
    for (int k = 0; k < 3; k++)
        turn[k] += old[3] * half[k] + old[(k + 1) % 3] * half[(k + 2) % 3] -
                   old[(k + 2) % 3] * half[(k + 1) % 3];
}

FORMULA void spin_about(Rigid *molecule, int axis, double time_over_inertia)
{
    const double tangent = molecule->spin[axis] * time_over_inertia / 2,
                 half[3] = {axis == 0 ? tangent : 0, 0, axis == 2 ? tangent : 0},
                 scale = 1 / (1 + tangent * tangent), cosine = (1 - tangent * tangent) * scale,
                 sine = 2 * tangent * scale, next = molecule->spin[(axis + 1) % 3],
                 last = molecule->spin[(axis + 2) % 3];
    turn_by(molecule->turn, half);
    molecule->spin[(axis + 1) % 3] = cosine * next + sine * last;
    molecule->spin[(axis + 2) % 3] = cosine * last - sine * next;
}

/* The energy is that of a sphere with the middle inertia, plus a rest about each of the other two
   axes. The sphere's motion commutes with theirs, and is all that a line has. */
FORMULA void fly_freely(const Body *body, Rigid *molecule, double time)
{
    const double *inverse = body->inverse_inertia;
    UNROLL
    for (int k = 0; k < 3; k++)
        molecule->position[k] += time * molecule->velocity[k];
    if (inverse[1] == 0)
        return;
    if (inverse[2] != 0) {
        spin_about(molecule, 0, (inverse[0] - inverse[1]) * time / 2);
        spin_about(molecule, 2, (inverse[2] - inverse[1]) * time);
        spin_about(molecule, 0, (inverse[0] - inverse[1]) * time / 2);
    }
    const double rate = inverse[1] * time / 2,
                 half[3] = {rate * molecule->spin[0], rate * molecule->spin[1],
                            rate * molecule->spin[2]};
    turn_by(molecule->turn, half);
    const double scale =
        1 / sqrt(dot(molecule->turn, molecule->turn) + pp_square(molecule->turn[3]));
    UNROLL
    for (int k = 0; k < 4; k++)
        molecule->turn[k] *= scale;
}

FORMULA void kick(const Body *body, Rigid *molecule, double time)
{
    const double over_mass = time / body->mass;
    UNROLL
    for (int k = 0; k < 3; k++) {
        molecule->velocity[k] += over_mass * molecule->force[k];
        molecule->spin[k] += body->inverse_inertia[k] > 0 ? time * molecule->torque[k] : 0;
    }
}

/* The first half of a step. Returns false for a runaway, which stays where it is. */
FORMULA bool kick_and_fly(const Bodies *bodies, const Flock *flock, int m, int step)
{
    Rigid *molecule = &flock->molecules[m];
    const Body *body = &bodies->bodies[molecule->species];
    kick(body, molecule, flock->dt / 2);
    const double pace = dot(molecule->velocity, molecule->velocity) +
                        pp_square(body->inverse_inertia[1]) * dot(molecule->spin, molecule->spin);
    if (!(pace * flock->dt * flock->dt < LONGEST_STEP * LONGEST_STEP))
        return false;
    const int parts = flock->damping < 1 ? 2 : 1;
    for (int part = 0; part < parts; part++) {
        if (part > 0)
            renew_motion(body, molecule, flock->temperature, flock->damping, flock->key,
                         (uint32_t)m, flock->first_step + (uint64_t)step);
        fly_freely(body, molecule, flock->dt / parts);
    }
    return true;
}

FORMULA void clear_work(const Bodies *bodies, const Flock *flock)
{
    const int sites = flock->gas->most_sites;
    EACH_IN_CREW (item, (1 + (SITE_ARRAYS + (TEAM == 1 ? 3 * LANES : 0)) * sites) * flock->capacity)
        ((real *)flock->work)[item] = 0;
    crew_sync();
    EACH_IN_CREW (m, flock->count) {
        const Body *body = &bodies->bodies[flock->molecules[m].species];
        ((real *)flock->work)[m] = (real)flock->molecules[m].species;
        for (int s = 0; s < body->site_count; s++)
            work_array(flock, s, SITE_CHARGE)[m] = (real)bodies->sites[body->first_site + s].charge;
    }
}

/* `flock` is a copy of `given`, wherever it is quickest to read. */
FORMULA void fly_flock(const Bodies *bodies, const Flock *flock, Flock *given)
{
    if (flock->gas)
        clear_work(bodies, flock);
    real among = 0;
    bool ran_away = false;
    for (int step = -1; step < flock->steps && !ran_away; step++) { /* the first finds the forces */
        bool is_lost = false;
        EACH_IN_CREW (m, step < 0 ? 0 : flock->count)
            is_lost |= !kick_and_fly(bodies, flock, m, step);
        ran_away = crew_sum(members_sum(is_lost)) > 0;
        among = find_forces(bodies, flock, flock->first_step + (uint64_t)(step + 1),
                            step + 1 == flock->steps);
        EACH_IN_CREW (m, step < 0 ? 0 : flock->count)
            kick(&bodies->bodies[flock->molecules[m].species], &flock->molecules[m], flock->dt / 2);
    }
    if (is_leader() && place_in_crew() == 0) {
        given->among = among;
        given->ran_away = ran_away;
    }
}

#endif
