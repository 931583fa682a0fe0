#pragma once

// The passes of a radix sort over one stretch.

#include <parscan/kernel/iterators.hpp>
#include <parscan/kernel/pack.hpp>
#include <parscan/kernel/staging.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// An unsigned integer that orders as the key does: -0.0 before 0.0, and all NaNs equal and last.
template <arithmetic Key>
PARSCAN_INLINE constexpr auto rank_of(Key key) {
    using word = unsigned_of_size<sizeof(Key)>;
    constexpr int top = 8 * sizeof(Key) - 1;
    constexpr word sign = word{1} << top;
    const word bits = __builtin_bit_cast(word, key);
    if constexpr (std::floating_point<Key>) {
        constexpr word infinity = __builtin_bit_cast(word, std::numeric_limits<Key>::infinity());
        const word is_nan = 0 - ((infinity - (bits & ~sign)) >> top);
        return (bits ^ ((0 - (bits >> top)) | sign)) | is_nan;
    } else {
        return static_cast<word>(std::is_signed_v<Key> ? bits ^ sign : bits);
    }
}

struct no_values {};

// Keys and the values that move with them.
template <class Keys, class Values>
struct records {
    static constexpr bool has_values = !std::same_as<Values, no_values>;

    Keys keys;
    Values values;

    [[nodiscard]] PARSCAN_INLINE auto& key(std::size_t index) const { return *detail::advanced(keys, index); }
    [[nodiscard]] PARSCAN_INLINE auto rank(std::size_t index) const { return rank_of(key(index)); }

    template <class From>
    PARSCAN_INLINE void take(std::size_t place, const From& from, std::size_t index) const {
        key(place) = from.key(index);
        if constexpr (has_values) {
            *detail::advanced(values, place) = std::ranges::iter_move(detail::advanced(from.values, index));
        }
    }
};

struct digit {
    static constexpr int most_bits = 11;
    static constexpr std::size_t most_buckets = std::size_t{1} << most_bits;

    int shift;
    int bits;

    [[nodiscard]] std::size_t buckets() const { return std::size_t{1} << bits; }

    template <std::unsigned_integral Rank>
    [[nodiscard]] PARSCAN_INLINE std::size_t of(Rank rank) const {
        return static_cast<std::size_t>(rank >> shift) & (buckets() - 1);
    }
};

struct survey {
    std::uint64_t varying = 0; // the bits in which some ranks differ
    bool falls = false;
};

// Compares each key of `part` with the one before it.
template <class Records>
survey survey_keys(Records data, chunk part) {
    using rank = decltype(data.rank(0));
    rank varying = 0;
    rank falls = 0;
    repeat(part.size(), [&](std::size_t offset) {
        const rank before = data.rank(part.begin + offset - 1);
        const rank here = data.rank(part.begin + offset);
        varying |= static_cast<rank>(before ^ here);
        falls |= static_cast<rank>(here < before);
    });
    return {varying, falls != 0};
}

template <class Records, class Count>
void count_digits(Records data, chunk part, digit by, Count* counts) {
    for (std::size_t bucket = 0; bucket < by.buckets(); ++bucket) counts[bucket] = 0;
    PARSCAN_UNROLL_SOME
    for (std::size_t index = part.begin; index < part.end; ++index) ++counts[by.of(data.rank(index))];
}

// Moves each record to `base` + the place of its bucket, which then advances.
template <class From, class To, class Count>
void distribute(From from, chunk part, digit by, To to, std::size_t base, Count* places) {
    PARSCAN_UNROLL_SOME
    for (std::size_t index = part.begin; index < part.end; ++index) {
        to.take(base + places[by.of(from.rank(index))]++, from, index);
    }
}

template <class From, class To>
void move_records(From from, chunk part, To to) {
    const auto move = [&](auto first, auto out) {
        std::move(detail::advanced(first, part.begin), detail::advanced(first, part.end),
                  detail::advanced(out, part.begin));
    };
    move(from.keys, to.keys);
    if constexpr (From::has_values) move(from.values, to.values);
}

template <class Records>
void insertion_sort(Records data, chunk part) {
    for (std::size_t next = part.begin + 1; next < part.end; ++next) {
        const auto rank = data.rank(next);
        if (!(rank < data.rank(next - 1))) continue;
        const auto insert = [&](const auto& held) {
            std::size_t place = next;
            for (; place > part.begin && rank < data.rank(place - 1); --place) data.take(place, data, place - 1);
            data.take(place, held, 0);
        };
        auto key = data.key(next);
        if constexpr (Records::has_values) {
            value_of<decltype(data.values)> value = std::ranges::iter_move(detail::advanced(data.values, next));
            insert(records<decltype(&key), decltype(std::addressof(value))>{&key, std::addressof(value)});
        } else {
            insert(records<decltype(&key), no_values>{&key, {}});
        }
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
