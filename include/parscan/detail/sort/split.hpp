#pragma once

// The stable scatter that the sorts and `bucket_by_key` share: each chunk counts its digits, a scan
// of the counts gives each chunk its places in each bucket, and each chunk moves its records there.

#include <parscan/detail/sort/passes.hpp>
#include <parscan/detail/sort/tasks.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The size of the table that a split needs. It has a row for each chunk, and a gap after each row
// keeps workers out of each other's cache lines.
inline std::size_t split_places(const sort_tasks& tasks, std::size_t buckets) {
    return tasks.chunks() * (buckets + 2 * tuning::cache_line / sizeof(std::size_t));
}

// Returns the end of each bucket, which is the last row of `places`.
template <class From, class Digit, class To>
PARSCAN_NOINLINE const std::size_t* split(const sort_tasks& tasks, From from, index_range all,
                                          const Digit& by, To to, std::size_t* places) {
    const std::size_t pitch = split_places({}, by.buckets());
    const std::size_t end = pitch * tasks.chunks();
    tasks.for_chunks(all, [&](std::size_t index, index_range chunk) {
        count_digits(from, chunk, by, places + index * pitch);
    });
    for (std::size_t bucket = 0, place = all.begin, count = by.buckets(); bucket < count;
         ++bucket) {
        for (std::size_t cell = bucket; cell < end; cell += pitch) {
            place += std::exchange(places[cell], place);
        }
    }
    tasks.for_chunks(all, [&](std::size_t index, index_range chunk) {
        distribute<false>(from, chunk, by, to, 0, places + index * pitch);
    });
    return places + end - pitch;
}

inline index_range bucket_at(std::size_t index, index_range all, const std::size_t* ends) {
    return {index == 0 ? all.begin : ends[index - 1], ends[index]};
}

} // namespace parscan::detail::inline PARSCAN_TARGET
