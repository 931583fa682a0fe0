#pragma once

// Moves between the lanes of a register, each put so that compilers find the short instructions.

#include <parscan/kernel/instruction_set.hpp>
#include <parscan/kernel/pack.hpp>
#include <parscan/support/compiler.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

// Fills each block of 2 * Half lanes with the last lane of its left half.
template <std::size_t Half, class T, std::size_t Lanes>
PARSCAN_INLINE constexpr pack<T, Lanes> spread(const pack<T, Lanes>& x) {
    if constexpr (Lanes == 1) {
        return x;
    } else {
        return shuffle(x, [](std::size_t lane) { return lane - lane % (2 * Half) + Half - 1; });
    }
}

template <class T, std::size_t Lanes>
PARSCAN_INLINE constexpr pack<T, Lanes> spread_last(const pack<T, Lanes>& x) {
    return spread<Lanes>(x);
}

#if defined(PARSCAN_X86_VECTORS)
// Replaces the lanes of `x` whose bit is set. The compiler folds this into the instruction that
// made `other`, provided that it cannot see the bits and turn them into a shuffle.
template <std::floating_point T, std::size_t Lanes>
PARSCAN_AVX512 inline void merge_lanes(pack<T, Lanes>& x, unsigned bits,
                                       const pack<T, Lanes>& other) {
    auto mask = static_cast<unsigned_of_size<Lanes / 8>>(bits);
    asm("" : "+r"(mask));
#if defined(__clang__)
    if constexpr (Lanes == 16) x.lanes = __builtin_ia32_selectps_512(mask, other.lanes, x.lanes);
    if constexpr (Lanes == 8) x.lanes = __builtin_ia32_selectpd_512(mask, other.lanes, x.lanes);
#else
    if constexpr (Lanes == 16) x.lanes = __builtin_ia32_blendmps_512_mask(x.lanes, other.lanes, mask);
    if constexpr (Lanes == 8) x.lanes = __builtin_ia32_blendmpd_512_mask(x.lanes, other.lanes, mask);
#endif
}
#endif

// In each block of 2 * Half lanes, the left half of `left` and the right half of `right`.
template <std::size_t Half, class T, std::size_t Lanes>
PARSCAN_INLINE pack<T, Lanes> splice(const pack<T, Lanes>& left, const pack<T, Lanes>& right) {
    if constexpr (sizeof(left) == 64) {
        constexpr unsigned right_halves = 0xffffU / ((1U << Half) + 1) << Half;
        pack<T, Lanes> merged = left;
        merge_lanes(merged, right_halves, right);
        return merged;
    } else {
        return shuffle(left, right,
                       [](std::size_t lane) { return (lane & Half) != 0 ? Lanes + lane : lane; });
    }
}

// The last `Count` lanes of `before`, then the first lanes of `x`.
template <std::size_t Count, class T, std::size_t Lanes>
PARSCAN_INLINE constexpr pack<T, Lanes> shift_in(const pack<T, Lanes>& before,
                                                 const pack<T, Lanes>& x) {
    [[maybe_unused]] constexpr std::size_t bytes = Count * sizeof(T);
    if constexpr (Count == Lanes) {
        return before;
#if defined(PARSCAN_X86_VECTORS)
    } else if constexpr (bytes > sizeof(T) && sizeof(T) < 8) {
        using word = unsigned_of_size<2 * sizeof(T)>;
        return bits_as<T>(shift_in<Count / 2>(bits_as<word>(before), bits_as<word>(x)));
    } else if constexpr (sizeof(x) == 16 && bytes < 8) {
        // SSE2 can shift a whole register, but not one into another.
        using word = pack<unsigned_of_size<sizeof(T)>, Lanes>;
        const auto low = shuffle(bits_as<unsigned_of_size<sizeof(T)>>(before), word{},
                                 [](std::size_t lane) { return Lanes - Count + lane; });
        const auto high = shuffle(word{}, bits_as<unsigned_of_size<sizeof(T)>>(x),
                                  [](std::size_t lane) { return Lanes - Count + lane; });
        return bits_as<T>(word{low.lanes | high.lanes});
    } else if constexpr (sizeof(x) == 32 && bytes < 16) {
        // AVX2 shifts only within each half of a register.
        constexpr std::size_t block = Lanes / 2;
        return shuffle(shift_in<block>(before, x), x, [](std::size_t lane) {
            return lane % block < Count ? lane + block - Count : Lanes + lane - Count;
        });
    } else if constexpr (bytes < 4) {
        // AVX-512 moves single bytes freely only on its newer processors.
        const auto words = bits_as<std::uint32_t>(x);
        const auto earlier = shift_in<1>(bits_as<std::uint32_t>(before), words);
        return bits_as<T>(
            decltype(words){words.lanes << (8 * bytes) | earlier.lanes >> (32 - 8 * bytes)});
#endif
    } else {
        return shuffle(before, x, [](std::size_t lane) { return Lanes - Count + lane; });
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
