#pragma once

// The scan within registers.

#include <parscan/kernel/arithmetic.hpp>
#include <parscan/kernel/pack.hpp>
#include <parscan/support/compiler.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

// Lanes of 8 and 16 bits move as parts of 64-bit words: few processors shuffle them freely.
template <class T, std::size_t Lanes>
concept narrow_lanes = Lanes > 1 && sizeof(T) <= 2;

template <class T>
inline constexpr std::size_t lanes_in_word = sizeof(std::uint64_t) / sizeof(T);

// Fills each 64-bit word with its last lane.
template <class T, std::size_t Lanes>
PARSCAN_INLINE pack<T, Lanes> last_in_words(const pack<T, Lanes>& x) {
#if defined(PARSCAN_X86_VECTORS) && !defined(__SSSE3__)
    if constexpr (Lanes == 16 && sizeof(T) == 1) {
        auto pairs = bits_as<std::uint16_t>(x);
        pairs.lanes = (pairs.lanes >> 8) | (pairs.lanes & 0xff00);
        return bits_as<T>(last_in_words(pairs));
    } else if constexpr (Lanes == 8) {
        auto low = shuffle(x, [](std::size_t lane) { return lane < 4 ? 3 : lane; });
        hide(low.lanes); // or GCC merges the two into a shuffle that SSE2 lacks
        return shuffle(low, [](std::size_t lane) { return lane < 4 ? lane : 7; });
    }
#endif
    return shuffle(x, [](std::size_t lane) { return lane | (lanes_in_word<T> - 1); });
}

// Fills each block of 2 * Half lanes with the last lane of its left half.
template <std::size_t Half, class T, std::size_t Lanes>
PARSCAN_INLINE constexpr pack<T, Lanes> spread(const pack<T, Lanes>& x) {
    if constexpr (Lanes == 1) {
        return x;
    } else if constexpr (narrow_lanes<T, Lanes>) {
        const auto words = bits_as<std::uint64_t>(last_in_words(x));
        return bits_as<T>(spread<Half / lanes_in_word<T>>(words));
    } else {
        return shuffle(x, [](std::size_t lane) { return lane - lane % (2 * Half) + Half - 1; });
    }
}

template <class T, std::size_t Lanes>
PARSCAN_INLINE constexpr pack<T, Lanes> spread_last(const pack<T, Lanes>& x) {
    return spread<Lanes>(x);
}

// In each block of 2 * Half lanes, the left half of `left` and the right half of `right`.
template <std::size_t Half, class T, std::size_t Lanes>
PARSCAN_INLINE pack<T, Lanes> splice(const pack<T, Lanes>& left, const pack<T, Lanes>& right) {
    if constexpr (narrow_lanes<T, Lanes>) {
        return bits_as<T>(splice<Half / lanes_in_word<T>>(bits_as<std::uint64_t>(left),
                                                          bits_as<std::uint64_t>(right)));
    } else {
        return shuffle(left, right,
                       [](std::size_t lane) { return (lane & Half) != 0 ? Lanes + lane : lane; });
    }
}

// Moves the lanes of each word up by `Count`, and fills the gap from the top of `before`'s word.
template <std::size_t Count, class T, std::size_t Lanes>
PARSCAN_INLINE pack<T, Lanes> shift_in_words(const pack<T, Lanes>& before,
                                             const pack<T, Lanes>& x) {
    constexpr std::size_t bits = 8 * sizeof(T) * Count;
    auto words = bits_as<std::uint64_t>(x);
    words.lanes = (words.lanes << bits) | (bits_as<std::uint64_t>(before).lanes >> (64 - bits));
    return bits_as<T>(words);
}

// The last lane of `before`, then all but the last of `x`.
template <class T, std::size_t Lanes>
PARSCAN_INLINE constexpr pack<T, Lanes> shift_in(const pack<T, Lanes>& before,
                                                 const pack<T, Lanes>& x) {
    if constexpr (Lanes == 1) {
        return before;
    } else if constexpr (narrow_lanes<T, Lanes>) {
        const auto words = shift_in(bits_as<std::uint64_t>(before), bits_as<std::uint64_t>(x));
        return shift_in_words<1>(bits_as<T>(words), x);
    } else {
        return shuffle(before, x, [](std::size_t lane) { return Lanes - 1 + lane; });
    }
}

// The Sklansky network. Each value is "total of a left half + value within the right half", which
// groups floating values alike at every width and never lets a sum fall. Integers may instead
// shift and join within a word, which is cheaper.
template <builtin Op, std::size_t Half = 1, class T, std::size_t Lanes>
PARSCAN_INLINE constexpr pack<T, Lanes> scan_register(const pack<T, Lanes>& x) {
    if constexpr (Half >= Lanes) {
        return x;
    } else if constexpr (std::integral<T> && Half < lanes_in_word<T>) {
        const auto earlier = shift_in_words<Half>(splat<Lanes>(identity<Op, T>()), x);
        return scan_register<Op, 2 * Half>(apply<Op>(earlier, x));
    } else {
        return scan_register<Op, 2 * Half>(splice<Half>(x, apply<Op>(spread<Half>(x), x)));
    }
}

// Continues the network across registers that have each been scanned.
template <builtin Op, std::size_t Half = 1, class T, std::size_t Lanes, std::size_t Registers>
PARSCAN_INLINE constexpr void scan_across(std::array<pack<T, Lanes>, Registers>& group) {
    if constexpr (Half < Registers) {
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < Registers; ++index) {
            if ((index & Half) == 0) continue;
            const std::size_t left = index - index % Half - 1;
            group[index] = apply<Op>(spread_last(group[left]), group[index]);
        }
        scan_across<Op, 2 * Half>(group);
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
