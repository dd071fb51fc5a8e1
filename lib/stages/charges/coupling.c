/* Ewald's sum. The pairs are kept as a sparse matrix, and the waves are summed afresh each time, so
   that memory grows far more slowly than the square of the atoms. */
#include "stages/charges/coupling.h"

#include "base/memory.h"
#include "crystal/binned.h"
#include "crystal/reach.h"
#include "device/kernels.h"
#include "stages/charges/waves.h"

#include <stdlib.h>
#include <string.h>

/* The method's own constants: Coulomb's in eV·Å, and a screening equal to a permittivity of
   1.67. */
static const double COULOMB = 14.4, SCREENING = 0.6;
/* Both sums are cut where their Gaussian has fallen to exp(−DEPTH²), or 2e-7. */
static const double DEPTH = 3.9, LONGEST_CUTOFF = 22, MOST_WAVE_TERMS = 2e10;

enum { BLOCKS_A_SHARE = 4, MOST_SHARES = 16 };

USE_CPU_KERNELS(WaveKernels, waves);

typedef struct {
    double up, down; /* of (h, k, l) and (h, k, −l) */
} Weights;

struct Coupling {
    size_t count;
    const double *hardness;
    double alpha, cutoff;
    /* Row i has the atoms from i on. */
    size_t *row_start, partner_capacity, pair_capacity;
    int *partner;
    double *pair;
    int most[3];
    Phases *phases[3]; /* [block][wave] */
    WaveRow *rows;
    Weights *weights; /* of each l of each row in turn */
    size_t row_count, weight_count, blocks;
};

/* The pair's share of Ewald's sum, and the damping of two orbitals that overlap. */
static double pair_term(const Coupling *coupling, double r, double hardness_product)
{
    const double a = sqrt(hardness_product) / COULOMB;
    const double overlap =
        a * r > DEPTH + 1 ? 0 : exp(-a * a * r * r) * (2 * a - a * a * r - 1 / r);
    return erfc(coupling->alpha * r) / r + overlap;
}

static void add_pair_row(Coupling *coupling, const Binned *binned, const double *place, size_t i,
                         size_t *slot_of)
{
    const size_t start = coupling->row_start[i];
    size_t end = start;
    for (Search search = search_near(binned, place, coupling->cutoff); search_next(&search);) {
        const size_t j = (size_t)search.index;
        if (j < i || (j == i && search.distance < 1e-6))
            continue;
        if (slot_of[j] <= start) {
            coupling->partner =
                reserve(coupling->partner, &coupling->partner_capacity, end + 1, sizeof(int));
            coupling->pair =
                reserve(coupling->pair, &coupling->pair_capacity, end + 1, sizeof(double));
            coupling->partner[end] = (int)j;
            coupling->pair[end] = 0;
            slot_of[j] = ++end;
        }
        /* A row serves as a column too, which counts the diagonal twice. */
        coupling->pair[slot_of[j] - 1] +=
            (j == i ? 0.5 : 1) * pair_term(coupling, fmax(search.distance, 1e-4),
                                           coupling->hardness[i] * coupling->hardness[j]);
    }
    coupling->row_start[i + 1] = end;
}

static void find_pairs(Coupling *coupling, const Crystal *crystal, const BinGrid *grid)
{
    Binned binned = binned_create(grid, crystal->position, crystal->count);
    size_t *slot_of = allocate(crystal->count, sizeof *slot_of); /* plus 1 */
    coupling->row_start = allocate(crystal->count + 1, sizeof(size_t));
    for (size_t i = 0; i < crystal->count; i++)
        add_pair_row(coupling, &binned, &crystal->position[3 * i], i, slot_of);
    free(slot_of);
    binned_free(&binned);
}

static void find_phases(Coupling *coupling, const Crystal *crystal, const BinGrid *grid)
{
    coupling->blocks = (crystal->count + BLOCK_ATOMS - 1) / BLOCK_ATOMS;
    for (int k = 0; k < 3; k++) {
        const size_t waves = (size_t)coupling->most[k] + 1;
        coupling->phases[k] = allocate(coupling->blocks * waves, sizeof(Phases));
        for (size_t i = 0; i < crystal->count; i++)
            for (size_t wave = 0; wave < waves; wave++) {
                Phases *to = &coupling->phases[k][i / BLOCK_ATOMS * waves + wave];
                pp_sincos(2 * M_PI * (double)wave * dot(grid->normal[k], &crystal->position[3 * i]),
                          &to->sine[i % BLOCK_ATOMS], &to->cosine[i % BLOCK_ATOMS]);
            }
    }
}

/* Of each wave and its opposite, one is kept, with twice the weight. */
static double weight_of(const Coupling *coupling, const BinGrid *grid, double volume, int h, int k,
                        int l)
{
    double square = 0;
    for (int j = 0; j < 3; j++)
        square += pp_square(
            2 * M_PI * (h * grid->normal[0][j] + k * grid->normal[1][j] + l * grid->normal[2][j]));
    if ((h == 0 && k == 0 && l <= 0) || square > pp_square(2 * DEPTH * coupling->alpha))
        return 0;
    return 8 * M_PI / volume * exp(-square / pp_square(2 * coupling->alpha)) / square;
}

static void find_waves(Coupling *coupling, const BinGrid *grid, double volume)
{
    const int *most = coupling->most;
    size_t weight_capacity = 0, row_capacity = 0;
    for (int h = 0; h <= most[0]; h++)
        for (int k = h ? -most[1] : 0; k <= most[1]; k++) {
            WaveRow row = {h, k, 0};
            coupling->weights =
                reserve(coupling->weights, &weight_capacity,
                        coupling->weight_count + (size_t)most[2] + 1, sizeof(Weights));
            Weights *weights = &coupling->weights[coupling->weight_count];
            for (int l = 0; l <= most[2]; l++) {
                weights[l] = (Weights){weight_of(coupling, grid, volume, h, k, l),
                                       l ? weight_of(coupling, grid, volume, h, k, -l) : 0};
                row.count = weights[l].up + weights[l].down > 0 ? l + 1 : row.count;
            }
            coupling->weight_count += (size_t)row.count;
            coupling->rows =
                reserve(coupling->rows, &row_capacity, coupling->row_count + 1, sizeof row);
            coupling->rows[coupling->row_count] = row;
            coupling->row_count += row.count > 0;
        }
}

Coupling *coupling_create(const Crystal *crystal, const double *hardness, Fault *fault)
{
    const double volume = cell_volume(&crystal->cell), atoms = (double)crystal->count;
    double softest = INFINITY;
    for (size_t i = 0; i < crystal->count; i++)
        softest = fmin(softest, hardness[i]);
    /* The first balances the two sums' times, and the second takes in all overlap. */
    const double cutoff = fmax(fmin(1.8 * pow(volume * volume / atoms, 1.0 / 6), LONGEST_CUTOFF),
                               DEPTH * COULOMB / softest);
    const BinGrid grid = bin_grid(&crystal->cell, crystal->count, cutoff / 2);
    Coupling plan = {
        .count = crystal->count, .hardness = hardness, .alpha = DEPTH / cutoff, .cutoff = cutoff};
    double terms = fmax(atoms, 1000);
    for (int k = 0; k < 3; k++) {
        plan.most[k] = (int)(DEPTH * plan.alpha * sqrt(dot(grid.axis[k], grid.axis[k])) / M_PI);
        terms *= 2 * plan.most[k] + 1;
    }
    if (terms > MOST_WAVE_TERMS || atoms > MOST_CHARGED_ATOMS)
        fault_set(fault, 0, "%zu atoms in %.3g A^3 are past the limit for EQeq", crystal->count,
                  volume);
    if (*fault->cause || !check_reach(&crystal->cell, crystal->count, cutoff, fault))
        return NULL;
    Coupling *coupling = copy_of(&plan, 1, sizeof plan);
    find_pairs(coupling, crystal, &grid);
    find_phases(coupling, crystal, &grid);
    find_waves(coupling, &grid, volume);
    return coupling;
}

static WaveBlock block_of(const Coupling *coupling, size_t index)
{
    WaveBlock block = {coupling->rows, coupling->row_count,
                       .atoms = (int)smaller(BLOCK_ATOMS, coupling->count - index * BLOCK_ATOMS)};
    for (int k = 0; k < 3; k++)
        block.phases[k] = &coupling->phases[k][index * ((size_t)coupling->most[k] + 1)];
    return block;
}

/* From the charges' sums, by way of the two waves' structure factors, to the potential's terms. */
static WaveTerms weighted(const WaveTerms *sums, size_t shares, size_t stride, Weights weights)
{
    double up[2] = {0}, down[2] = {0};
    for (size_t share = 0; share < shares; share++) {
        const WaveTerms *sum = &sums[share * stride];
        up[0] += weights.up * (sum->re_cosine - sum->im_sine);
        up[1] += weights.up * (sum->im_cosine + sum->re_sine);
        down[0] += weights.down * (sum->re_cosine + sum->im_sine);
        down[1] += weights.down * (sum->im_cosine - sum->re_sine);
    }
    return (WaveTerms){up[0] + down[0], up[1] - down[1], up[1] + down[1], down[0] - up[0]};
}

/* Threads that have run out of materials help with a large one. The shares are fixed, and so the
   sum. */
static void add_waves(const Coupling *coupling, const double *charge, double *potential)
{
    const WaveKernels *kernels = waves_on_cpu[chosen_instruction_set()][PRECISION_DOUBLE];
    const size_t blocks = coupling->blocks, count = coupling->weight_count,
                 shares = smaller(larger(blocks / BLOCKS_A_SHARE, 1), MOST_SHARES);
    double *padded = allocate(blocks * BLOCK_ATOMS, sizeof *padded);
    WaveTerms *terms = allocate(shares * count, sizeof *terms);
    memcpy(padded, charge, coupling->count * sizeof *charge);
#pragma omp taskloop grainsize(1) if (shares > 1)
    for (size_t share = 0; share < shares; share++)
        for (size_t b = share; b < blocks; b += shares) {
            const WaveBlock block = block_of(coupling, b);
            kernels->add_charges(&block, &padded[b * BLOCK_ATOMS], &terms[share * count]);
        }
    for (size_t i = 0; i < count; i++)
        terms[i] = weighted(&terms[i], shares, count, coupling->weights[i]);
    memcpy(padded, potential, coupling->count * sizeof *potential);
#pragma omp taskloop num_tasks(shares) if (shares > 1)
    for (size_t b = 0; b < blocks; b++) {
        const WaveBlock block = block_of(coupling, b);
        kernels->add_potential(&block, terms, &padded[b * BLOCK_ATOMS]);
    }
    memcpy(potential, padded, coupling->count * sizeof *potential);
    free(padded);
    free(terms);
}

void coupling_apply(const Coupling *coupling, const double *charge, double *potential)
{
    const size_t count = coupling->count;
    for (size_t i = 0; i < count; i++) /* the waves include each atom's own Gaussian */
        potential[i] = -M_2_SQRTPI * coupling->alpha * charge[i];
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t slot = coupling->row_start[i]; slot < coupling->row_start[i + 1]; slot++) {
            sum += coupling->pair[slot] * charge[coupling->partner[slot]];
            potential[coupling->partner[slot]] += coupling->pair[slot] * charge[i];
        }
        potential[i] += sum;
    }
    add_waves(coupling, charge, potential);
    for (size_t i = 0; i < count; i++)
        potential[i] = coupling->hardness[i] * charge[i] + SCREENING * COULOMB * potential[i];
}

void coupling_free(Coupling *coupling)
{
    for (int k = 0; k < 3; k++)
        free(coupling->phases[k]);
    free(coupling->row_start);
    free(coupling->partner);
    free(coupling->pair);
    free(coupling->rows);
    free(coupling->weights);
    free(coupling);
}
