#pragma once

// Checks the arguments of a call and puts them in the form that jobs take.

#include <parscan/detail/call/builtin.hpp>
#include <parscan/detail/call/running_type.hpp>
#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/input.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/number.hpp>

#include <concepts>
#include <functional>
#include <type_traits>
#include <utility>

namespace parscan {

// An operator, a transform or a predicate. Whether it suits the other arguments is checked inside
// each call, where a mismatch can be named in one sentence.
template <class Function>
concept function_object = std::move_constructible<Function>;

template <class Value>
concept initial_value = std::move_constructible<Value>;

} // namespace parscan

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Iterator>
PARSCAN_INLINE constexpr auto elements(Iterator first) {
    return input<no_transform, Iterator>({}, std::move(first));
}

// Stands for an input whose misuse has been named, so that no second error follows.
struct misused_input {};

template <class Transform, class... Iterators>
PARSCAN_INLINE constexpr auto transformed(Transform& function, Iterators... first) {
    constexpr bool sound = std::invocable<Transform&, reference_of<Iterators>...>;
    static_assert(sound, "parscan: the transform cannot be called with the input's elements");
    if constexpr (!sound) {
        return misused_input{};
    } else if constexpr (sizeof...(Iterators) == 2 &&
                         builtin_on<Transform, value_of<Iterators>...>) {
        using result = std::invoke_result_t<Transform&, reference_of<Iterators>...>;
        using own = arithmetic_operator<kind_of<Transform>, result>;
        return input<own, Iterators...>({}, std::move(first)...);
    } else {
        auto held = detail::hold<reference_of<Iterators>...>(function);
        return input<decltype(held), Iterators...>(std::move(held), std::move(first)...);
    }
}

template <class Iterator>
PARSCAN_INLINE constexpr auto transformed(no_transform& /*none*/, Iterator first) {
    return detail::elements(std::move(first));
}

// Thrust's calls take the transform first, and the standard's take it `Later`.
template <class First, class Later, class Iterator>
concept transform_comes_first = !std::invocable<Later&, reference_of<Iterator>> &&
                                std::invocable<First&, reference_of<Iterator>>;

// The type in which a dot product multiplies. Integers that could overflow in their own type are
// multiplied in the running type, and a signed factor keeps its sign if `init` has one.
template <class Init, class Op, real Left, real Right>
constexpr auto product_type() {
    using left = std::conditional_t<half_precision<Left>, float, Left>;
    using right = std::conditional_t<half_precision<Right>, float, Right>;
    using own = decltype(left{} * right{});
    if constexpr (!integer<own> || !arithmetic<Init> ||
                  digits_of<left> + digits_of<right> <= digits_of<own>) {
        return own{};
    } else {
        constexpr bool negative = signed_integer<left> || signed_integer<right>;
        using product =
            std::conditional_t<negative && unsigned_integer<own> && !unsigned_integer<Init>,
                               signed_at_least_64<own>, own>;
        using products = input<no_transform, const product*>;
        using running = typename call_types<Init, products, Op, with_total<>>::value;
        return std::conditional_t<(!integer<running> || sizeof(running) > sizeof(product)), running,
                                  product>{};
    }
}

template <class Init, class Op, class Transform, class Left, class Right>
PARSCAN_INLINE constexpr auto transformed_pairs(Transform& function, Left left, Right right) {
    if constexpr (std::same_as<Transform, std::multiplies<>> && builtin_on<Op> &&
                  real<value_of<Left>> && real<value_of<Right>>) {
        using product = decltype(product_type<Init, Op, value_of<Left>, value_of<Right>>());
        return input<arithmetic_operator<vector_multiplies, product>, Left, Right>(
            {}, std::move(left), std::move(right));
    } else {
        return detail::transformed(function, std::move(left), std::move(right));
    }
}

// Names the misuse, if there is one, and returns whether the call is sound.
template <class Init, class Input, class Op>
consteval bool check_operator() {
    using reference = typename Input::reference;
    using start = start_type<Init, Input, Op>;
    constexpr bool sound =
        (builtin_on<Op, start> && half_precision<typename Input::value>) ||
        accumulates<Op, start, reference> ||
        (of_one_kind<start, typename Input::value> && combines<Op, start, start>);
    if constexpr (!sound) {
        constexpr bool swapped =
            combines<std::conditional_t<std::same_as<Init, no_init>, std::plus<>, Init>, Op,
                     reference>;
        static_assert(!swapped,
                      "parscan: init and the operator are in the wrong order (inclusive scans take "
                      "the operator first, the other calls take init first)");
        static_assert(swapped, "parscan: the operator cannot combine the running value with an "
                               "element to make a new running value");
    }
    constexpr bool starts =
        !std::same_as<Init, no_init> || std::constructible_from<typename Input::value, reference>;
    static_assert(!sound || starts,
                  "parscan: without init, the first element must be one that can be copied");
    return sound && starts;
}

template <class Init, std::same_as<misused_input> Input, class Op>
consteval bool check_operator() {
    return false;
}

template <class Out, class Value>
consteval bool check_output() {
    constexpr bool sound = writable<Out, Value> || writable<Out, Value&>;
    static_assert(sound, "parscan: the results cannot be written to the output (it is const, or "
                         "of another type)");
    return sound;
}

template <class Value, class Init>
PARSCAN_INLINE constexpr maybe<Value> seed_from(Init& init) {
    if constexpr (std::same_as<Init, no_init>) {
        return {};
    } else {
        return maybe<Value>(detail::cast<Value>(std::move(init)));
    }
}

// The total of no elements and no `init`.
template <class Op, class Value>
constexpr Value empty_total() {
    if constexpr (builtin_on<Op, Value>) {
        return total_of_nothing<kind_of<Op>, Value>();
    } else if constexpr (std::same_as<Op, log_add_exp> && std::floating_point<Value>) {
        return vector_maximum::identity<Value>();
    } else if constexpr (std::default_initializable<Value>) {
        return Value();
    } else {
        fail<std::invalid_argument>("parscan: in is empty, so there is no total without init");
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
