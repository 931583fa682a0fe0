#pragma once

// Evaluates a predicate on each element of a piece, and packs the results into a bitmask.

#include <parscan/detail/compaction/bit_iterator.hpp>
#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/io/input.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/simd/processor.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// The results are first written as bytes, 0 or 0xff, which compilers can vectorise.
struct flags : scratch<std::uint8_t, bitmask::capacity + bitmask::word_bits> {
    static constexpr std::uint8_t set = 0xff;
};

struct pack_flags_kernel {
    template <std::size_t Bytes>
    PARSCAN_INLINE static void run(std::uint8_t* bytes, std::size_t size, bitmask* packed) {
        constexpr std::size_t step = x86_vectors && Bytes != 0 ? 16 : 8;
        std::size_t count = 0;
        packed->words = {};
        if (size % bitmask::word_bits != 0) std::memset(bytes + size, 0, bitmask::word_bits);
        for (std::size_t first = 0; first < size; first += bitmask::word_bits) {
            std::uint64_t word = 0;
            PARSCAN_UNROLL
            for (std::size_t bit = 0; bit < bitmask::word_bits; bit += step) {
                word |= top_bits<step>(bytes + first + bit) << bit;
            }
            packed->words[first / bitmask::word_bits] = word;
            count += static_cast<std::size_t>(std::popcount(word));
        }
        packed->count = count;
    }

private:
    template <std::size_t Count>
    PARSCAN_INLINE static std::uint64_t top_bits(const std::uint8_t* bytes) {
        if constexpr (Count == 16) {
            return top_bits_of_16(load<char, Count>(bytes));
        } else {
            // Byte i keeps only bit i, and the multiplication adds up all bytes in the top one.
            constexpr auto own_bits = std::bit_cast<std::uint64_t>(
                std::array<std::uint8_t, 8>{1, 2, 4, 8, 16, 32, 64, 128});
            std::uint64_t word = 0;
            std::memcpy(&word, bytes, sizeof word);
            return (word & own_bits) * 0x0101010101010101 >> 56;
        }
    }
};

// Comparing numbers for equality runs no user code, so it may use the widest vectors.
template <class Input>
inline constexpr bool compares_numbers = false;
template <class Operand, class Number>
inline constexpr bool compares_numbers<input<std::equal_to<Operand>, Number*, Number*>> =
    vector_element<std::remove_const_t<Number>> &&
    (std::is_void_v<Operand> || std::same_as<const Operand, const Number>);

template <bool Wanted>
struct equality_kernel {
    template <std::size_t Bytes, class Number>
    PARSCAN_INLINE static void run(const Number* left, const Number* right, std::size_t size,
                                   std::size_t ahead, bitmask* packed) {
        flags bytes;
        for_blocks<bitmask::word_bits>(
            size, [&](std::size_t first, auto count) PARSCAN_INLINE_LAMBDA {
                prefetch_elements(left, {first + ahead, first + ahead + count});
                for (std::size_t index = 0; index < count; ++index) {
                    const bool equal = std::equal_to<>{}(left[first + index], right[first + index]);
                    bytes.values[first + index] = equal == Wanted ? flags::set : 0;
                }
            });
        pack_flags_kernel::run<Bytes>(bytes.values, size, packed);
    }
};

// Sets the bit of each element of `range` for which the predicate returns `Wanted`. The input has
// `size` elements, and `Backwards` says that the next piece is the one before this.
template <bool Wanted, bool Backwards = false, class Input>
void evaluate_predicate(Input& predicate, index_range range, std::size_t size, bitmask& selected) {
    const std::size_t distance = prefetch_distance<int, compares_numbers<Input>>(size);
    const std::size_t ahead = Backwards ? 0 - distance : distance;
    if constexpr (compares_numbers<Input>) {
        const auto* const left = predicate.template position<0>() + range.begin;
        const auto* const right = predicate.template position<1>() + range.begin;
        dispatch<equality_kernel<Wanted>>(left, right, range.size(), ahead, &selected);
    } else if constexpr (tests_bits<Input>) {
        const auto first = detail::advanced(predicate.position(), range.begin);
        dispatch<load_bits_kernel>(first.words(),
                                   index_range{first.bit(), first.bit() + range.size()}, &selected);
        // The predicate sees only values that the piece has.
        const bool ones =
            selected.count != 0 && detail::call_as<bool>(predicate.function(), true) == Wanted;
        const bool zeros = selected.count != range.size() &&
                           detail::call_as<bool>(predicate.function(), false) == Wanted;
        if (ones == zeros) selected = {};
        if (zeros) selected = selected.inverted(range.size());
    } else {
        predicate.prefetch(piece{range, ahead}.later());
        flags bytes;
        visit_buffer(bytes.values, range.size(),
                     [next = predicate.from(range.begin)](std::uint8_t& flag) mutable {
                         flag = static_cast<bool>(*next) == Wanted ? flags::set : 0;
                         ++next;
                     });
        dispatch<pack_flags_kernel>(+bytes.values, range.size(), &selected);
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
