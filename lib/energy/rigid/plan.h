/* Plain data of rigid molecules in motion, for the kernels of either device. Units are Å, ps and K.
 */
#ifndef POREPIPE_RIGID_PLAN_H
#define POREPIPE_RIGID_PLAN_H

#include "energy/box/plan.h"
#include "energy/grid/plan.h"

/* A molecule's own axes are its principal ones, and its place is that of its centre of mass. */
typedef struct {
    double arm[3], charge;
    int map; /* negative for none */
} BodySite;

typedef struct {
    int first_site, site_count;
    double mass, inverse_inertia[3]; /* a line lies along z, and has 0 there; an atom has only 0 */
} Body;

/* One for each of the Model's species. */
typedef struct {
    const Body *bodies;
    const BodySite *sites;
    int potential_map; /* negative for none */
} Bodies;

typedef struct {
    double position[3], velocity[3]; /* unwrapped */
    double turn[4], spin[3];         /* a unit quaternion; angular momentum along its own axes */
    double force[3], torque[3];      /* the second likewise */
    double energy;                   /* with the host */
    int species;                     /* and so that component of its flock's gas */
    uint16_t first_met, end_met;     /* in a flock of several boxes, the molecules of its own */
} Rigid;

/* A flock's work space has these arrays of `capacity`: components, and then for each site its three
   fractions of the box, the three parts of the force on it, and its charge. The CPU's reactions
   follow, in up to REACTION_ARRAYS a site, and then the structure factors. */
enum {
    SITE_PLACE = 0,
    SITE_FORCE = 3,
    SITE_CHARGE = 6,
    SITE_ARRAYS,
    REACTION_ARRAYS = 48,
    FLOCK_PADDING = 32
};

enum { LARGEST_CREW = 16 };

typedef struct Tiles Tiles; /* see tiles.h */

/* Molecules that one crew moves: all those of a box, or a few that ignore each other. On a GPU, a
   few small boxes of a pure gas without charges may share one. */
typedef struct {
    const GasPairs *gas; /* NULL if they do */
    Supercell box;
    double edge[3][3], normal[3][3]; /* rows: of the box, as the crystal lies */
    double to_map[3][3];             /* rows: the normals of the cell that is mapped */
    HostMaps maps;
    Rigid *molecules;
    void *work;
    Tiles *tiles; /* or NULL */
    int count, capacity, crew;
    int ends[MOST_COMPONENTS]; /* of each species in turn, if they meet */

    uint64_t key, first_step;
    int steps;
    double dt, temperature,
        damping; /* the share of a velocity that a thermostat leaves each step */

    double among; /* the energy of the molecules with each other, at the end */
    bool ran_away;
} Flock;

/* What a device must provide. All that it is pointed to is on it. */
typedef struct {
    /* Leaves forces and energies up to date, even with no steps. `on_host` is a copy of the
       flocks, in which crews of one size are together. */
    void (*fly)(const Bodies *bodies, Flock *flocks, const Flock *on_host, int count);
} FlockKernels;

#endif
