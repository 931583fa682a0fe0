#pragma once

// Whether a call can be cut into chunks, and from what length it should be.

#include <parscan/detail/call/builtin.hpp>
#include <parscan/detail/call/narrowing.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/running_type.hpp>
#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/members.hpp>
#include <parscan/detail/support/number.hpp>
#include <parscan/detail/support/tuning.hpp>
#include <parscan/policy.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// The work in `size` calls of user code on a `Value`. Past a few words, the cost of an operator
// tends to grow faster than its operands, as that of a matrix product does.
template <class Value>
constexpr workload user_code_load(std::size_t size) {
    constexpr bool owns_memory = !std::is_trivially_destructible_v<Value>;
    constexpr std::size_t cost = larger(sizeof(Value) > 32 ? 8 * sizeof(Value) : sizeof(Value),
                                        owns_memory ? tuning::owning_value_cost : 1);
    constexpr std::size_t per_worker = larger(
        smaller(tuning::user_code_bytes_per_worker / cost, tuning::user_calls_per_worker), 8);
    return {.size = size,
            .element_bytes = larger(sizeof(Value), 4) + (owns_memory ? tuning::cache_line : 0),
            .grain = per_worker / 2,
            .per_worker = per_worker,
            .least_size = 2 * per_worker};
}

template <class Input, class Last>
concept divisible = Input::splittable && requires(Input in, Last last) { last - in.position(); };

// The prepared operator as each worker should have it.
template <class Value, class Input, own_operator Op>
constexpr Op for_workers(const Op& op) {
    return op;
}

template <class Value, class Input, class Function>
constexpr auto for_workers(const borrowed<Function>& op) {
    constexpr bool as_const = combines<const Function, Value, Value> &&
                              combines<const Function, Value, typename Input::reference>;
    return detail::share_or_copy<as_const>(*op.function);
}

template <class Value, class Input, class Function>
constexpr auto for_workers(const widening<Value, borrowed<Function>>& op) {
    auto held = detail::share_or_copy<combines<const Function, Value, Value>>(*op.held.function);
    return widening<Value, decltype(held)>{std::move(held)};
}

// A number that is cut down to start a chunk would no longer be the element.
template <class Value, class Element>
concept truncates = real<Value> && real<Element> &&
                    (sizeof(Value) < sizeof(Element) || (integer<Value> && !integer<Element>));

// Whether workers can apply a prepared operator to two totals, with nothing lost.
template <class Op, class Value, class Input>
inline constexpr bool combines_totals = false;

template <class Kind, class Operand, class Value, class Input>
inline constexpr bool combines_totals<arithmetic_operator<Kind, Operand>, Value, Input> = true;

template <class Function, class Value, class Input>
    requires(!truncates<Value, typename Input::value>) && combines<Function, Value, Value>
inline constexpr bool combines_totals<borrowed<Function>, Value, Input> =
    is_shared<decltype(detail::for_workers<Value, Input>(borrowed<Function>{}))> &&
    !narrows_totals<Function, Value, typename Input::value>();

template <class Function, class Value, class Input>
inline constexpr bool combines_totals<widening<Value, borrowed<Function>>, Value, Input> =
    (std::copy_constructible<Function> || combines<const Function, Value, Value>) &&
    !narrows_totals<Function, Value, typename Input::value>();

// Whether chunks can be reduced apart, and their aggregates combined. A tuple of references would
// write its totals into the input.
template <class Op, class Value, class Input>
concept regroupable =
    std::copy_constructible<Value> && std::is_copy_assignable_v<Value> &&
    !separate_objects<Value> &&
    (std::convertible_to<typename Input::reference, Value> ||
     half_precision<typename Input::value>) &&
    combines<Op, Value, typename Input::reference> && combines_totals<Op, Value, Input>;

// Under `seq` only the vector kernels gain from chunks. Asking this first keeps a serial call from
// needing anything of its types that the standard's does not.
template <class Policy, class Op, class Value, class Input>
concept uses_chunks = has_kernel<Op, Value, typename Input::value> ||
                      (!names_one_of<Policy, tag::seq> && regroupable<Op, Value, Input>);

// A call through a pointer cannot have vectors. Rows then only double the calls, which is needed
// in any case where grouping shows.
template <class Op, class Value, class Input,
          class Held = decltype(detail::for_workers<Value, Input>(std::declval<Op>()))>
concept runs_in_rows = row_value<Value> && !own_operator<Op> && Input::readable_twice &&
                       (may_round<Value> || (std::is_class_v<Held> && !erases_type<Held>));

// The length from which a job beats the plain loop.
template <class Policy, class Op, class Value, class Input>
consteval std::size_t least_job_size() {
    if constexpr (has_kernel<Op, Value, typename Input::value>) {
        return tuning::plain_loop_limit;
    } else if constexpr (own_operator<Op> && std::floating_point<Value> &&
                         one_pass<typename Policy::algorithm>) {
        return SIZE_MAX; // for a functor of another precision, only the plain loop repeats the bits
                         // of `seq`
    } else if constexpr (runs_in_rows<Op, Value, Input>) {
        return row_count * tuning::least_row_length;
    } else {
        return user_code_load<Value>(0).least_size;
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
