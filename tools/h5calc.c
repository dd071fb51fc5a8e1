#include "calc/calc.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    CalcOptions options = {.compute = {.precision = PRECISION_DOUBLE, .allows_half = true}};
    const Option rows[] = {
        {"dataset", "NAME=PATH", "let NAME stand for a dataset; repeat it for others",
         .letter = 'd', .required = true, .texts = &options.definitions},
        {"to", "PATH", "the dataset that gets the result", .required = true,
         .text = &options.target},
        {0},
    };
    const Tool tool = {
        .name = "h5calc",
        .summary = "Evaluate an expression over datasets of one shape, number by number.",
        .details = "EXPR has + - * / and ^ or **, the comparisons < <= > >= == != (which give 1 or "
                   "0), the constants pi, e, inf and nan, and the functions min, max, pow, atan2, "
                   "abs, square, sqrt, rsqrt, sin, cos, tan, asin, acos, exp and log. FILE may be "
                   "any HDF5 file.",
        .example = "h5calc -d u=/grid/energy --to /grid/boltzmann 'exp(-u/298)' grid.h5 -o map.h5",
        .operands = EXPRESSION_AND_STREAM,
        .options = rows,
        .compute = &options.compute,
    };
    Command command = command_parse(&tool, argc, argv);
    options.expression = command.expression;
    Calc calc = calc_prepare(&options);

    Stream *stream = stream_filter_any(command_input(&command), command.output);
    calc_store(stream, &calc, &options);
    stream_finish(stream, text_of(&command.line), options.compute.description);
    calc_free(&calc);
    command_free(&command, rows);
}
