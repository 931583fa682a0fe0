#pragma once

// How a user's function objects are held and called.

#include <parscan/detail/support/compiler.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// `Shared` is off for a function that only one thread may use.
template <class Function, bool Shared = true>
struct borrowed {
    Function* function;

    // Only says what a call would give; `call_as` makes the call.
    template <class... Arguments>
    std::invoke_result_t<Function&, Arguments...> operator()(Arguments&&... arguments) const;
};

template <class Function>
inline constexpr bool is_borrowed = false;
template <class Function, bool Shared>
inline constexpr bool is_borrowed<borrowed<Function, Shared>> = true;

template <class Function>
inline constexpr bool is_shared = true;
template <class Function>
inline constexpr bool is_shared<borrowed<Function, false>> = false;

PARSCAN_BEGIN_CONVERSIONS

// Calls a function and converts its result in one expression. The result may refer to an argument
// that was converted for the call, and std::invoke would have destroyed that already.
template <class Result, class Function, class... Arguments>
PARSCAN_INLINE constexpr Result call_as(Function& function, Arguments&&... arguments) {
    if constexpr (is_borrowed<std::remove_const_t<Function>>) {
        return detail::call_as<Result>(*function.function, std::forward<Arguments>(arguments)...);
    } else if constexpr (std::is_member_pointer_v<Function>) {
        return static_cast<Result>(std::invoke(function, std::forward<Arguments>(arguments)...));
    } else {
        return static_cast<Result>(function(std::forward<Arguments>(arguments)...));
    }
}

PARSCAN_END_CONVERSIONS

// A function's result in a form that outlives the call: a copy, unless that would slice it or
// cannot be made.
template <class Result, class Value = std::decay_t<Result>>
using lasting =
    std::conditional_t<std::constructible_from<Value, Result> && !std::is_polymorphic_v<Value>,
                       Value, Result>;

// An instance of a function object that has no state, which can be pointed to from anywhere.
template <class Function>
inline constexpr Function stateless{};

template <class Function>
concept cheap_to_copy = std::is_trivially_copyable_v<Function> && sizeof(Function) <= 64;

// A std::function, or its like, has a const call operator even if its target changes itself.
template <class Function>
concept erases_type = std::is_class_v<Function> && std::is_assignable_v<Function&, std::nullptr_t>;

// What a job keeps of a function. Each worker gets a copy of one that changes itself. A large one
// that can be called as const is shared, and then called only as const.
template <bool CallableAsConst, class Function>
constexpr auto share_or_copy(Function& function) {
    if constexpr (std::copy_constructible<Function> &&
                  (!CallableAsConst || cheap_to_copy<Function> || erases_type<Function>)) {
        return function;
    } else if constexpr (CallableAsConst) {
        return borrowed<const Function>{std::addressof(function)};
    } else {
        return borrowed<Function, false>{std::addressof(function)};
    }
}

template <class... Arguments, class Function>
constexpr auto hold(Function& function) {
    return detail::share_or_copy<std::invocable<const Function&, Arguments...>>(function);
}

// An operator may take its operands by value or by any kind of reference. The left one is always
// ours to give away.
template <class Op, class Value, class Right>
concept takes_right = std::invocable<Op&, Value, Right> || std::invocable<Op&, Value&, Right>;

template <class Op, class Value, class Right, class Copy = std::remove_cvref_t<Right>>
concept takes_operands = takes_right<Op, Value, Right> || takes_right<Op, Value, Right&> ||
                         (std::constructible_from<Copy, Right> &&
                          (takes_right<Op, Value, Copy> || takes_right<Op, Value, Copy&>));

template <class Op, class Value, class Right>
constexpr auto result_of_operator() {
    using copy = std::remove_cvref_t<Right>;
    if constexpr (std::invocable<Op&, Value, Right>) {
        return std::type_identity<std::invoke_result_t<Op&, Value, Right>>{};
    } else if constexpr (std::invocable<Op&, Value&, Right>) {
        return std::type_identity<std::invoke_result_t<Op&, Value&, Right>>{};
    } else if constexpr (takes_right<Op, Value, Right&>) {
        return result_of_operator<Op, Value, Right&>();
    } else {
        return result_of_operator<Op, Value, copy>();
    }
}

template <class Op, class Value, class Right>
using operator_result = typename decltype(result_of_operator<Op, Value, Right>())::type;

template <class Op, class Value, class Right>
concept combines = takes_operands<Op, Value, Right> &&
                   std::constructible_from<Value, operator_result<Op, Value, Right>>;

// The standard's serial calls only assign the operator's result to the running value.
template <class Op, class Value, class Right>
concept accumulates =
    takes_operands<Op, Value, Right> &&
    (combines<Op, Value, Right> || std::is_assignable_v<Value&, operator_result<Op, Value, Right>>);

// `op(left, right)`, as a `Value` unless `Result` is given. `left` may be moved from.
template <class Result = void, class Op, class Value, class Right,
          class As = std::conditional_t<std::is_void_v<Result>, Value, Result>>
PARSCAN_INLINE constexpr As combined(Op& op, Value& left, Right&& right) {
    if constexpr (std::invocable<Op&, Value, Right>) {
        return detail::call_as<As>(op, std::move(left), std::forward<Right>(right));
    } else if constexpr (std::invocable<Op&, Value&, Right>) {
        return detail::call_as<As>(op, left, std::forward<Right>(right));
    } else if constexpr (takes_right<Op, Value, Right&>) {
        return detail::combined<As>(op, left, right);
    } else {
        return detail::combined<As>(op, left, std::remove_cvref_t<Right>(right));
    }
}

// running = op(running, right)
template <class Op, class Value, class Right>
PARSCAN_INLINE constexpr void accumulate(Op& op, Value& running, Right&& right) {
    using result =
        std::conditional_t<std::is_move_assignable_v<Value> && combines<Op, Value, Right>, Value,
                           operator_result<Op, Value, Right>>;
    running = detail::combined<result>(op, running, std::forward<Right>(right));
}

} // namespace parscan::detail::inline PARSCAN_TARGET
