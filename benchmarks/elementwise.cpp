// The calls that treat each element on its own.

#include "support/data.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

using parscan::par;
using numbers = std::vector<int>;

template <class Step>
[[gnu::noinline]] void loop_over(std::size_t size, Step step, bool threads) {
    if (threads) {
#pragma omp parallel for simd firstprivate(step)
        for (std::size_t index = 0; index < size; ++index) step(index);
    } else {
#pragma omp simd
        for (std::size_t index = 0; index < size; ++index) step(index);
    }
}

// The input is a permutation. `step(in, out, index)` does the work of one element.
template <class Step, class Ours>
void elementwise(const char* name, std::size_t size, Step step, Ours ours) {
    race cell("element by element", name, size, 0.95);
    if (!cell.wanted()) return;
    numbers in(size);
    std::iota(in.begin(), in.end(), 0);
    std::ranges::shuffle(in, std::mt19937(1));
    numbers out(size, 77);
    const auto each = [step, from = in.data(), to = out.data()](std::size_t index) {
        step(from, to, index);
    };
    loop_over(size, each, false);
    cell.add(role::baseline, "vector loop", [=] { loop_over(size, each, false); });
    cell.add(role::peer, "OpenMP", [=] { loop_over(size, each, true); });
    cell.add(role::ours, "par", [&] { ours(in, out); });
    run_for(cell, out, std::vector(out));
}

template <class Function>
void transform(const char* name, std::size_t size, Function function) {
    elementwise(
        name, size, [=](const int* in, int* out, std::size_t at) { out[at] = function(in[at]); },
        [=](const numbers& in, numbers& out) {
            parscan::ranges::transform(par, in, out, function);
        });
}

const suite elementwise_races(59, [] {
    for (const std::size_t size : {about(8), about(11)})
        transform("transform, expensive", size,
                  [](int x) { return int(999 * std::tgamma(1 + std::sin(x))); });
    for (const std::size_t size : {about(11), in_cache, about(23)}) {
        transform("transform", size, [](int x) { return 5 * x + 1; });
        elementwise(
            "for_each", size, [](const int* /*in*/, int* out, std::size_t at) { out[at] ^= 5; },
            [](const numbers& /*in*/, numbers& out) {
                parscan::ranges::for_each(par, out, [](int& x) { x ^= 5; });
            });
        elementwise(
            "adjacent_difference", size,
            [](const int* in, int* out, std::size_t at) {
                out[at] = in[at] - (at == 0 ? 0 : in[at - 1]);
            },
            [](const numbers& in, numbers& out) {
                parscan::ranges::adjacent_difference(par, in, out);
            });
        elementwise(
            "gather", size, [](const int* in, int* out, std::size_t at) { out[at] = in[in[at]]; },
            [](const numbers& in, numbers& out) { parscan::ranges::gather(par, in, in, out); });
        elementwise(
            "scatter", size, [](const int* in, int* out, std::size_t at) { out[in[at]] = in[at]; },
            [](const numbers& in, numbers& out) { parscan::ranges::scatter(par, in, in, out); });
    }
});

} // namespace
