#pragma once

// What the examples share: random input, and a timed comparison with a plain version.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <vector>

template <class T>
std::vector<T> random_below(std::size_t size, std::uint64_t bound, std::uint64_t seed = 1) {
    std::mt19937_64 random(seed);
    std::vector<T> values(size);
    for (T& value : values) value = static_cast<T>(random() % bound);
    return values;
}

// The best of a few runs, the first of which also maps the memory.
template <class Run>
double milliseconds(Run run, int runs = 3) {
    std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
    for (int round = 0; round < runs; ++round) {
        const auto start = std::chrono::steady_clock::now();
        run();
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    return best.count();
}

#if defined(_OPENMP)
inline constexpr const char* plain_name = "OpenMP";
#else
inline constexpr const char* plain_name = "plain";
#endif

// Times both versions, each of which fills in a copy of `blank`, and exits if they disagree.
// Returns the result.
template <class Result, class Plain, class Scanned, class Same = std::equal_to<>>
Result compare(const char* what, const Result& blank, Plain plain, Scanned scanned,
               Same same = {}) {
    Result expected = blank;
    Result result = blank;
    const double plain_time = milliseconds([&] { plain(expected); });
    const double scanned_time = milliseconds([&] { scanned(result); });
    const bool agree = same(result, expected);
    std::printf("%-34s %s %9.3f ms   parscan %9.3f ms   %6.2fx   %s\n", what, plain_name,
                plain_time, scanned_time, plain_time / scanned_time, agree ? "agree" : "DISAGREE");
    if (!agree) std::exit(EXIT_FAILURE);
    return result;
}
