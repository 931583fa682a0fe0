#pragma once

#include <parscan/detail/runtime/cache.hpp>
#include <parscan/detail/sort/cached_sort.hpp>
#include <parscan/detail/sort/passes.hpp>
#include <parscan/detail/sort/split.hpp>
#include <parscan/detail/sort/tasks.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace parscan::detail::inline PARSCAN_TARGET {

// Splits what is too large for a core's cache by its leading digit, and then sorts the buckets in
// the same way. All memory is taken before any record moves.
template <arithmetic Key>
class radix_sorter {
public:
    radix_sorter(const sort_tasks& tasks, std::size_t size, std::size_t record_bytes)
        : tasks_(tasks) {
        const std::size_t cached =
            smaller(own_cache_share() / record_bytes, tasks.fair_share(size));
        largest_bucket_ = larger(cached, tuning::insertion_sort_limit);
        best_bucket_ = smaller(tuning::sort_bucket_keys, own_cache_share() / record_bytes / 2 + 1);
        if (size > largest_bucket_) places_.resize(split_places(tasks_, most_buckets));
        if (tasks_.chunks() > 1) statistics_.resize(tasks_.chunks());
    }

    template <class Keys>
    PARSCAN_NOINLINE statistics_of<Key> statistics(const Keys& keys, index_range all) {
        ++all.begin;
        if (tasks_.chunks() == 1) return gather_statistics(keys, all);
        tasks_.for_chunks(all, [&](std::size_t index, index_range chunk) {
            statistics_[index] = gather_statistics(keys, chunk);
        });
        statistics_of<Key> whole;
        for (const statistics_of<Key>& chunk : statistics_) whole.add(chunk);
        return whole;
    }

    // This recurses once for each digit of a key, so it keeps no table on the stack.
    template <class Arrays>
    PARSCAN_NOINLINE void sort(const Arrays& arrays, index_range all, bool at_home,
                               const key_scale<Key>& scale) {
        if (all.size() <= largest_bucket_) return sort_in_cache(arrays, all, at_home, scale);
        const digit<Key> by = leading_digit(all.size(), scale);
        const std::size_t* const ends = arrays.with(at_home, [&](auto from, auto to) {
            return split(tasks_, from, all, by, to, places_.data());
        });
        at_home = !at_home;
        if (!sort_small_buckets(arrays, all, at_home, ends, by.buckets())) return;

        const bool bits_remain = scale.inexact() || by.shift > std::countr_zero(scale.varying());
        for (;;) {
            const index_range large = arrays.with(
                at_home, [&](auto from, auto /*to*/) { return first_large_bucket(from, all, by); });
            if (large.empty()) return;
            all.begin = large.end;
            const auto look = [&](auto from, auto /*to*/) { return statistics(from.keys, large); };
            const statistics_of<Key> keys =
                bits_remain ? arrays.with(at_home, look) : statistics_of<Key>{};
            if (keys.falls != 0) {
                sort(arrays, large, at_home, key_scale<Key>(keys));
            } else if (!at_home) {
                bring_home(arrays, large);
            }
        }
    }

private:
    // One digit if that is all there is, else one wide enough to make buckets of the best size.
    [[nodiscard]] digit<Key> leading_digit(std::size_t size, const key_scale<Key>& scale) const {
        const int top = bit_length(scale.varying());
        const int span = top - std::countr_zero(scale.varying());
        const int wanted = std::clamp(bit_length(size / best_bucket_), tuning::least_split_bits,
                                      tuning::most_digit_bits);
        const int bits = span <= tuning::most_digit_bits ? span : wanted;
        return {scale, top - bits, bits};
    }

    // Sorts the buckets of the latest split that fit in cache. Returns whether there are others.
    template <class Arrays>
    PARSCAN_NOINLINE bool sort_small_buckets(const Arrays& arrays, index_range all, bool at_home,
                                             const std::size_t* ends, std::size_t buckets) {
        std::atomic<bool> others = false;
        tasks_.for_each(buckets, [&](std::size_t index) {
            const index_range bucket = bucket_at(index, all, ends);
            if (bucket.size() <= largest_bucket_) return sort_in_cache(arrays, bucket, at_home);
            others.store(true, std::memory_order_relaxed);
        });
        return others.load(std::memory_order_relaxed);
    }

    // The first bucket in `rest` that does not fit in cache; empty if there is none. Splitting one
    // such bucket overwrites the places, so they are found by searching the keys. That holds in the
    // spare array too: sorting a bucket leaves only keys of that bucket in its range.
    template <class Records>
    [[nodiscard]] PARSCAN_NOINLINE index_range first_large_bucket(Records data, index_range rest,
                                                                  const digit<Key>& by) const {
        const auto start_of_bucket = [&](std::uint32_t bucket, index_range within) {
            return first_not(within,
                             [&](std::size_t index) { return by(data.key(index)) < bucket; });
        };
        while (rest.size() > largest_bucket_) {
            const std::size_t probe = rest.begin + largest_bucket_;
            const std::uint32_t bucket = by(data.key(probe));
            const std::size_t start = start_of_bucket(bucket, {rest.begin, probe});
            if (start == rest.begin) return {start, start_of_bucket(bucket + 1, {probe, rest.end})};
            rest.begin = start;
        }
        return {};
    }

    template <class Arrays>
    PARSCAN_NOINLINE void bring_home(const Arrays& arrays, index_range all) const {
        tasks_.for_chunks(all, [&](std::size_t /*index*/, index_range chunk) {
            arrays.bring_home(chunk, false);
        });
    }

    sort_tasks tasks_;
    std::size_t largest_bucket_;
    std::size_t best_bucket_;
    std::vector<std::size_t> places_;            // a row of buckets for each chunk
    std::vector<statistics_of<Key>> statistics_; // one for each chunk
};

} // namespace parscan::detail::inline PARSCAN_TARGET
