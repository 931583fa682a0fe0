#pragma once

// The passes of a radix sort over one range.

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/sort/key_order.hpp>
#include <parscan/detail/sort/key_scale.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

struct no_values {};

// Keys and the values that move with them.
template <class Keys, class Values>
struct records {
    static constexpr bool has_values = !std::same_as<Values, no_values>;

    Keys keys;
    Values values;

    [[nodiscard]] PARSCAN_INLINE decltype(auto) key(std::size_t index) const {
        return *detail::advanced(keys, index);
    }
    [[nodiscard]] PARSCAN_INLINE auto rank(std::size_t index) const { return rank_of(key(index)); }

    PARSCAN_INLINE void fetch_after(std::size_t index) const {
        if constexpr (std::is_pointer_v<Keys>) prefetch(keys + index, tuning::cache_line);
        if constexpr (std::is_pointer_v<Values>) prefetch(values + index, tuning::cache_line);
    }

    template <class From>
    PARSCAN_INLINE void take(std::size_t place, const From& from, std::size_t index) const {
        key(place) = from.key(index);
        if constexpr (has_values) {
            *detail::advanced(values, place) =
                std::ranges::iter_move(detail::advanced(from.values, index));
        }
    }
};

inline constexpr std::size_t most_buckets = std::size_t{1} << tuning::most_digit_bits;

// Some bits of the measure of each key.
template <arithmetic Key>
struct digit {
    key_scale<Key> scale;
    int shift;
    int bits;

    [[nodiscard]] std::size_t buckets() const { return std::size_t{1} << bits; }

    template <bool Inexact = false>
    [[nodiscard]] PARSCAN_INLINE std::uint32_t of(Key key) const {
        return static_cast<std::uint32_t>(scale.template measure<Inexact>(key) >> shift) &
               ((1U << bits) - 1);
    }

    std::uint32_t operator()(Key key) const { return scale.inexact() ? of<true>(key) : of(key); }
};

// Finds the digits of floating keys in vectors: one at a time, they take too many instructions.
struct digit_kernel {
    template <std::size_t Bytes, class Keys, class Key>
    PARSCAN_INLINE static void run(Keys keys, std::size_t count, const digit<Key>* by,
                                   std::uint32_t* digits) {
        if (by->scale.inexact()) return find<true>(keys, count, *by, digits);
        find<false>(keys, count, *by, digits);
    }

private:
    template <bool Inexact, class Keys, class Key>
    PARSCAN_INLINE static void find(Keys keys, std::size_t count, digit<Key> by,
                                    std::uint32_t* __restrict digits) {
        for_blocks<32>(count, [&](std::size_t first, auto size) PARSCAN_INLINE_LAMBDA {
            for (std::size_t index = 0; index < size; ++index) {
                digits[first + index] =
                    by.template of<Inexact>(*detail::advanced(keys, first + index));
            }
        });
    }
};

// Calls `use(index, digits)` for runs of `range`. Some processors let no load pass a store whose
// address is still unknown, so the digits of a run are all found before any is used.
template <class DigitAt, class Use>
PARSCAN_INLINE void for_runs(index_range range, DigitAt digit_at, Use use) {
    const auto run =
        [&]<std::size_t... Offset>(std::index_sequence<Offset...>) PARSCAN_INLINE_LAMBDA {
            for (; range.size() >= sizeof...(Offset); range.begin += sizeof...(Offset)) {
                use(range.begin, std::array{std::size_t{digit_at(range.begin + Offset)}...});
            }
        };
    run(std::make_index_sequence<8>{});
    run(std::make_index_sequence<1>{});
}

// A `Digit` has a number of `buckets()`, and says which is that `of` a key.
template <class Records, class Digit, class Use>
PARSCAN_INLINE void for_digits(Records data, index_range range, Digit by, Use use) {
    using key = std::remove_cvref_t<decltype(data.key(0))>;
    if constexpr (!std::floating_point<key>) {
        if constexpr (requires { requires decltype(by.scale)::may_be_inexact; }) {
            if (by.scale.inexact()) {
                return for_runs(
                    range,
                    [=](std::size_t index)
                        PARSCAN_INLINE_LAMBDA { return by.template of<true>(data.key(index)); },
                    use);
            }
        }
        for_runs(
            range, [=](std::size_t index) PARSCAN_INLINE_LAMBDA { return by.of(data.key(index)); },
            use);
    } else {
        scratch<std::uint32_t, tuning::piece_bytes> digits;
        while (!range.empty()) {
            const index_range next = range.take(decltype(digits)::size);
            prefetch_elements(data.keys, piece{next, tuning::prefetch_bytes / sizeof(key)}.later());
            dispatch<digit_kernel>(detail::advanced(data.keys, next.begin), next.size(), &by,
                                   +digits.values);
            for_runs(
                next, [&](std::size_t index) { return digits.values[index - next.begin]; }, use);
        }
    }
}

template <class Records, class Digit, class Count>
PARSCAN_NOINLINE void count_digits(Records data, index_range range, Digit by, Count* counts) {
    std::fill_n(counts, by.buckets(), Count{0});
    for_digits(data, range, by, [=](std::size_t /*first*/, const auto& buckets) {
        PARSCAN_UNROLL
        for (const std::size_t bucket : buckets) ++counts[bucket];
    });
}

// Moves each record to `base` + the place of its bucket, which then advances. Unless the buckets
// are in cache, it prefetches each one's next line. The hardware cannot follow so many streams.
template <bool Cached, class From, class Digit, class To, class Count>
PARSCAN_NOINLINE void distribute(From from, index_range range, Digit by, To to, std::size_t base,
                                 Count* places) {
    for_digits(from, range, by, [=](std::size_t index, auto targets) {
        PARSCAN_UNROLL
        for (std::size_t& target : targets) target = places[target]++;
        PARSCAN_UNROLL
        for (const std::size_t target : targets) {
            if constexpr (!Cached) to.fetch_after(base + target);
            to.take(base + target, from, index++);
        }
    });
}

template <class From, class To>
void move_records(From from, index_range range, To to) {
    const auto move = [&](auto first, auto out) {
        std::move(detail::advanced(first, range.begin), detail::advanced(first, range.end),
                  detail::advanced(out, range.begin));
    };
    move(from.keys, to.keys);
    if constexpr (From::has_values) move(from.values, to.values);
}

template <class Records>
void insertion_sort(Records data, index_range range) {
    for (std::size_t next = range.begin + 1; next < range.end; ++next) {
        const auto rank = data.rank(next);
        if (!(rank < data.rank(next - 1))) continue;
        const auto insert = [&](const auto& held) {
            std::size_t place = next;
            for (; place > range.begin && rank < data.rank(place - 1); --place) {
                data.take(place, data, place - 1);
            }
            data.take(place, held, 0);
        };
        auto key = data.key(next);
        if constexpr (Records::has_values) {
            value_of<decltype(data.values)> value =
                std::ranges::iter_move(detail::advanced(data.values, next));
            insert(records<decltype(&key), decltype(std::addressof(value))>{&key,
                                                                            std::addressof(value)});
        } else {
            insert(records<decltype(&key), no_values>{&key, {}});
        }
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
