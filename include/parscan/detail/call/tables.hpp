#pragma once

// The arguments of the calls that read an input more than once, or write counts and indices.

#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/io/input.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/number.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ranges>
#include <utility>
#include <vector>

namespace parscan {

// Integers that can be written in any order, as a range or an iterator.
template <class Out, class First = decltype(detail::start_of(std::declval<Out&>()))>
concept integer_table =
    indexed_iterator<First> && detail::vector_element<detail::value_of<First>> &&
    detail::integer<detail::value_of<First>> && detail::writable<First, detail::value_of<First>>;

} // namespace parscan

namespace parscan::detail::inline PARSCAN_TARGET {

// The range itself if it has random access, else a copy of up to `most` of its elements. A range
// that moves its elements out is copied too, if they are to be read `Twice`.
template <bool Twice = true, std::ranges::input_range Range>
decltype(auto) indexed(Range& range, [[maybe_unused]] std::size_t most = SIZE_MAX) {
    using in = input<no_transform, std::ranges::iterator_t<Range>>;
    if constexpr (in::splittable && std::ranges::sized_range<Range> &&
                  (in::readable_twice || !Twice)) {
        return range;
    } else {
        std::vector<std::ranges::range_value_t<Range>> copy;
        for (auto next = std::ranges::begin(range);
             copy.size() < most && next != std::ranges::end(range); ++next)
            copy.emplace_back(*next);
        return copy;
    }
}

// The largest count that a type holds. One that is not an integer is taken to hold any.
template <class Number>
inline constexpr std::size_t most_in = SIZE_MAX;
template <std::integral Number>
    requires(sizeof(Number) < sizeof(std::size_t))
inline constexpr std::size_t most_in<Number> = std::numeric_limits<Number>::max();

template <class Number>
void require_fit(std::size_t count, const char* complaint) {
    if (count > most_in<Number>) fail<std::overflow_error>(complaint);
}

// Throws if the results would share storage with any of the elements.
template <class Out, class In>
void require_apart(const Out& out, std::size_t results, const In& in, std::size_t elements,
                   const char* complaint) {
    if (results == 0 || elements == 0) return;
    require_at_most(
        overlap::none,
        overlap_of(detail::footprints_of(in, elements), detail::footprints_of(out, results)),
        complaint);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
