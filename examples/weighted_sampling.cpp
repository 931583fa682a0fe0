// Draws items in proportion to their weights by searching the cumulative distribution. A floating
// scan never falls and a zero repeats the value before it, so the search is sound and never picks
// an item of no weight.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

int main() {
    constexpr std::size_t items = 5'000'000;
    constexpr std::size_t draws = 200'000;
    std::vector<double> weights = random_below<double>(items, 8); // an eighth have none
    for (double& weight : weights) weight /= 16; // exact, so that both versions agree
    std::vector<double> fractions = random_below<double>(draws, 1 << 30, 2);
    for (double& fraction : fractions) fraction /= 1 << 30;

    std::vector<double> cumulative(items);
    const auto pick = [&](double fraction) {
        return static_cast<std::size_t>(
            std::ranges::upper_bound(cumulative, fraction * cumulative.back()) -
            cumulative.begin());
    };
    const auto plain = [&](std::vector<std::size_t>& picks) {
        std::partial_sum(weights.begin(), weights.end(), cumulative.begin());
        std::ranges::transform(fractions, picks.begin(), pick);
    };
    const auto scanned = [&](std::vector<std::size_t>& picks) {
        parscan::ranges::inclusive_scan(parscan::par, weights, cumulative);
        parscan::transform(parscan::par, fractions.begin(), fractions.end(), picks.begin(), pick);
    };
    compare("weighted sampling", std::vector<std::size_t>(draws), plain, scanned,
            [&](const auto& got, const auto& expected) {
                return got == expected && std::ranges::none_of(got, [&](std::size_t item) {
                           return weights[item] == 0;
                       });
            });
}
