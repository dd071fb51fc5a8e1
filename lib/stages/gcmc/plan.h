/* Plain data that the sampler hands to the kernels of either device.

   A point is one gas at one temperature and pressure in one host. Each of its chains is a
   simulation of its own, which a team runs in groups of moves. */
#ifndef POREPIPE_GCMC_PLAN_H
#define POREPIPE_GCMC_PLAN_H

#include "energy/box/plan.h"
#include "energy/flexible/conformers.h"
#include "energy/grid/plan.h"
#include "energy/spheres.h"

enum {
    LOADING_BLOCKS = 16, /* chain c adds to block c % LOADING_BLOCKS */
    BLOCK_SERIES = SHAPE_SERIES / LOADING_BLOCKS,
    GROUP_MOVES = 32,
    GROUPS_BETWEEN_CHECKS = 512,
    LEVELS = 32,
    WALL_LEVEL = LEVELS - 1, /* where nothing is inserted */
    CLOSED_LEVEL = LEVELS,   /* where no move may lead */
    GUIDE_PARTS = 256        /* that are made side by side */
};

/* Level l is about 2T·(exp(l/LEVEL_SCALE) − 1) above the lowest energy. */
#define LEVEL_SCALE 8.0f

/* The Model's guests, and the maps that their sites read. */
typedef struct {
    const Species *species;
    const Site *sites;
    const int *map_of_site; /* negative for none */
    int potential_map;      /* likewise */
    int to_heat_map;        /* see MapKinds */
    bool blurred;           /* any gas may be */
    const BlockingSphere *spheres;
} MappedGuests;

/* The coordinates of an orientation; see turns.h. */
enum { SWING_A, SWING_B, SPIN, FLIP, TURN_AXES };

/* A pose is a voxel of the host's cell, and a bin of orientations: a turn. Turns count fastest. */
typedef struct {
    int voxels[3], bins[TURN_AXES], turns;
} PoseGrid;

typedef struct {
    float lowest;
    int at_level[LEVELS];
} GuidePart;

/* Where one guest's energy is low in a host, at one temperature. Poses are sorted into levels of
   energy. An insertion chooses a level, and then any pose of it. */
typedef struct {
    PoseGrid grid;
    uint8_t *level;   /* of each pose */
    uint32_t *sorted; /* the poses; during the survey, their energies as floats */
    int at_level[LEVELS];
    float lowest;    /* K */
    float curvature; /* the mean second difference of U/T from node to node, where the guest sits */
    float whole;     /* the guest's sites over those surveyed; see `anchors` in gases.h */

    /* Only while it is made. */
    HostMaps nodes;
    int species, nodes_a_voxel;
    float temperature;
    const int *site_nodes; /* [site][axis][turn]: nodes from a voxel's centre, not negative */
    const uint8_t *closed; /* on a grid of its own over the cell; or NULL */
    int closed_shape[3];
    OwnCell own_cell;
    float sphere_depth; /* a voxel that far into a blocking sphere has no open pose */
    GuidePart *parts;
} Guide;

typedef enum {
    SURVEY_PARTS,
    FIND_LOWEST,
    GRADE_PARTS,
    COUNT_LEVELS,
    SORT_PARTS,
    FIND_CURVATURE,
    GUIDE_STEPS
} GuideStep;

/* A chain's molecules are stored field by field. Places are fractions of the box. The fields from
   ORIENTATION, a quaternion, are left out for a plain gas. */
enum { COMPONENT, HOST_ENERGY, LEVEL, CENTRE, ORIENTATION = CENTRE + 3, SITES = ORIENTATION + 4 };

/* These follow the sites, in a gas with a flexible component. INNER_ENERGY is counted from the
   ideal gas's mean, and is part of HOST_ENERGY. SHAPE_BIAS is to the molecule's shape as `log_bias`
   is to its place. A twist is in turns. */
enum { SHAPE_BIAS, INNER_ENERGY, SHAPE, TWISTS };

/* Each has a launch of its own. Lean and partnered gases are rigid ones with no ions: the Point of
   the first has no ladder either, and that of the second has Partners. */
typedef enum { PLAIN_GAS, LEAN_GAS, RIGID_GAS, PARTNERED_GAS, FLEXIBLE_GAS, GAS_KINDS } GasKind;

/* The poses in which a molecule binds to another of its kind, as by a hydrogen bond. A bin is a
   shell of distances between their centres, and the direction of that line in each one's frame. */
enum { PAIR_SHELLS = 16, LATITUDES = 10, LONGITUDES = 14, BEARINGS = LATITUDES * LONGITUDES };
enum { PAIR_BINS = PAIR_SHELLS * BEARINGS * BEARINGS, PAIR_GRADES = 256 };

typedef struct {
    const uint8_t *grade;  /* of each bin, by its energy */
    const uint32_t *drawn; /* bins, each as often as its grade's chance asks */
    int drawn_count;
    float nearest, farthest;    /* Å */
    float energy[PAIR_GRADES];  /* K */
    float density[PAIR_GRADES]; /* of the poses that are drawn: 1/Å³, times the distance squared */
} Partners;

/* After a chain's molecules, an array of `wave_count` each: its structure factors S, and what a
 * move would add. */
enum { FACTOR_RE, FACTOR_IM, ADDED_RE, ADDED_IM, FACTOR_FIELDS };

/* One component of a point. */
typedef struct {
    const uint8_t *level;
    const uint32_t *sorted;
    Conformers conformers;
    PoseGrid grid;
    int first[LEVELS];      /* the first of each level in `sorted` */
    float log_activity;     /* ln(fV/kT) */
    float own_energy;       /* in K: the host's tail, less the Ewald sum's self-energy */
    float ceiling;          /* the highest energy with the host that a move may reach */
    float step;             /* Å */
    float usual_gain;       /* what other guests add to ln(odds) of its insertions that succeed */
    float leeway;           /* see outcome.h; INFINITY where every chance must be known */
    float up_to[LEVELS];    /* the chance that an insertion takes this level or a lower one */
    float log_bias[LEVELS]; /* ln of its chance of a place there, over an even spread's */
} Component;

/* Of a component's exchanges in one direction. Each tells what the quantity would be on average
   after the move, were it tried many times; see estimate.c. */
typedef struct {
    double tried, molecules, square, energy, with_energy;
} ExchangeSums;

/* Of one component in one chain, since they were last zeroed. All are doubles, to be added as an
   array. */
typedef struct {
    double samples, energy, molecules, with_energy; /* once a group; N is its own, and U all */
    double with_component[MOST_COMPONENTS];
    ExchangeSums deleting, inserting;
    double swap_groups, swapped_in, after_swaps;
    double created,
        created_among; /* by insertion, and the sum of their energies with other guests */
    double shifts_tried, shifts_taken;
} Sums;

typedef struct {
    Sums sums;
    int count;
    uint16_t at_level[LEVELS]; /* of its molecules when the step ended */
    float inserted[LEVELS];    /* during the step, each insertion counted by its chance */
} Tally;

typedef struct {
    void *store, *next_store;    /* on the device; the kernel moves to the second, unless NULL */
    int capacity, next_capacity; /* the last GROUP_MOVES places hold the moves being tried */
    int count;
    uint32_t group, pause,
        end;     /* the next to run, where this launch stops, and where the step does */
    float boost; /* added to each ln(activity) */
    float drift; /* K; the most by which a check has corrected `energy` */
    double energy;
    int64_t moves;
} Chain;

/* How often each component's centres were found at each point of a grid over the material's cell.
 */
typedef struct {
    uint64_t *counts; /* NULL if they are not wanted */
    int shape[3];
    double cells[3][3]; /* rows: the box's edges in those of that cell */
} Census;

/* A flat run has a rung for each number of molecules N, and each chain keeps within a window of
   them. The windows go round a circuit, from empty to full and back, evenly spaced in time. */
enum { GOING_UP, GOING_DOWN, WAYS };
enum { WINDOW_REACH = 3 }; /* rungs on each side of its middle */

typedef struct {
    alignas(8) float boost;
    float usual_gain, leeway; /* as a Chain's and a Component's, between N and N + 1 */
    float shift_share;        /* as a Point's, while it is a window's middle */
    uint32_t deleting; /* likewise: 1, 3, 7, 15 or 31 insertions are tried for each deletion */
    float success;     /* of its exchanges, when it was last seen */
    float reached;     /* the share of a climb's time that is spent below it */
} Rung;

/* An exchange's trials come from the host's guide, or lie beside a partner; see beside.h. */
enum { GUIDED, BESIDE, TRIAL_SOURCES };
#define BESIDE_SHARE 0.875f /* of a partnered gas's exchanges */

/* Whole numbers, so that the order in which chains add to them does not matter. Energies wrap round
   below 0. */
typedef struct {
    uint64_t tried[TRIAL_SOURCES][2],
        chance[TRIAL_SOURCES][2]; /* of deletions, and of insertions */
    uint64_t samples, energy, created, created_among;
} RungSums;

#define CHANCE_SCALE 0x1p28
#define ENERGY_SCALE 4.0

typedef struct {
    int rungs;           /* 0 unless the chains are on it */
    double turned, pace; /* in circuits: by the end of this step, and in each group */
} Ladder;

/* Its components, chains and each chain's tallies follow it in memory, and then any rungs and their
   sums. Each kind of ion has a Component and tallies too, after those of the gas. */
typedef struct {
    const GasPairs *gas;
    Supercell box;
    HostMaps maps;
    Census census;
    const Partners *partners; /* NULL unless it exchanges molecules beside others */
    Ladder ladder;
    uint64_t key;
    float temperature;
    /* Of the groups; the rest exchange molecules with the gas. */
    float swap_share, shift_share, ion_shift_share, ion_jump_share;
    int components, chains;
    int kinds, ions; /* the components with the kinds of ion; and the ions in the box */
    bool is_polar;   /* see GasState */
} Point;

#ifdef __CUDACC__
#define ON_BOTH static inline __host__ __device__
#else
#define ON_BOTH static inline
#endif

ON_BOTH Component *components_of(Point *point)
{
    return (Component *)(point + 1);
}

ON_BOTH Chain *chains_of(Point *point)
{
    return (Chain *)(components_of(point) + point->kinds);
}

ON_BOTH Tally *tallies_of(Point *point, int chain)
{
    return (Tally *)(chains_of(point) + point->chains) + chain * point->kinds;
}

ON_BOTH Rung *rungs_of(Point *point)
{
    return (Rung *)tallies_of(point, point->chains);
}

ON_BOTH RungSums *rung_sums_of(Point *point, int block, int way)
{
    return (RungSums *)(rungs_of(point) + point->ladder.rungs) +
           (block * WAYS + way) * point->ladder.rungs;
}

ON_BOTH size_t point_bytes(const Point *point)
{
    return sizeof(Point) + (size_t)point->kinds * sizeof(Component) +
           (size_t)point->chains * (sizeof(Chain) + (size_t)point->kinds * sizeof(Tally)) +
           (size_t)point->ladder.rungs * (sizeof(Rung) + sizeof(RungSums) * LOADING_BLOCKS * WAYS);
}

typedef struct {
    uint32_t point; /* where it begins, in doubles */
    int chain;
} ChainTask;

/* What a device must provide. All that they are pointed to is on it. */
typedef struct {
    void (*make_guides)(const MappedGuests *guests, Guide *guides, int count);
    /* Runs each chain until its pause, or until it needs more room. They are sorted by their gas's
       kind, and `first` has the start of each kind and then their count. */
    void (*run)(const MappedGuests *guests, double *points, const ChainTask *tasks,
                const int first[GAS_KINDS + 1]);
} ChainKernels;

#endif
