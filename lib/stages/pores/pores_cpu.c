/* Clearances on the CPU. Compiled once for each instruction set and precision. */
#include "math/lanes.h"
#include "stages/pores/clearance.h"

enum { RUN = 64, BALL_STEPS = 30, CAPS_AT_ONCE = 8 };
static const double ROUGH_PEAK = 0.02; /* Å; the most that a second climb adds to the first */

/* What one octet tells of the next: the nearest atoms, of which one is often near enough to show
   that all its faces are narrow. */
typedef struct {
    const PoreGrid *grid;
    Nearby nearby;
} Trail;

/* Whether the whole octet lies within `least` of one of the trail's atoms. */
static bool is_narrow(const Trail *trail, const int octet[3], real least)
{
    const PoreBox *box = &trail->nearby.box;
    real centre[3] = {0};
    for (int k = 0; k < 3; k++) {
        const double along = (octet[k] + 0.5) / trail->grid->octets[k] - box->fraction[k];
        for (int j = 0; j < 3; j++)
            centre[j] += (real)(along * box->host->grid.axis[k][j]);
    }
    for (int i = 0; i < trail->nearby.count; i++) {
        const Sphere *atom = &trail->nearby.spheres[i];
        const real to[3] = {atom->at[0] - centre[0], atom->at[1] - centre[1],
                            atom->at[2] - centre[2]};
        real square = pp_square(box->reach);
        for (int k = 0; k < 3; k++) { /* at most that to the farthest corner */
            const real *edge = box->half_edge[k];
            square +=
                pp_square(to[k]) + 2 * pp_abs(to[0] * edge[0] + to[1] * edge[1] + to[2] * edge[2]);
        }
        if (square < pp_square(atom->radius + least))
            return true;
    }
    return false;
}

static void fill_octet(const PoreBatch *batch, const PoreGrid *grid, const int octet[3],
                       float least, Trail *trail)
{
    const bool follows = trail->grid == grid;
    if (!follows || !is_narrow(trail, octet, least)) {
        find_nearby(batch, grid, octet, 1, follows ? trail->nearby.box.clearance + 1 : 1,
                    &trail->nearby);
        trail->grid = grid;
        if (!is_narrow(trail, octet, least)) {
            for (int face = 0; face < OCTET_FACES; face += LANES)
                fill_some_faces(grid, octet, &trail->nearby, face);
            return;
        }
    }
    for (int voxel = 0; voxel < OCTET_VOXELS; voxel++) {
        float *faces = faces_of_voxel(batch, grid, octet, voxel);
        faces[0] = faces[1] = faces[2] = NAN;
    }
}

static void fill_faces(const PoreBatch *batch, int64_t from, int64_t end)
{
#pragma omp parallel for schedule(dynamic)
    for (int64_t first = from; first < end; first += RUN) {
        Trail trail;
        trail.grid = NULL;
        for (int64_t number = first; number < first + RUN && number < end; number++) {
            int octet[3];
            const PoreGrid *grid = locate_octet(batch, number, octet);
            fill_octet(batch, grid, octet, WIDE_FACE, &trail);
        }
    }
}

static void fill_narrower(const PoreBatch *batch, const PoreGrid *grid, float least)
{
    Trail trail;
    trail.grid = NULL;
    int octet[3];
    for (octet[2] = 0; octet[2] < grid->octets[2]; octet[2]++)
        for (octet[1] = 0; octet[1] < grid->octets[1]; octet[1]++)
            for (octet[0] = 0; octet[0] < grid->octets[0]; octet[0]++)
                if (isnan(*faces_of_voxel(batch, grid, octet, 0)))
                    fill_octet(batch, grid, octet, least, &trail);
}

/* A voxel's centre in each lane. Its edge is `share` of the box's half. */
static Climb at_voxels(const Nearby *nearby, int first, real share)
{
    Climb climb = {0};
    for (int i = 0; i < 9 * LANES; i++)
        climb.place[i % 3][i / 9] += ((real)((first + i / 9) >> i / 3 % 3 & 1) - (real)0.5) *
                                     share * nearby->box.half_edge[i / 3 % 3][i % 3];
    return climb;
}

static reals climb_about(Climb *climb, const Nearby *nearby, real share, int steps)
{
    for (int i = 0; i < 9; i++) {
        climb->origin[i % 3] = climb->place[i % 3];
        climb->edge[i / 3][i % 3] = reals_all(nearby->box.half_edge[i / 3][i % 3] * share);
    }
    return climb_to_peak(climb, 3, nearby, steps);
}

static double highest(reals lanes, double best)
{
    for (int lane = 0; lane < LANES; lane++)
        best = pp_max(best, lanes[lane]);
    return best;
}

/* An octet can hold several peaks, so each voxel is climbed by itself, and then again from its
   best point. */
static double peak(const PoreBatch *batch, const PoreGrid *grid, const int octet[3], double record)
{
    Nearby nearby;
    /* In octets: how far the voxels' centres, the first climb and the second reach. */
    const real apart = (real)0.25, wide = (real)0.45, fine = (real)0.1, half = apart + wide + fine;
    find_nearby(batch, grid, octet, 2 * half, (real)record, &nearby);
    double best = 0;
    for (int first = 0; first < OCTET_VOXELS; first += LANES) {
        Climb climb = at_voxels(&nearby, first, 2 * apart / half);
        best = highest(climb_about(&climb, &nearby, wide / half, PEAK_STEPS), best);
        if (best + ROUGH_PEAK > record)
            best = highest(climb_about(&climb, &nearby, fine / half, PEAK_STEPS), best);
    }
    return best;
}

static void find_balls(const PoreBatch *batch, const PoreGrid *grid, const int octet[3],
                       double guess, Ball balls[OCTET_VOXELS])
{
    Nearby nearby;
    find_nearby(batch, grid, octet, 1, (real)guess, &nearby);
    for (int first = 0; first < OCTET_VOXELS; first += LANES) {
        Climb climb = at_voxels(&nearby, first, 1);
        const reals found = climb_about(&climb, &nearby, (real)0.5, BALL_STEPS);
        for (int lane = 0; lane < LANES && first + lane < OCTET_VOXELS; lane++) {
            const double place[3] = {climb.place[0][lane], climb.place[1][lane],
                                     climb.place[2][lane]};
            for (int k = 0; k < 3; k++)
                balls[first + lane].centre[k] =
                    (float)(nearby.box.fraction[k] + dot(nearby.box.host->grid.normal[k], place));
            balls[first + lane].radius = (float)found[lane];
        }
    }
}

static void remove_covered(Directions *left, const Cap caps[CAPS_AT_ONCE])
{
    const int total = left->count;
    real_bits bare[SPHERE_POINTS + LANES];
    for (int i = 0; i < total; i++) {
        int covered = 0;
        UNROLL
        for (int c = 0; c < CAPS_AT_ONCE; c++)
            covered |= left->at[0][i] * caps[c].axis[0] + left->at[1][i] * caps[c].axis[1] +
                           left->at[2][i] * caps[c].axis[2] >
                       caps[c].level;
        bare[i] = covered - 1;
    }
    memset(&bare[total], 0, sizeof(lane_mask));
    uint32_t kept[SPHERE_POINTS];
    int count = 0;
    for (int i = 0; i < total; i += LANES) {
        lane_mask set;
        memcpy(&set, &bare[i], sizeof set);
        count += keep_lanes(set, (uint32_t)i, &kept[count]);
    }
    for (int i = 0; i < count && count < total; i++)
        for (int k = 0; k < 3; k++)
            left->at[k][i] = left->at[k][kept[i]];
    left->count = count;
}

static void uncovered(const Directions *all, const double turn[9], const Cap *caps, size_t count,
                      Directions *restrict left)
{
    left->count = SPHERE_POINTS;
    for (int k = 0; k < 3; k++, turn += 3)
        for (int i = 0; i < SPHERE_POINTS; i++)
            left->at[k][i] = (float)turn[0] * all->at[0][i] + (float)turn[1] * all->at[1][i] +
                             (float)turn[2] * all->at[2][i];
    for (size_t first = 0; first < count && left->count; first += CAPS_AT_ONCE) {
        Cap group[CAPS_AT_ONCE] = {0}; /* a cap of zeros covers nothing */
        memcpy(group, &caps[first], pp_min(count - first, (size_t)CAPS_AT_ONCE) * sizeof(Cap));
        remove_covered(left, group);
    }
}

const PoreKernels KERNEL_NAME(pores) = {fill_faces, fill_narrower, peak, find_balls, uncovered};
