/* All that decides a guest's energy, apart from the host. */
#ifndef POREPIPE_FIELD_INTERACTIONS_H
#define POREPIPE_FIELD_INTERACTIONS_H

#include "forcefield/forcefield.h"

/* As the command line gives them. */
typedef struct {
    TextList guests, forcefields;
    const char *stored; /* a force field from the stream, to start from; or NULL */
    double cutoff;      /* 0 for the force field's own */
    bool shift, tail, no_charges;
} InteractionOptions;

/* The rows of an option table for the host's part of them. */
#define FORCEFIELD_OPTION(options)                                                                 \
    {                                                                                              \
        "forcefield", "FILE",                                                                      \
            "uff (the default), dreiding, a file, or RASPA's files or their folder; repeat it to " \
            "lay one over another",                                                                \
            .texts = &(options).forcefields                                                        \
    }
#define KEEP_GOING_OPTION(setting)                                                                 \
    {                                                                                              \
        "keep-going", NULL,                                                                        \
            "give a material that is past a limit, or lacks parameters, the cause as its status",  \
            .flag = &(setting)                                                                     \
    }
#define INTERACTION_OPTIONS(options)                                                               \
    FORCEFIELD_OPTION(options),                                                                    \
        {"cutoff",   "R",         "of the Lennard-Jones energy, in angstrom (default 12)",         \
         .least = 1, .most = 100, .number = &(options).cutoff},                                    \
    {                                                                                              \
        "shift", NULL, "shift each pair's energy to 0 at the cutoff", .flag = &(options).shift     \
    }

typedef struct {
    ForceField forcefield;
    const Guest **guests;
    size_t guest_count;
    const Guest *last_named;
    bool no_charges;
} Interactions;

/* A guest named twice counts once. With none named, all that the force field has are taken. */
Interactions interactions_create(const InteractionOptions *options);
/* In the format of --forcefield. */
void interactions_print(const Interactions *interactions, const char *output_path);
void interactions_free(Interactions *interactions);

bool uses_charges(const Interactions *interactions, size_t guest);
/* The parts of an atom that a host must be read with; see crystal/materials.h. */
int host_parts(const Interactions *interactions);

#endif
