#include "neighbors/neighbors.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    Compute compute = {.precision = PRECISION_DOUBLE};
    double cutoff = 0;
    const Option options[] = {
        {"cutoff", "R", "keep the vectors shorter than this", .required = true, .least = 1e-3,
         .most = 100, .number = &cutoff},
        {0},
    };
    const Tool tool = {
        .name = "neighbors",
        .summary = "Find the vectors from each particle to what surrounds it.",
        .details =
            "They lead to the host's atoms, or with no host to the other particles, and to every "
            "periodic image. The search is in double; --precision is how they are stored.",
        .example = "birth -n 500 --lattice fcc --density 1 | neighbors --cutoff 1.3 | sph --lmax 6 "
                   "--invariants | reduce",
        .options = options,
        .compute = &compute,
    };
    Command command = command_parse(&tool, argc, argv);

    Stream *stream = stream_filter(command_input(&command), command.output);
    find_neighbors(stream, cutoff, &compute);
    stream_finish(stream, text_of(&command.line), compute.description);
    command_free(&command, options);
}
