#pragma once

// The OpenCL C source, once for all types and operators.

#include <parscan/detail/support/compiler.hpp>

namespace parscan::detail::inline PARSCAN_TARGET {

// Reduce-then-scan: each work group has a block of its own, takes it in tiles, and waits for no
// other group. Expects the macros of `opencl_definitions`, GROUP, the work items in a group, and
// MOST_PARTS.
inline constexpr const char* opencl_kernels = R"cl(
#define PASTE(a, b) a##b
#define NAME(a, b) PASTE(a, b)

// A tile has ROWS rows, and a row has one vector for each item. On a GPU, neighbouring items thus
// access neighbouring 16 bytes. Floating error stays small because a sum restarts after each STRETCH.
#if GROUP == 1
#define LANES 16
#define ROWS (LANES_IN_16_BYTES / 2)
#define STRETCH 4096
#else
#define LANES LANES_IN_16_BYTES
#define ROWS 4
#define STRETCH (16 * TILE)
#endif
#define VECTOR NAME(T, LANES)
#define INDICES NAME(WORD, LANES)
#define TILE (ROWS * GROUP * LANES)
#define EACH_ROW _Pragma("unroll") for (uint row = 0; row < ROWS; ++row)
#define PLACE(tile, row) (tile + (row * GROUP + (uint)get_local_id(0)) * LANES)

// A row's items form RUNS runs. Each has a line of local memory: a value for each item, then their
// total. The odd length puts the lines in different banks.
#define RUN 32
#define RUNS ((GROUP + RUN - 1) / RUN)
typedef T line[RUN + 1];

// As in IEEE 754: merging the bits of both choices keeps a NaN and orders the zeros.
#define EXTREME(a, b, beats, sign, real, word)                                     \
    NAME(as_, real)((NAME(as_, word)(a beats b ? a : b) | NAME(as_, word)(b beats a ? b : a)) ^ \
                    ((NAME(as_, word)(a beats b ? a : b) ^ NAME(as_, word)(b beats a ? b : a)) & sign))

// A regrouped product that overflows or underflows becomes a NaN, so that `fold_totals` sees it.
#if FLOATING_PRODUCT
#define CHECKED(x, real) (isnormal(x) ? x : (real)((T)NAN))
#else
#define CHECKED(x, real) x
#endif
#define FINITE(x) (x - x == 0)

T combine(T a, T b) { return CHECKED(COMBINE(a, b, T, WORD), T); }
VECTOR combine_lanes(VECTOR a, VECTOR b) {
    return CHECKED(COMBINE(a, b, VECTOR, INDICES), VECTOR);
}

// The left fold of the elements from `at` to `end`. It is also a scan, unless `out` is null.
T fold(T total, global const T* in, ulong at, ulong end, global T* out, int exclusive) {
    for (; at < end; ++at) {
        const T a = total;
        const T b = in[at];
        total = COMBINE(a, b, T, WORD);
        if (out) out[at] = exclusive ? a : total;
    }
    return total;
}

// A GPU moves a vector in one access only if it is aligned, which the host's memory may not be.
// On a CPU, `vload` would be split into several loads.
#if GROUP == 1
typedef struct __attribute__((packed, aligned(sizeof(T)))) { VECTOR lanes; } stored;
#else
typedef struct { VECTOR lanes; } stored;
#endif
#define WHOLE(array) (at + LANES <= end && (GROUP == 1 || (uintptr_t)array % sizeof(VECTOR) == 0))

VECTOR load(global const T* in, ulong at, ulong end) {
    if (WHOLE(in)) return ((global const stored*)(in + at))->lanes;
    T lanes[LANES];
    for (int lane = 0; lane < LANES; ++lane) lanes[lane] = at + lane < end ? in[at + lane] : IDENTITY;
    return NAME(vload, LANES)(0, lanes);
}

void store(VECTOR x, global T* out, ulong at, ulong end) {
    if (WHOLE(out)) {
        ((global stored*)(out + at))->lanes = x;
        return;
    }
    T lanes[LANES];
    NAME(vstore, LANES)(x, 0, lanes);
    for (int lane = 0; lane < LANES; ++lane) {
        if (at + lane < end) out[at + lane] = lanes[lane];
    }
}

// Sklansky's network. At each step, the lanes with `bit` in their index take the lane `from`.
#define STEP(bit, from) x = (LANE & (WORD)bit) != (WORD)0 ? combine_lanes(x.from, x) : x
#if LANES == 2
#define LANE (INDICES)(0, 1)
#define STEPS STEP(1, s00)
#define BUT_LAST(x) x.s0
#define LAST s1
#elif LANES == 4
#define LANE (INDICES)(0, 1, 2, 3)
#define STEPS STEP(1, s0022); STEP(2, s1111)
#define BUT_LAST(x) x.lo, x.s2
#define LAST s3
#else
#define LANE (INDICES)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define STEPS STEP(1, s0022446688aaccee); STEP(2, s111155559999dddd); \
              STEP(4, s33333333bbbbbbbb); STEP(8, s7777777777777777)
#define BUT_LAST(x) x.lo, x.s89ab, x.scd, x.se
#define LAST sf
#endif

VECTOR scan_lanes(VECTOR x) {
    STEPS;
    return x;
}

// Scans a tile's `totals`, one for each vector, in two barriers. Each becomes the total of the
// earlier ones in its run. `earlier_runs` gets the carry of that run, which continues `running`.
T scan_items(T running, T* totals, T* earlier_runs, local line* lines) {
#if GROUP == 1
    EACH_ROW {
        earlier_runs[row] = running;
        running = combine(running, totals[row]);
        totals[row] = IDENTITY;
    }
#else
    const uint item = get_local_id(0);
    EACH_ROW lines[row * RUNS + item / RUN][item % RUN] = totals[row];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint run = item; run < ROWS * RUNS; run += GROUP) {
        const uint length = GROUP % RUN != 0 && run % RUNS == RUNS - 1 ? GROUP % RUN : RUN;
        T total = IDENTITY;
        for (uint index = 0; index < length; ++index) {
            const T value = lines[run][index];
            lines[run][index] = total;
            total = combine(total, value);
        }
        lines[run][RUN] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // No barrier has to follow: until the next one, an item writes only its own values.
    EACH_ROW {
        totals[row] = lines[row * RUNS + item / RUN][item % RUN];
        for (uint run = 0; run < RUNS; ++run) {
            if (run == 0 || run == item / RUN) earlier_runs[row] = running;
            running = combine(running, lines[row * RUNS + run][RUN]);
        }
    }
#endif
    return running;
}

// The total of the elements from `first` to `end`, in the grouping that is fastest.
T reduce_block(global const T* in, ulong first, ulong end, local line* lines) {
    VECTOR sums = (VECTOR)(IDENTITY);
    for (ulong tile = first; tile < end;) {
        VECTOR some = (VECTOR)(IDENTITY);
        for (const ulong stop = min(tile + STRETCH, end); tile < stop; tile += TILE) {
            VECTOR x[ROWS];
            EACH_ROW x[row] = load(in, PLACE(tile, row), end);
            EACH_ROW some = combine_lanes(some, x[row]);
        }
        sums = combine_lanes(sums, some);
    }
    T totals[ROWS], unused[ROWS];
    EACH_ROW totals[row] = row == 0 ? scan_lanes(sums).LAST : IDENTITY;
    return scan_items(IDENTITY, totals, unused, lines);
}

// Scans a tile into `out`, unless it is null, and returns `running` combined with its total.
// A floating sum adds its carries from the innermost outwards, and each carry is the last result of
// the part before. Since rounding keeps order, a sum of non-negative values then never falls.
__attribute__((always_inline))
T scan_tile(T carry, T stretches, T running, global const T* in, ulong tile, ulong end,
            global T* out, int exclusive, local line* lines) {
    VECTOR x[ROWS];
    T items[ROWS], runs[ROWS];
    EACH_ROW x[row] = load(in, PLACE(tile, row), end);
    EACH_ROW x[row] = scan_lanes(x[row]);
    EACH_ROW items[row] = x[row].LAST;
    running = scan_items(running, items, runs, lines);
    EACH_ROW {
        VECTOR y = exclusive ? (VECTOR)(IDENTITY, BUT_LAST(x[row])) : x[row];
#if FLOATING_SUM
        y = carry + (stretches + (runs[row] + (items[row] + y)));
#else
        const T before = combine(combine(carry, stretches), combine(runs[row], items[row]));
        y = combine_lanes((VECTOR)(before), y);
#endif
        if (out) store(y, out, PLACE(tile, row), end);
    }
    return running;
}

// The same for the elements from `first` to `end`. Returns their total.
__attribute__((always_inline))
T scan_block(T carry, global const T* in, ulong first, ulong end, global T* out, int exclusive,
             local line* lines) {
    // The parts of a CPU's block are short enough for a double, which so saves an addition.
    const bool restarts = GROUP > 1 || sizeof(T) == 4;
    T stretches = IDENTITY;
    for (ulong tile = first; tile < end;) {
        T running = IDENTITY;
        const ulong stop = restarts ? min(tile + STRETCH, end) : end;
        // A CPU's tiles are so short that checking their bounds would show.
        for (; GROUP == 1 && tile + TILE <= stop; tile += TILE)
            running = scan_tile(carry, stretches, running, in, tile, ULONG_MAX, out, exclusive, lines);
        for (; tile < stop; tile += TILE)
            running = scan_tile(carry, stretches, running, in, tile, end, out, exclusive, lines);
        if (!restarts) return running;
        stretches = combine(stretches, running);
    }
    return stretches;
}

#define FIRST (get_group_id(0) * block)
#define END min(FIRST + block, size)

kernel void reduce_blocks(global const T* in, ulong size, ulong block, global T* totals) {
    local line lines[ROWS * RUNS];
    const T total = reduce_block(in, FIRST, END, lines);
    if (get_local_id(0) == 0) totals[get_group_id(0)] = total;
}

// The long blocks of a CPU are cut into parts, each with a total, so that rounding errors stay small.
#if GROUP == 1 && FLOATING_SUM
#define PARTS MOST_PARTS
#else
#define PARTS 1
#endif
#define EACH_PART(own) for (ulong part = (own) * PARTS; part < ((own) + 1) * PARTS; ++part)
#define EDGE(part) min(sub_sat((part) * (block / PARTS), shortfall), size)
#define PART EDGE(part), EDGE(part + 1)

// The first pass of a scan. The totals of a floating sum must round as the scan itself does. The
// first block needs no other's total, so a CPU writes its results at once. That takes longer than
// a total does, so it has `shortfall` elements fewer.
kernel void start_blocks(global const T* in, ulong size, ulong block, global T* out,
                         global T* totals, T carry, int exclusive, ulong shortfall) {
    local line lines[ROWS * RUNS];
    EACH_PART(get_group_id(0)) {
        T total;
        if (GROUP == 1 && get_group_id(0) == 0)
            total = scan_block(carry, in, PART, out, exclusive, lines);
        else
#if FLOATING_SUM
            total = scan_block(IDENTITY, in, PART, 0, 0, lines);
#else
            total = reduce_block(in, PART, lines);
#endif
        if (get_local_id(0) == 0) totals[part] = total;
        carry = combine(carry, total);
    }
}

// For floating sums and products, on one group. Where regrouping gave an infinity or a NaN, one item
// folds that block again in order. A scan gets the carry of each block and of the one after them.
// A reduction gets its result in the first total.
kernel void fold_totals(global const T* in, ulong size, ulong block, global T* totals, T carry,
                        int scan) {
    local line lines[ROWS * RUNS];
    const ulong blocks = (size + block - 1) / block;
    const T total = reduce_block(totals, 0, scan ? 0 : blocks, lines);
    if (get_local_id(0) != 0) return;
    const bool in_order = scan || !FINITE(total);
    for (ulong first = 0, index = 0; in_order && index < blocks; first += block, ++index) {
        const T next = combine(carry, totals[index]);
        if (scan) totals[index] = carry;
        if (carry != carry) continue;
        carry = FINITE(next) ? next : fold(carry, in, first, min(first + block, size), 0, 0);
    }
    totals[scan ? blocks : 0] = in_order ? carry : total;
}

// With several groups, `totals` has the total of each block, or for a floating product its carry.
// With a `shortfall`, the first block has its results already.
kernel void scan_blocks(global const T* in, ulong size, ulong block, global T* out,
                        global const T* totals, T init, int exclusive, ulong shortfall) {
#if FLOATING_PRODUCT
    // Even the product of a few neighbours may overflow where no result does.
    const T carry = get_num_groups(0) > 1 ? totals[get_group_id(0)] : init;
    if (get_local_id(0) == 0) fold(carry, in, FIRST, END, out, exclusive);
#else
    local line lines[ROWS * RUNS];
    // Folding the earlier totals in every group costs less than another launch.
    local T earlier;
    const ulong own = get_group_id(0) + (shortfall != 0 ? 1 : 0);
    if (get_local_id(0) == 0) earlier = fold(init, totals, 0, own * PARTS, 0, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    T carry = earlier;
    EACH_PART(own) carry = combine(carry, scan_block(carry, in, PART, out, exclusive, lines));
#endif
}
)cl";

} // namespace parscan::detail::inline PARSCAN_TARGET
