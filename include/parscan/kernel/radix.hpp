#pragma once

// The passes of a radix sort over one stretch.

#include <parscan/kernel/instruction_set.hpp>
#include <parscan/kernel/iterators.hpp>
#include <parscan/kernel/pack.hpp>
#include <parscan/kernel/prefetch.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/tuning.hpp>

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

    [[nodiscard]] PARSCAN_INLINE auto& key(std::size_t index) const {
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

// Compares each key of `part` with the one before it, in blocks that compilers vectorise. With
// `UntilFall` it stops at the first key that is less than that one, and returns its index.
template <bool UntilFall>
struct survey_kernel {
    template <std::size_t Bytes, class Keys>
    PARSCAN_INLINE static auto run(Keys keys, chunk part) {
        constexpr std::size_t block = 32;
        tally<decltype(rank_of(*keys))> all;
        for (; part.size() >= block; part.begin += block) {
            all.template add<block>(keys, part.begin);
            if (UntilFall && all.falls != 0) break;
        }
        if constexpr (UntilFall) all.falls = 0;
        for (; !part.empty(); ++part.begin) {
            all.template add<1>(keys, part.begin);
            if (UntilFall && all.falls != 0) break;
        }
        if constexpr (UntilFall) {
            return part.begin;
        } else {
            return survey{all.varying, all.falls != 0};
        }
    }

private:
    template <class Rank>
    struct tally {
        Rank varying = 0;
        Rank falls = 0;

        template <std::size_t Count, class Keys>
        PARSCAN_INLINE void add(const Keys& keys, std::size_t first) {
            const Keys earlier = detail::advanced(keys, first - 1);
            for (std::size_t index = 0; index < Count; ++index) {
                const Rank before = rank_of(*detail::advanced(earlier, index));
                const Rank here = rank_of(*detail::advanced(earlier, index + 1));
                varying |= static_cast<Rank>(before ^ here);
                falls |= static_cast<Rank>(here < before);
            }
        }
    };
};

template <class Records>
survey survey_keys(const Records& data, chunk part) {
    return dispatch<survey_kernel<false>>(data.keys, part);
}

// The end of `part` if no key in it is less than the one before.
template <class Records>
std::size_t first_fall(const Records& data, chunk part) {
    return dispatch<survey_kernel<true>>(data.keys, part);
}

// Calls `use(index, buckets)` for runs of records. Some processors let no load pass a store whose
// address is still unknown, so the digits of a run are all found before any is used.
template <class Records, class Use>
PARSCAN_INLINE void for_digits(Records data, chunk part, digit by, Use use) {
    const auto run = [&]<std::size_t... Offset>(std::index_sequence<Offset...>) {
        for (; part.size() >= sizeof...(Offset); part.begin += sizeof...(Offset)) {
            use(part.begin, std::array{by.of(data.rank(part.begin + Offset))...});
        }
    };
    run(std::make_index_sequence<8>{});
    run(std::make_index_sequence<1>{});
}

template <class Records, class Count>
PARSCAN_NOINLINE void count_digits(Records data, chunk part, digit by, Count* counts) {
    for (std::size_t bucket = 0; bucket < by.buckets(); ++bucket) counts[bucket] = 0;
    for_digits(data, part, by, [=](std::size_t /*first*/, const auto& buckets) {
        PARSCAN_UNROLL
        for (const std::size_t bucket : buckets) ++counts[bucket];
    });
}

// Moves each record to `base` + the place of its bucket, which then advances. Unless the
// buckets are in cache, each one's next line is fetched ahead: there are too many for the hardware.
template <bool Cached, class From, class To, class Count>
PARSCAN_NOINLINE void distribute(From from, chunk part, digit by, To to, std::size_t base,
                                 Count* places) {
    for_digits(from, part, by, [=](std::size_t index, auto targets) {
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
            for (; place > part.begin && rank < data.rank(place - 1); --place)
                data.take(place, data, place - 1);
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
