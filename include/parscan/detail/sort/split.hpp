#pragma once

// The stable scatter that the sorts and `bucket_by_key` share: each chunk counts its digits, a scan
// of the counts gives each chunk its places in each bucket, and each chunk moves its records there.

#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/scan/running_value.hpp>
#include <parscan/detail/sort/passes.hpp>
#include <parscan/detail/sort/tasks.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The size of the table that a split needs. It has a row for each chunk, and a gap after each row
// keeps workers out of each other's cache lines.
inline std::size_t split_places(const sort_tasks& tasks, std::size_t buckets) {
    return tasks.chunks() * (buckets + 2 * tuning::cache_line / sizeof(std::uint32_t));
}

// The exclusive scan of a table of counts, column by column. It goes along the rows, in vectors.
template <class Place>
PARSCAN_NOINLINE void count_to_places(Place* first_row, Place* last_row, std::size_t pitch,
                                      std::size_t buckets, Place start) {
    scratch<Place, tuning::piece_bytes> ends;
    for (index_range rest{0, buckets}; !rest.empty();) {
        const index_range some = rest.take(decltype(ends)::size);
        std::memcpy(ends.values, last_row + some.begin, some.size() * sizeof(Place));
        for (const Place* row = first_row; row != last_row; row += pitch)
            visit_buffer(ends.values, some.size(),
                         [count = row + some.begin](Place& total) mutable { total += *count++; });
        start = scan_tile<vector_plus, mode::exclusive>(+ends.values, some.size(), +ends.values,
                                                        maybe<Place>(start));
        for (Place* row = first_row; row <= last_row; row += pitch) {
            visit_buffer(ends.values, some.size(), [count = row + some.begin](Place& next) mutable {
                next += std::exchange(*count++, next);
            });
        }
    }
}

// Gives each chunk a row of `places`, with its first place in each bucket.
template <class From, class Digit, class Place>
void find_places(const sort_tasks& tasks, From from, index_range all, const Digit& by,
                 Place* places) {
    const std::size_t pitch = split_places({}, by.buckets());
    tasks.for_chunks(all, [&](std::size_t index, index_range chunk) {
        count_digits(from, chunk, by, places + index * pitch);
    });
    count_to_places(places, places + pitch * (tasks.chunks() - 1), pitch, by.buckets(),
                    static_cast<Place>(all.begin));
}

// Returns the end of each bucket, which is now the last row of `places`.
template <bool Cached, class From, class Digit, class To, class Place>
const Place* move_to_places(const sort_tasks& tasks, From from, index_range all, const Digit& by,
                            To to, Place* places) {
    const std::size_t pitch = split_places({}, by.buckets());
    tasks.for_chunks(all, [&](std::size_t index, index_range chunk) {
        distribute<Cached>(from, chunk, by, to, 0, places + index * pitch);
    });
    return places + pitch * (tasks.chunks() - 1);
}

template <class From, class Digit, class To>
PARSCAN_NOINLINE const std::size_t* split(const sort_tasks& tasks, From from, index_range all,
                                          const Digit& by, To to, std::size_t* places) {
    find_places(tasks, from, all, by, places);
    return move_to_places<false>(tasks, from, all, by, to, places);
}

// For at least one key.
template <class Keys>
bool are_ordered(const sort_tasks& tasks, Keys keys, std::size_t size) {
    std::atomic<bool> ordered = true;
    tasks.for_chunks({1, size}, [&](std::size_t /*index*/, index_range chunk) {
        if (ordered && first_fall(keys, chunk) != chunk.end) ordered = false;
    });
    return ordered;
}

inline index_range bucket_at(std::size_t index, index_range all, const std::size_t* ends) {
    return {index == 0 ? all.begin : ends[index - 1], ends[index]};
}

} // namespace parscan::detail::inline PARSCAN_TARGET
