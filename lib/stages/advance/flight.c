#include "stages/advance/flight.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SEGMENT = 512, MOST_HALVINGS = 3 };

/* With a goal: a step moves the fastest site this far, in Å, and lasts at most this many ps. It is
   halved if a round changes the energy by more than MOST_HEATING times the kinetic energy. */
static const double SAFE_MOVE = 0.02, LONGEST_DT = 0.005, MOST_HEATING = 0.03;
/* All flights wait for the slowest leg, so legs should take alike. A step takes about twice as long
   with SLOWING_SITES in a box. A GPU gives each site a thread, up to those of a whole crew. */
static const double LONGEST_LEG = 8192, SHORTEST_LEG = 256, SLOWING_SITES = 60;
static const double FAR_TO_GO = 15; /* Å² in a round, below which the next is four times as long */

static double safe_dt(const Flight *flight)
{
    double dt = LONGEST_DT;
    for (size_t i = 0; i < flight->count; i++)
        dt = fmin(dt, SAFE_MOVE / fastest_speed(flight->shapes, flight->molecules[i].species,
                                                flight->temperature));
    return dt;
}

/* In an empty box, no host would stop the whole fluid from drifting. */
static void stop_drifting(const Flight *flight, const Flock *flock)
{
    double mass = 0, momentum[3] = {0};
    for (const Rigid *molecule = flock->molecules; molecule < flock->molecules + flock->count;
         molecule++) {
        const double own = flight->shapes->bodies[molecule->species].mass;
        mass += own;
        for (int k = 0; k < 3; k++)
            momentum[k] += own * molecule->velocity[k];
    }
    for (int i = 0; i < 3 * flock->count; i++)
        flock->molecules[i / 3].velocity[i % 3] -= momentum[i % 3] / mass;
}

static void set_leg(const Flight *flight, uint64_t steps)
{
    const Motion *motion = &flight->options->motion;
    for (Flock *flock = flight->flocks; flock < flight->flocks + flight->flock_count; flock++) {
        flock->steps = (int)steps;
        flock->dt = flight->dt;
        flock->temperature = motion->temperature;
        flock->damping = motion->temperature > 0 ? exp(-flight->dt / motion->friction_time) : 1;
    }
}

static uint64_t longest_leg(const Flight *flight)
{
    double sites = 0;
    for (const Flock *flock = flight->flocks; flock < flight->flocks + flight->flock_count; flock++)
        if (flock->gas)
            sites = fmax(sites, flock->count *
                                    flight->shapes->bodies[flock->molecules->species].site_count);
    const double turns = flight->options->forces.compute.device == DEVICE_GPU
                             ? ceil(sites / (LARGEST_CREW * FLOCK_PADDING))
                             : sites / SLOWING_SITES;
    return (uint64_t)fmax(SHORTEST_LEG, LONGEST_LEG / (1 + turns * sites / SLOWING_SITES));
}

static void start_round(Flight *flight, uint64_t length)
{
    const bool draws = !flight->has_velocities || flight->options->error > 0;
    for (size_t i = 0; draws && i < flight->count; i++)
        rigid_draw_motion(flight->shapes, &flight->molecules[i], flight->temperature, flight->key,
                          (uint32_t)i, ~(flight->steps_before + (uint64_t)flight->rounds));
    for (size_t f = 0; flight->is_bulk && f < flight->flock_count; f++)
        if (flight->flocks[f].gas)
            stop_drifting(flight, &flight->flocks[f]);
    memcpy(flight->origin, flight->molecules, flight->count * sizeof(Rigid));
    flight->rounds++;
    flight->length = length;
    flight->step = 0;
    flight->kinetic = (Kinetic){0};
    set_leg(flight, 0);
}

static void forget_spreads(const Flight *flight)
{
    for (size_t g = 0; g < flight->guests; g++)
        memset(flight->spreads[g].groups, 0, flight->groups * sizeof(SpreadGroup));
}

static uint64_t first_length(const Flight *flight)
{
    const uint64_t steps = flight->options->motion.steps;
    return flight->options->error > 0 ? smaller(steps, (uint64_t)SEGMENTS * FIRST_SEGMENT) : steps;
}

void flight_start(Flight *flight)
{
    const AdvanceOptions *options = flight->options;
    flight->start = copy_of(flight->molecules, flight->count, sizeof(Rigid));
    flight->origin = allocate(flight->count, sizeof(Rigid));
    flight->tracks = allocate(flight->count, sizeof(Track));
    flight->spreads = allocate(flight->guests, sizeof(Spread));
    flight->found = allocate(flight->guests, sizeof(Diffusion));
    for (size_t g = 0; g < flight->guests; g++)
        flight->spreads[g] = spread_create(flight->groups);
    for (size_t f = 0; f < flight->flock_count; f++) {
        flight->flocks[f].key = flight->key + 1 + f;
        flight->flocks[f].first_step = flight->steps_before;
    }
    flight->dt = options->motion.dt > 0 ? options->motion.dt : safe_dt(flight);
    start_round(flight, first_length(flight));
}

/* The round's first look sets the energy that the others are judged by. */
static void watch_energy(Flight *flight)
{
    Kinetic now = {0};
    double potential = 0;
    for (size_t i = 0; i < flight->count; i++) {
        add_kinetic(flight->shapes, &flight->molecules[i], &now);
        if (flight->step > 0)
            add_kinetic(flight->shapes, &flight->molecules[i], &flight->kinetic);
        potential += flight->molecules[i].energy;
    }
    for (size_t f = 0; f < flight->flock_count; f++)
        potential += flight->flocks[f].among;
    const double kinetic = now.energy[MOVING] + now.energy[TURNING];
    if (flight->step == 0) {
        flight->first_energy = kinetic + potential;
        flight->scale = kinetic + fabs(potential);
    }
    const double change =
        flight->options->motion.temperature > 0 ? NAN : kinetic + potential - flight->first_energy;
    flight->drift = change / flight->scale;
    flight->heating = change / kinetic;
}

static void look(Flight *flight)
{
    const int end = segment_ended(flight->length, flight->step);
    for (size_t i = 0; end >= 0 && i < flight->count; i++)
        for (int k = 0; k < 3; k++)
            flight->tracks[i].at[end][k] =
                (float)(flight->molecules[i].position[k] - flight->origin[i].position[k]);
    if (end >= 0 || flight->step == 0 || flight->step == flight->length)
        watch_energy(flight);
}

static void measure(const Flight *flight)
{
    const uint64_t segment = flight->length / SEGMENTS;
    for (size_t i = 0; i < flight->count; i++)
        if ((size_t)flight->molecules[i].species < flight->guests)
            spread_add(&flight->spreads[flight->molecules[i].species], flight->group[i],
                       &flight->tracks[i]);
    for (size_t g = 0; g < flight->guests; g++)
        flight->found[g] = diffusion_of(&flight->spreads[g], flight->dt * (double)segment);
}

/* Of the next round's length; 0 if none is needed. A guest that is not good enough is marked. */
static uint64_t growth_needed(const Flight *flight, uint64_t steps_left)
{
    const double goal = flight->options->error;
    uint64_t growth = 0;
    for (Diffusion *found = flight->found; found < flight->found + flight->guests; found++) {
        if (found->status == STATUS_NOT_DIFFUSIVE &&
            (flight->options->has_steps ||
             !is_out_of_reach(found, flight->dt * (double)steps_left)))
            growth = larger(growth, found->travel < FAR_TO_GO ? 4 : 2);
        if (found->status == STATUS_OK && found->error > goal * found->value) {
            found->status = STATUS_UNCONVERGED;
            growth = larger(growth, found->bias > 0 ? 2 : 1);
        }
    }
    return growth;
}

static void end_round(Flight *flight)
{
    measure(flight);
    const uint64_t left = (flight->options->motion.steps - flight->steps) / SEGMENTS * SEGMENTS,
                   growth = flight->options->error > 0 ? growth_needed(flight, left) : 0;
    /* Steps that a further round could not use go to this one. */
    const uint64_t wanted = growth * flight->length,
                   length = growth > 1 && left < 2 * wanted ? left : wanted;
    flight->is_done = growth == 0 || left < flight->length;
    if (flight->is_done)
        return;
    if (length != flight->length)
        forget_spreads(flight);
    start_round(flight, length);
}

static bool is_unsound(const Flight *flight)
{
    bool ran_away = fabs(flight->drift) > WORST_DRIFT;
    for (size_t f = 0; f < flight->flock_count; f++)
        ran_away |= flight->flocks[f].ran_away;
    return ran_away || (flight->options->motion.dt == 0 && fabs(flight->heating) > MOST_HEATING);
}

static void try_shorter_steps(Flight *flight)
{
    flight->is_done = flight->is_unstable =
        flight->options->motion.dt > 0 || flight->halvings++ == MOST_HALVINGS;
    if (flight->is_done)
        return;
    memcpy(flight->molecules, flight->start, flight->count * sizeof(Rigid));
    forget_spreads(flight);
    flight->dt /= 2;
    flight->steps = 0;
    start_round(flight, first_length(flight));
}

void flight_land(Flight *flight)
{
    flight->step += (uint64_t)flight->flocks->steps;
    flight->steps += (uint64_t)flight->flocks->steps;
    look(flight);
    if (is_unsound(flight))
        try_shorter_steps(flight);
    else if (flight->step == flight->length)
        end_round(flight);
    else
        set_leg(flight,
                smaller(longest_leg(flight),
                        steps_to_next_look(flight->length, flight->step, flight->options->every)));
}

Summary flight_summary(const Flight *flight)
{
    const Kinetic *kinetic = &flight->kinetic;
    Summary summary = {(int64_t)flight->count,
                       (int64_t)flight->steps,
                       flight->dt,
                       2 * kinetic->energy[MOVING] / kinetic->freedoms[MOVING],
                       2 * kinetic->energy[TURNING] / kinetic->freedoms[TURNING],
                       flight->drift,
                       {NAN, NAN, STATUS_NO_PARTICLES}};
    for (const Diffusion *found = flight->found; found < flight->found + flight->guests; found++)
        if (found->status != STATUS_NO_PARTICLES)
            summary.diffusivity = summary.diffusivity.status == STATUS_NO_PARTICLES
                                      ? (Diffusivity){found->value, found->error, found->status}
                                      : (Diffusivity){NAN, NAN, STATUS_MIXED_GUESTS};
    if (flight->guests > 1 && !flight->has_velocities) /* a mixture, even if one is absent */
        summary.diffusivity = (Diffusivity){NAN, NAN, STATUS_MIXED_GUESTS};
    return summary;
}

void flight_free(Flight *flight)
{
    for (size_t g = 0; flight->spreads && g < flight->guests; g++)
        free(flight->spreads[g].groups);
    void *const arrays[] = {flight->molecules, flight->group,  flight->flocks,  flight->start,
                            flight->origin,    flight->tracks, flight->spreads, flight->found};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}
