#pragma once

// Choices without a branch. A compiler makes no vector code of floating arithmetic that it has
// moved into a branch, as that arithmetic could trap.

#include <parscan/detail/support/compiler.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace parscan::detail {

template <class T>
concept ieee_number = std::same_as<T, float> || std::same_as<T, double>;

template <ieee_number T>
using ieee_bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

// These are written out because there is no infinity under -ffinite-math-only.
template <ieee_number T>
inline constexpr auto infinity_bits =
    static_cast<ieee_bits<T>>(sizeof(T) == 4 ? 0x7f800000 : 0x7ff0000000000000);

template <ieee_number T>
PARSCAN_INLINE constexpr T magnitude_of(T x) {
    return __builtin_bit_cast(T, __builtin_bit_cast(ieee_bits<T>, x) & ~ieee_bits<T>{0} >> 1);
}

template <class T>
PARSCAN_INLINE constexpr T choose(bool first, const T& one, const T& other) {
    if constexpr (ieee_number<T>) {
        const auto mask = ieee_bits<T>{0} - ieee_bits<T>{first};
        return __builtin_bit_cast(T, (__builtin_bit_cast(ieee_bits<T>, one) & mask) |
                                         (__builtin_bit_cast(ieee_bits<T>, other) & ~mask));
    } else if constexpr (std::integral<T> && sizeof(T) >= sizeof(int)) {
        return other ^ ((one ^ other) & (T{0} - T{first}));
    } else {
        return first ? one : other;
    }
}

// Where the compiler may assume that there are no NaNs, the bits still tell.
template <class T>
PARSCAN_INLINE constexpr bool is_nan(const T& x) {
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
    if constexpr (ieee_number<T>) {
        return __builtin_bit_cast(ieee_bits<T>, x) << 1 > infinity_bits<T> << 1;
    }
#endif
    if constexpr (std::equality_comparable<T>)
        return x != x; // NOLINT(misc-redundant-expression)
    else
        return false;
}

} // namespace parscan::detail
