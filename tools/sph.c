#include "harmonics/sph.h"
#include "base/output.h"
#include "cli/command.h"
#include "porepipe/sph.h"

int main(int argc, char **argv)
{
    SphOptions sph = {.compute.precision = PRECISION_DOUBLE};
    const Option options[] = {
        {"lmax", "L", "the highest degree: up to 128 in double, 32 in float", .required = true,
         .most = POREPIPE_SPH_LMAX, .count = &sph.lmax},
        {"input", "PATH", "an N x 3 dataset of any HDF5 file (default /vectors)",
         .text = &sph.input},
        {"gradients", NULL, "also the first derivatives", .excludes = "invariants",
         .flag = &sph.gradients},
        {"hessians", NULL, "also the first and second derivatives", .excludes = "invariants",
         .flag = &sph.hessians},
        {"solid", NULL, "multiply by r^l", .excludes = "invariants", .flag = &sph.solid},
        {"invariants", NULL, "store only Steinhardt's q_l for each center",
         .flag = &sph.invariants},
        {"check", NULL, "print the relative error of float against double, and no stream",
         .excludes = "invariants", .flag = &sph.check},
        {0},
    };
    const Tool tool = {
        .name = "sph",
        .summary = "Compute real spherical harmonics of vectors.",
        .details = "They are orthonormal, with no Condon-Shortley sign. Harmonic (l, m) is column "
                   "l*l + l + m of /sph/values.",
        .example = "sph --input /points --lmax 10 --gradients points.h5 -o harmonics.h5",
        .options = options,
        .compute = &sph.compute,
    };
    Command command = command_parse(&tool, argc, argv);
    sph_check_options(&sph);

    if (sph.check) {
        command_spare_inputs(&command);
        Stream *stream = stream_read_any(command_input(&command));
        Output output = output_open(command.output);
        sph_compare_precisions(stream, &sph, output.file);
        output_commit(&output);
        stream_close(stream);
    } else {
        Stream *stream = stream_filter_any(command_input(&command), command.output);
        sph_store(stream, &sph);
        stream_finish(stream, text_of(&command.line), sph.compute.description);
    }
    command_free(&command, options);
}
