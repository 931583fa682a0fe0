// Sum scans of the four common types, from a size that fits the innermost cache to one that is far
// larger than any.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <cstdint>
#include <numeric>
#include <vector>

namespace {

template <class T>
void sum_scans() {
    for (const int power : {10, 14, 17, 20, 23, 26}) {
        race cell("main grid", type_name<T>(), about(power), 1.3);
        if (!cell.wanted()) continue;
        const std::vector<T> in = random_numbers<T>(cell.size);
        std::vector<T> out(cell.size);
        std::vector<T> wanted(cell.size);
        std::partial_sum(in.begin(), in.end(), wanted.begin());
        add_inclusive_peers(cell, in.data(), out.data());
        add_limits(cell, 2 * cell.size * sizeof(T));
        cell.add(role::ours, "par",
                 [&] { parscan::inclusive_scan(parscan::par, in.begin(), in.end(), out.begin()); });
        run_for(cell, out, wanted);
    }
}

const suite main_grid(10, [] {
    sum_scans<std::int32_t>();
    sum_scans<std::int64_t>();
    sum_scans<float>();
    sum_scans<double>();
});

} // namespace
