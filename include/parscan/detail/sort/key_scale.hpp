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

    explicit key_scale(const key_statistics<word>& keys) : varying_(keys.varying) {
        const word spread = keys.spread();
        if (bit_length(spread) < bit_length(varying_)) {
            origin_ = keys.least;
            varying_ = bits_up_to(spread) >> std::countr_zero(varying_)
                                                 << std::countr_zero(varying_);
        }
    }

    // The leading bits of a floating key's rank are its exponent, and most keys often share a few
    // exponents. If a sample shows that, this measures the keys in fixed point instead.
    template <class Keys>
    key_scale(const key_statistics<word>& keys, [[maybe_unused]] Keys first,
              [[maybe_unused]] std::size_t size)
        : key_scale(keys) {
        if constexpr (std::floating_point<Key>) {
            constexpr std::size_t sample = tuning::exponent_sample;
            const word largest = std::max(exponent(keys.least), exponent(keys.most));
            if (largest == infinity_bits<Key> >> fraction_bits) return;
            std::size_t close = 0;
            for (std::size_t index = 0; index < sample; ++index) {
                const word rank = rank_of(*detail::advanced(first, size / sample * index));
                close += exponent(rank) + tuning::close_exponents > largest ? 1U : 0U;
            }
            if (close < sample / 2) return;
            linear_ = true;
            largest_exponent_ = largest;
            origin_ = fixed_point(keys.least);
            varying_ = bits_up_to(fixed_point(keys.most) - origin_);
        }
    }

    // The bits in which measures may differ.
    [[nodiscard]] std::uint64_t varying() const { return varying_; }

    // Whether it measures in fixed point, where unequal keys may have equal measures.
    [[nodiscard]] bool linear() const { return std::floating_point<Key> && linear_; }

    template <bool Linear>
    [[nodiscard]] PARSCAN_INLINE word measure(Key key) const {
        if constexpr (Linear && std::floating_point<Key>) {
            return fixed_point(rank_of(key)) - origin_;
        }
        return static_cast<word>(rank_of(key) - origin_);
    }

    word operator()(Key key) const { return linear() ? measure<true>(key) : measure<false>(key); }

private:
    static constexpr word top = 8 * sizeof(Key) - 1;
    static constexpr word sign = word{1} << top;
    static constexpr word fraction_bits = std::numeric_limits<Key>::digits - 1;

    static std::uint64_t bits_up_to(std::uint64_t value) {
        return UINT64_MAX >> std::countl_zero(value);
    }

    // All ones for the rank of a negative key, else zero.
    PARSCAN_INLINE static word negative(word rank) { return (rank >> top) - 1; }

    PARSCAN_INLINE static word magnitude(word rank) {
        return ((rank + negative(rank)) ^ negative(rank)) & ~sign;
    }

    PARSCAN_INLINE static word exponent(word rank) { return magnitude(rank) >> fraction_bits; }

    // In integers, so that every pass finds the same value whatever the compiler's flags.
    [[nodiscard]] PARSCAN_INLINE word fixed_point(word rank) const {
        const word significand = (magnitude(rank) << (top - fraction_bits) | sign) >> 1;
        const word shift = largest_exponent_ - exponent(rank);
        return (significand >> (shift < top ? shift : top) | sign) ^ negative(rank);
    }

    std::uint64_t varying_;
    word origin_ = 0;
    word largest_exponent_ = 0;
    bool linear_ = false;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
