#include "base/output.h"
#include "cli/command.h"
#include "report/print.h"
#include "report/report.h"

int main(int argc, char **argv)
{
    const char *of = NULL;
    int format = FORMAT_AUTO;
    const Option options[] = {
        {"of", "TABLE", "structure, insert or history (default the last compute stage)",
         .text = &of},
        {"format", TABLE_FORMATS, "(default table on a terminal, else tsv)", .choice = &format},
        {0},
    };
    const Tool tool = {
        .name = "reduce",
        .summary = "Print a stream's results as a table.",
        .details = "Every _err column is one standard error. The status column is ok or says why "
                   "not. Several files give one table.",
        .example = "reduce --of insert --format csv run.h5",
        .operands = MANY_STREAMS,
        .options = options,
    };
    Command command = command_parse(&tool, argc, argv);

    Table table = report_streams(&command.inputs, of ? report_named(of) : NULL);
    Output output = output_open(command.output);
    table_print(&table, (TableFormat)format, output.file);
    output_commit(&output);
    table_free(&table);
    command_free(&command, options);
}
