// The textbook radix sort: for each bit, a stable split that a scan of the bits lays out. It takes
// 32 passes where radix_sort takes about three.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

namespace {

using parscan::par;
using keys = std::vector<std::uint32_t>;

void split_sort(keys& data) {
    const auto size = static_cast<std::uint32_t>(data.size());
    const auto indices = std::views::iota(0U, size);
    keys places(size);
    keys moved(size);
    for (int bit = 0; bit < 32; ++bit, data.swap(moved)) {
        const auto is_set = [bit](std::uint32_t key) { return key >> bit & 1; };
        const std::uint32_t ones =
            parscan::ranges::exclusive_scan(par, data | std::views::transform(is_set), places, 0U)
                .total;
        parscan::transform(par, indices.begin(), indices.end(), places.begin(), places.begin(),
                           [=, from = data.data()](std::uint32_t index, std::uint32_t ones_before) {
                               const std::uint32_t set = is_set(from[index]);
                               return set * (size - ones + ones_before) +
                                      (1 - set) * (index - ones_before);
                           });
        parscan::scatter(par, data.begin(), data.end(), places.begin(), moved.begin());
    }
}

} // namespace

int main() {
    const keys input = random_below<std::uint32_t>(2'000'000, UINT32_MAX);
    const auto plain = [&](keys& data) { std::ranges::sort(data = input); };
    compare("split on one bit at a time", input, plain,
            [&](keys& data) { split_sort(data = input); });
    compare("radix_sort", input, plain,
            [&](keys& data) { parscan::radix_sort(par, data = input); });
}
