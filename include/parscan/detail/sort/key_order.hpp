#pragma once

// How a radix sort sees keys: as unsigned integers in the same order.

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/support/choose.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/number.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

constexpr int bit_length(std::uint64_t value) { return 64 - std::countl_zero(value); }

// An unsigned integer that orders as the key does: both zeros equal, and all NaNs equal and last.
template <arithmetic Key>
PARSCAN_INLINE constexpr auto rank_of(Key key) {
    using word = unsigned_of_size<sizeof(Key)>;
    constexpr int top = 8 * sizeof(Key) - 1;
    constexpr word sign = word{1} << top;
    const word bits = __builtin_bit_cast(word, key);
    if constexpr (std::floating_point<Key>) {
        const word is_nan = 0 - ((infinity_bits<Key> - (bits & ~sign)) >> top);
        const word negative = 0 - (bits >> top);
        return ((bits ^ (negative | sign)) - negative) | is_nan;
    } else {
        return static_cast<word>(std::is_signed_v<Key> ? bits ^ sign : bits);
    }
}

// The key whose rank is as far from the other end. A NaN stays one, and so stays last.
template <arithmetic Key>
PARSCAN_INLINE constexpr Key mirrored(Key key) {
    using word = unsigned_of_size<sizeof(Key)>;
    constexpr auto flipped =
        static_cast<word>(UINT64_MAX << (integer<Key> ? 0 : 8 * sizeof key - 1));
    return __builtin_bit_cast(Key, static_cast<word>(__builtin_bit_cast(word, key) ^ flipped));
}

// The number that a key consists of, bit for bit.
template <class Key>
constexpr auto find_number() {
    if constexpr (std::is_enum_v<Key>) {
        return find_number<std::underlying_type_t<Key>>();
    } else if constexpr (duration<Key> || requires(const Key time) {
                             { time.time_since_epoch() } -> duration;
                         }) {
        return std::type_identity<typename Key::rep>{};
    } else {
        return std::conditional<std::same_as<Key, bool>, std::uint8_t, Key>{};
    }
}

template <class Key>
using number_in = typename decltype(find_number<Key>())::type;

// What one pass finds out about the ranks of a range of keys.
template <std::unsigned_integral Rank>
struct key_statistics {
    Rank least = std::numeric_limits<Rank>::max();
    Rank most = 0;
    Rank varying = 0; // the bits in which the ranks differ
    Rank falls = 0;   // zero if the keys are in order

    [[nodiscard]] Rank spread() const { return static_cast<Rank>(most - least); }

    PARSCAN_INLINE void add(const key_statistics& other) {
        least = other.least < least ? other.least : least;
        most = other.most > most ? other.most : most;
        varying |= other.varying;
        falls |= other.falls;
    }
};

template <class Key>
using statistics_of = key_statistics<unsigned_of_size<sizeof(Key)>>;

// Compares each of `count` keys with the one before it, in a loop that compilers vectorise.
template <class Rank, class Keys, class Count>
PARSCAN_INLINE void add_statistics(key_statistics<Rank>& all, const Keys& keys, std::size_t first,
                                   Count count) {
    using number = number_in<value_of<Keys>>;
    const Keys earlier = detail::advanced(keys, first - 1);
    for (std::size_t index = 0; index < count; ++index) {
        const Rank before = rank_of(__builtin_bit_cast(number, *detail::advanced(earlier, index)));
        const Rank here =
            rank_of(__builtin_bit_cast(number, *detail::advanced(earlier, index + 1)));
        all.add({here, here, static_cast<Rank>(before ^ here), here < before});
    }
}

// It adds to `found`. If it returned the statistics, Clang would keep them packed in two registers.
struct statistics_kernel {
    template <std::size_t Bytes, class Keys, class Rank>
    PARSCAN_INLINE static void run(Keys keys, index_range range, key_statistics<Rank>* found) {
        key_statistics<Rank> all;
        for_blocks<128>(range.size(), [&](std::size_t first, auto count) PARSCAN_INLINE_LAMBDA {
            add_statistics(all, keys, range.begin + first, count);
        });
        found->add(all);
    }
};

struct first_fall_kernel {
    template <std::size_t Bytes, class Keys>
    PARSCAN_INLINE static std::size_t run(Keys keys, index_range range) {
        pass_ordered<32>(keys, range);
        pass_ordered<1>(keys, range);
        return range.begin;
    }

private:
    template <std::size_t Count, class Keys>
    PARSCAN_INLINE static void pass_ordered(const Keys& keys, index_range& range) {
        for (; range.size() >= Count; range.begin += Count) {
            statistics_of<value_of<Keys>> block;
            add_statistics(block, keys, range.begin, std::integral_constant<std::size_t, Count>{});
            if (block.falls != 0) return;
        }
    }
};

// Includes the key before `range` too.
template <class Keys>
statistics_of<value_of<Keys>> gather_statistics(const Keys& keys, index_range range) {
    const auto first = rank_of(*detail::advanced(keys, range.begin - 1));
    statistics_of<value_of<Keys>> all{first, first};
    dispatch<statistics_kernel>(keys, range, &all);
    return all;
}

// The first key in `range` that is less than the one before it, or else the end of `range`.
template <class Keys>
std::size_t first_fall(const Keys& keys, index_range range) {
    return dispatch<first_fall_kernel>(keys, range);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
