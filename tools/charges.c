#include "charges/charges.h"
#include "base/output.h"
#include "cli/command.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    ChargeOptions charges = {.compute.precision = PRECISION_DOUBLE};
    TextList centers = {0};
    bool print = false;
    const Option options[] = {
        {"from", "TABLE", "take the charges of the materials that it lists, and use no EQeq",
         .text = &charges.table_path},
        {"replace", NULL, "keep no charges that the files had", .flag = &charges.replace},
        {"center", "LIST", "oxidation states other than the usual, as in Fe=3,Cu=1",
         .excludes = "from", .words = &centers},
        {"keep-going", NULL, "give a material that the table does not fit the cause as its status",
         .flag = &charges.keep_going},
        {"print-parameters", NULL, "print each element's center and energies, and stop",
         .standalone = true, .flag = &print},
        {0},
    };
    const Tool tool = {
        .name = "charges",
        .summary = "Give partial charges to the hosts that have none.",
        .details = "Uses extended charge equilibration (EQeq), always on the CPU and in double. An "
                   "element with no data or an unphysical solution gives a status and no charges.",
        .example = "cif2h5 mofs/ | charges | insert --guest CO2 | reduce --of insert,charges",
        .options = options,
        .compute = &charges.compute,
    };
    Command command = command_parse(&tool, argc, argv);
    const EqeqModel model = eqeq_model(&centers);

    if (print) {
        Output output = output_open(command.output);
        char *text = eqeq_model_text(&model);
        fputs(text, output.file);
        free(text);
        output_commit(&output);
    } else {
        Stream *stream = stream_filter(command_input(&command), command.output);
        store_charges(stream, &model, &charges);
        stream_finish(stream, text_of(&command.line), charges.compute.description);
    }
    command_free(&command, options);
}
