/* An input folder as the commands of a pipe. */
#ifndef POREPIPE_RASPA_TRANSLATION_H
#define POREPIPE_RASPA_TRANSLATION_H

#include "model/forcefield.h"
#include "raspa/input.h"

typedef enum {
    ABSENT,  /* no molecule of it is ever there */
    SWAPPED, /* with a gas */
    PROBED,  /* by Widom insertion */
    ION      /* a fixed number of it moves about the host */
} Role;

typedef struct {
    Role role;
    const char *name, *path;
} Listed;

typedef struct {
    Input input;
    Listed *components;
    bool finds_loadings, has_charges; /* the second, of the host as the guests feel it */
    Crystal crystal;
    int cells[3]; /* of RASPA's box */
    ForceField field;

    TextList importer;         /* the tool, its file and any options */
    TextList cations, sampler; /* their own options; none for cations if there are no ions */
    TextList ion_counts;       /* more for cations, unless the ions keep their places */
    TextList model, lines; /* the last two's options for it, and a force field to lay over them */
} Translation;

/* Each stops at what it cannot translate. They are called in this order. */
void translate_components(Translation *made);
void translate_host(Translation *made);
void translate_model(Translation *made);
void translate_ions(Translation *made);
void translate_state(Translation *made);

void add_option(TextList *command, const char *option, const char *value);

typedef struct {
    TextList ignored;
    const char *error, *most_moves, *seed, *device, *output; /* NULL for the tools' own */
    bool quiet;
} RaspaOptions;

/* Returns a line for bash. */
const char *pipe_for_folder(const char *path, const RaspaOptions *options);

#endif
