#include "pores/pores.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    PoreOptions pores = {.compute.precision = PRECISION_DOUBLE};
    const Option options[] = {
        {"probe", "GUEST", "whose largest site is the probe", "N2", .words = &pores.model.guests},
        FORCEFIELD_OPTION(pores.model),
        {"void-fraction", NULL, "also find helium's Boltzmann factor at 298 K, to 1%",
         .flag = &pores.void_fraction},
        KEEP_GOING_OPTION(pores.keep_going),
        {0},
    };
    const Tool tool = {
        .name = "pores",
        .summary = "Measure pore diameters, channels and surface area.",
        .details = "Atoms and the probe are hard spheres with a radius of half their sigma. reduce "
                   "gives the largest cavity and pore-limiting diameters, the dimensions in which "
                   "the probe's channels run, and the area open and closed to it.",
        .example = "cif2h5 mofs/ | pores | h5pick --where 'pld_A>4.1' | insert --guest Xe | reduce",
        .options = options,
        .compute = &pores.compute,
    };
    Command command = command_parse(&tool, argc, argv);
    Interactions interactions = probe_interactions(&pores);

    Stream *stream = stream_filter(command_input(&command), command.output);
    store_pores(stream, &interactions, &pores);
    stream_finish(stream, text_of(&command.line), pores.compute.description);
    interactions_free(&interactions);
    command_free(&command, options);
}
