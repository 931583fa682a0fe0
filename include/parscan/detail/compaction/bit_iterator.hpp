#pragma once

#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/io/indexed_position.hpp>
#include <parscan/detail/io/input.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// Reads the bits of a sequence of words, from the lowest bit of each.
template <class Words>
class bit_iterator : public indexed_position<bit_iterator<Words>> {
public:
    using value_type = bool;
    using reference = bool;

    bit_iterator() = default;
    explicit constexpr bit_iterator(Words words) : words_(words) {}

    [[nodiscard]] constexpr const Words& words() const { return words_; }
    [[nodiscard]] constexpr std::size_t bit() const {
        return static_cast<std::size_t>(this->index);
    }

    PARSCAN_INLINE constexpr bool operator*() const {
        constexpr std::size_t width = 8 * sizeof(value_of<Words>);
        return (static_cast<std::uint64_t>(*detail::advanced(words_, bit() / width)) >>
                    bit() % width &
                1) != 0;
    }

private:
    Words words_{};
};

// A predicate without state need only be asked about `true` and `false`, so its input can be read a
// word at a time.
template <class Input>
inline constexpr bool tests_bits = false;
template <class Predicate, class Word>
inline constexpr bool tests_bits<input<Predicate, bit_iterator<Word*>>> =
    std::is_empty_v<Predicate> && std::endian::native == std::endian::little;

// Copies up to a bitmask's worth of bits, and reads no byte that has none of them.
struct load_bits_kernel {
    template <std::size_t Bytes>
    PARSCAN_INLINE static void run(const void* words, index_range range, bitmask* to) {
        const auto* const first = static_cast<const unsigned char*>(words) + range.begin / 8;
        const std::size_t shift = range.begin % 8;
        if (shift == 0 && range.size() == bitmask::capacity) {
            std::memcpy(to->words.data(), first, sizeof to->words);
        } else {
            std::array<std::uint64_t, bitmask::capacity / bitmask::word_bits + 1> wide{};
            std::memcpy(wide.data(), first, divide_up(shift + range.size(), 8));
            for (std::size_t word = 0; word < to->words.size(); ++word) {
                const std::size_t used = range.take(bitmask::word_bits).size();
                const std::uint64_t bits = wide[word] >> shift | wide[word + 1] << 1
                                                                                << (63 - shift);
                to->words[word] = used == 0 ? 0 : bits & UINT64_MAX >> (bitmask::word_bits - used);
            }
        }
        std::size_t count = 0;
        PARSCAN_UNROLL
        for (const std::uint64_t bits : to->words)
            count += static_cast<std::size_t>(std::popcount(bits));
        to->count = count;
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
