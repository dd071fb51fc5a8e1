/* A team works on one thing at a time: a warp of the GPU, or one thread of the CPU with its vector
   lanes. All of a warp's threads run the same scalar code, and share out the loops. A crew is the
   teams that share one job: the warps of a CUDA block. On the CPU a team works alone. */
#ifndef POREPIPE_MATH_TEAM_H
#define POREPIPE_MATH_TEAM_H

#include "math/rotation.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare `index` */
/* EACH shares out items. EACH_VECTOR shares out the starts of `reals`, so on the CPU its last may
   reach past `count`. */
#define EACH(index, count) for (int index = team_member(); index < (count); index += TEAM)
#define EACH_VECTOR(index, count)                                                                  \
    for (int index = team_member(); index < (count); index += TEAM * LANES)
#define EACH_IN_CREW(index, count)                                                                 \
    for (int index = place_in_crew() * TEAM + team_member(); index < (count);                      \
         index += crew_size() * TEAM)
#define EACH_VECTOR_IN_CREW(index, count)                                                          \
    for (int index = place_in_crew() * TEAM + team_member(); index < (count);                      \
         index += crew_size() * TEAM * LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

enum { RECORDS = 8 }; /* in a table that look_up reads, each of four numbers */

#ifdef __CUDACC__

enum { TEAM = 32 };

FORMULA int team_member()
{
    return threadIdx.x % TEAM;
}

/* Makes what each member wrote visible to the others. */
FORMULA void team_sync()
{
    __syncwarp();
}

FORMULA real team_sum(reals x)
{
    UNROLL
    for (int gap = TEAM / 2; gap > 0; gap /= 2)
        x += __shfl_xor_sync(~0u, x, gap);
    return x;
}

FORMULA bool any_above(reals x, real limit)
{
    return __any_sync(~0u, x > limit);
}

/* A bit for each of one member's lanes. */
FORMULA unsigned lanes_below(reals x, real limit)
{
    return x < limit;
}

FORMULA int crew_size()
{
    return blockDim.x / TEAM;
}

FORMULA int place_in_crew()
{
    return threadIdx.x / TEAM;
}

/* Unlike __syncthreads, it may be reached from different parts of the code. */
FORMULA void crew_sync()
{
    __barrier_sync_count(1, blockDim.x);
}

/* Of one number from each team. */
FORMULA real crew_sum(real x)
{
    __shared__ real terms[TEAM];
    if (crew_size() == 1)
        return x;
    if (team_member() == 0)
        terms[place_in_crew()] = x;
    crew_sync();
    x = team_sum(team_member() < crew_size() ? terms[team_member()] : 0);
    crew_sync();
    return x;
}

/* Of one number from each member. */
FORMULA real members_sum(real x)
{
    return team_sum(x);
}

/* A bit for each. */
FORMULA unsigned members_where(bool holds)
{
    return __ballot_sync(~0u, holds);
}

FORMULA int int_from(int member, int x)
{
    return __shfl_sync(~0u, x, member);
}

FORMULA real real_from(int member, real x)
{
    return __shfl_sync(~0u, x, member);
}

FORMULA int first_member(unsigned members)
{
    return __ffs(members) - 1;
}

FORMULA float team_least(float x)
{
    UNROLL
    for (int gap = TEAM / 2; gap > 0; gap /= 2)
        x = pp_min(x, __shfl_xor_sync(~0u, x, gap));
    return x;
}

/* Adds without waiting for the old value. */
FORMULA void add_later(float *sum, float term)
{
    atomicAdd(sum, term);
}

/* Any team may, at any time. */
FORMULA void add_count(uint64_t *counter, uint64_t more)
{
    atomicAdd(reinterpret_cast<unsigned long long *>(counter), (unsigned long long)more);
}

/* Each member that `wants` one gets the next number of a counter, in the order of the members. */
FORMULA int take_number(int *counters, int which, bool wants)
{
    const unsigned wanting = __ballot_sync(~0u, wants);
    int number = 0;
    if (wants) {
        const unsigned peers = __match_any_sync(wanting, which);
        number = counters[which] + __popc(peers & ((1u << team_member()) - 1));
        __syncwarp(wanting);
        if (peers >> team_member() == 1)
            counters[which] = number + 1;
    }
    __syncwarp();
    return number;
}

/* `value` for the items from `first` that are below `count` and are not `skipped`, and else 0. */
FORMULA reals only_items(reals value, int first, int count, int skipped)
{
    return first == skipped || first >= count ? 0 : value;
}

FORMULA void look_up(const real *table, reals record, reals numbers[4])
{
    struct alignas(16) Record {
        real number[4];
    };
    const Record found = reinterpret_cast<const Record *>(table)[(int)record];
    UNROLL
    for (int k = 0; k < 4; k++)
        numbers[k] = found.number[k];
}

/* Where `value` comes for the nth time, counting from 0. It must come that often. */
FORMULA int find_nth(const real *values, int count, real value, int n)
{
    for (int first = 0;; first += TEAM) {
        const int own = first + team_member();
        const bool equal = own < count && values[own] == value;
        const unsigned equals = __ballot_sync(~0u, equal);
        const unsigned found =
            __ballot_sync(~0u, equal && __popc(equals & ((1u << team_member()) - 1)) == n);
        if (found)
            return first + __ffs(found) - 1;
        n -= __popc(equals);
    }
}

#else

#include "math/lanes.h"

enum { TEAM = 1 };

FORMULA int team_member(void)
{
    return 0;
}

FORMULA void team_sync(void)
{
}

FORMULA lane_mask lane_numbers(void)
{
    lane_mask numbers = {0};
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        numbers[lane] = lane;
    return numbers;
}

FORMULA real team_sum(reals x)
{
    UNROLL
    for (int stage = 1; stage <= __builtin_ctz(LANES); stage++)
        x += pick_lanes(x, x, lane_numbers() ^ (LANES >> stage));
    return x[0];
}

FORMULA bool any_above(reals x, real limit)
{
#if VECTOR_BYTES == 64 && REAL_BITS == 32
    return _mm512_cmp_ps_mask(x, reals_all(limit), _CMP_GT_OQ) != 0;
#else
    const lane_mask above = (lane_mask)(x > limit);
    real_bits any = 0;
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        any |= above[lane];
    return any != 0;
#endif
}

FORMULA unsigned lanes_below(reals x, real limit)
{
#if VECTOR_BYTES == 64 && REAL_BITS == 32
    return _mm512_cmp_ps_mask(x, reals_all(limit), _CMP_LT_OQ);
#else
    const lane_mask below = (lane_mask)(x < limit) & (1 << lane_numbers());
    real_bits bits = 0;
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        bits |= below[lane];
    return (unsigned)bits;
#endif
}

FORMULA int first_member(unsigned members)
{
    return __builtin_ctz(members);
}

FORMULA int crew_size(void)
{
    return 1;
}

FORMULA int place_in_crew(void)
{
    return 0;
}

FORMULA void crew_sync(void)
{
}

FORMULA real crew_sum(real x)
{
    return x;
}

FORMULA real members_sum(real x)
{
    return x;
}

FORMULA float team_least(float x)
{
    return x;
}

FORMULA void add_later(float *sum, float term)
{
    *sum += term;
}

FORMULA void add_count(uint64_t *counter, uint64_t more)
{
#pragma omp atomic
    *counter += more;
}

FORMULA int take_number(int *counters, int which, bool wants)
{
    return wants ? counters[which]++ : 0;
}

FORMULA reals only_items(reals value, int first, int count, int skipped)
{
    const lane_mask item = lane_numbers() + first;
    return (reals)((lane_mask)value & (lane_mask)(item < count) & (lane_mask)(item != skipped));
}

FORMULA void look_up(const real *table, reals record, reals numbers[4])
{
    real_bits place[LANES];
    AS_VECTOR
    for (int lane = 0; lane < LANES; lane++)
        place[lane] = 4 * (real_bits)(int)record[lane];
    if (2 * LANES == 4 * RECORDS) {
        lane_mask places;
        memcpy(&places, place, sizeof places);
        UNROLL
        for (int k = 0; k < 4; k++)
            numbers[k] = pick_lanes(reals_load(table), reals_load(table + LANES), places + k);
    } else {
        const real *places[LANES];
        UNROLL
        for (int lane = 0; lane < LANES; lane++)
            places[lane] = &table[place[lane]];
        gather_fours(places, numbers);
    }
}

FORMULA int find_nth(const real *values, int count, real value, int n)
{
    int first = 0;
    for (; first + LANES < count; first += LANES) {
        const lane_mask equal = (lane_mask)(reals_load(&values[first]) == value);
        const int here = (int)team_sum((reals)(equal & (lane_mask)reals_all(1)));
        if (here > n)
            break;
        n -= here;
    }
    int before = 0;
    UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        n -= values[first + lane] == value;
        before += n >= 0;
    }
    return first + before;
}

#endif

FORMULA bool is_leader(void)
{
    return team_member() == 0;
}

/* What is left of a small `x` beyond the nearest whole number. */
FORMULA reals beyond_whole(reals x)
{
#if VECTOR_BYTES == 64 && REAL_BITS == 32
    return _mm512_reduce_ps(x, _MM_FROUND_NO_EXC);
#else
    const real coarse = REAL_BITS == 32 ? 0x1.8p23f : (real)0x1.8p52; /* has no room for a part */
    return x - ((x + coarse) - coarse);
#endif
}

/* For any small number of turns. In float it is good to 1e-5. */
FORMULA void reals_sine_and_cosine(reals turns, reals *sine, reals *cosine)
{
#if defined __CUDACC__ && REAL_BITS == 32
    __sincosf(2 * (real)M_PI * turns, sine, cosine);
#elif defined __CUDACC__
    sine_and_cosine(beyond_whole(turns), sine, cosine);
#else
    const reals half = (real)M_PI * beyond_whole(turns), square = half * half;
    reals odd = reals_all(0), even = reals_all(0);
    UNROLL
    for (int n = REAL_BITS == 32 ? 10 : 22; n >= 0; n -= 2) {
        const double term = (n % 4 ? -1 : 1) / __builtin_tgamma(n + 1);
        odd = odd * square + (real)(term / (n + 1));
        even = even * square + (real)term;
    }
    odd *= half;
    *sine = 2 * odd * even;
    *cosine = even * even - odd * odd;
#endif
}

#endif
