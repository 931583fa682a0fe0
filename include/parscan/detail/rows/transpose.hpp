#pragma once

// Moves words between rows in memory and columns.

#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/simd/opaque.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/simd/processor.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <cstddef>
#include <cstring>

namespace parscan::detail::inline PARSCAN_TARGET {

// A transposition takes this much of each row at a time. Every instruction set shuffles quickly
// within so many bytes, and std::vector aligns its elements to them.
inline constexpr std::size_t unit_bytes = 16;

template <class Word>
inline constexpr std::size_t words_in_unit = unit_bytes / sizeof(Word);

// Or the compiler keeps a pointer for each row, and runs out of registers.
template <class Byte>
PARSCAN_INLINE Byte* opaque_address(Byte*& place) {
    make_opaque(place);
    return place;
}

// Fills a register with the units that lie `apart` bytes from each other.
template <class Word, std::size_t Lanes>
PARSCAN_KERNEL_STEP void load_units(const unsigned char* from, std::ptrdiff_t apart,
                                    pack<Word, Lanes>& x) {
    if constexpr (sizeof x > unit_bytes)
        gather_units(x, from, apart);
    else
        std::memcpy(&x.lanes, from, sizeof x);
}

template <class Word, std::size_t Lanes>
PARSCAN_KERNEL_STEP void store_units(unsigned char* to, std::ptrdiff_t apart,
                                     const pack<Word, Lanes>& x) {
    if constexpr (sizeof x > unit_bytes)
        scatter_units(x, to, apart);
    else
        std::memcpy(to, &x.lanes, sizeof x);
}

// Transposes the square of words that each unit of the registers makes.
template <std::size_t Round = 1, class Word, std::size_t Lanes, std::size_t Side>
PARSCAN_KERNEL_STEP void transpose_units(registers<Word, Lanes, Side>& square) {
    if constexpr (Round < Side) {
        registers<Word, Lanes, Side> mixed;
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < Side / 2; ++index) {
            mixed[2 * index] =
                shuffle(square[index], square[index + Side / 2], [](std::size_t lane) {
                    return lane % 2 * Lanes + lane / Side * Side + lane % Side / 2;
                });
            mixed[2 * index + 1] =
                shuffle(square[index], square[index + Side / 2], [](std::size_t lane) {
                    return lane % 2 * Lanes + lane / Side * Side + lane % Side / 2 + Side / 2;
                });
        }
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < Side; ++index) square[index] = mixed[index];
        transpose_units<2 * Round>(square);
    }
}

// Reads a unit from each row. Word j of the rows goes to `to[j * pitch]`.
template <std::size_t Bytes, class Word>
PARSCAN_KERNEL_STEP void rows_to_columns(const unsigned char* from, std::ptrdiff_t row_bytes,
                                         word_lanes<Word>* to, std::size_t pitch = 1) {
    constexpr std::size_t lanes = row_lanes<Word, Bytes>;
    constexpr std::size_t side = smaller(words_in_unit<Word>, lanes);
    for (std::size_t word = 0; word < words_in_unit<Word>;
         word += side, from += side * sizeof(Word)) {
        PARSCAN_UNROLL
        for (std::size_t row = 0; row < row_count; row += lanes) {
            registers<Word, lanes, side> square;
            const unsigned char* place = from + as_signed(row) * row_bytes;
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < side; ++index, place += row_bytes)
                load_units(opaque_address(place), as_signed(side) * row_bytes, square[index]);
            transpose_units(square);
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < side; ++index)
                store(to[(word + index) * pitch].lanes + row, square[index]);
        }
    }
}

template <std::size_t Bytes, class Word>
PARSCAN_KERNEL_STEP void columns_to_rows(const word_lanes<Word>* from, unsigned char* to,
                                         std::ptrdiff_t row_bytes, std::size_t pitch = 1) {
    constexpr std::size_t lanes = row_lanes<Word, Bytes>;
    constexpr std::size_t side = smaller(words_in_unit<Word>, lanes);
    for (std::size_t word = 0; word < words_in_unit<Word>;
         word += side, to += side * sizeof(Word)) {
        PARSCAN_UNROLL
        for (std::size_t row = 0; row < row_count; row += lanes) {
            registers<Word, lanes, side> square;
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < side; ++index)
                square[index] = load<Word, lanes>(from[(word + index) * pitch].lanes + row);
            transpose_units(square);
            unsigned char* place = to + as_signed(row) * row_bytes;
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < side; ++index, place += row_bytes)
                store_units(opaque_address(place), as_signed(side) * row_bytes, square[index]);
        }
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
