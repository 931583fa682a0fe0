#pragma once

// The one scan behind the standard and the range calls.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/call/running_type.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/scan/buffered.hpp>
#include <parscan/detail/scan/generic_job.hpp>
#include <parscan/detail/scan/log_sum_job.hpp>
#include <parscan/detail/scan/loop.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/scan/plain_scanner.hpp>
#include <parscan/detail/scan/rows_job.hpp>
#include <parscan/detail/scan/tile_job.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/policy.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// A chunk's elements are read twice, unless its local scan can wait in the output.
template <class Policy, class Op, class Value, class Input, class Out>
concept scans_in_chunks =
    uses_chunks<Policy, Op, Value, Input> && splittable_output<Out> && writable<Out, Value&> &&
    (Input::readable_twice ||
     (keeps_values<Out, Value> && !has_kernel<Op, Value, typename Input::value>));

// Storing results one by one takes as long as a plain loop of a cheap operator does in all.
template <class Op, class Value, class Input, class Out>
concept gains_by_kernel =
    has_kernel<Op, Value, typename Input::value> &&
    (!exact<typename Op::kind, Value> || !Op::kind::cheap || std::is_pointer_v<Out> ||
     is_instance<Out, std::reverse_iterator> || !std::is_reference_v<reference_of<Out>>);

template <mode Mode, class Value, class Input, class Out, class Op>
struct rows_job_for : std::type_identity<rows_scan_job<Mode, Value, Input, Out, Op>> {};

template <mode Mode, ieee_number Value, class Input, class Out>
struct rows_job_for<Mode, Value, Input, Out, log_add_exp>
    : std::type_identity<log_sum_job<Mode, Value, Input, Out>> {};

template <mode Mode, class Policy, class Input, class Out, class Value, class Op>
PARSCAN_NOINLINE maybe<Value> scan_in_chunks(const Policy& policy, Input in, std::size_t size,
                                             Out out, Op op, maybe<Value> seed, overlap shared) {
    if constexpr (gains_by_kernel<Op, Value, Input, Out>) {
        plain_scanner<typename Op::kind, Mode, Value, Input> scanner(std::move(in));
        tile_job work(std::move(scanner), size, out, should_stream<Value, Out>(size, shared));
        return detail::run_from<goal::scan>(policy, work, seed, shared);
    } else {
        auto held = detail::for_workers<Value, Input>(op);
        if constexpr (runs_in_rows<Op, Value, Input>) {
            typename rows_job_for<Mode, Value, Input, Out, decltype(held)>::type work(
                in, size, out, held, shared == overlap::none);
            if (rows_pay<Value>(policy, work)) {
                const Value carry = work.first_carry(std::move(seed));
                return detail::run_chain(policy, work, carry, shared);
            }
        }
        generic_scan_job<Mode, Value, Input, Out, decltype(held)> work(
            std::move(in), size, out, std::move(held), shared != overlap::none);
        return detail::run_from<goal::scan>(policy, work, std::move(seed), shared);
    }
}

// For iterators that cannot be split, and constant evaluation.
template <mode Mode, class Input, class Last, class Out, class Value, class Op>
PARSCAN_INLINE constexpr scan_end<Out, Value> scan_in_order(Input in, const Last& last, Out out,
                                                            Op op, maybe<Value> seed) {
    if constexpr (rounding_kernel<Op, Value, typename Input::value>) {
        if (may_regroup<typename Op::kind, Value>())
            return detail::scan_buffered<typename Op::kind, Mode>(std::move(in), last,
                                                                  std::move(out), seed);
    }
    return detail::scan_loop<Mode>(std::move(in), last, std::move(out), std::move(seed), op);
}

template <mode Mode, class Policy, class Input, class Out, class Value, class Op>
PARSCAN_NOINLINE constexpr maybe<Value> scan_at_length(const Policy& policy, Input in,
                                                       std::size_t size, Out out, Op op,
                                                       maybe<Value> seed) {
    if (std::is_constant_evaluated()) {
        return detail::scan_in_order<Mode>(in.from(0), in.stop_at(size), out, op, std::move(seed))
            .total;
    }
    auto from = in.unwrapped();
    auto to = detail::unwrapped(out);
    const overlap shared = from.overlap_with(to, size);
    if (shared == overlap::partial) [[unlikely]] {
        return detail::scan_loop<Mode>(in.from(0), in.stop_at(size), out, std::move(seed), op)
            .total;
    }
    if constexpr (has_kernel<Op, Value, typename Input::value> && is_array<decltype(from)> &&
                  std::same_as<decltype(to), Value*>) {
        // One tile needs no job, and making one would take longer than the scan.
        if (policy.fixed_grain() == 0 && size <= tuning::tile_of<Value>) {
            return scan_tile<typename Op::kind, Mode>(from.position(), size, to, seed);
        }
    }
    return detail::scan_in_chunks<Mode>(policy, std::move(from), size, to, op, std::move(seed),
                                        shared);
}

// All that is inlined into the caller: the plain loop, and one call for anything longer.
template <mode Mode, class Policy, class Input, class Last, class Out, class Value, class Op>
constexpr scan_end<Out, Value> route_scan(const Policy& policy, Input in, const Last& last, Out out,
                                          Op op, maybe<Value> seed) {
    if constexpr (divisible<Input, Last> && scans_in_chunks<Policy, Op, Value, Input, Out>) {
        const std::size_t size = detail::length(in.position(), last);
        if (takes_plain_loop(policy, size, least_job_size<Policy, Op, Value, Input>())) [[likely]] {
            return detail::scan_loop<Mode>(std::move(in), last, out, std::move(seed), op);
        }
        return {
            detail::advanced(out, size),
            detail::scan_at_length<Mode>(policy, std::move(in), size, out, op, std::move(seed))};
    } else {
        return detail::scan_in_order<Mode>(std::move(in), last, std::move(out), op,
                                           std::move(seed));
    }
}

template <mode Mode, bool ShowsTotal = false, execution_policy Policy, class Input, class Last,
          class Out, class Op, class Init>
PARSCAN_INLINE constexpr auto any_scan(const Policy& policy, Input in, const Last& last, Out out,
                                       Op& op, Init init) {
    if constexpr (check_operator<Init, Input, Op>()) {
        using types =
            call_types<Init, Input, Op,
                       std::conditional_t<ShowsTotal, with_total<value_of<Out>>, value_of<Out>>>;
        using value = typename types::value;
        if constexpr (check_output<Out, value>()) {
            return detail::route_scan<Mode>(detail::native(policy), std::move(in), last,
                                            std::move(out), types::prepare(op),
                                            detail::seed_from<value>(init));
        } else {
            return scan_end<Out, no_init>{std::move(out), {}};
        }
    } else {
        return scan_end<Out, no_init>{std::move(out), {}};
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
