#pragma once

// Keys that have few distinct values, and no values to carry, are counted and then written again
// in order. This needs no spare array.

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/sort/cached_sort.hpp>
#include <parscan/detail/sort/key_histogram.hpp>
#include <parscan/detail/sort/key_order.hpp>
#include <parscan/detail/sort/passes.hpp>
#include <parscan/detail/sort/tasks.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace parscan::detail::inline PARSCAN_TARGET {

// If the keys have few values, a sample almost certainly has one of them twice. It is not inlined,
// so that its table leaves the stack before the sort begins.
template <class Keys>
PARSCAN_NOINLINE bool sample_repeats(const Keys& keys, std::size_t size) {
    using table = key_histogram<value_of<Keys>>;
    constexpr std::size_t width = tuning::histogram_slots_per_value * tuning::histogram_sample;
    std::array<typename table::slot, width> slots{};
    table seen(slots, false);
    const std::size_t sample =
        smaller(size / tuning::keys_per_sampled_key, tuning::histogram_sample);
    for (std::size_t index = 0; index < sample; ++index) {
        const value_of<Keys> key = *detail::advanced(keys, size / sample * index);
        if (seen.add(key) && seen.count_of(key) > 1) return true;
    }
    return false;
}

struct histogram_shape {
    std::size_t width = 0; // in slots; zero if the keys are not worth counting
    bool dense = false;
};

// `spread` is the largest rank less the smallest.
template <class Keys>
histogram_shape choose_histogram(const Keys& keys, std::size_t size, std::size_t chunks,
                                 std::uint64_t spread) {
    const std::size_t widest = std::bit_floor(
        smaller(size / chunks / tuning::keys_per_histogram_slot, tuning::most_histogram_slots));
    if (widest < tuning::least_histogram_slots || size > UINT32_MAX) return {};
    if (spread < widest / 2) return {std::bit_ceil(static_cast<std::size_t>(spread) + 2), true};
    return {sample_repeats(keys, size) ? widest : 0, false};
}

// Counts each chunk in its own row of `rows`, and adds the rows to `whole`. Returns false if the
// keys have too many values.
template <class Keys, class Key, class Slot>
bool count_keys(const sort_tasks& tasks, const Keys& keys, std::size_t size, histogram_shape shape,
                std::span<Slot> rows, key_histogram<Key>& whole) {
    std::atomic<bool> few = true;
    tasks.for_chunks({0, size}, [&](std::size_t index, index_range chunk) {
        key_histogram<Key> row(rows.subspan(index * shape.width, shape.width), shape.dense);
        if (few && !row.add(keys, chunk)) few = false;
    });
    for (const Slot& one : rows) {
        if (!few || (one.count != 0 && !whole.add(one.key(), one.count))) return false;
    }
    return true;
}

// The values in a histogram, sorted. Empty if there are NaNs of several kinds: they share the last
// rank, so they would have to keep their order.
template <class Key, class Slot>
std::vector<Key> sorted_values(std::span<Slot> slots) {
    std::vector<Key> values(2 * slots.size()); // the second half is the sort's spare array
    std::size_t count = 0;
    std::size_t ranked_last = 0;
    for (const Slot& one : slots) {
        if (one.count == 0) continue;
        values[count++] = one.key();
        const auto rank = rank_of(one.key());
        if (rank == std::numeric_limits<decltype(rank)>::max()) ++ranked_last;
    }
    if (ranked_last > 1) return {};
    using array = records<Key*, no_values>;
    sort_in_cache(two_arrays<array, array>{{values.data(), {}}, {&values[slots.size()], {}}},
                  {0, count}, true);
    values.erase(values.begin() + static_cast<std::ptrdiff_t>(count), values.end());
    return values;
}

// Overwrites the keys with each of `values` in turn, as many times as it was counted.
template <class Keys, class Key>
void write_runs(const sort_tasks& tasks, const Keys& keys, const std::vector<Key>& values,
                key_histogram<Key>& counts) {
    std::vector<std::size_t> ends(values.size());
    for (std::size_t index = 0, end = 0; index < values.size(); ++index) {
        ends[index] = end += counts.count_of(values[index]);
    }
    tasks.for_chunks({0, ends.back()}, [&](std::size_t /*index*/, index_range chunk) {
        auto next = static_cast<std::size_t>(
            std::upper_bound(ends.begin(), ends.end(), chunk.begin) - ends.begin());
        for (; !chunk.empty(); ++next) {
            const index_range run = chunk.take(ends[next] - chunk.begin);
            repeat(run.size(), [first = detail::advanced(keys, run.begin), value = values[next]](
                                   std::size_t index) { *detail::advanced(first, index) = value; });
        }
    });
}

// Returns false, with the keys untouched, if they have too many values.
template <class Keys>
bool counting_sort(const sort_tasks& tasks, const Keys& keys, std::size_t size,
                   std::uint64_t spread) {
    using key = value_of<Keys>;
    const histogram_shape shape = choose_histogram(keys, size, tasks.chunks(), spread);
    if (shape.width == 0) return false;

    std::vector<typename key_histogram<key>::slot> slots((tasks.chunks() + 1) * shape.width);
    const auto totals = std::span(slots).first(shape.width);
    key_histogram<key> whole(totals, shape.dense);
    if (!count_keys(tasks, keys, size, shape, std::span(slots).subspan(shape.width), whole)) {
        return false;
    }
    const std::vector<key> values = sorted_values<key>(totals);
    if (values.empty()) return false;
    write_runs(tasks, keys, values, whole);
    return true;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
