/* The most clearance on a voxel's face, or in a box. */
#ifndef POREPIPE_PORES_CLEARANCE_H
#define POREPIPE_PORES_CLEARANCE_H

#include "math/real.h"
#include "stages/pores/plan.h"

enum { MOST_NEARBY = 96, FACE_STEPS = 18, PEAK_STEPS = 50 };

typedef struct {
    real at[3], radius,
        gap; /* from the box's centre; the gap is the clearance that it leaves there */
} Sphere;

/* A box in a host: an octet, or one grown about its centre. */
typedef struct {
    const PoreBatch *batch;
    const Host *host;
    double fraction[3], centre[3];
    real clearance;       /* at the centre */
    real half_edge[3][3]; /* rows */
    real reach;           /* from the centre to the farthest corner, or more */
} PoreBox;

/* The atoms that are the nearest to some point of a box. */
typedef struct {
    Sphere spheres[MOST_NEARBY];
    int count; /* −1 if they are too many, as at the centre of a round cage, and must be searched
                  for */
    PoreBox box;
} Nearby;

/* Drops each atom that the nearest one beats throughout the box. */
FORMULA void prune_spheres(Nearby *nearby)
{
    Sphere best = nearby->spheres[0];
    for (int i = 1; i < nearby->count; i++)
        best = nearby->spheres[i].gap < best.gap ? nearby->spheres[i] : best;
    const real distance = pp_max(best.gap + best.radius, (real)1e-6), reach = nearby->box.reach;
    int kept = 0;
    for (int i = 0; i < nearby->count; i++) {
        const Sphere sphere = nearby->spheres[i];
        const real own = sphere.gap + sphere.radius;
        const real cosine =
            (sphere.at[0] * best.at[0] + sphere.at[1] * best.at[1] + sphere.at[2] * best.at[2]) /
            (own * distance);
        /* A distance lies above its tangent plane, by no more than the last term. */
        const real gain =
            reach * pp_min(pp_sqrt(pp_max(2 - 2 * cosine, 0)) + reach / (2 * distance), 2);
        if (!(sphere.gap - best.gap > gain))
            nearby->spheres[kept++] = sphere;
    }
    nearby->count = kept;
}

FORMULA void offer_sphere(Nearby *nearby, Sphere sphere)
{
    if (nearby->count == MOST_NEARBY) {
        prune_spheres(nearby);
        nearby->count = nearby->count > MOST_NEARBY - 4 ? -1 : nearby->count;
    }
    if (nearby->count >= 0)
        nearby->spheres[nearby->count++] = sphere;
}

/* Goes through the atoms whose gap may be below a bound. */
typedef struct {
    BinWalk walk;
    AtomRun run;
} SphereWalk;

FORMULA SphereWalk walk_spheres(const Nearby *nearby, real bound)
{
    const double none[3] = {0, 0, 0}, reach = pp_max(bound + nearby->box.batch->largest_radius, 0);
    const SphereWalk walk = {bin_walk(&nearby->box.host->grid, nearby->box.fraction, none, reach),
                             {0, 0, {0, 0, 0}, {0, 0, 0}}};
    return walk;
}

FORMULA bool next_sphere(const Nearby *nearby, SphereWalk *walk, real bound, Sphere *sphere)
{
    const PoreBatch *batch = nearby->box.batch;
    const Host *host = nearby->box.host;
    const real limit = pp_square(bound + (real)batch->largest_radius);
    do {
        while (walk->run.first < walk->run.end) {
            const HostAtom *atom = &batch->atoms[host->first_atom + walk->run.first++];
            UNROLL
            for (int k = 0; k < 3; k++)
                sphere->at[k] =
                    (real)(atom->position[k] + (walk->run.shift[k] - nearby->box.centre[k]));
            const real square =
                pp_square(sphere->at[0]) + pp_square(sphere->at[1]) + pp_square(sphere->at[2]);
            if (square > limit)
                continue;
            sphere->radius = (real)batch->radius[atom->type];
            sphere->gap = pp_sqrt(square) - sphere->radius;
            if (sphere->gap <= bound)
                return true;
        }
    } while (
        bin_walk_next(&walk->walk, &host->grid, &batch->bin_start[host->first_bin], &walk->run));
    return false;
}

/* Finds the atoms whose gap is below `bound`, and within two reaches of the least. */
FORMULA void search_spheres(Nearby *nearby, real bound)
{
    nearby->count = 0;
    nearby->box.clearance = bound;
    Sphere sphere;
    for (SphereWalk walk = walk_spheres(nearby, bound);
         next_sphere(nearby, &walk, bound, &sphere);) {
        nearby->box.clearance = pp_min(nearby->box.clearance, sphere.gap);
        bound = pp_min(bound, sphere.gap + 2 * nearby->box.reach);
        offer_sphere(nearby, sphere);
    }
}

/* For the octet grown by `scale`. `guess` is at the clearance, and only changes the time taken. */
FORMULA void find_nearby(const PoreBatch *batch, const PoreGrid *grid, const int octet[3],
                         real scale, real guess, Nearby *nearby)
{
    const Host *host = &batch->hosts[grid->host];
    nearby->box.batch = batch;
    nearby->box.host = host;
    nearby->box.centre[0] = nearby->box.centre[1] = nearby->box.centre[2] = 0;
    real square = 0;
    UNROLL
    for (int k = 0; k < 3; k++) {
        nearby->box.fraction[k] = (octet[k] + 0.5) / grid->octets[k];
        const double share = 0.5 * scale / grid->octets[k];
        UNROLL
        for (int j = 0; j < 3; j++) {
            nearby->box.centre[j] += nearby->box.fraction[k] * host->grid.axis[k][j];
            nearby->box.half_edge[k][j] = (real)(host->grid.axis[k][j] * share);
        }
    }
    for (int corner = 0; corner < 4; corner++) {
        real own = 0;
        UNROLL
        for (int j = 0; j < 3; j++)
            own += pp_square(nearby->box.half_edge[0][j] +
                             (real)(corner % 2 * 2 - 1) * nearby->box.half_edge[1][j] +
                             (real)((corner & 2) - 1) * nearby->box.half_edge[2][j]);
        square = pp_max(square, own);
    }
    nearby->box.reach = pp_sqrt(square);
    for (real bound = guess + 2 * nearby->box.reach;; bound = pp_max(bound, 2) * (real)1.5) {
        search_spheres(nearby, bound);
        if (nearby->box.clearance + 2 * nearby->box.reach <= bound)
            break;
    }
    if (nearby->count > 0)
        prune_spheres(nearby);
}

typedef struct {
    reals gap, distance, apart[3];
} Nearest;

FORMULA void meet_sphere(Nearest *nearest, const Sphere *sphere, const reals at[3])
{
    const reals apart[3] = {at[0] - sphere->at[0], at[1] - sphere->at[1], at[2] - sphere->at[2]};
    const reals distance =
                    reals_sqrt(apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]),
                gap = distance - sphere->radius;
    UNROLL
    for (int k = 0; k < 3; k++)
        nearest->apart[k] = reals_if_less(gap, nearest->gap, apart[k], nearest->apart[k]);
    nearest->distance = reals_if_less(gap, nearest->gap, distance, nearest->distance);
    nearest->gap = reals_if_less(gap, nearest->gap, gap, nearest->gap);
}

/* Also gives the direction in which it grows. */
FORMULA reals clearance_at(const Nearby *nearby, const reals at[3], reals away[3])
{
    const reals zero = reals_all(0);
    Nearest nearest = {reals_all(INFINITY), zero, {zero, zero, zero}};
    for (int i = 0; i < nearby->count; i++)
        meet_sphere(&nearest, &nearby->spheres[i], at);
    if (nearby->count < 0) {
        const real bound = nearby->box.clearance + 2 * nearby->box.reach;
        Sphere sphere;
        for (SphereWalk walk = walk_spheres(nearby, bound);
             next_sphere(nearby, &walk, bound, &sphere);)
            meet_sphere(&nearest, &sphere, at);
    }
    const reals scale = reals_reciprocal(nearest.distance + (real)1e-6);
    UNROLL
    for (int k = 0; k < 3; k++)
        away[k] = nearest.apart[k] * scale;
    return nearest.gap;
}

/* The points origin + Σ u·edge, with each u from −1 to 1, and the ellipsoid of u that holds the
   best. */
typedef struct {
    reals origin[3], edge[3][3];
    reals centre[3], shape[3][3];
    reals best, place[3]; /* the most clearance yet, and where */
} Climb;

/* Keeps the part of the ellipsoid where `normal`·(u − centre) is at least `depth`. */
FORMULA void cut_ellipsoid(Climb *climb, int n, const reals normal[3], reals depth)
{
    reals along[3], square = reals_all(0);
    UNROLL
    for (int i = 0; i < n; i++) {
        along[i] = reals_all(0);
        UNROLL
        for (int j = 0; j < n; j++)
            along[i] += climb->shape[i][j] * normal[j];
        square += along[i] * normal[i];
    }
    const reals tiny = reals_all((real)1e-12);
    const reals scale = reals_if_less(square, tiny, reals_all(0),
                                      reals_rsqrt(reals_if_less(square, tiny, tiny, square)));
    const reals share = reals_min(depth * scale, reals_all((real)0.8));
    const reals step = (1 + (real)n * share) * (1 / (real)(n + 1)),
                flattening = 2 * step * reals_reciprocal(1 + share),
                growth = (1 - share * share) * ((real)(n * n) / (real)(n * n - 1));
    UNROLL
    for (int i = 0; i < n; i++) {
        along[i] *= scale;
        climb->centre[i] += step * along[i];
    }
    UNROLL
    for (int i = 0; i < n; i++) {
        UNROLL
        for (int j = 0; j < n; j++)
            climb->shape[i][j] = growth * (climb->shape[i][j] - flattening * along[i] * along[j]);
    }
}

/* The ellipsoid method, with cuts of half the depth that a concave function would allow. Clearance
   peaks at a corner where several atoms are equally near, which would stall a method that follows
   gradients. `n` is the number of edges. */
FORMULA reals climb_to_peak(Climb *climb, int n, const Nearby *nearby, int steps)
{
    const reals zero = reals_all(0), one = reals_all(1);
    climb->best = reals_all(-INFINITY);
    UNROLL
    for (int i = 0; i < 9; i++)
        climb->shape[i / 3][i % 3] = reals_all(i % 4 ? 0 : (real)n);
    climb->centre[0] = climb->centre[1] = climb->centre[2] = zero;
    for (int step = 0; step < steps; step++) {
        reals at[3] = {climb->origin[0], climb->origin[1], climb->origin[2]}, away[3], normal[3],
              outside[3], farthest = zero;
        UNROLL
        for (int i = 0; i < n; i++) {
            const reals u = reals_min(-reals_min(-climb->centre[i], one), one);
            outside[i] = climb->centre[i] - u;
            farthest += outside[i] * outside[i];
            UNROLL
            for (int k = 0; k < 3; k++)
                at[k] += u * climb->edge[i][k];
        }
        const reals clearance = clearance_at(nearby, at, away);
        UNROLL
        for (int k = 0; k < 3 && n == 3; k++)
            climb->place[k] = reals_if_less(climb->best, clearance, at[k], climb->place[k]);
        climb->best = reals_if_less(climb->best, clearance, clearance, climb->best);
        UNROLL
        for (int i = 0; i < n; i++)
            normal[i] = reals_if_less(zero, farthest, -outside[i],
                                      away[0] * climb->edge[i][0] + away[1] * climb->edge[i][1] +
                                          away[2] * climb->edge[i][2]);
        cut_ellipsoid(climb, n, normal,
                      reals_if_less(zero, farthest, farthest, (climb->best - clearance) / 2));
    }
    return climb->best;
}

/* Takes a face in each lane, from number `first` of the octet's, which go three to a voxel. */
FORMULA reals climb_faces(const Nearby *nearby, int first)
{
    real origin[3][LANES], edge[2][3][LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const int face = (first + lane) % OCTET_FACES, voxel = face / 3, axis = face % 3;
        UNROLL
        for (int k = 0; k < 3; k++) {
            origin[k][lane] = nearby->box.half_edge[axis][k] / 2;
            UNROLL
            for (int j = 0; j < 3; j++)
                origin[k][lane] +=
                    ((real)(voxel >> j & 1) - (real)0.5) * nearby->box.half_edge[j][k];
            edge[0][k][lane] = nearby->box.half_edge[(axis + 1) % 3][k] / 2;
            edge[1][k][lane] = nearby->box.half_edge[(axis + 2) % 3][k] / 2;
        }
    }
    Climb climb;
    UNROLL
    for (int k = 0; k < 3; k++) {
        climb.origin[k] = reals_load(origin[k]);
        climb.edge[0][k] = reals_load(edge[0][k]);
        climb.edge[1][k] = reals_load(edge[1][k]);
    }
    return climb_to_peak(&climb, 2, nearby, FACE_STEPS);
}

FORMULA const PoreGrid *grid_of_octet(const PoreBatch *batch, int64_t octet)
{
    int low = 0;
    for (int high = batch->grid_count - 1; low < high;) {
        const int middle = (low + high + 1) / 2;
        if (batch->grids[middle].first_octet <= octet)
            low = middle;
        else
            high = middle - 1;
    }
    return &batch->grids[low];
}

/* Returns the octet's grid, and its place there. */
FORMULA const PoreGrid *locate_octet(const PoreBatch *batch, int64_t number, int octet[3])
{
    const PoreGrid *grid = grid_of_octet(batch, number);
    const int index = (int)(number - grid->first_octet), *octets = grid->octets;
    octet[0] = index % octets[0];
    octet[1] = index / octets[0] % octets[1];
    octet[2] = index / octets[0] / octets[1];
    return grid;
}

/* The three of one of an octet's voxels. */
FORMULA float *faces_of_voxel(const PoreBatch *batch, const PoreGrid *grid, const int octet[3],
                              int voxel)
{
    const int *octets = grid->octets,
              row = (2 * octet[2] + voxel / 4) * 2 * octets[1] + 2 * octet[1] + voxel / 2 % 2;
    return &batch->faces[grid->first_octet * OCTET_FACES +
                         3 * (row * 2 * octets[0] + 2 * octet[0] + voxel % 2)];
}

/* A face for each lane, from number `first`. An octet wholly inside atoms gets faces of −1. */
FORMULA void fill_some_faces(const PoreGrid *grid, const int octet[3], const Nearby *nearby,
                             int first)
{
    real found[LANES];
    reals_store(found, nearby->box.clearance + nearby->box.reach < 0 ? reals_all(-1)
                                                                     : climb_faces(nearby, first));
    for (int face = first; face < first + LANES && face < OCTET_FACES; face++)
        faces_of_voxel(nearby->box.batch, grid, octet, face / 3)[face % 3] =
            (float)found[face - first];
}

#endif
