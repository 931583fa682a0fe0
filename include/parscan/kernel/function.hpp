#pragma once

// How a user's function objects are held and called.

#include <parscan/support/compiler.hpp>

#include <concepts>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Function>
struct borrowed {
    Function* function;

    template <class... Arguments>
        requires std::invocable<Function&, Arguments...>
    constexpr decltype(auto) operator()(Arguments&&... arguments) const {
        return std::invoke(*function, std::forward<Arguments>(arguments)...);
    }
};

template <class Function>
concept cheap_to_copy = std::is_trivially_copyable_v<Function> && sizeof(Function) <= 64;

// What a job keeps of a function that it calls with `Arguments`. Each worker gets a copy of one
// that changes itself; a large one that does not is shared.
template <class... Arguments, class Function>
constexpr auto hold(Function& function) {
    if constexpr (std::copy_constructible<Function> &&
                  (cheap_to_copy<Function> || !std::invocable<const Function&, Arguments...>)) {
        return function;
    } else {
        return borrowed<Function>{std::addressof(function)};
    }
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
concept joins = takes_operands<Op, Value, Right> &&
                std::constructible_from<Value, operator_result<Op, Value, Right>>;

// `op(left, right)` as a `Value`. `left` may be moved from.
template <class Op, class Value, class Right>
PARSCAN_INLINE constexpr Value joined(Op& op, Value& left, Right&& right) {
    if constexpr (std::invocable<Op&, Value, Right>) {
        return static_cast<Value>(std::invoke(op, std::move(left), std::forward<Right>(right)));
    } else if constexpr (std::invocable<Op&, Value&, Right>) {
        return static_cast<Value>(std::invoke(op, left, std::forward<Right>(right)));
    } else if constexpr (takes_right<Op, Value, Right&>) {
        return detail::joined(op, left, right);
    } else {
        return detail::joined(op, left, std::remove_cvref_t<Right>(right));
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
