#pragma once

// x = a * x + b over a piece, by composing the maps of a group with the Sklansky network.

#include <parscan/detail/io/source.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/scan/bounded.hpp>
#include <parscan/detail/scan/kernel.hpp>
#include <parscan/detail/simd/lanes.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/simd/sklansky.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// Coefficients are composable if each is zero or has a size from this to 1. Composing such maps
// cannot overflow or amplify an error, and the product of a group's is still a normal double.
inline constexpr double least_composable = 0x1p-120;
// So are slightly larger ones, as long as their growth does not magnify an error.
inline constexpr double most_composable = 1 + 0x1p-7;

inline constexpr std::size_t affine_group = 8;

// The product of any number of coefficients.
template <class T>
struct coefficient_product {
    T value = 1;

    PARSCAN_INLINE void multiply(T factor) { value *= factor; }
    void multiply(const coefficient_product& other) { value *= other.value; }
    [[nodiscard]] T times(T x) const { return value * x; }
};

// Floating ones shrink past the smallest double long before they stop mattering to a large x, so
// the exponent is kept apart. No denormal is ever made.
template <>
struct coefficient_product<double> {
    double value = 1;
    int exponent = 0;
    bool zero = false; // truly, and not by shrinking

    PARSCAN_INLINE void multiply(double factor) {
        zero |= factor == 0;
        value *= factor;
        while (value < 0x1p-60 && value > -0x1p-60 && value != 0) [[unlikely]] {
            exponent -= 60;
            value *= exponent < vanishing ? 0 : 0x1p60;
        }
    }

    void multiply(const coefficient_product& other) {
        const bool either_zero = zero || other.zero;
        exponent = exponent + other.exponent < vanishing ? vanishing : exponent + other.exponent;
        multiply(other.value);
        zero = either_zero;
    }

    // However small it has become, it leaves an infinity one.
    [[nodiscard]] double times(double x) const {
        if (!is_finite(x) && !zero) return __builtin_bit_cast(std::int64_t, value) < 0 ? -x : x;
        double result = value * x;
        for (int left = exponent; left < 0; left += 60) result *= 0x1p-60;
        return result;
    }

    static constexpr int vanishing = -2200; // takes any double to zero
};

// One coefficient for all elements.
template <arithmetic Element>
struct constant_source {
    Element value;

    template <class T, std::size_t Lanes>
    [[nodiscard]] PARSCAN_INLINE pack<T, Lanes> read(std::size_t /*index*/) const {
        return splat<Lanes>(static_cast<T>(value));
    }
    PARSCAN_INLINE void read_ahead(std::size_t /*index*/) const {}
};

// Composes maps x -> first * x + second.
struct vector_affine {
    template <class Pack>
    PARSCAN_INLINE static Pack apply(const pack_pair<Pack, Pack>& map, const Pack& x) {
        return {map.first.lanes * x.lanes + map.second.lanes};
    }

    template <class Pair>
    PARSCAN_INLINE static Pair combine(const Pair& left, const Pair& right) {
        return {vector_multiplies::combine(left.first, right.first), apply(right, left.second)};
    }
};

// Computes in `T`: double, or an unsigned integer. Returns the last x. With `no_output` it
// multiplies `product` by the coefficients instead of writing.
struct affine_kernel {
    template <std::size_t Bytes, class A, class B, class Out, class T>
    PARSCAN_KERNEL_STEP static T run(A a, B b, std::size_t count, Out out, T x,
                                     coefficient_product<T>* product) {
        constexpr std::size_t lanes = lanes_for<vector_multiplies, T, Bytes>;
        coefficient_product<T> factor = *product;
        index_range left{0, count};
        if constexpr (lanes > 1) {
            constexpr std::size_t group = std::floating_point<T> ? affine_group : lanes;
            x = scan_groups<lanes, group / lanes>(a, b, left, out, x, factor);
        }
        x = scan_groups<1, 1>(a, b, left, out, x, factor);
        *product = factor;
        return x;
    }

private:
    template <std::size_t Lanes, std::size_t Registers, class A, class B, class Out, class T>
    PARSCAN_KERNEL_STEP static T scan_groups(const A& a, const B& b, index_range& left, Out out,
                                             T start, coefficient_product<T>& product) {
        pack<T, Lanes> x = splat<Lanes>(start);
        for (; left.size() >= Lanes * Registers; left.begin += Lanes * Registers) {
            registers<T, Lanes, Registers> factors;
            read_group(a, left.begin, factors);
            registers<T, Lanes, Registers> terms;
            read_group(b, left.begin, terms);
            operands<pack_pair<pack<T, Lanes>, pack<T, Lanes>>, Registers> maps;
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < Registers; ++index)
                maps[index] = {factors[index], terms[index]};
            sklansky_scan<vector_affine, Lanes, Registers>(maps);
            const auto whole = spread<Lanes>(maps[Registers - 1]);
            if constexpr (std::same_as<Out, no_output>) {
                product.multiply(lane_at<0>(whole.first));
            } else {
                using result = typename Out::value;
                registers<result, Lanes, Registers> group;
                PARSCAN_UNROLL
                for (std::size_t index = 0; index < Registers; ++index) {
                    group[index] = detail::convert<result>(vector_affine::apply(maps[index], x));
                }
                out.write(left.begin, group);
            }
            x = vector_affine::apply(whole, x);
        }
        return lane_at<0>(x);
    }
};

// Each coefficient as a word whose top bit is set unless it is composable, for a reduction to find.
template <std::floating_point Element, class Source>
struct uncomposable_source {
    Source coefficients;
    Element most;

    template <class Word, std::size_t Lanes>
    [[nodiscard]] PARSCAN_INLINE pack<Word, Lanes> read(std::size_t index) const {
        constexpr Word sign = Word{1} << (8 * sizeof(Word) - 1);
        const auto limit = __builtin_bit_cast(Word, most);
        constexpr Word least = __builtin_bit_cast(Word, static_cast<Element>(least_composable));
        const auto size =
            bits_as<Word>(coefficients.template read<Element, Lanes>(index)).lanes & ~sign;
        // Each difference has its top bit set where it is negative.
        return {(limit - size) | ((size - least) & (0 - size))};
    }
    PARSCAN_INLINE void read_ahead(std::size_t index) const { coefficients.read_ahead(index); }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
