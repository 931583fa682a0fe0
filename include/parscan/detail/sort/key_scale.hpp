#pragma once

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/sort/key_order.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace parscan::detail::inline PARSCAN_TARGET {

// Maps keys to unsigned integers, their measures, that have the same order and whose leading bits
// tell most keys apart. Ranks alone do not: those of -1 and 0 differ in every bit.
template <arithmetic Key>
class key_scale {
public:
    using word = unsigned_of_size<sizeof(Key)>;

    static constexpr bool may_be_inexact = sizeof(Key) >= 4;

    explicit key_scale(const key_statistics<word>& keys) : varying_(keys.varying) {
        const word spread = keys.spread();
        if (bit_length(spread) < bit_length(varying_)) {
            origin_ = keys.least;
            varying_ = bits_up_to(spread) >> std::countr_zero(varying_)
                                                 << std::countr_zero(varying_);
        }
    }

    // The leading bits of a floating key's rank are its exponent, and most keys often share a few
    // exponents. If a sample shows that, this measures the keys in fixed point instead. Integers
    // have the opposite trouble if most are far below the largest, and are then measured by their
    // logarithm.
    template <class Keys>
    key_scale(const key_statistics<word>& keys, [[maybe_unused]] Keys first,
              [[maybe_unused]] std::size_t size)
        : key_scale(keys) {
        if constexpr (std::floating_point<Key>) {
            constexpr std::size_t sample = tuning::exponent_sample;
            const word least = bits_of(keys.least);
            const word most = bits_of(keys.most);
            const word largest = std::max(exponent(least), exponent(most));
            if (largest == infinity_bits<Key> >> fraction_bits) return;
            std::size_t close = 0;
            for (std::size_t index = 0; index < sample; ++index) {
                const auto bits =
                    __builtin_bit_cast(word, *detail::advanced(first, size / sample * index));
                close += exponent(bits) + tuning::close_exponents > largest ? 1U : 0U;
            }
            if (close < sample / 2) return;
            inexact_ = true;
            largest_exponent_ = largest;
            origin_ = fixed_point(least);
            varying_ = bits_up_to(fixed_point(most) - origin_);
        } else if constexpr (may_be_inexact) {
            constexpr std::size_t sample = tuning::exponent_sample;
            const word low = keys.spread() >> tuning::close_exponents;
            if (size < tuning::least_skewed_keys || low >> tuning::most_digit_bits == 0) return;
            std::size_t close = 0;
            for (std::size_t index = 0; index < sample; ++index)
                close += rank_of(*detail::advanced(first, size / sample * index)) - keys.least < low
                             ? 1U
                             : 0U;
            if (close < sample / 2) return;
            inexact_ = true;
            origin_ = keys.least;
            varying_ = bits_up_to(logarithm(keys.spread()));
        }
    }

    // The bits in which measures may differ.
    [[nodiscard]] std::uint64_t varying() const { return varying_; }

    // Whether unequal keys may have equal measures.
    [[nodiscard]] bool inexact() const { return may_be_inexact && inexact_; }

    template <bool Inexact>
    [[nodiscard]] PARSCAN_INLINE word measure(Key key) const {
        if constexpr (Inexact && std::floating_point<Key>) {
            return fixed_point(__builtin_bit_cast(word, key)) - origin_;
        } else if constexpr (Inexact && may_be_inexact) {
            return logarithm(rank_of(key) - origin_);
        }
        return static_cast<word>(rank_of(key) - origin_);
    }

    word operator()(Key key) const { return inexact() ? measure<true>(key) : measure<false>(key); }

private:
    static constexpr word top = 8 * sizeof(Key) - 1;
    static constexpr word sign = word{1} << top;
    static constexpr word fraction_bits = std::numeric_limits<Key>::digits - 1;

    static std::uint64_t bits_up_to(std::uint64_t value) {
        return UINT64_MAX >> std::countl_zero(value);
    }

    // The bits of a key that has this rank.
    static word bits_of(word rank) { return rank < sign ? 0 - rank : rank ^ sign; }

    PARSCAN_INLINE static word exponent(word bits) { return (bits & ~sign) >> fraction_bits; }

    // The place of the highest bit, and then the bits after it.
    PARSCAN_INLINE static word logarithm(word value) {
        constexpr int place_bits = std::popcount(top);
        const auto zeros = static_cast<word>(std::countl_zero(value | 1));
        return (top - zeros) << (top + 1 - place_bits) | value << zeros << 1 >> place_bits;
    }

    // In integers, so that every pass finds the same value whatever the compiler's flags.
    [[nodiscard]] PARSCAN_INLINE word fixed_point(word bits) const {
        const word significand = (bits << (top - fraction_bits) | sign) >> 1;
        const word shift = largest_exponent_ - exponent(bits);
        const word below_zero = 0 - static_cast<word>(bits > sign);
        return (significand >> (shift < top ? shift : top) | sign) ^ below_zero;
    }

    std::uint64_t varying_;
    word origin_ = 0;
    word largest_exponent_ = 0;
    bool inexact_ = false;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
