#include "particles/birth.h"
#include "cli/command.h"

#include <math.h>

int main(int argc, char **argv)
{
    BirthOptions birth = {
        .at = {NAN}, .velocity_range = {NAN}, .lattice = -1, .compute.precision = PRECISION_DOUBLE};
    TextList guests = {0};
    const Option options[] = {
        {"count", "N", "how many to add to each material", .letter = 'n', .required = true,
         .least = 1, .most = 3e7, .count = &birth.count},
        {"at", "X,Y,Z", "all at one point", .size = 3, .least = -1e9, .most = 1e9,
         .number = birth.at},
        {"box", "L", "uniformly from 0 to L on each axis, with no cell; or the edge of a --lattice",
         .least = 1e-9, .most = 1e9, .number = &birth.box},
        {"lattice", "fcc", "on a lattice, in a periodic cube", .choice = &birth.lattice},
        {"density", "D", "of the lattice", .needs = "lattice", .least = 1e-9, .most = 100,
         .number = &birth.density},
        {"guest", "NAME", "as guests, by Boltzmann weight in each host's open pores",
         .words = &guests},
        {"block-barrier", "B", "pores are open where the energy is below B times T", "15",
         .needs = "guest", .most = 1000, .number = &birth.barrier},
        INTERACTION_OPTIONS(birth.model),
        {"temperature", "T", "for Maxwellian velocities (default 298 K for guests, else at rest)",
         .least = 1e-9, .most = 1e5, .number = &birth.temperature},
        {"velocity-range", "A,B", "each component uniformly from A to B", .excludes = "temperature",
         .size = 2, .least = -1e9, .most = 1e9, .number = birth.velocity_range},
        {"seed", "N", "of the random numbers", "0", .most = 0x1p64, .count = &birth.seed},
        {0},
    };
    const Tool tool = {
        .name = "birth",
        .summary = "Add particles to a stream, or start one with them.",
        .details = "With no FILE and no --guest, it starts a new stream; - names standard input. "
                   "Guests are in "
                   "angstrom, K and ps, and all other particles in reduced units.",
        .example = "birth -n 4000 --lattice fcc --density 0.8442 --temperature 1.44 | advance "
                   "--steps 100 | reduce",
        .operands = OPTIONAL_STREAM,
        .options = options,
        .compute = &birth.compute,
    };
    Command command = command_parse(&tool, argc, argv);
    if (guests.count > 1)
        fail_usage("--guest takes one guest; for another, run birth again");
    birth.guest = guests.count ? list_at(&guests, 0) : NULL;
    birth_check_options(&birth, command.inputs.count > 0);

    const bool is_new = command.inputs.count == 0 && !birth.guest;
    Stream *stream = is_new ? stream_create(command.output)
                            : stream_filter(command_input(&command), command.output);
    birth_particles(stream, is_new, &birth);
    stream_finish(stream, text_of(&command.line), birth.compute.description);
    command_free(&command, options);
}
