#pragma once

// The other libraries' scans, each used as its manual advises.

#include "support/race.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_scan.h>
#include <parscan/parscan.hpp>

#if defined(PARSCAN_HAVE_THRUST)
#include <thrust/copy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#endif

#include <concepts>
#include <cstddef>
#include <execution>
#include <functional>
#include <numeric>
#include <type_traits>
#include <vector>

// Adds a peer for each parallel policy of the standard library.
template <class Call>
void add_standard_peers(race& cell, Call call) {
    cell.add(role::peer, "std par", [call] { call(std::execution::par); });
    cell.add(role::peer, "std par_unseq", [call] { call(std::execution::par_unseq); });
}

template <class Call>
void add_thrust_peer([[maybe_unused]] race& cell, [[maybe_unused]] Call call) {
#if defined(PARSCAN_HAVE_THRUST)
    cell.add(role::peer, "Thrust on TBB", [call] { call(thrust::tbb::par); });
#else
    note_missing("Thrust");
#endif
}

// The peers' loops are functions of their own, with their state in parameters. Written in a
// closure, they would read it from memory for each element and not be vectorised.

#if defined(_OPENMP)
template <bool Exclusive, class T, class Read>
[[gnu::noinline]] void openmp_simd_scan(Read read, T* out, std::size_t size) {
    T sum = 0;
    if constexpr (Exclusive) { // NOLINT(*-branch-clone): the directives differ
#pragma omp simd reduction(inscan, + : sum)
        for (std::size_t index = 0; index < size; ++index) {
            out[index] = sum;
#pragma omp scan exclusive(sum)
            sum += read(index);
        }
    } else {
#pragma omp simd reduction(inscan, + : sum)
        for (std::size_t index = 0; index < size; ++index) {
            sum += read(index);
#pragma omp scan inclusive(sum)
            out[index] = sum;
        }
    }
}

template <bool Exclusive, class T, class Read>
[[gnu::noinline]] void openmp_parallel_scan(Read read, T* out, std::size_t size) {
    T sum = 0;
    if constexpr (Exclusive) { // NOLINT(*-branch-clone): the directives differ
#pragma omp parallel for reduction(inscan, + : sum) firstprivate(read)
        for (std::size_t index = 0; index < size; ++index) {
            out[index] = sum;
#pragma omp scan exclusive(sum)
            sum += read(index);
        }
    } else {
#pragma omp parallel for reduction(inscan, + : sum) firstprivate(read)
        for (std::size_t index = 0; index < size; ++index) {
            sum += read(index);
#pragma omp scan inclusive(sum)
            out[index] = sum;
        }
    }
}
#endif

template <bool Exclusive, bool Final, class T, class Read, class Op>
[[gnu::noinline]] T tbb_body(Read read, T* out, Op op, std::size_t first, std::size_t end, T sum) {
    for (std::size_t index = first; index < end; ++index) {
        T next = op(sum, read(index));
        if constexpr (Final) out[index] = Exclusive ? sum : next;
        sum = std::move(next);
    }
    return sum;
}

// The sum scan of read(i), by OpenMP's scan directive.
template <bool Exclusive, class T, class Read>
void add_openmp_peers([[maybe_unused]] race& cell, [[maybe_unused]] Read read,
                      [[maybe_unused]] T* out) {
#if defined(_OPENMP)
    const std::size_t size = cell.size;
    cell.add(role::peer, "OpenMP simd", [=] { openmp_simd_scan<Exclusive>(read, out, size); });
    cell.add(role::peer, "OpenMP parallel for",
             [=] { openmp_parallel_scan<Exclusive>(read, out, size); });
#else
    note_missing("OpenMP");
#endif
}

template <bool Exclusive, class T, class Read, class Op>
void add_tbb_peer(race& cell, Read read, T* out, Op op, const T& identity) {
    cell.add(role::peer, "tbb::parallel_scan", [=, size = cell.size] {
        const auto body = [&]<class Pass>(const tbb::blocked_range<std::size_t>& range, T sum,
                                          Pass /*pass*/) {
            return tbb_body<Exclusive, std::same_as<Pass, tbb::final_scan_tag>>(
                read, out, op, range.begin(), range.end(), std::move(sum));
        };
        tbb::parallel_scan(tbb::blocked_range<std::size_t>(0, size), identity, body, op);
    });
}

// The peers that scan whatever read(i) gives.
template <bool Exclusive, class T, class Read, class Op>
void add_loop_peers(race& cell, Read read, T* out, Op op, const T& identity) {
    add_tbb_peer<Exclusive>(cell, read, out, op, identity);
    if constexpr (std::is_arithmetic_v<T> && std::same_as<Op, std::plus<T>>) {
        add_openmp_peers<Exclusive>(cell, read, out);
    }
}

// std::partial_sum and all the peers, for an inclusive scan of `cell.size` elements.
template <class T, class Op = std::plus<T>>
void add_inclusive_peers(race& cell, const T* in, T* out, Op op = {}, const T& identity = {}) {
    const T* const last = in + cell.size;
    cell.add(role::baseline, "std::partial_sum", [=] { std::partial_sum(in, last, out, op); });
    add_standard_peers(cell, [=](auto how) { std::inclusive_scan(how, in, last, out, op); });
    add_thrust_peer(cell, [=](auto how) { inclusive_scan(how, in, last, out, op); });
    add_loop_peers<false>(
        cell, [in](std::size_t index) -> const T& { return in[index]; }, out, op, identity);
}
