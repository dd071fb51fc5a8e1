/* Plain data that describes the energy of a rigid guest in a rigid host, for either device. */
#ifndef POREPIPE_FORMULAS_FIELD_H
#define POREPIPE_FORMULAS_FIELD_H

#include "bins.h"

typedef struct {
    alignas(16) double position[3];
    float charge;
    int type; /* a column of the table of pairs */
} HostAtom;

typedef struct {
    BinGrid grid;
    int64_t first_atom, first_bin;
} FieldHost;

/* U = c12/r¹² − c6/r⁶ − shift inside the cutoff. */
typedef struct {
    double c12, c6, shift;
} PairTerms;

typedef struct {
    double position[3];
    int first_pair; /* its row of the table of pairs */
} FieldSite;

typedef struct {
    int first_site, site_count;
    double radius; /* to the farthest site */
    double size;   /* the largest σ of any pair */
} FieldGuest;

/* Many hosts and guests in shared arrays, so that one launch can serve them all. */
typedef struct {
    const FieldHost *hosts;
    const HostAtom *atoms;
    const int *bin_start;
    const FieldGuest *guests;
    const FieldSite *sites;
    const PairTerms *pairs;
    int64_t host_count, atom_count, bin_count, guest_count, site_count, pair_count;
    int64_t most_neighbors; /* that any search can find */
    double cutoff;
} Field;

#endif
