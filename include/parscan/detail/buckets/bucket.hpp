#pragma once

// Few buckets take one split. A scatter to more buckets than the cache and the TLB can follow is
// slow, so the keys are then split into groups of buckets first, and each group in cache.

#include <parscan/detail/buckets/histogram.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/compaction/entry.hpp>
#include <parscan/detail/compaction/predicate_mask.hpp>
#include <parscan/detail/elementwise/entry.hpp>
#include <parscan/detail/sort/key_order.hpp>
#include <parscan/detail/sort/spare_array.hpp>
#include <parscan/detail/sort/split.hpp>
#include <parscan/detail/sort/tasks.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/heap_array.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <algorithm>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// For keys that have been checked.
struct whole_key : checked_key {
    template <class Key>
    PARSCAN_INLINE static std::size_t of(Key key) {
        return static_cast<std::size_t>(key); // NOLINT(*-signed-char-misuse)
    }
};

struct group_digit {
    checked_key key;
    int shift;

    [[nodiscard]] std::size_t buckets() const { return ((key.limit - 1) >> shift) + 1; }

    template <class Key>
    [[nodiscard]] PARSCAN_INLINE std::size_t of(Key whole) const {
        return key.of(whole) >> shift;
    }
};

template <class Keys, class Values>
struct keyed_input {
    Keys keys;
    Values values;

    [[nodiscard]] PARSCAN_INLINE value_of<Keys> key(std::size_t index) const {
        return *detail::advanced(keys, index);
    }
    [[nodiscard]] PARSCAN_INLINE decltype(auto) value(std::size_t index) const {
        return *detail::advanced(values, index);
    }
};

// Each value beside its bucket within its group, so that a group is one stream to write.
template <class Value>
struct grouped_values {
    struct entry {
        std::uint32_t bucket;
        Value value;
    };

    entry* entries;
    std::size_t mask;

    [[nodiscard]] PARSCAN_INLINE auto key(std::size_t index) const { return entries[index].bucket; }
    [[nodiscard]] PARSCAN_INLINE const Value& value(std::size_t index) const {
        return entries[index].value;
    }
    PARSCAN_INLINE void fetch_after(std::size_t place) const {
        prefetch(entries + place, tuning::cache_line);
    }
    template <class From>
    PARSCAN_INLINE void take(std::size_t place, const From& from, std::size_t index) const {
        const auto bucket =
            static_cast<std::uint32_t>(static_cast<std::size_t>(from.key(index)) & mask);
        ::new (entries + place) entry{bucket, from.value(index)};
    }
};

template <class Out>
struct bucketed_values {
    Out out;

    PARSCAN_INLINE void fetch_after([[maybe_unused]] std::size_t place) const {
        if constexpr (std::is_pointer_v<Out>) prefetch(out + place, tuning::cache_line);
    }
    template <class From>
    PARSCAN_INLINE void take(std::size_t place, const From& from, std::size_t index) const {
        Out position = detail::advanced(out, place);
        detail::write(position, from.value(index));
    }
};

// The offsets can hold any place, and a narrower table takes less of the cache.
template <class Offsets>
using place_type = unsigned_of_size<larger(sizeof(value_of<Offsets>), 4)>;

// Scatters a range whose keys count from the first of `buckets`, and writes where those end.
template <class From, class Offsets, class Out>
void fill_buckets(const sort_tasks& all, From from, index_range range, index_range buckets,
                  Offsets offsets, Out out) {
    const std::size_t bytes = range.size() * sizeof(from.value(0));
    // Workers take an output that is so small from each other's caches, unless each has lines of
    // its own in a bucket.
    const bool fits_core = bytes <= 2 * own_cache.bytes();
    const std::size_t least_part =
        fits_core ? larger(tuning::least_bucket_part_bytes / sizeof(from.value(0)), 2) : 2;
    // The table is no larger than the input, unless it has only one row.
    const sort_tasks tasks = all.on_at_most(range.size() / (least_part * buckets.size() + 1));
    const spare_array<place_type<Offsets>> places(split_places(tasks, buckets.size()));
    find_places(tasks, from, range, checked_key{buckets.size()}, places.data());
    const auto scatter = [&](auto cached) {
        return move_to_places<cached>(tasks, from, range, whole_key{{buckets.size()}},
                                      bucketed_values<Out>{out}, places.data());
    };
    if (fits_core && tasks.chunks() == 1) prefetch_elements(out, range);
    // Prefetching pays from memory, and only while the lines fetched stay in a core's cache.
    const bool prefetches = bytes >= shared_cache_share() / 2 &&
                            2 * tuning::cache_line * buckets.size() <= own_cache.bytes();
    drain_buffer(prefetches ? scatter(std::false_type{}) : scatter(std::true_type{}),
                 buckets.size(), detail::advanced(offsets, buckets.begin + 1));
}

template <class Value, class From, class Offsets, class Out>
void fill_groups(const sort_tasks& tasks, From from, std::size_t size, std::size_t buckets,
                 Offsets offsets, Out out) {
    const int bits = bit_length(buckets - 1);
    const int group_bits =
        std::max(bit_length(size / tuning::group_keys), bits - tuning::group_bucket_bits);
    const group_digit by{
        {buckets},
        std::clamp(bits - std::clamp(group_bits, tuning::least_split_bits, tuning::most_digit_bits),
                   0, 32)};
    const spare_array<typename grouped_values<Value>::entry> entries(size);
    const grouped_values<Value> grouped{entries.data(), (std::size_t{1} << by.shift) - 1};
    const spare_array<std::size_t> places(split_places(tasks, by.buckets()));
    const std::size_t* const ends = split(tasks, from, {0, size}, by, grouped, places.data());

    // A group that would keep the other workers waiting is shared among them.
    const auto fill = [&](std::size_t group, bool shared) {
        const index_range range = bucket_at(group, {0, size}, ends);
        if (shared != (range.size() > size / tasks.chunks())) return;
        fill_buckets(shared ? tasks : sort_tasks(), grouped, range,
                     index_range{group << by.shift, buckets}.take(grouped.mask + 1), offsets, out);
    };
    tasks.for_each(by.buckets(), [&](std::size_t group) { fill(group, false); });
    for (std::size_t group = 0; group < by.buckets(); ++group) fill(group, true);
}

// If the keys are in order, writes the offsets after the first and returns true.
template <class Keys, class Offsets>
bool find_ordered_buckets(const sort_tasks& tasks, Keys keys, std::size_t size, std::size_t buckets,
                          Offsets offsets) {
    if (!are_ordered(tasks, keys, size)) return false;
    const auto key = [=](std::size_t index) {
        return checked_key{buckets}.of(*detail::advanced(keys, index));
    };
    const auto start_at = [=](std::size_t index, std::size_t before, std::size_t last) {
        for (Offsets next = detail::advanced(offsets, before + 1); before < last;
             ++before, static_cast<void>(++next))
            detail::write(next, index);
    };
    const std::size_t least = key(0);
    start_at(size, key(size - 1), buckets);
    start_at(0, 0, least);
    tasks.for_chunks({0, size - 1}, [&](std::size_t /*index*/, index_range chunk) {
        while (!chunk.empty()) {
            const index_range piece = chunk.take(bitmask::capacity);
            if (key(piece.begin) == key(piece.end)) continue;
            find_tails(keys, piece, size).for_each([=](std::size_t tail) {
                const std::size_t next = piece.begin + tail + 1;
                start_at(next, key(next - 1), key(next));
            });
        }
    });
    return true;
}

template <class Policy, class KeyRange, class ValueRange, class OffsetRange, class OutRange>
void fill_all_buckets(const Policy& given, KeyRange&& key_range, ValueRange&& value_range,
                      OffsetRange& offset_range, OutRange& out_range) {
    const std::size_t size = detail::size_of(key_range);
    if (detail::size_of(offset_range) == 0)
        fail<std::invalid_argument>("parscan: offsets is empty, but n buckets need n + 1");
    const std::size_t buckets = detail::size_of(offset_range) - 1;
    detail::require_size(value_range, size, "parscan: values is shorter than keys");
    detail::require_size(out_range, size, "parscan: out is shorter than keys");
    auto keys = detail::start_of(key_range);
    auto values = detail::start_of(value_range);
    auto offsets = detail::start_of(offset_range);
    auto out = detail::start_of(out_range);
    require_fit<value_of<decltype(offsets)>>(size, "parscan: the type of offsets is too narrow");
    const auto require_own_storage = [&](const auto& first, std::size_t count) {
        detail::require_apart(first, count, keys, size, "parscan: an output overlaps keys");
        detail::require_apart(first, count, values, size, "parscan: an output overlaps values");
    };
    require_own_storage(out, size);
    require_own_storage(offsets, buckets + 1);
    detail::require_apart(out, size, offsets, buckets + 1, "parscan: out overlaps offsets");

    if constexpr (check_copy<decltype(out), decltype(values)>()) {
        const auto& policy = detail::policy_if<(splittable_output<decltype(out)> &&
                                                splittable_output<decltype(offsets)>)>(given);
        const sort_tasks tasks(policy, size + buckets / 8, tuning::histogram_keys_per_worker);
        const keyed_input<decltype(keys), decltype(values)> from{keys, values};
        using value = value_of<decltype(values)>;
        const auto fill_at_once = [&] {
            fill_buckets(tasks, from, {0, size}, {0, buckets}, offsets, out);
        };
        bool ordered = false;
        // A view's function must stay out of the kernels, where it could round in another way.
        if constexpr (std::is_lvalue_reference_v<reference_of<decltype(keys)>>)
            ordered = size != 0 && find_ordered_buckets(tasks, keys, size, buckets, offsets);
        if (ordered) {
            detail::copy_all(policy, detail::elements(values), detail::advanced(values, size), out);
        } else if constexpr (std::is_trivially_copyable_v<value> &&
                             writable<decltype(out), const value&>) {
            buckets <= tuning::most_direct_buckets
                ? fill_at_once()
                : fill_groups<value>(tasks, from, size, buckets, offsets, out);
        } else {
            fill_at_once();
        }
        detail::write(offsets, 0);
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
