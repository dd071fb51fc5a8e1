/* Runs a program on the CPU, a block at a time, with a vectorised loop for each instruction.
   Compiled once for each instruction set and precision. */
#include "formulas/calc.h"
#include "formulas/real.h"

/* Short blocks keep every input streaming from memory at once. */
enum { BLOCK_BYTES = 1024, LINE = 64 };

#define RUN_CASE(name, formula)                                                                    \
    case name:                                                                                     \
        AS_VECTOR                                                                                  \
        for (size_t i = 0; i < BLOCK_BYTES / sizeof(Number); i++) {                                \
            const Number x = left[i], y = right[i];                                                \
            (void)y;                                                                               \
            to[i] = formula;                                                                       \
        }                                                                                          \
        break;

/* The operations on a block of one type. */
typedef struct {
    size_t size;
    void (*fill)(double constant, void *block);
    void (*apply)(Operation operation, const void *first, const void *second, void *result);
} BlockType;

#define DEFINE_BLOCK_TYPE(name, Type, convert)                                                     \
    static void fill_##name(double constant, void *block)                                          \
    {                                                                                              \
        typedef Type Number;                                                                       \
        const Number value = convert(constant);                                                    \
        for (size_t i = 0; i < BLOCK_BYTES / sizeof value; i++)                                    \
            ((Number *)block)[i] = value;                                                          \
    }                                                                                              \
    static void apply_##name(Operation operation, const void *first, const void *second,           \
                             void *result)                                                         \
    {                                                                                              \
        typedef Type Number;                                                                       \
        const Number *left = first, *right = second;                                               \
        Number *to = result;                                                                       \
        switch (operation) {                                                                       \
            QUICK_OPERATIONS(RUN_CASE)                                                             \
            SLOW_OPERATIONS(RUN_CASE)                                                              \
        default:                                                                                   \
            break;                                                                                 \
        }                                                                                          \
    }                                                                                              \
    static const BlockType name = {sizeof(Type), fill_##name, apply_##name}

/* NOLINTBEGIN(bugprone-branch-clone): the check cannot see into OpenMP loops */
DEFINE_BLOCK_TYPE(REALS, real, (real));
DEFINE_BLOCK_TYPE(HALVES, pp_half, pp_to_half);
/* NOLINTEND(bugprone-branch-clone) */

typedef struct {
    alignas(LINE) char accumulator[BLOCK_BYTES];
    char constant[BLOCK_BYTES], slots[MOST_SLOTS][BLOCK_BYTES];
} Registers;

FORMULA void run_block(const Calculation *calculation, const BlockType *type, size_t start,
                       Registers *registers)
{
    char *output = (char *)calculation->output + start;
    const char *x = registers->accumulator;
    for (int step = 0; step < calculation->length; step++) {
        const Instruction *instruction = &calculation->program[step];
        const char *y = x;
        char *to = step + 1 == calculation->length ? output : registers->accumulator;
        if (instruction->source == FROM_INPUT) {
            y = (const char *)calculation->inputs[instruction->index] + start;
        } else if (instruction->source == FROM_SLOT) {
            y = registers->slots[instruction->index];
        } else if (instruction->source == FROM_CONSTANT) {
            char *block = instruction->operation == OP_LOAD ? to : registers->constant;
            type->fill(instruction->constant, block);
            y = block;
        }
        if (instruction->operation == OP_SAVE) {
            memcpy(registers->slots[instruction->index], x, BLOCK_BYTES);
        } else if (instruction->operation == OP_LOAD) {
            x = y;
        } else {
            type->apply((Operation)instruction->operation, instruction->reversed ? y : x,
                        instruction->reversed ? x : y, to);
            x = to;
        }
    }
    if (x != output)
        memcpy(output, x, BLOCK_BYTES);
}

static const char *run_blocks(const Calculation *calculation, const BlockType *type)
{
#pragma omp parallel
    {
        Registers registers;
#pragma omp for schedule(static)
        for (size_t start = 0; start < calculation->count * type->size; start += BLOCK_BYTES)
            run_block(calculation, type, start, &registers);
    }
    return NULL;
}

static const char *run(const Calculation *calculation)
{
    return run_blocks(calculation, &REALS);
}

static const char *run_half(const Calculation *calculation)
{
    return run_blocks(calculation, &HALVES);
}

const CalcKernels KERNEL_NAME(calc) = {run, run_half};
