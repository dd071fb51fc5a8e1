#include "widom/insert.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    InsertOptions insert = {.group = INSERT_GROUP, .compute.precision = PRECISION_FLOAT};
    InteractionOptions model = {0};
    bool print = false;
    const Option options[] = {
        {"guest", "LIST",
         "from CH4, He, Ar, Kr, Xe, H2, CO2, N2, O2, H2O and those of --forcefield",
         .required = true, .words = &model.guests},
        {"temperature", "LIST", "in K", "298", .least = 0.1, .most = 1e5,
         .numbers = &insert.temperatures},
        INTERACTION_OPTIONS(model),
        {"tail", NULL, "add the mean energy of the atoms beyond the cutoff", .flag = &model.tail},
        {"no-charges", NULL, "leave out electrostatics", .flag = &model.no_charges},
        {"print-forcefield", NULL, "print the parameters that these options give, and stop",
         .standalone = true, .flag = &print},
        {"block-pockets", NULL, "leave out the pockets that a guest cannot reach",
         .flag = &insert.block_pockets},
        {"block-barrier", "B", "a guest passes where its energy is below B times T", "15",
         .needs = "block-pockets", .most = 1000, .number = &insert.barrier},
        {"error", "E", "sample until the relative standard error is below E", "0.01",
         .excludes = "insertions", .least = 1e-12, .most = 1, .number = &insert.goal.error},
        {"max-insertions", "N", "give up there, with the status unconverged", "1e9",
         .excludes = "insertions", .least = BLOCKS, .most = 1e14,
         .count = &insert.goal.most_insertions},
        {"insertions", "N", "make exactly N, whatever the error", .least = BLOCKS, .most = 1e14,
         .count = &insert.goal.insertions},
        KEEP_GOING_OPTION(insert.keep_going),
        {"seed", "N", "of the random numbers", "0", .most = 0x1p64, .count = &insert.seed},
        {0},
    };
    const Tool tool = {
        .name = "insert",
        .summary = "Find Henry coefficients by Widom insertion.",
        .details = "Adds a table to the stream for each guest at each temperature, in place of any "
                   "that it has. Host and guest are rigid. A LIST is separated by commas.",
        .example = "cssr2h5 mofs/ | insert --guest Xe,Kr --temperature 273,298 | reduce",
        .options = options,
        .compute = &insert.compute,
    };
    Command command = command_parse(&tool, argc, argv);
    Interactions interactions = interactions_create(&model);

    if (print) {
        interactions_print(&interactions, command.output);
    } else {
        Stream *stream = stream_filter(command_input(&command), command.output);
        widom_insert(stream, &interactions, &insert);
        stream_finish(stream, text_of(&command.line), insert.compute.description);
    }
    interactions_free(&interactions);
    command_free(&command, options);
}
