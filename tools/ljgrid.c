#include "grid/ljgrid.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    InteractionOptions model = {0};
    Compute compute = {.precision = PRECISION_DOUBLE, .allows_half = true};
    double spacing = 0;
    const Option options[] = {
        {"guest", "NAME", "a neutral guest of one site", .required = true, .words = &model.guests},
        {"spacing", "H", "the most between points along a cell's edge, in angstrom", "0.2",
         .least = 0.01, .most = 100, .number = &spacing},
        INTERACTION_OPTIONS(model),
        {"tail", NULL, "add the mean energy from beyond the cutoff", .flag = &model.tail},
        {0},
    };
    const Tool tool = {
        .name = "ljgrid",
        .summary = "Compute a guest's energy on a grid over each cell.",
        .details = "The energies are those that insert samples, in K, and go to /grid/energy. "
                   "Overlaps saturate at 1e9, or at 65504 in half, which is computed in float.",
        .example = "cif2h5 MFI.cif | ljgrid --guest Xe --precision half | h5export -o MFI.cube",
        .options = options,
        .compute = &compute,
    };
    Command command = command_parse(&tool, argc, argv);
    Interactions interactions = interactions_create(&model);
    check_grid_guest(&interactions);

    Stream *stream = stream_filter(command_input(&command), command.output);
    store_grids(stream, &interactions, spacing, &compute);
    stream_finish(stream, text_of(&command.line), compute.description);
    interactions_free(&interactions);
    command_free(&command, options);
}
