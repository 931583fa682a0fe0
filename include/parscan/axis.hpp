#pragma once

// Scans and reductions of each line along one axis of an array, as NumPy's cumsum and sum are. The
// arrays are `strided`, or flat ranges with a row-major `shape` before the axis. Shapes that
// differ, an axis that is not in the shape, and an output that overlaps itself or an input (other
// than element for element) are a std::invalid_argument. A range that is too short is a
// std::length_error.

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/axis/entry.hpp>
#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/function_object.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/operators.hpp> // IWYU pragma: export
#include <parscan/policy.hpp>    // IWYU pragma: export
#include <parscan/strided.hpp>   // IWYU pragma: export

#include <concepts>
#include <functional>
#include <initializer_list>
#include <utility>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

namespace detail::inline PARSCAN_TARGET {

// Lets the shape of flat ranges be written in braces.
template <class Call>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): an aggregate
struct call_with_shape : call_on_ranges<Call> {
    using call_on_ranges<Call>::operator();

    template <execution_policy Policy, indexed_range In, indexed_destination Out, class... Rest>
    void operator()(const Policy& policy, In&& in, Out&& out, std::initializer_list<extent> shape,
                    Rest&&... rest) const {
        Call::run(policy, in, out, shape, std::forward<Rest>(rest)...);
    }

    template <indexed_range In, indexed_destination Out, class... Rest>
    void operator()(In&& in, Out&& out, std::initializer_list<extent> shape, Rest&&... rest) const {
        Call::run(seq, in, out, shape, std::forward<Rest>(rest)...);
    }

    // Flat ranges without a shape.
    template <class... Arguments>
        requires((std::ranges::range<Arguments> || ...) &&
                 !(iterator<std::remove_cvref_t<Arguments>> || ...) &&
                 refused_by<Call, Arguments...>)
    constexpr auto operator()(Arguments&&... /*arguments*/) const {
        return Call::template usage<sizeof...(Arguments) == 0>();
    }
};

} // namespace detail::inline PARSCAN_TARGET

inline namespace PARSCAN_TARGET {

// `out` may be `in`.
inline constexpr struct inclusive_scan_axis_call
    : detail::call_with_shape<inclusive_scan_axis_call> {
    PARSCAN_USAGE("inclusive_scan_axis(in, out, axis[, op]) on strided arrays, or (in, out, shape, "
                  "axis[, op]) on ranges")

    template <execution_policy Policy, strided_array In, strided_array Out, std::integral Axis,
              function_object Op = std::plus<>>
    static void run(const Policy& policy, In&& in, Out&& out, Axis axis, Op op = {}) {
        detail::scan_array<detail::mode::inclusive>(
            policy, detail::array_of(in), detail::array_of(out), static_cast<long long>(axis), op,
            detail::no_init{});
    }

    template <execution_policy Policy, indexed_range In, indexed_destination Out, shape_range Shape,
              std::integral Axis, function_object Op = std::plus<>>
    static void run(const Policy& policy, In&& in, Out&& out, Shape&& shape, Axis axis,
                    Op op = {}) {
        detail::scan_flat<detail::mode::inclusive>(
            policy, in, out, shape, static_cast<long long>(axis), op, detail::no_init{});
    }
} inclusive_scan_axis;

// The same, with each line starting from `init`.
inline constexpr struct exclusive_scan_axis_call
    : detail::call_with_shape<exclusive_scan_axis_call> {
    PARSCAN_USAGE("exclusive_scan_axis(in, out, axis, init[, op]) on strided arrays, or (in, out, "
                  "shape, axis, init[, op]) on ranges")

    template <execution_policy Policy, strided_array In, strided_array Out, std::integral Axis,
              initial_value Init, function_object Op = std::plus<>>
    static void run(const Policy& policy, In&& in, Out&& out, Axis axis, Init init, Op op = {}) {
        detail::scan_array<detail::mode::exclusive>(
            policy, detail::array_of(in), detail::array_of(out), static_cast<long long>(axis), op,
            std::move(init));
    }

    template <execution_policy Policy, indexed_range In, indexed_destination Out, shape_range Shape,
              std::integral Axis, initial_value Init, function_object Op = std::plus<>>
    static void run(const Policy& policy, In&& in, Out&& out, Shape&& shape, Axis axis, Init init,
                    Op op = {}) {
        detail::scan_flat<detail::mode::exclusive>(
            policy, in, out, shape, static_cast<long long>(axis), op, std::move(init));
    }
} exclusive_scan_axis;

// `out` has the shape of `in` without the axis, and gets `init` op the elements of each line.
inline constexpr struct reduce_axis_call : detail::call_with_shape<reduce_axis_call> {
    PARSCAN_USAGE("reduce_axis(in, out, axis, init[, op]) on strided arrays, or (in, out, shape, "
                  "axis, init[, op]) on ranges")

    template <execution_policy Policy, strided_array In, line_destination Out, std::integral Axis,
              initial_value Init, function_object Op = std::plus<>>
    static void run(const Policy& policy, In&& in, Out&& out, Axis axis, Init init, Op op = {}) {
        detail::reduce_array(policy, detail::array_of(in), out, static_cast<long long>(axis), op,
                             std::move(init));
    }

    template <execution_policy Policy, indexed_range In, indexed_destination Out, shape_range Shape,
              std::integral Axis, initial_value Init, function_object Op = std::plus<>>
    static void run(const Policy& policy, In&& in, Out&& out, Shape&& shape, Axis axis, Init init,
                    Op op = {}) {
        auto which = static_cast<long long>(axis);
        const auto array = detail::flat_array(in, shape, which);
        detail::reduce_array(policy, array, out, which, op, std::move(init));
    }
} reduce_axis;

} // namespace PARSCAN_TARGET

} // namespace parscan
