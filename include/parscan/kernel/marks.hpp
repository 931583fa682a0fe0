#pragma once

#include <parscan/kernel/instruction_set.hpp>
#include <parscan/kernel/pack.hpp>
#include <parscan/kernel/staging.hpp>
#include <parscan/support/compiler.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace parscan::detail::inline PARSCAN_TARGET {

// A bit for each element of a piece: those to keep, or those that end a segment.
struct marks {
    static constexpr std::size_t word_bits = 64;
    static constexpr std::size_t capacity = 512;

    using bit_array = std::array<std::uint64_t, capacity / word_bits>;

    bit_array words{};
    std::size_t count = 0; // of the bits that are set

    [[nodiscard]] bool operator[](std::size_t index) const {
        return (words[index / word_bits] >> index % word_bits & 1) != 0;
    }

    void clear(std::size_t index) {
        count -= (*this)[index] ? 1U : 0U;
        words[index / word_bits] &= ~(std::uint64_t{1} << index % word_bits);
    }

    // Calls `visit(index)` for each marked index from `first` on, in order.
    template <class Visit>
    PARSCAN_INLINE void for_each(Visit visit, std::size_t first = 0) const {
        std::uint64_t wanted = UINT64_MAX << first % word_bits;
        for (std::size_t word = first / word_bits; word < words.size(); ++word) {
            for (std::uint64_t bits = words[word] & wanted; bits != 0; bits &= bits - 1) {
                visit(word * word_bits + static_cast<std::size_t>(std::countr_zero(bits)));
            }
            wanted = UINT64_MAX;
        }
    }

    // One past the last marked index; zero if there is none.
    [[nodiscard]] std::size_t end() const {
        std::size_t word = words.size() - 1;
        while (word > 0 && words[word] == 0) --word;
        return (word + 1) * word_bits - static_cast<std::size_t>(std::countl_zero(words[word]));
    }

    // The others among the first `size`.
    [[nodiscard]] marks inverted(std::size_t size) const {
        marks others{.count = size - count};
        for (std::size_t word = 0; word < size / word_bits; ++word) {
            others.words[word] = ~words[word];
        }
        if (const std::size_t rest = size % word_bits; rest != 0) {
            others.words[size / word_bits] = ~words[size / word_bits] & ~(UINT64_MAX << rest);
        }
        return others;
    }
};

// The bits for a register of `Lanes` that starts at `first`, a multiple of that.
template <std::size_t Lanes>
PARSCAN_INLINE std::uint64_t bits_at(const marks::bit_array& words, std::size_t first) {
    if constexpr (Lanes >= 8 && std::endian::native == std::endian::little) {
        unsigned_of_size<Lanes / 8> bits = 0;
        std::memcpy(&bits, reinterpret_cast<const unsigned char*>(words.data()) + first / 8,
                    sizeof bits);
        return bits;
    } else {
        return words[first / marks::word_bits] >> first % marks::word_bits & ~(UINT64_MAX << Lanes);
    }
}

// Marks are first written as bytes, 0 or 0xff, which compilers can vectorise.
struct flags : scratch<std::uint8_t, marks::capacity + marks::word_bits> {
    static constexpr std::uint8_t set = 0xff;
};

struct pack_flags_kernel {
    template <std::size_t Bytes>
    PARSCAN_INLINE static void run(const std::uint8_t* bytes, std::size_t size, marks* packed) {
        constexpr std::size_t step = has_byte_mask && Bytes != 0 ? 16 : 8;
        std::size_t count = 0;
        packed->words = {};
        for (std::size_t first = 0; first < size; first += marks::word_bits) {
            std::uint64_t word = 0;
            PARSCAN_UNROLL
            for (std::size_t bit = 0; bit < marks::word_bits; bit += step) {
                word |= top_bits<step>(bytes + first + bit) << bit;
            }
            packed->words[first / marks::word_bits] = word;
            count += static_cast<std::size_t>(std::popcount(word));
        }
        packed->count = count;
    }

private:
#if defined(PARSCAN_X86_VECTORS)
    static constexpr bool has_byte_mask = true;
#else
    static constexpr bool has_byte_mask = false;
#endif

    template <std::size_t Count>
    PARSCAN_INLINE static std::uint64_t top_bits(const std::uint8_t* bytes) {
        if constexpr (Count == 16) {
            return static_cast<unsigned>(
                __builtin_ia32_pmovmskb128(load<char, Count>(bytes).lanes));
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

inline void pack_flags(flags& bytes, std::size_t size, marks& packed) {
    std::memset(bytes.values + size, 0, marks::word_bits);
    dispatch<pack_flags_kernel>(static_cast<const std::uint8_t*>(bytes.values), size, &packed);
}

// Flags each of `size` verdicts that equals `Wanted`.
template <bool Wanted, class Input>
void flag_verdicts(Input verdicts, std::size_t size, flags& bytes) {
    visit_buffer(bytes.values, size, [verdicts](std::uint8_t& flag) mutable {
        flag = static_cast<bool>(*verdicts) == Wanted ? flags::set : 0;
        ++verdicts;
    });
}

} // namespace parscan::detail::inline PARSCAN_TARGET
