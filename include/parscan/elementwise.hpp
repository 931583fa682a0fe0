#pragma once

// Calls that treat each element on its own, in any order. An output may overlap an input, with the
// result of the serial loop, if both are arrays or if their first elements have the same address.

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/function_object.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/elementwise/difference.hpp>
#include <parscan/detail/elementwise/entry.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/policy.hpp> // IWYU pragma: export

#include <functional>
#include <ranges>
#include <type_traits>
#include <utility>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {
inline namespace PARSCAN_TARGET {

// out[i] = function(in[i]). Returns the end of the output.
inline constexpr struct transform_call : detail::call_on_iterators<transform_call> {
    PARSCAN_USAGE("transform(first, last[, other], out, function), or ranges::transform on ranges")

    template <execution_policy Policy, iterator In, iterator Out, function_object Function>
    static constexpr Out run(const Policy& policy, In first, In last, Out out, Function function) {
        return detail::copy_all(policy, detail::transformed(function, std::move(first)), last,
                                std::move(out));
    }

    // out[i] = function(in[i], other[i]).
    template <execution_policy Policy, iterator In, iterator Other, iterator Out,
              function_object Function>
    static constexpr Out run(const Policy& policy, In first, In last, Other other, Out out,
                             Function function) {
        return detail::copy_all(policy,
                                detail::transformed(function, std::move(first), std::move(other)),
                                last, std::move(out));
    }
} transform;

// Calls `function` on each element.
inline constexpr struct for_each_call : detail::call_on_iterators<for_each_call> {
    PARSCAN_USAGE("for_each(first, last, function), or ranges::for_each on ranges")

    template <execution_policy Policy, iterator In, function_object Function>
    static constexpr void run(const Policy& policy, In first, In last, Function function) {
        detail::apply_to_each(policy, std::move(first), last, function);
    }

    using call_on_iterators::operator();

    // Without a policy it returns the function, as std::for_each does.
    template <iterator In, function_object Function>
    constexpr Function operator()(In first, In last, Function function) const {
        run(seq, std::move(first), std::move(last), std::ref(function));
        return function;
    }
} for_each;

// out[0] = in[0], and then out[i] = op(in[i], in[i - 1]). `out` may be `first`. Returns the end of
// the output.
inline constexpr struct adjacent_difference_call
    : detail::call_on_iterators<adjacent_difference_call> {
    PARSCAN_USAGE(
        "adjacent_difference(first, last, out[, op]), or ranges::adjacent_difference on ranges")

    template <execution_policy Policy, iterator In, iterator Out, function_object Op = std::minus<>>
    static constexpr Out run(const Policy& policy, In first, In last, Out out, Op op = {}) {
        return detail::subtract_neighbours(policy, std::move(first), last, std::move(out), op);
    }
} adjacent_difference;

// out[i] = in[indices[i]], for the indices in [first, last). Returns the end of the output.
inline constexpr struct gather_call : detail::call_on_iterators<gather_call> {
    PARSCAN_USAGE("gather(first, last, in, out), or ranges::gather on ranges")

    template <execution_policy Policy, iterator Indices, indexed_iterator In, iterator Out>
    static constexpr Out run(const Policy& policy, Indices first, Indices last, In in, Out out) {
        return detail::gather_all(policy, std::move(first), last, in, std::move(out));
    }
} gather;

// out[indices[i]] = in[i], for the elements in [first, last). The indices must be distinct.
inline constexpr struct scatter_call : detail::call_on_iterators<scatter_call> {
    PARSCAN_USAGE("scatter(first, last, indices, out), or ranges::scatter on ranges")

    template <execution_policy Policy, iterator In, iterator Indices, indexed_iterator Out>
    static constexpr void run(const Policy& policy, In first, In last, Indices indices, Out out) {
        detail::scatter_all(policy, std::move(first), last, std::move(indices), out);
    }
} scatter;

} // namespace PARSCAN_TARGET

// The same calls on ranges. `out` is a range or an iterator. A range that is shorter than the first
// one is a std::length_error.
namespace ranges::inline PARSCAN_TARGET {

inline constexpr struct transform_call : detail::call_on_ranges<transform_call> {
    PARSCAN_USAGE("ranges::transform(in[, other], out, function), or transform on iterators")

    template <execution_policy Policy, std::ranges::input_range In, destination Out,
              function_object Function>
    static constexpr auto run(const Policy& policy, In&& in, Out&& out, Function function) {
        return detail::transform_range(policy, in, std::forward<Out>(out), function);
    }

    template <execution_policy Policy, std::ranges::input_range In, std::ranges::input_range Other,
              destination Out, function_object Function>
    static constexpr auto run(const Policy& policy, In&& in, Other&& other, Out&& out,
                              Function function) {
        return detail::transform_range(policy, in, std::forward<Out>(out), function, other);
    }
} transform;

inline constexpr struct for_each_call : detail::call_on_ranges<for_each_call> {
    PARSCAN_USAGE("ranges::for_each(in, function), or for_each on iterators")

    template <execution_policy Policy, std::ranges::input_range In, function_object Function>
    static constexpr void run(const Policy& policy, In&& in, Function function) {
        const auto last = detail::end_of(in);
        detail::apply_to_each(policy, std::ranges::begin(in), last, function);
    }

    using call_on_ranges::operator();

    // Without a policy it returns the function, as std::for_each does.
    template <std::ranges::input_range In, function_object Function>
    constexpr Function operator()(In&& in, Function function) const {
        run(seq, in, std::ref(function));
        return function;
    }
} for_each;

inline constexpr struct adjacent_difference_call
    : detail::call_on_ranges<adjacent_difference_call> {
    PARSCAN_USAGE("ranges::adjacent_difference(in, out[, op]), or adjacent_difference on iterators")

    template <execution_policy Policy, std::ranges::input_range In, destination Out,
              function_object Op = std::minus<>>
    static constexpr auto run(const Policy& policy, In&& in, Out&& out, Op op = {}) {
        auto first_out = detail::position_beside(in, std::forward<Out>(out));
        const auto last = detail::end_of(in);
        return detail::returned_position<Out>(detail::subtract_neighbours(
            policy, std::ranges::begin(in), last, std::move(first_out), op));
    }
} adjacent_difference;

// `in` may have any length, and the indices are not checked against it.
inline constexpr struct gather_call : detail::call_on_ranges<gather_call> {
    PARSCAN_USAGE("ranges::gather(indices, in, out), or gather on iterators")

    template <execution_policy Policy, std::ranges::input_range Indices,
              std::ranges::input_range In, destination Out>
        requires indexed_iterator<std::ranges::iterator_t<In>>
    static constexpr auto run(const Policy& policy, Indices&& indices, In&& in, Out&& out) {
        return detail::gather_range(policy, indices, in, std::forward<Out>(out));
    }
} gather;

// `out` may have any length. If it is a sized range, an index outside it is a std::length_error.
inline constexpr struct scatter_call : detail::call_on_ranges<scatter_call> {
    PARSCAN_USAGE("ranges::scatter(in, indices, out), or scatter on iterators")

    template <execution_policy Policy, std::ranges::input_range In,
              std::ranges::input_range Indices, indexed_destination Out>
    static constexpr void run(const Policy& policy, In&& in, Indices&& indices, Out&& out) {
        detail::scatter_range(policy, in, indices, out);
    }
} scatter;

} // namespace ranges::inline PARSCAN_TARGET
} // namespace parscan
