/* Compiled once for each instruction set and precision, though only double is used. */
#include "math/team.h"
#include "stages/charges/waves.h"

#if REAL_BITS == 64

enum { VECTORS = 4, RUN = VECTORS * LANES };

typedef struct {
    reals re, im;
} Turn;

FORMULA Turn row_phase(const WaveBlock *block, const WaveRow *row, int first)
{
    const Phases *x = &block->phases[0][row->h], *y = &block->phases[1][pp_abs(row->k)];
    const reals x_re = reals_load(&x->cosine[first]), x_im = reals_load(&x->sine[first]),
                y_re = reals_load(&y->cosine[first]),
                y_im = (row->k < 0 ? -1.0 : 1.0) * reals_load(&y->sine[first]);
    return (Turn){x_re * y_re - x_im * y_im, x_re * y_im + x_im * y_re};
}

static void add_charges(const WaveBlock *block, const double *charge, WaveTerms *terms)
{
    const int vectors = (block->atoms + LANES - 1) / LANES;
    for (const WaveRow *row = block->rows; row < block->rows + block->row_count; row++) {
        Turn flat[BLOCK_ATOMS / LANES];
        for (int v = 0; v < vectors; v++) {
            flat[v] = row_phase(block, row, v * LANES);
            flat[v].re *= reals_load(&charge[v * LANES]);
            flat[v].im *= reals_load(&charge[v * LANES]);
        }
        for (const Phases *z = block->phases[2]; z < block->phases[2] + row->count; z++, terms++) {
            reals sums[4] = {0};
            for (int v = 0; v < vectors; v++) {
                const reals cosine = reals_load(&z->cosine[v * LANES]),
                            sine = reals_load(&z->sine[v * LANES]);
                sums[0] += flat[v].re * cosine;
                sums[1] += flat[v].re * sine;
                sums[2] += flat[v].im * cosine;
                sums[3] += flat[v].im * sine;
            }
            terms->re_cosine += team_sum(sums[0]);
            terms->re_sine += team_sum(sums[1]);
            terms->im_cosine += team_sum(sums[2]);
            terms->im_sine += team_sum(sums[3]);
        }
    }
}

static void add_potential(const WaveBlock *block, const WaveTerms *terms, double *potential)
{
    for (const WaveRow *row = block->rows; row < block->rows + block->row_count;
         terms += row++->count)
        for (int first = 0; first < block->atoms; first += RUN) {
            Turn sums[VECTORS] = {0};
            for (int l = 0; l < row->count; l++) {
                UNROLL
                for (int v = 0; v < VECTORS; v++) {
                    const reals cosine = reals_load(&block->phases[2][l].cosine[first + v * LANES]),
                                sine = reals_load(&block->phases[2][l].sine[first + v * LANES]);
                    sums[v].re = sums[v].re + terms[l].re_cosine * cosine + terms[l].re_sine * sine;
                    sums[v].im = sums[v].im + terms[l].im_cosine * cosine + terms[l].im_sine * sine;
                }
            }
            UNROLL
            for (int v = 0; v < VECTORS; v++) {
                const Turn flat = row_phase(block, row, first + v * LANES);
                double *to = &potential[first + v * LANES];
                reals_store(to, reals_load(to) + flat.re * sums[v].re + flat.im * sums[v].im);
            }
        }
}

const WaveKernels KERNEL_NAME(waves) = {add_charges, add_potential};

#else

const WaveKernels KERNEL_NAME(waves) = {0};

#endif
