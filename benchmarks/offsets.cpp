// counts_to_offsets.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace {

using parscan::par;

const char* const group = "structured scans";

template <class Offset>
void offsets(std::size_t size) {
    race cell(group, "counts_to_offsets " + type_name<Offset>(), size, goal_at(size, 1.5, 1.2));
    if (!cell.wanted()) return;
    const std::vector<int> counts = random_numbers<int>(size, 0, 20);
    std::vector<Offset> out(size + 1);
    std::vector<Offset> wanted(size + 1);
    std::inclusive_scan(counts.begin(), counts.end(), wanted.begin() + 1, std::plus<>{}, Offset{0});
    cell.add(role::baseline, "std",
             [&] { std::exclusive_scan(counts.begin(), counts.end(), out.begin(), Offset{0}); });
    add_standard_peers(cell, [&](auto how) {
        std::exclusive_scan(how, counts.begin(), counts.end(), out.begin(), Offset{0});
    });
    add_loop_peers<true>(
        cell, [from = counts.data()](std::size_t index) { return Offset{from[index]}; }, out.data(),
        std::plus<Offset>{}, Offset{0});
    add_limits(cell, size * (sizeof(int) + sizeof(Offset)));
    cell.add(role::ours, "par", [&] { parscan::counts_to_offsets(par, counts, out); });
    // The peers check nothing and leave out the last offset.
    cell.run([&] { std::ranges::fill(out, 77); },
             [&] { return std::equal(out.begin(), out.end() - 1, wanted.begin()); });
}

const suite offsets_races(50, [] {
    for (const std::size_t size : {in_cache, from_memory}) {
        offsets<int>(size);
        offsets<std::int64_t>(size);
    }
});

} // namespace
