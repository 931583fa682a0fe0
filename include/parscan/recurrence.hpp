#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/call/function_object.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/recurrence/axis.hpp>
#include <parscan/detail/recurrence/entry.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/policy.hpp>  // IWYU pragma: export
#include <parscan/strided.hpp> // IWYU pragma: export

#include <ranges>
#include <type_traits>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

// An integer of up to 64 bits, a floating number of half, single or double precision, or a
// std::complex.
template <class T, class Type = std::remove_cvref_t<T>>
concept number =
    detail::vector_element<Type> || detail::half_precision<Type> || detail::complex_number<Type>;

template <class Array>
concept number_array =
    strided_array<Array> && number<decltype(*std::declval<Array&>().data_handle())>;

template <class A>
concept coefficient_array = number<A> || number_array<A>;

template <class Range>
concept number_range = indexed_range<Range> && number<std::ranges::range_value_t<Range>>;

template <class A>
concept coefficients = number<A> || number_range<A>;

template <class Out>
concept number_destination =
    number<std::ranges::range_value_t<Out>> ||
    (iterator<std::remove_cvref_t<Out>> && number<detail::value_of<std::remove_cvref_t<Out>>>);

inline namespace PARSCAN_TARGET {

// out[i] = a[i] * out[i - 1] + b[i] for each element of `b`, with `x0` before the first. Returns
// the last x. `a` is a range or one number, and `out` may be `a` or `b`. Integers wrap. A range
// that is too short is a std::length_error.
inline constexpr struct linear_recurrence_call : detail::call_on_ranges<linear_recurrence_call> {
    PARSCAN_USAGE("linear_recurrence(a, b, out, x0), on ranges")

    template <execution_policy Policy, coefficients A, number_range B, number_destination Out,
              number Start>
    static auto run(const Policy& policy, A&& a, B&& b, Out&& out, Start x0) {
        return detail::run_recurrence(policy, a, b, out, x0);
    }
} linear_recurrence;

// The same along each line of `strided` arrays of one shape. `state` has that shape without the
// axis: each line's x before the first step on entry, and its last x on return. The errors are
// those of `inclusive_scan_axis`.
inline constexpr struct linear_recurrence_axis_call
    : detail::call_on_ranges<linear_recurrence_axis_call> {
    PARSCAN_USAGE("linear_recurrence_axis(a, b, out, axis, state), on strided arrays")

    template <execution_policy Policy, coefficient_array A, number_array B, number_array Out,
              std::integral Axis, line_destination State>
    static void run(const Policy& policy, A&& a, B&& b, Out&& out, Axis axis, State&& state) {
        detail::run_recurrence_axis(policy, a, detail::array_of(b), detail::array_of(out),
                                    static_cast<long long>(axis), state);
    }
} linear_recurrence_axis;

} // namespace PARSCAN_TARGET
} // namespace parscan
