/* Plain data that describes the energy of a rigid guest in a rigid host, for either device. */
#ifndef POREPIPE_FORMULAS_FIELD_H
#define POREPIPE_FORMULAS_FIELD_H

#include "bins.h"

/* Stands for any higher energy, and for the NaN of a point on an atom. In K. */
#define OVERLAP_ENERGY 1e9f

/* The Ewald split: erfc(αr) has fallen to 7e-7 at the cutoff. */
#define COULOMB_CUTOFF 8.0
#define EWALD_ALPHA (3.5 / COULOMB_CUTOFF)
#define COULOMB_CONSTANT 167100.9469 /* e²/(4πε₀k_B), in K·Å */
/* Each axis of a mesh repeats its first points at its end, so that reading it never wraps. */
enum { SPLINE_ORDER = 6, MESH_PADDING = 8 };

typedef struct {
    alignas(16) double position[3];
    float charge;
    int type; /* a column of the table of pairs */
} HostAtom;

typedef struct {
    BinGrid grid;
    int64_t first_atom, first_bin, first_point;
    int atom_count;
    int mesh[3]; /* points along each axis; zeros unless the host and some guest have charges */
    double net_charge; /* 0 if it is only rounding */
} FieldHost;

/* U = c12/r¹² − c6/r⁶ − shift inside the cutoff. */
typedef struct {
    double c12, c6, shift;
    float rounded_c12, rounded_c6, rounded_shift; /* saves converting in the innermost loop */
} PairTerms;

typedef struct {
    double position[3], charge;
    int first_pair; /* its row of the table of pairs */
    bool repels;    /* whether that row is not all zeros */
} FieldSite;

typedef struct {
    int first_site, site_count;
    double radius; /* to the farthest site */
    bool charged;
    bool plain; /* one site, no charge and no shift, which has a faster loop */
} FieldGuest;

/* Whether its orientation matters. */
FORMULA bool is_molecule(const FieldGuest *guest)
{
    return guest->radius > 0;
}

/* Many hosts and guests in shared arrays, so that one launch can serve them all. */
typedef struct {
    const FieldHost *hosts;
    const HostAtom *atoms;
    const int *bin_start;
    const float *mesh;
    const FieldGuest *guests;
    const FieldSite *sites;
    const PairTerms *pairs;
    int64_t host_count, atom_count, bin_count, point_count, guest_count, site_count, pair_count;
    int64_t most_neighbors; /* that any search can find */
    double cutoff;
} Field;

#endif
