/* Puts a batch of hosts on a device, and moves flocks of molecules in them. */
#ifndef POREPIPE_RIGID_FLIGHTS_H
#define POREPIPE_RIGID_FLIGHTS_H

#include "device/arrays.h"
#include "energy/grid/maps.h"
#include "energy/rigid/bodies.h"

enum { LONERS_A_FLOCK = 32 };

typedef struct {
    const Model *model;
    const Shapes *shapes;
    Compute *compute;
    Bodies bodies;
    GasPairs pairs;
    const GasPairs *pairs_on_device;
    Flock *patterns; /* for each host that is wanted */
    DeviceMemory memory, scratch;
    Buffer molecules, flocks;
    void *work;
    size_t room[3]; /* of those three, in bytes */
} Flights;

/* The size of a host's maps, by which to cut batches. */
double flights_bytes(const Model *model, const Cell *cell);

/* Only the hosts that are `wanted` get maps. If the model has `among_guests`, `boxes` has a
   supercell of each, and each species is that component of the gas. Otherwise it is NULL. */
Flights flights_open(const Model *model, const Shapes *shapes, Compute *compute,
                     const Crystal *crystals, size_t count, const bool *wanted, const Cell *boxes);
void flights_close(Flights *flights);

/* A flock of that host with no steps yet. Its molecules are on the CPU; if they meet, they must be
   in the order of their species. */
Flock flock_in(const Flights *flights, size_t host, Rigid *molecules, int count, bool meet);
/* Whether a box of `count` molecules can join `flock`, whose own they must follow in memory. */
bool flock_has_room(const Flights *flights, const Flock *flock, int count);
void flock_add_box(Flock *flock, int count);
/* Brings the flocks and their molecules up to date. */
void flights_run(Flights *flights, Flock *const *flocks, size_t count);

#endif
