#include "stream/fletcher.h"

#include <endian.h>
#include <string.h>

/* With this many steps, a lane's sum of sums stays below 2^32. */
enum { LANES = 16, STEPS = 256, BLOCK_WORDS = LANES * STEPS, MODULUS = 65535 };

/* The words are big-endian. Swapping each one's bytes would only swap those of the two sums. */
static inline uint32_t word_at(const unsigned char *bytes, size_t index)
{
    uint16_t word;
    memcpy(&word, &bytes[2 * index], sizeof word);
    return le16toh(word);
}

/* Ones'-complement arithmetic: a multiple of the modulus is 0xffff, unless it is 0 itself. */
static uint64_t fold(uint64_t sum)
{
    return sum ? (sum - 1) % MODULUS + 1 : 0;
}

uint32_t fletcher32(const unsigned char *bytes, size_t length)
{
    uint64_t sum = 0, sum_of_sums = 0;
    size_t word = 0;
    for (; word + BLOCK_WORDS <= length / 2; word += BLOCK_WORDS) {
        uint32_t lane_sum[LANES] = {0}, lane_sums[LANES] = {0};
        for (size_t step = 0; step < STEPS; step++)
            for (size_t lane = 0; lane < LANES; lane++) {
                lane_sum[lane] += word_at(bytes, word + step * LANES + lane);
                lane_sums[lane] += lane_sum[lane];
            }
        sum_of_sums += sum * BLOCK_WORDS;
        for (size_t lane = 0; lane < LANES; lane++) {
            sum += lane_sum[lane];
            sum_of_sums += (uint64_t)LANES * lane_sums[lane] - (uint64_t)lane * lane_sum[lane];
        }
        sum = fold(sum);
        sum_of_sums = fold(sum_of_sums);
    }
    for (; 2 * word < length; word++) {
        sum += 2 * word + 1 < length ? word_at(bytes, word) : bytes[2 * word];
        sum_of_sums += sum;
    }
    return __builtin_bswap32((uint32_t)(fold(sum) << 16 | fold(sum_of_sums)));
}
