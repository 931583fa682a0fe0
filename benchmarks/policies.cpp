// Every policy on each backend, at the default grain and as the textbook algorithm.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/tbb.hpp>

#if defined(_OPENMP)
#include <parscan/openmp.hpp>
#endif

#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

namespace {

void race_policies(race cell, std::size_t grain) {
    if (!cell.wanted()) return;
    const std::vector<int> in = random_numbers<int>(cell.size);
    std::vector<int> out(cell.size);
    std::vector<int> wanted(cell.size);
    std::partial_sum(in.begin(), in.end(), wanted.begin());
    add_inclusive_peers(cell, in.data(), out.data());
    add_limits(cell, 2 * cell.size * sizeof(int));
    const auto add = [&](const std::string& name, auto how) {
        cell.add(role::ours, name,
                 [&, how] { parscan::inclusive_scan(how, in.begin(), in.end(), out.begin()); });
    };
    const auto on_both = [&](const std::string& name, auto how) {
        if (grain != 0) how = how.grain(grain);
        add(name, how);
        if (is_wide_run() || name == "par") add(name + " on TBB", how.on(parscan::tbb_backend{}));
#if defined(_OPENMP)
        if (name == "par") add(name + " on OpenMP", how.on(parscan::openmp_backend{}));
#endif
    };
    add("seq", parscan::seq);
    on_both("par", parscan::par);
    on_both("single_pass", parscan::single_pass);
    on_both("three_phase", parscan::three_phase);
    on_both("blelloch", parscan::blelloch);
    on_both("hillis_steele", parscan::hillis_steele);
    on_both("sklansky", parscan::sklansky);
    on_both("ladner_fischer", parscan::ladner_fischer);
    run_for(cell, out, wanted);
}

const suite policies(20, [] {
    for (const std::size_t size : {in_cache, about(20), from_memory}) {
        race_policies({"policies", "int32", size, goal_at(size, 1.5, 0.8)}, 0);
    }
    if (is_wide_run()) race_policies({"textbook policies", "int32, grain 1", about(16)}, 1);
});

} // namespace
