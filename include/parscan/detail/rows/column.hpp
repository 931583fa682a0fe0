#pragma once

// A column holds one value from each of the rows that are scanned side by side.

#include <parscan/detail/io/function.hpp>
#include <parscan/detail/rows/fields.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

using tuning::row_count;

// A value that can be scanned in rows. Numbers of more than 8 bytes gain nothing from them.
template <class T>
concept row_value =
    is_plain_data<T>() && !std::is_empty_v<T> && sizeof(T) <= tuning::most_row_value_bytes &&
    (alignof(T) <= 8 || !real<scalar_of<T>>);

// The same word of each row's value, which vector registers load whole.
template <class Word>
struct alignas(smaller(row_count * sizeof(Word), tuning::cache_line)) word_lanes {
    operands<Word, row_count> lanes;
};

template <class T>
using word_of = unsigned_of_size<word_bytes_of<T>()>;

template <class T>
inline constexpr std::size_t words_in = sizeof(T) / word_bytes_of<T>();

template <class Field, class T>
PARSCAN_INLINE std::size_t shift_of(std::size_t offset) {
    const std::size_t byte = offset % sizeof(word_of<T>);
    return 8 * (std::endian::native == std::endian::little
                    ? byte
                    : sizeof(word_of<T>) - sizeof(Field) - byte);
}

// A field is accessed in its own type. GCC then resolves a choice between two whole values.
template <class Field>
struct any_place {
    using type [[gnu::may_alias, gnu::aligned(1)]] = Field;
};

// Makes a value of the words that `word(index)` gives.
template <class T, class Words>
PARSCAN_INLINE T from_words(const Words& word) {
    union storage {
        PARSCAN_INLINE storage() {} // NOLINT(*-use-equals-default): no `T` is constructed
        T value;
    } made;
    const auto* const start = &reinterpret_cast<unsigned char&>(made.value);
    for_each_field(made.value, [&]<class Field>(std::type_identity<Field>,
                                                unsigned char* place) PARSCAN_INLINE_LAMBDA {
        const auto offset = static_cast<std::size_t>(place - start);
        const auto bits = word(offset / sizeof(word_of<T>)) >> shift_of<Field, T>(offset);

        if constexpr (std::same_as<Field, bool>) {
            *reinterpret_cast<bool*>(place) = (bits & UINT8_MAX) != 0;
        } else {
            *reinterpret_cast<typename any_place<Field>::type*>(place) =
                __builtin_bit_cast(Field, static_cast<unsigned_of_size<sizeof(Field)>>(bits));
        }
    });
    return std::as_const(made.value);
}

template <class T>
PARSCAN_INLINE void clear_padding([[maybe_unused]] T& value) {
#if defined(__GNUC__) && !defined(__clang__)
    if constexpr (std::is_trivially_copyable_v<T>) __builtin_clear_padding(std::addressof(value));
#endif
}

// Stores the words of a value in the places that `word(index)` gives.
template <class T, class Words, std::size_t... Index>
PARSCAN_INLINE void to_words(T value, const Words& word, std::index_sequence<Index...> /*words*/) {
    using word_type = word_of<T>;
    operands<word_type, words_in<T>> words{};
    clear_padding(value);
    const auto* const start = &reinterpret_cast<unsigned char&>(value);
    for_each_field(value, [&]<class Field>(std::type_identity<Field>,
                                           const unsigned char* place) PARSCAN_INLINE_LAMBDA {
        const auto offset = static_cast<std::size_t>(place - start);
        word_type bits = 0;
        if constexpr (std::same_as<Field, bool>) {
            bits = *reinterpret_cast<const bool*>(place) ? 1 : 0;
        } else {
            const Field field = *reinterpret_cast<const typename any_place<Field>::type*>(place);
            bits = __builtin_bit_cast(unsigned_of_size<sizeof(Field)>, field);
        }
        words[offset / sizeof(word_type)] |=
            static_cast<word_type>(bits << shift_of<Field, T>(offset));
    });
    ((word(Index) = words[Index]), ...);
}

// With `Interleaved`, the values lie as in an array.
template <class T, bool Interleaved = false>
struct column {
    operands<word_lanes<word_of<T>>, words_in<T>> words;

    PARSCAN_INLINE T operator[](std::size_t row) const {
        return from_words<T>([&](std::size_t index)
                                 PARSCAN_INLINE_LAMBDA { return words[index].lanes[row]; });
    }

    PARSCAN_INLINE void set(std::size_t row, const T& value) {
        to_words(
            value,
            [&](std::size_t index)
                PARSCAN_INLINE_LAMBDA -> auto& { return words[index].lanes[row]; },
            std::make_index_sequence<words_in<T>>{});
    }
};

template <class T>
struct alignas(column<T>) column<T, true> {
    operands<word_of<T>, words_in<T> * row_count> words;

    PARSCAN_INLINE T operator[](std::size_t row) const {
        return from_words<T>([&](std::size_t index) PARSCAN_INLINE_LAMBDA {
            return words[row * words_in<T> + index];
        });
    }

    PARSCAN_INLINE void set(std::size_t row, const T& value) {
        to_words(
            value,
            [&](std::size_t index)
                PARSCAN_INLINE_LAMBDA -> auto& { return words[row * words_in<T> + index]; },
            std::make_index_sequence<words_in<T>>{});
    }
};

template <class Word, std::size_t Bytes>
inline constexpr std::size_t row_lanes = smaller(lanes_in<Word, Bytes>, row_count);

// All bits are set in the lanes of the rows that are chosen.
template <class T, std::size_t Bytes>
using row_mask =
    registers<word_of<T>, row_lanes<word_of<T>, Bytes>, row_count / row_lanes<word_of<T>, Bytes>>;

// A column that stays in registers from one step of a loop to the next.
template <class T, std::size_t Bytes>
struct column_registers {
    static constexpr std::size_t lanes = row_lanes<word_of<T>, Bytes>;
    static constexpr std::size_t each = row_count / lanes; // registers for a word
    static constexpr std::size_t count = words_in<T> * each;

    registers<word_of<T>, lanes, count> packs;

    // `place` has a column, or an array of as many values.
    PARSCAN_KERNEL_STEP void read_at(const void* place) {
        if constexpr (lanes == 1) {
            std::memcpy(packs, place, sizeof packs);
        } else {
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < count; ++index)
                packs[index] =
                    load<word_of<T>, lanes>(static_cast<const word_of<T>*>(place) + index * lanes);
        }
    }

    PARSCAN_KERNEL_STEP void write_at(void* place) const {
        if constexpr (lanes == 1) {
            std::memcpy(place, packs, sizeof packs);
        } else {
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < count; ++index)
                store(static_cast<word_of<T>*>(place) + index * lanes, packs[index]);
        }
    }

    PARSCAN_KERNEL_STEP void read(const column<T>& from) { read_at(&from); }
    PARSCAN_KERNEL_STEP void write(column<T>& to) const { write_at(&to); }

    // Takes the chosen rows from `other`.
    PARSCAN_KERNEL_STEP void merge(const row_mask<T, Bytes>& chosen,
                                   const column_registers& other) {
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < count; ++index) {
            auto& own = packs[index].lanes;
            // AVX2 blends by sign bits in one instruction. AVX-512 does these bit operations in
            // one.
            if constexpr (sizeof own == 32)
                own = bits_as<std::make_signed_t<word_of<T>>>(chosen[index % each]).lanes < 0
                          ? other.packs[index].lanes
                          : own;
            else
                own ^= (own ^ other.packs[index].lanes) & chosen[index % each].lanes;
        }
    }
};

// A copy of the values at `place`. Its words may not alias them, but the registers may.
template <std::size_t Bytes, bool Interleaved = false, class T>
PARSCAN_INLINE column<T, Interleaved> column_at(const T* place) {
    // NOLINTBEGIN(*-member-init)
    column_registers<T, Bytes> values;
    column<T, Interleaved> copy;
    // NOLINTEND(*-member-init)
    values.read_at(place);
    values.write_at(&copy);
    return copy;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
