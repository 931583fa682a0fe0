#pragma once

// The plain loops, for any type and operator.

#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/maybe.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Out, class Value>
struct scan_end {
    Out out;
    maybe<Value> total; // empty only for no elements and no start
};

template <class Input, class Last, class Value, class Op>
PARSCAN_INLINE constexpr Value fold(Input in, const Last& last, Value running, Op& op) {
    for (; in.position() != last; ++in) detail::accumulate(op, running, *in);
    return running;
}

// Combines `running` with the current element, or starts it with that element.
template <class Value, class Input, class Op>
PARSCAN_INLINE constexpr void take_in(maybe<Value>& running, Input& in, Op& op) {
    if (running) {
        detail::accumulate(op, *running, *in);
    } else if constexpr (std::constructible_from<Value, typename Input::reference> ||
                         half_precision<typename Input::value>) {
        running.emplace(detail::cast<Value>(*in));
    }
}

// Writes `running` and then advances it past one element, which may be the one overwritten.
template <class Input, class Out, class Value, class Op>
PARSCAN_INLINE constexpr void exclusive_step(Input& in, Out& out, Value& running, Op& op) {
    if constexpr (std::copy_constructible<Value>) {
        Value before = std::as_const(running);
        detail::accumulate(op, running, *in);
        detail::write(out, std::move(before));
    } else if constexpr (std::invocable<Op&, Value&, typename Input::reference>) {
        using result = std::invoke_result_t<Op&, Value&, typename Input::reference>;
        auto next = detail::call_as<
            std::conditional_t<std::is_move_assignable_v<Value>, Value, std::decay_t<result>>>(
            op, running, *in);
        detail::write(out, std::move(running));
        running = std::move(next);
    } else {
        typename Input::value element = *in;
        detail::write(out, running);
        detail::accumulate(op, running, std::move(element));
    }
}

template <mode Mode, class Input, class Last, class Out, class Value, class Op>
PARSCAN_INLINE constexpr Value scan_from(Input& in, const Last& last, Out& out, Value running,
                                         Op& op) {
    for (; in.position() != last; ++in, static_cast<void>(++out)) {
        if constexpr (Mode == mode::exclusive) {
            detail::exclusive_step(in, out, running, op);
        } else {
            detail::accumulate(op, running, *in);
            detail::write(out, running);
        }
    }
    return running;
}

// Without a start, the first element is one.
template <mode Mode, class Input, class Last, class Out, class Value, class Op>
PARSCAN_INLINE constexpr scan_end<Out, Value> scan_loop(Input in, const Last& last, Out out,
                                                        maybe<Value> start, Op& op) {
    if (!(in.position() != last)) return {std::move(out), std::move(start)};
    if constexpr (Mode == mode::inclusive) {
        detail::take_in(start, in, op);
        ++in;
    }
    constexpr bool writes_late = Mode == mode::inclusive && !writable<Out, Value&>;
    if constexpr (Mode == mode::inclusive && !writes_late) {
        detail::write(out, *start);
        ++out;
    }
    Value total = detail::scan_from<(writes_late ? mode::exclusive : Mode)>(in, last, out,
                                                                            std::move(*start), op);
    if constexpr (writes_late && std::copy_constructible<Value>) {
        detail::write(out, Value(std::as_const(total)));
        ++out;
        return {std::move(out), std::move(total)};
    } else if constexpr (writes_late) {
        // A value that can only be moved out is written once its successor has been made.
        detail::write(out, std::move(total));
        ++out;
        return {std::move(out), {}};
    } else {
        return {std::move(out), std::move(total)};
    }
}

// One step of a scan whose values are `carry` combined with a scan of the elements alone. A
// floating sum that is made in this way does not fall where the next carry takes over.
template <mode Mode, class Input, class Out, class Value, class Op>
PARSCAN_INLINE void step_after_carry(const Value& carry, maybe<Value>& alone, Input& in, Out& out,
                                     Op& op) {
    if constexpr (Mode == mode::inclusive) detail::take_in(alone, in, op);
    Value left = carry;
    const Value result = alone ? detail::combined(op, left, Value(*alone)) : carry;
    if constexpr (Mode == mode::exclusive) detail::take_in(alone, in, op);
    detail::write(out, result);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
