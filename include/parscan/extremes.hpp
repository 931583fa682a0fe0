#pragma once

// The searches of <algorithm> for an extreme. Each returns the end of an empty input.

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/function_object.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/reduce/extremes.hpp>
#include <parscan/policy.hpp> // IWYU pragma: export

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

inline namespace PARSCAN_TARGET {

// The first of the least elements.
inline constexpr struct min_element_call : detail::call_on_iterators<min_element_call> {
    PARSCAN_USAGE("min_element(first, last[, less]), or ranges::min_element on ranges")

    template <execution_policy Policy, multipass_iterator In, function_object Less = std::less<>>
    static constexpr In run(const Policy& policy, In first, In last, Less less = {}) {
        const auto found =
            detail::find_extremes<detail::extremes::least>(policy, first, last, std::move(less));
        return found.least;
    }
} min_element;

// The first of the greatest.
inline constexpr struct max_element_call : detail::call_on_iterators<max_element_call> {
    PARSCAN_USAGE("max_element(first, last[, less]), or ranges::max_element on ranges")

    template <execution_policy Policy, multipass_iterator In, function_object Less = std::less<>>
    static constexpr In run(const Policy& policy, In first, In last, Less less = {}) {
        const auto found =
            detail::find_extremes<detail::extremes::greatest>(policy, first, last, std::move(less));
        return found.greatest;
    }
} max_element;

// The first of the least, and the last of the greatest.
inline constexpr struct minmax_element_call : detail::call_on_iterators<minmax_element_call> {
    PARSCAN_USAGE("minmax_element(first, last[, less]), or ranges::minmax_element on ranges")

    template <execution_policy Policy, multipass_iterator In, function_object Less = std::less<>>
    static constexpr std::pair<In, In> run(const Policy& policy, In first, In last,
                                           Less less = {}) {
        const auto found =
            detail::find_extremes<detail::extremes::both>(policy, first, last, std::move(less));
        return {found.least, found.greatest};
    }
} minmax_element;

} // namespace PARSCAN_TARGET

namespace ranges::inline PARSCAN_TARGET {

inline constexpr struct min_element_call : detail::call_with_projection<min_element_call> {
    PARSCAN_USAGE("ranges::min_element(in[, less[, projection]]), or min_element on iterators")

    template <execution_policy Policy, std::ranges::forward_range In,
              function_object Less = std::ranges::less, function_object Projection = std::identity>
    static constexpr std::ranges::borrowed_iterator_t<In>
    run(const Policy& policy, In&& in, Less less = {}, Projection projection = {}) {
        const auto found = detail::find_extremes<detail::extremes::least>(
            policy, std::ranges::begin(in), detail::end_of(in), std::move(less),
            std::move(projection));
        return found.least;
    }
} min_element;

inline constexpr struct max_element_call : detail::call_with_projection<max_element_call> {
    PARSCAN_USAGE("ranges::max_element(in[, less[, projection]]), or max_element on iterators")

    template <execution_policy Policy, std::ranges::forward_range In,
              function_object Less = std::ranges::less, function_object Projection = std::identity>
    static constexpr std::ranges::borrowed_iterator_t<In>
    run(const Policy& policy, In&& in, Less less = {}, Projection projection = {}) {
        const auto found = detail::find_extremes<detail::extremes::greatest>(
            policy, std::ranges::begin(in), detail::end_of(in), std::move(less),
            std::move(projection));
        return found.greatest;
    }
} max_element;

inline constexpr struct minmax_element_call : detail::call_with_projection<minmax_element_call> {
    PARSCAN_USAGE(
        "ranges::minmax_element(in[, less[, projection]]), or minmax_element on iterators")

    template <execution_policy Policy, std::ranges::forward_range In,
              function_object Less = std::ranges::less, function_object Projection = std::identity>
    static constexpr std::ranges::minmax_element_result<std::ranges::borrowed_iterator_t<In>>
    run(const Policy& policy, In&& in, Less less = {}, Projection projection = {}) {
        const auto found = detail::find_extremes<detail::extremes::both>(
            policy, std::ranges::begin(in), detail::end_of(in), std::move(less),
            std::move(projection));
        return {found.least, found.greatest};
    }
} minmax_element;

} // namespace ranges::inline PARSCAN_TARGET

} // namespace parscan
