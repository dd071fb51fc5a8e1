/* Lennard-Jones parameters of host atoms, and the guests that can be put among them. */
#ifndef POREPIPE_FORCEFIELD_FORCEFIELD_H
#define POREPIPE_FORCEFIELD_FORCEFIELD_H

#include "base/text.h"
#include "crystal/crystal.h"

enum { NAME_SIZE = LONGEST_LABEL + 1 };

/* ε in K and σ in Å. */
typedef struct {
    double epsilon, sigma;
} LennardJones;

typedef struct {
    char name[NAME_SIZE];
    int element;
    LennardJones parameters;
} HostType;

typedef struct {
    char name[NAME_SIZE];
    LennardJones parameters;
    double charge, position[3];
} GuestSite;

typedef struct {
    char name[NAME_SIZE];
    double mass; /* g/mol */
    GuestSite *sites;
    size_t site_count;
} Guest;

typedef struct {
    HostType *hosts;
    size_t host_count;
    Guest *guests;
    size_t guest_count;
} ForceField;

/* UFF and the built-in guests. */
ForceField forcefield_builtin(void);
void forcefield_free(ForceField *field);

/* Each replaces any of the same name. The new guest has no sites yet. */
void forcefield_set_host(ForceField *field, HostType type);
Guest *forcefield_set_guest(ForceField *field, const char *name, double mass);
void guest_add_site(Guest *guest, GuestSite site);

/* Stops with a usage message if there is no such guest. */
const Guest *forcefield_guest(const ForceField *field, const char *name);
/* Gives each atom its index in `hosts`. Fails, naming the element, if one has none. */
void forcefield_assign(const ForceField *field, const Crystal *crystal, int *types);
LennardJones forcefield_pair(const ForceField *field, const GuestSite *site, size_t host);

/* All that bears on `guest`, as text. The caller frees it. */
char *forcefield_text(const ForceField *field, const Guest *guest);

#endif
