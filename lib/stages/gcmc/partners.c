#include "stages/gcmc/partners.h"

#include "base/memory.h"

#include <stdlib.h>

#define REAL_BITS 64
#include "energy/energy.h"
#include "math/kronecker.h"
#include "stages/gcmc/bearings.h"

enum { SCANNED_DISTANCES = 120, SCANNED_POSES = 512, TWISTS_A_BIN = 4, MOST_COPIES = 64 };

static const double SCAN_STEP = 0.1; /* Å */
/* The table covers the distances at which a bond keeps this share of its strength, and a little
   nearer, since a trial that has a molecule nearer still is refused. */
static const double STILL_BOUND = 0.55, NEARER = 0.97;
/* Temperatures, as shares of the bond's strength. Poses are drawn at less than a liquid's, since
   only a molecule that is well bound changes a cluster for long. */
static const double DRAWING = 1.0 / 16, TWISTING = 1.0 / 10;
static const double GRADES_A_STRENGTH = 64;

typedef struct {
    const Interactions *model;
    const Site *sites;
    const Species *guest;
} Dimer;

/* The first molecule is at the origin, and not turned. */
static double dimer_energy(const Dimer *dimer, const double offset[3], double turn[3][3])
{
    const int first = dimer->guest->first_site, end = first + dimer->guest->site_count;
    double energy = 0;
    for (int b = first; b < end; b++) {
        double place[3];
        for (int k = 0; k < 3; k++)
            place[k] = offset[k] + dot(turn[k], dimer->sites[b].position);
        for (int a = first; a < end; a++) {
            const double *from = dimer->sites[a].position,
                         gap[3] = {place[0] - from[0], place[1] - from[1], place[2] - from[2]},
                         square = dot(gap, gap);
            if (square < HARD_CORE * HARD_CORE)
                return OVERLAP_ENERGY;
            const PairTerms *pair = &dimer->model->guest_pairs[a * dimer->model->site_count + b];
            energy +=
                PAIR_ENERGY(1 / (square * square * square), pair->c12, pair->c6) +
                COULOMB_CONSTANT * dimer->sites[a].charge * dimer->sites[b].charge / sqrt(square);
        }
    }
    return energy;
}

/* The lowest energy of a few poses at each distance, short of the cutoff, where a partner could
   have a second image. Returns the lowest of all. */
static double scan(const Dimer *dimer, double lowest[SCANNED_DISTANCES])
{
    double best = 0;
    for (int step = 0; step < SCANNED_DISTANCES; step++)
        lowest[step] = INFINITY;
    for (int pose = 0; pose < SCANNED_POSES; pose++) {
        double uniform[3], line[3][3], turn[3][3];
        nth_position(pose, uniform);
        rotation_from(uniform, line);
        nth_orientation(pose, uniform);
        rotation_from(uniform, turn);
        for (int step = 1;
             step < SCANNED_DISTANCES && (step + 1) * SCAN_STEP < dimer->model->guest_cutoff;
             step++) {
            const double r = step * SCAN_STEP,
                         offset[3] = {r * line[0][2], r * line[1][2], r * line[2][2]};
            lowest[step] = fmin(lowest[step], dimer_energy(dimer, offset, turn));
            best = fmin(best, lowest[step]);
        }
    }
    return best;
}

double bond_strength(const Interactions *model, const Site *sites, int species)
{
    double lowest[SCANNED_DISTANCES];
    return -scan(&(Dimer){model, sites, &model->species[species]}, lowest);
}

/* Returns the bond's strength. */
static double find_range(const Dimer *dimer, Partners *partners)
{
    double lowest[SCANNED_DISTANCES];
    const double strength = -scan(dimer, lowest);
    int first = 0, last = SCANNED_DISTANCES - 1;
    while (lowest[first] > -STILL_BOUND * strength)
        first++;
    while (lowest[last] > -STILL_BOUND * strength)
        last--;
    partners->farthest = (float)((last + 0.5) * SCAN_STEP);
    partners->nearest = (float)(NEARER * (first - 0.5) * SCAN_STEP);
    return strength;
}

/* At its middle, as a free energy over the twists. */
static double energy_of_bin(const Dimer *dimer, const Partners *partners, uint32_t bin,
                            double strength)
{
    double within[PAIR_COORDINATES] = {0.5, 0.5, 0.5, 0.5, 0.5}, weight = 0;
    for (int twist = 0; twist < TWISTS_A_BIN; twist++) {
        double offset[3], quaternion[4], turn[3][3];
        within[TWIST] = (twist + 0.5) / TWISTS_A_BIN;
        pose_beside(partners, bin, within, (const double[4]){0, 0, 0, 1}, offset, quaternion);
        rotation_of(quaternion, turn);
        weight += exp(-dimer_energy(dimer, offset, turn) / (TWISTING * strength));
    }
    return -TWISTING * strength * log(weight / TWISTS_A_BIN);
}

static int copies_at(int grade)
{
    return (int)lround(MOST_COPIES * exp(-grade / GRADES_A_STRENGTH / DRAWING));
}

const Partners *send_partners(DeviceMemory *memory, const Interactions *model, const Site *sites,
                              int species)
{
    const Dimer dimer = {model, sites, &model->species[species]};
    Partners *partners = allocate(1, sizeof *partners);
    const double strength = find_range(&dimer, partners),
                 grade_width = strength / GRADES_A_STRENGTH;
    double *energy = allocate(PAIR_BINS, sizeof *energy), lowest = INFINITY;
#pragma omp parallel for reduction(min : lowest)
    for (uint32_t bin = 0; bin < PAIR_BINS; bin++)
        lowest = fmin(lowest, energy[bin] = energy_of_bin(&dimer, partners, bin, strength));

    uint8_t *grade = allocate(PAIR_BINS, sizeof *grade);
    uint32_t *drawn = NULL;
    size_t count = 0, capacity = 0;
    for (uint32_t bin = 0; bin < PAIR_BINS; bin++) {
        grade[bin] = (uint8_t)fmin(PAIR_GRADES - 1, round((energy[bin] - lowest) / grade_width));
        const size_t end = count + (size_t)copies_at(grade[bin]);
        drawn = reserve(drawn, &capacity, end, sizeof *drawn);
        while (count < end)
            drawn[count++] = bin;
    }
    free(energy);
    const double bin_volume = 4 * M_PI * (partners->farthest - partners->nearest) / PAIR_BINS;
    for (int g = 0; g < PAIR_GRADES; g++) {
        partners->energy[g] = (float)(lowest + g * grade_width);
        partners->density[g] = (float)(copies_at(g) / (double)count / bin_volume);
    }
    partners->drawn_count = (int)count;
    partners->grade = buffer_adopt(memory, grade, PAIR_BINS, sizeof *grade).device;
    partners->drawn = buffer_adopt(memory, drawn, count, sizeof *drawn).device;
    return buffer_adopt(memory, partners, 1, sizeof *partners).device;
}
