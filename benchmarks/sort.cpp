// Radix sort.

#include "support/data.hpp"
#include "support/race.hpp"

#include <oneapi/tbb/parallel_sort.h>
#include <parscan/parscan.hpp>

#if defined(PARSCAN_HAVE_HIGHWAY)
#include <hwy/contrib/sort/vqsort.h>
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace {

using parscan::par;

const char* const group = "applications";

template <class Key>
void sorting(const std::string& kind, std::size_t size, double goal) {
    race cell(group, "radix_sort " + type_name<Key>() + ", " + kind, size, goal);
    if (!cell.wanted()) return;
    // Small sorts get new keys each time, or the branch predictor would learn them.
    std::mt19937_64 random(size);
    std::vector<Key> pool(std::max(size, about(20)));
    std::normal_distribution<double> bell(0, 300);
    for (Key& key : pool) {
        key = kind == "round zero"
                  ? static_cast<Key>(bell(random))
                  : static_cast<Key>(kind == "16 values" ? random() % 16 * 0x01010101 : random());
    }
    if (kind == "sorted") std::ranges::sort(pool);
    std::vector<Key> keys(size);
    std::vector<Key> wanted(pool.begin(), pool.begin() + std::ssize(keys));
    std::ranges::sort(wanted);
    std::size_t turn = 0;
    cell.before_each = [&] {
        std::copy_n(&pool[turn++ * size % (pool.size() - size + 1)], size, keys.begin());
    };

    // The comparison sorts take seconds on the largest size, and are never the fastest there.
    if (size < from_memory) {
        cell.add(role::baseline, "std::sort", [&] { std::ranges::sort(keys); });
        cell.add(role::peer, "tbb::parallel_sort", [&] { tbb::parallel_sort(keys); });
    }
#if defined(PARSCAN_HAVE_HIGHWAY)
    const hwy::Sorter vqsort;
    cell.add(role::peer, "vqsort", [&] { vqsort(keys.data(), size, hwy::SortAscending()); });
#else
    note_missing("Highway's vqsort");
    if (size >= from_memory)
        cell.add(role::peer, "tbb::parallel_sort", [&] { tbb::parallel_sort(keys); });
#endif
    cell.add(role::ours, "par", [&] { parscan::radix_sort(par, keys); });
    cell.run([&] { turn = 0; }, [&] { return keys == wanted; });
}

const suite sort_races(61, [] {
    for (const std::size_t size : {about(6), about(10), about(14), std::size_t{25'000}, in_cache,
                                   about(20), std::size_t{5'000'000}, from_memory}) {
        sorting<std::uint32_t>("random", size, goal_at(size, 1, 1.5));
    }
    sorting<float>("random", about(20), 1);
    sorting<float>("round zero", about(20), 1);
    sorting<std::int32_t>("round zero", about(20), 1);
    sorting<std::uint32_t>("sorted", about(20), 1);
    sorting<std::uint32_t>("16 values", about(20), 1);
    sorting<std::uint64_t>("random", about(20), 0);
});

} // namespace
