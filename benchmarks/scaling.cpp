// Scans on 1, 2, 4, ... workers, up to one for each CPU.

#include "support/data.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace {

template <class Op>
void on_more_workers(const char* name, std::size_t size, Op op) {
    race cell("workers", name, size);
    if (!cell.wanted()) return;
    const std::vector<std::uint32_t> in = random_numbers<std::uint32_t>(size, 0, 99);
    std::vector<std::uint32_t> out(size);
    const auto plain = [&] { std::partial_sum(in.begin(), in.end(), out.begin(), op); };
    plain();
    cell.add(role::baseline, "std::partial_sum", plain);
    add_limits(cell, 2 * size * sizeof(std::uint32_t));
    const std::size_t most = parscan::default_pool().concurrency();
    for (std::size_t power = 1; power < 2 * most; power *= 2) {
        const std::size_t workers = std::min(power, most);
        cell.add(role::ours, "par on " + std::to_string(workers), [&, workers] {
            parscan::ranges::inclusive_scan(parscan::par.threads(workers), in, out, op);
        });
    }
    run_for(cell, out, std::vector(out));
}

const suite scaling(80, [] {
    for (const int power : {17, 20, 23, 26}) {
        on_more_workers("sum", about(power), std::plus<>{});
        on_more_workers("sum modulo a prime", about(power),
                        [](std::uint32_t a, std::uint32_t b) { return (a + b) % 998'244'353; });
    }
});

} // namespace
