#include "dynamics/ljforce.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    ForceOptions forces = {.compute.precision = PRECISION_DOUBLE};
    double kick = 0;
    const Option options[] = {
        FORCE_OPTIONS(forces),
        {"kick", "DT", "add the force times DT over the mass to each velocity", .least = -1e9,
         .most = 1e9, .number = &kick},
        {0},
    };
    const Tool tool = {
        .name = "ljforce",
        .summary = "Compute Lennard-Jones forces, energy and virial.",
        .details = "Particles in reduced units feel each other, and guests feel only their host.",
        .example = "birth -n 32768 --box 10 --velocity-range 1,1 | ljforce --spring 0.8 --kick "
                   "0.001 | reduce",
        .options = options,
        .compute = &forces.compute,
    };
    Command command = command_parse(&tool, argc, argv);

    Stream *stream = stream_filter(command_input(&command), command.output);
    compute_forces(stream, &forces, kick);
    stream_finish(stream, text_of(&command.line), forces.compute.description);
    command_free(&command, options);
}
