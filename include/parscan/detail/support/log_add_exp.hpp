#pragma once

// log(exp(a) + exp(b)) in arithmetic alone, which a compiler can make vector code of.

#include <parscan/detail/support/choose.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace parscan::detail {

template <std::size_t Power, class T>
PARSCAN_INLINE constexpr T squared_up_to(T x) {
    if constexpr (Power == 1)
        return x;
    else
        return squared_up_to<Power / 2>(x * x);
}

// The sum of Series::at(First + i) * x^i for i below `Count`, by Estrin's scheme. That has a short
// chain of dependent operations, which is what a scan waits for.
template <class Series, std::size_t Count, std::size_t First = 0, class T>
PARSCAN_INLINE constexpr T polynomial(T x) {
    if constexpr (Count == 1) {
        constexpr auto coefficient = static_cast<T>(Series::at(First));
        return coefficient;
    } else {
        constexpr std::size_t half = std::bit_floor(Count - 1);
        return polynomial<Series, half, First>(x) +
               squared_up_to<half>(x) * polynomial<Series, Count - half, First + half>(x);
    }
}

struct exp_series {
    static constexpr long double at(std::size_t power) {
        return power == 0 ? 1 : at(power - 1) / static_cast<long double>(power);
    }
};

// (atanh(s) / s - 1) / z, in z = s * s.
struct atanh_series {
    static constexpr long double at(std::size_t power) {
        return 1.0L / static_cast<long double>(2 * power + 3);
    }
};

template <ieee_number T>
PARSCAN_INLINE constexpr T power_of_half(ieee_bits<T> exponent) {
    using limits = std::numeric_limits<T>;
    return __builtin_bit_cast(T, (limits::max_exponent - 1 - exponent) << (limits::digits - 1));
}

// The two parts of log(2). The product of the first with an exponent is exact.
template <ieee_number T>
inline constexpr T ln2_high = static_cast<T>(0x1.62e4p-1);
template <ieee_number T>
inline constexpr T ln2_low = static_cast<T>(1.42860682030941723212e-6L);

// Adding this to a small number leaves the nearest integer in the lowest bits.
template <ieee_number T>
inline constexpr T rounder = 1 / std::numeric_limits<T>::epsilon();

// That integer. AVX2 cannot convert one of 64 bits, but a compiler that may regroup would undo the
// subtraction.
template <ieee_number T>
PARSCAN_INLINE constexpr T integer_in(T shifted) {
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
    return static_cast<T>(
        static_cast<std::int32_t>(__builtin_bit_cast(ieee_bits<T>, shifted) & 0xFFF));
#else
    return shifted - rounder<T>;
#endif
}

// exp(-x - error), for x from zero to where that underflows.
template <ieee_number T>
PARSCAN_INLINE constexpr T exp_minus(T x, T error = 0) {
    const T shifted = x * static_cast<T>(1.4426950408889634) + rounder<T>;
    const ieee_bits<T> halvings = __builtin_bit_cast(ieee_bits<T>, shifted) & 0xFFF;
    const T count = integer_in(shifted);
    const T rest = (count * ln2_high<T> - x) + (count * ln2_low<T> - error);
    const T scale = power_of_half<T>(halvings / 2) * power_of_half<T>(halvings - halvings / 2);
    constexpr std::size_t terms = sizeof(T) == 8 ? 13 : 7;
    return scale * (1 + rest * polynomial<exp_series, terms, 1>(rest));
}

// log(1 + t) = 2 atanh(s), and 2s = t - st. The larger t is, the more `Terms` it takes.
template <std::size_t Terms, ieee_number T>
PARSCAN_INLINE constexpr T log_one_plus_small(T t) {
    const T s = t / (2 + t);
    // A floor under z keeps its powers from underflowing.
    constexpr T least = std::numeric_limits<T>::epsilon() / 64;
    const T z = s * s + least;
    return t - s * (t - 2 * z * polynomial<atanh_series, Terms>(z));
}

// For a finite t that is not negative. 1 + t is first halved until it is less than the root of 2.
template <ieee_number T>
PARSCAN_INLINE constexpr T log_one_plus(T t) {
    using bits = ieee_bits<T>;
    constexpr auto half_root = __builtin_bit_cast(bits, static_cast<T>(0.7071067811865476));
    const bits halvings =
        (__builtin_bit_cast(bits, 1 + t) - half_root) >> (std::numeric_limits<T>::digits - 1);
    const T scale = power_of_half<T>(halvings);
    const T count =
        integer_in(__builtin_bit_cast(T, __builtin_bit_cast(bits, rounder<T>) | halvings));
    constexpr std::size_t terms = sizeof(T) == 8 ? 9 : 4;
    const T rest = log_one_plus_small<terms>(t * scale + (scale - 1));
    return count * ln2_high<T> + (count * ln2_low<T> + rest);
}

template <ieee_number T>
PARSCAN_INLINE constexpr T log_of_exp_sum(T a, T b) {
    constexpr T most = std::numeric_limits<T>::max();
    // `b` is made finite, or two infinities would raise a flag.
    const bool finite = magnitude_of(b) < most;
    const T gap = magnitude_of(a - choose(finite, b, T{0}));
    const T high = choose(a > b, a, b);
    // Beyond this gap the lesser adds nothing. Subnormal numbers are made only where they show.
    const T reach = choose(magnitude_of(high) > T{0x1p-20}, T{sizeof(T) == 8 ? 60 : 40},
                           T{sizeof(T) == 8 ? 746 : 104});
    const bool adds = gap < choose(finite, reach, T{0});
    const T rounded = choose(adds, gap, T{0});
    const T error = choose(adds, high, T{0}) - (rounded + choose(adds, choose(a > b, b, a), T{0}));
    constexpr std::size_t terms = sizeof(T) == 8 ? 15 : 6;
    const T rise = log_one_plus_small<terms>(exp_minus(rounded, error));
    return choose(adds, high + rise, choose(is_nan(a), a, high));
}

PARSCAN_INLINE long double log_of_exp_sum(long double a, long double b) {
#if defined(PARSCAN_GNU)
    const long double gap = a == b ? 0 : __builtin_fabsl(a - b);
    return (a > b ? a : b) + __builtin_log1pl(__builtin_expl(-gap));
#else
    return log_of_exp_sum(static_cast<double>(a), static_cast<double>(b));
#endif
}

} // namespace parscan::detail
