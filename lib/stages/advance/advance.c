#include "stages/advance/advance.h"

#include "stages/advance/atoms.h"
#include "stages/advance/fleet.h"
#include "stages/advance/point.h"

static const double REDUCED_DT = 0.005, GUEST_DT = 0.002, GUEST_FRICTION_TIME = 20;
enum { USUAL_MOST_STEPS = 2000000 };

static void set_defaults(AdvanceOptions *options, bool guests)
{
    Motion *motion = &options->motion;
    if (motion->dt == 0 && options->error == 0)
        motion->dt = guests ? GUEST_DT : REDUCED_DT;
    if (motion->friction_time == 0)
        motion->friction_time = guests ? GUEST_FRICTION_TIME : 1;
    options->has_steps = motion->steps > 0;
    if (!options->has_steps)
        motion->steps = USUAL_MOST_STEPS;
    if (options->are_rigid && !options->has_precision)
        options->forces.compute.precision = PRECISION_FLOAT;
}

void advance_particles(Stream *stream, AdvanceOptions *options)
{
    Materials materials = materials_read(stream);
    const bool loaded = has_copies(stream), guests = loaded || has_guests(stream);
    if (loaded && stream_has(stream, PARTICLES_TABLE))
        fail("%s has both birth's particles and gcmc's copies; give each a stream of its own",
             stream_name(stream));
    if (!loaded && !stream_has(stream, PARTICLES_TABLE))
        fail("%s has no particles; add them with birth or gcmc --keep-copies, or read them with "
             "xyz2h5",
             stream_name(stream));
    if (options->error > 0 && !guests)
        fail("--error is for guests, and these particles are in reduced units");
    options->are_rigid =
        loaded || options->error > 0 || stream_has(stream, PARTICLES_TABLE "/orientation");
    if (options->are_rigid && (options->free_flight || options->forces.spring != 0))
        fail("--free and --spring cannot go with molecules, gcmc's copies or --error");
    set_defaults(options, guests);
    (loaded               ? advance_copies
     : options->are_rigid ? advance_born
                          : advance_atoms)(stream, &materials, options);
    materials_free(&materials);
}
