#pragma once

#include "support/samples.hpp"
#include "support/setups.hpp"
#include "support/standard_calls.hpp"

#include <parscan/parscan.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

// Every length up to past one unrolled step of the widest kernel, and both sides of a tile's edge.
template <class T>
std::vector<std::size_t> edge_lengths() {
    std::vector<std::size_t> lengths(32 + 640 / sizeof(T));
    std::iota(lengths.begin(), lengths.end(), 0U);
    const std::size_t tile = parscan::detail::tuning::tile_bytes / sizeof(T);
    lengths.insert(lengths.end(), {tile - 1, tile, tile + 1, 2 * tile + 77});
    return lengths;
}

template <class T, class Op>
void sweep_operator() {
    const auto calls = calls_under<T, Op>([](auto use) { return use(parscan::seq); });
    std::mt19937_64 random(sizeof(T));
    for_each_instruction_set([&] {
        for (const std::size_t size : edge_lengths<T>()) {
            const layout place{size % (64 / sizeof(T)), random() % 64, size % 3 == 0};
            check_standard_calls<Op>(calls, random_values<T, Op>(random, size), T{3}, place);
        }
    });
}

// Length x misalignment x instruction set x operator, for one type.
template <class T>
void sweep_kernels() {
    sweep_operator<T, parscan::minimum>();
    sweep_operator<T, parscan::maximum>();
    sweep_operator<T, std::plus<>>();
    sweep_operator<T, std::multiplies<>>();
    if constexpr (std::unsigned_integral<T>) {
        sweep_operator<T, std::bit_and<>>();
        sweep_operator<T, std::bit_or<>>();
        sweep_operator<T, std::bit_xor<>>();
    }
}
