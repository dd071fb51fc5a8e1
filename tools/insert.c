#include "widom/insert.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    InsertOptions insert = {.compute.precision = PRECISION_FLOAT};
    TextList guests = {0};
    double cutoff = 0;
    const Option options[] = {
        {"guest", "LIST", "from CH4, He, Ar, Kr, Xe and H2", .required = true, .words = &guests},
        {"temperature", "LIST", "in K", "298", .least = 0.1, .most = 1e5,
         .numbers = &insert.temperatures},
        {"cutoff", "R", "of the Lennard-Jones energy, in angstrom", "12", .least = 1, .most = 100,
         .number = &cutoff},
        {"error", "E", "sample until the relative standard error is below E", "0.01",
         .excludes = "insertions", .least = 1e-12, .most = 1, .number = &insert.goal.error},
        {"max-insertions", "N", "give up there, with the status unconverged", "1e9",
         .excludes = "insertions", .least = BLOCKS, .most = 1e14,
         .count = &insert.goal.most_insertions},
        {"insertions", "N", "make exactly N, whatever the error", .least = BLOCKS, .most = 1e14,
         .count = &insert.goal.insertions},
        {"seed", "N", "of the random numbers", "0", .most = 0x1p64, .count = &insert.seed},
        {0},
    };
    const Tool tool = {
        .name = "insert",
        .summary = "Find Henry coefficients by Widom insertion.",
        .details =
            "Adds a table to the stream for each guest at each temperature, in place of any "
            "that it has. The host is rigid, with UFF parameters. A LIST is separated by commas.",
        .example = "cssr2h5 mofs/ | insert --guest Xe,Kr --temperature 273,298 | reduce",
        .options = options,
        .compute = &insert.compute,
    };
    Command command = command_parse(&tool, argc, argv);
    Interactions interactions = interactions_create(&guests, cutoff);

    Stream *stream = stream_filter(list_at(&command.inputs, 0), command.output);
    widom_insert(stream, &interactions, &insert);
    stream_finish(stream, text_of(&command.line), insert.compute.description);
    interactions_free(&interactions);
    command_free(&command, options);
}
