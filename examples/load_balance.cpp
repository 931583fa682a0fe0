// Divides tasks of uneven cost into shares of equal cost: scan the costs, then search the sums.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <ranges>
#include <vector>

int main() {
    constexpr std::size_t tasks = 2'000'000;
    constexpr std::size_t shares = 64;
    std::vector<std::uint32_t> costs = random_below<std::uint32_t>(tasks, 100);
    for (std::size_t task = 0; task < tasks / 10; ++task) costs[task] *= costs[task];

    const auto plain = [&](std::vector<std::size_t>& firsts) {
        const std::uint64_t total = std::accumulate(costs.begin(), costs.end(), std::uint64_t{0});
        std::uint64_t before = 0;
        for (std::size_t share = 0, task = 0; share < shares; firsts[share++] = task) {
            while (before < total * share / shares) before += costs[task++];
        }
    };
    std::vector<std::uint64_t> starts(tasks + 1);
    const auto firsts = compare(
        "equal shares of uneven work", std::vector<std::size_t>(shares), plain, [&](auto& result) {
            const std::uint64_t total = parscan::counts_to_offsets(parscan::par, costs, starts);
            const auto numbers = std::views::iota(std::size_t{0}, shares);
            parscan::transform(numbers.begin(), numbers.end(), result.begin(),
                               [&](std::size_t share) {
                                   return std::ranges::lower_bound(starts, total * share / shares) -
                                          starts.begin();
                               });
        });
    std::printf("the first share has %zu tasks and the last %zu\n", firsts[1],
                tasks - firsts.back());
}
