#include "driver/driver.h"
#include "stages/cations/cations.h"

CationOptions cations_options = {.model.hosts_only = true,
                                 .compute = {.precision = PRECISION_FLOAT, .cpu_only = true}};

static const Option OPTIONS[] = {
    {"ion", "LIST", "an element, such as Na, or a type of the force field; or up to 4 of them",
     .required = true, .words = &cations_options.ions},
    {"count", "LIST",
     "how many of each in the input's cell; the last may be left out, and then makes it neutral",
     .text = &cations_options.counts},
    {"si-al", "RATIO", "choose a zeolite's aluminium anew, with no two on one oxygen",
     .least = 1e-6, .most = 1e6, .number = &cations_options.ratio},
    {"keep-places", NULL, "take the crystal's own ions where they are, in place of annealed ones",
     .flag = &cations_options.keep_places},
    {"forcefield", "FILE",
     "trappe-zeo (the default), uff, dreiding, a file, or RASPA's files or their folder; repeat it "
     "to lay a file over it",
     .reads = READS_FORCEFIELD, .texts = &cations_options.model.forcefields},
    {"cutoff", "R", "of the Lennard-Jones energy, in angstrom (default 12)", .least = 1,
     .most = 100, .number = &cations_options.model.cutoff},
    {"print-forcefield", NULL, "print the parameters that these options give, and stop",
     .standalone = true, .flag = &cations_options.print},
    KEEP_GOING_OPTION(cations_options.keep_going),
    {"seed", "N", "of the random numbers, which place both aluminium and ions", "0", .most = 0x1p64,
     .count = &cations_options.seed},
    {0},
};

const Stage CATIONS_STAGE = {
    .tool =
        {
            .name = "cations",
            .summary = "Give hosts aluminium, and the ions that make them neutral.",
            .details = "Anneals the ions, always on the CPU, and stores them as atoms of the host. "
                       "In gcmc they move; every other tool holds them still. Results that the "
                       "stream had are dropped, since its atoms change. A LIST is separated by "
                       "commas.",
            .example = "cif2h5 FAU.cif | cations --ion Na --si-al 1.2 | gcmc --forcefield "
                       "trappe-zeo --guest CO2 --pressure 0.1bar | reduce",
            .options = OPTIONS,
            .common = " ion si-al keep-places seed ",
            .compute = &cations_options.compute,
        },
    .writes = CATIONS_TABLE,
    .reports = REPORTS(&CATIONS_REPORT),
};
