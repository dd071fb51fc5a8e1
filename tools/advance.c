#include "dynamics/advance.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    AdvanceOptions advance = {.forces.compute.precision = PRECISION_DOUBLE};
    Motion *motion = &advance.motion;
    const Option options[] = {
        {"steps", "N", "how many to take", .required = true, .least = 1, .most = 1e15,
         .count = &motion->steps},
        {"dt", "DT", "the time step (default 0.005, or 0.002 ps for guests)", .least = 1e-12,
         .most = 1e9, .number = &motion->dt},
        {"free", NULL, "fly straight, with no forces", .excludes = "thermostat",
         .flag = &advance.free_flight},
        FORCE_OPTIONS(advance.forces),
        {"thermostat", "T", "hold this temperature by Langevin dynamics", .least = 1e-9,
         .most = 1e5, .number = &motion->temperature},
        {"friction-time", "TIME",
         "in which the thermostat renews a velocity (default 1, or 20 ps for guests)",
         .needs = "thermostat", .least = 1e-9, .most = 1e9, .number = &motion->friction_time},
        {"seed", "N", "of the thermostat's random numbers", "0", .most = 0x1p64,
         .count = &motion->seed},
        {"every", "N", "keep a trajectory, with a frame every N steps", .least = 1, .most = 1e15,
         .count = &advance.every},
        {0},
    };
    const Tool tool = {
        .name = "advance",
        .summary = "Move particles by molecular dynamics, or in free flight.",
        .details = "Takes velocity Verlet steps, at constant energy unless there is a thermostat, "
                   "and stores unwrapped positions. reduce then gives the temperature, energy "
                   "drift and self-diffusivity.",
        .example = "cif2h5 MFI.cif | birth --guest CH4 -n 64 --temperature 300 | advance --steps "
                   "1e6 | reduce",
        .options = options,
        .compute = &advance.forces.compute,
    };
    Command command = command_parse(&tool, argc, argv);
    if (advance.every > advance.motion.steps)
        fail_usage("--every is more than --steps, so no frame but the first would be kept");

    Stream *stream = stream_filter(command_input(&command), command.output);
    advance_particles(stream, &advance);
    stream_finish(stream, text_of(&command.line), advance.forces.compute.description);
    command_free(&command, options);
}
