#include "driver/driver.h"
#include "energy/options.h"
#include "stages/insert/insert.h"

InsertOptions insert_options = {
    .model.may_flex = true, .widom = {.group = INSERT_GROUP, .compute.precision = PRECISION_FLOAT}};

static const Option OPTIONS[] = {
    {"guest", "LIST", "names or formulas, such as CO2 or butane; --list-guests has them all",
     .required = true, .axis = "gas", .reads = READS_MOLECULE,
     .words = &insert_options.model.guests},
    TEMPERATURE_OPTION(insert_options.widom.temperatures),
    GUEST_MODEL_OPTIONS(insert_options.model, insert_options.print),
    {"no-host-charges", NULL, "as for gcmc; here it is --no-charges, since a guest is alone",
     .excludes = "no-charges", .flag = &insert_options.model.no_charges},
    POCKET_OPTIONS(insert_options.widom),
    {"error", "E", "sample until the relative standard error is below E", "0.01",
     .excludes = "insertions", .least = 1e-12, .most = 1,
     .number = &insert_options.widom.goal.error},
    {"max-insertions", "N", "give up there, with the status unconverged", "1e9",
     .excludes = "insertions", .least = BLOCKS, .most = 1e14,
     .count = &insert_options.widom.goal.most_insertions},
    {"insertions", "N", "make exactly N, whatever the error", .least = BLOCKS, .most = 1e14,
     .count = &insert_options.widom.goal.insertions},
    KEEP_GOING_OPTION(insert_options.widom.keep_going),
    {"seed", "N", "of the random numbers", "0", .most = 0x1p64,
     .count = &insert_options.widom.seed},
    {0},
};

const Stage INSERT_STAGE = {
    .tool =
        {
            .name = "insert",
            .summary = "Find Henry coefficients by Widom insertion.",
            .details =
                "Adds a table to the stream for each guest at each temperature, in place of any "
                "that it has. The host is rigid. A LIST is separated by commas.",
            .example = "cssr2h5 mofs/ | insert --guest Xe,Kr --temperature 273,298 | reduce",
            .options = OPTIONS,
            .common = " guest temperature forcefield block-pockets error list-guests ",
            .compute = &insert_options.widom.compute,
        },
    .writes = INSERT_GROUP,
    .reports = REPORTS(&INSERT_REPORT),
    .screen = {SCREEN_SAMPLES, .help = "find Henry coefficients too, in a screen of loadings"},
};
