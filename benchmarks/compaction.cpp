// Compaction.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <vector>

namespace {

using parscan::par;

const char* const group = "applications";

// `standard` is called with or without a policy in front.
template <class Standard, class Ours>
void compaction(race cell, int kinds, Standard standard, Ours ours) {
    if (!cell.wanted()) return;
    const std::vector<int> in = random_numbers<int>(cell.size, 0, kinds - 1);
    std::vector<int> out(2 * cell.size, 77);
    const int* const first = in.data();
    const int* const last = first + cell.size;
    standard(first, last, out.data());
    cell.add(role::baseline, "std", [&] { standard(first, last, out.data()); });
    add_standard_peers(cell, [&](auto how) { standard(how, first, last, out.data()); });
    if (cell.cell.starts_with("copy_if")) {
        add_thrust_peer(cell, [&](auto how) {
            copy_if(how, first, last, out.data(), [](int x) { return x < 35; });
        });
    }
    add_limits(cell,
               (cell.size + out.size() - static_cast<std::size_t>(std::ranges::count(out, 77))) *
                   sizeof(int));
    cell.add(role::ours, "par", [&] { ours(first, last, out.data()); });
    run_for(cell, out, std::vector(out));
}

void compactions(std::size_t size) {
    const auto low = [](int x) { return x < 35; };
    compaction(
        {group, "copy_if int32, half kept", size, 6}, 70,
        [=](auto... rest) { std::copy_if(rest..., low); },
        [=](auto... rest) { parscan::copy_if(par, rest..., low); });
    compaction(
        {group, "unique_copy int32, half kept", size}, 2,
        [](auto... rest) { std::unique_copy(rest...); },
        [](auto... rest) { parscan::unique_copy(par, rest...); });
    const auto second = [size](auto... rest) {
        return std::get<sizeof...(rest) - 1>(std::tuple(rest...)) + size;
    };
    compaction(
        {group, "partition_copy int32", size}, 70,
        [=](auto... rest) { std::partition_copy(rest..., second(rest...), low); },
        [=](auto... rest) { parscan::partition_copy(par, rest..., second(rest...), low); });
}

const suite compaction_races(60, [] {
    compactions(in_cache);
    compactions(from_memory);
});

} // namespace
