#pragma once

// The one reduction behind the standard and the range calls.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/call/running_type.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/reader.hpp>
#include <parscan/detail/reduce/rows_job.hpp>
#include <parscan/detail/reduce/vector_job.hpp>
#include <parscan/detail/scan/buffered.hpp>
#include <parscan/detail/scan/generic_job.hpp>
#include <parscan/detail/scan/loop.hpp>
#include <parscan/detail/scan/running_value.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/tuning.hpp>
#include <parscan/policy.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Policy, class Input, class Value, class Op>
PARSCAN_NOINLINE Value reduce_in_chunks(const Policy& policy, Input in, std::size_t size, Op op,
                                        Value init) {
    if constexpr (has_kernel<Op, Value, typename Input::value>) {
        if constexpr (reader<Value, Input>::direct) {
            // One tile needs no job, and making one would take longer than the reduction.
            if (policy.fixed_grain() == 0 && size <= tuning::tile_of<Value>) {
                auto running = running_from<typename Op::kind, Value>(init);
                running.reduce(reader<Value, Input>(in).source({{0, size}}, nullptr), size);
                return running.total();
            }
        }
        vector_reduce_job<typename Op::kind, Value, Input> work(std::move(in), size);
        return *detail::run_from<goal::reduction>(policy, work, maybe<Value>(init));
    } else {
        auto held = detail::for_workers<Value, Input>(op);
        constexpr bool rows = runs_in_rows<Op, Value, Input>;
        std::conditional_t<rows, rows_reduce_job<Value, Input, decltype(held)>,
                           generic_reduce_job<Value, Input, decltype(held)>>
            work(std::move(in), size, std::move(held));
        if constexpr (rows) work.choose_way(policy);
        return *detail::run_from<goal::reduction>(policy, work, maybe<Value>(std::move(init)));
    }
}

template <class Policy, class Input, class Last, class Value, class Op>
constexpr Value route_reduce(const Policy& policy, Input in, const Last& last, Op op, Value init) {
    using element = typename Input::value;
    if constexpr (divisible<Input, Last> && uses_chunks<Policy, Op, Value, Input>) {
        const std::size_t size = detail::length(in.position(), last);
        if (takes_plain_loop(policy, size, least_job_size<Policy, Op, Value, Input>())) [[likely]] {
            return detail::fold(std::move(in), last, std::move(init), op);
        }
        if (!std::is_constant_evaluated()) {
            return detail::reduce_in_chunks(policy, in.unwrapped(), size, op, std::move(init));
        }
    }
    if constexpr (rounding_kernel<Op, Value, element>) {
        if (may_regroup<typename Op::kind, Value>())
            return detail::reduce_buffered<typename Op::kind>(std::move(in), last, init);
    }
    return detail::fold(std::move(in), last, std::move(init), op);
}

template <execution_policy Policy, class Input, class Last, class Op, class Init>
PARSCAN_INLINE constexpr auto any_reduce(const Policy& policy, Input in, const Last& last, Op& op,
                                         Init init) {
    if constexpr (check_operator<Init, Input, Op>()) {
        using types = call_types<Init, Input, Op, with_total<>>;
        using value = typename types::value;
        if constexpr (!std::same_as<Init, no_init>) {
            return detail::route_reduce(detail::native(policy), std::move(in), last,
                                        types::prepare(op), detail::cast<value>(std::move(init)));
        } else if constexpr (builtin_on<Op, value> || std::same_as<Op, std::plus<>>) {
            return detail::route_reduce(detail::native(policy), std::move(in), last,
                                        types::prepare(op), empty_total<Op, value>());
        } else {
            if (!(in.position() != last)) return empty_total<Op, value>();
            auto first = detail::cast<value>(*in);
            return detail::route_reduce(detail::native(policy), std::move(++in), last,
                                        types::prepare(op), std::move(first));
        }
    } else {
        return init;
    }
}

// Whether the only argument after the input of `reduce` is an operator, and not `init`.
template <class Argument, class Input>
concept lone_operator =
    !(std::is_class_v<typename Input::value> &&
      std::convertible_to<Argument, typename Input::value>) &&
    takes_operands<Argument, typename Input::value, typename Input::reference> &&
    !accumulates<std::plus<>, Argument, typename Input::reference>;

template <execution_policy Policy, class Input, class Last, class Argument>
PARSCAN_INLINE constexpr auto reduce_with(const Policy& policy, Input in, const Last& last,
                                          Argument argument) {
    if constexpr (lone_operator<Argument, Input>) {
        return detail::any_reduce(policy, std::move(in), last, argument, no_init{});
    } else {
        std::plus<> plus;
        return detail::any_reduce(policy, std::move(in), last, plus, std::move(argument));
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
