#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/compaction/bit_iterator.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>

#include <concepts>
#include <cstddef>
#include <ranges>
#include <utility>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

template <class Range, class Word = std::ranges::range_value_t<Range>>
concept word_range = indexed_range<Range> && std::ranges::viewable_range<Range> &&
                     ((std::unsigned_integral<Word> && detail::vector_element<Word>) ||
                      std::same_as<Word, std::byte>);

inline namespace PARSCAN_TARGET {

// The first `count` bits of some words, as `bool`s that can be read but not written.
template <std::ranges::view Words>
class bit_view : public std::ranges::view_interface<bit_view<Words>> {
public:
    constexpr bit_view(Words words, std::size_t count) : words_(std::move(words)), count_(count) {
        if (detail::divide_up(count, 8 * sizeof(std::ranges::range_value_t<Words>)) >
            detail::size_of(words_))
            detail::fail<std::length_error>("parscan: words has fewer bits than count");
    }

    [[nodiscard]] constexpr auto begin() const {
        return detail::bit_iterator(detail::start_of(words_));
    }
    [[nodiscard]] constexpr auto end() const { return detail::advanced(begin(), count_); }

private:
    Words words_;
    std::size_t count_;
};

// Bit i is bit i % w of word i / w, for words of w bits, as in Arrow. Bits past `count` are
// ignored. `copy_if` and `count_if` read them a word at a time, if their predicate has no state.
inline constexpr struct bits_call {
    template <word_range Words>
    constexpr auto operator()(Words&& words, std::size_t count) const {
        return bit_view(std::views::all(std::forward<Words>(words)), count);
    }
} bits;

} // namespace PARSCAN_TARGET
} // namespace parscan

template <class Words>
inline constexpr bool std::ranges::enable_borrowed_range<parscan::bit_view<Words>> =
    std::ranges::enable_borrowed_range<Words>;
