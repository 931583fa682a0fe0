#pragma once

// adjacent_difference. It is a scan whose aggregate is a last element: each chunk learns the
// element before it from its carry, so the chunk that has that element is free to overwrite it.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/elementwise/jobs.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// std::minus on signed integers, in `Result`, with no undefined behaviour.
template <class Result>
struct wrapping_minus {
    template <class T>
    PARSCAN_INLINE constexpr Result operator()(T left, T right) const {
        using word = wrapping<Result, 1>;
        return static_cast<Result>(static_cast<word>(left) - static_cast<word>(right));
    }
};

// Where the standard's subtraction could overflow, ours wraps, or widens to a wider output.
template <class Element, class Output, class Op>
constexpr auto subtraction(Op& op) {
    if constexpr (signed_integer<Element> && std::same_as<Op, std::minus<Element>>) {
        return wrapping_minus<Element>{};
    } else if constexpr (signed_integer<Element> && std::same_as<Op, std::minus<>>) {
        using own = decltype(+Element{});
        constexpr bool wider = larger_of_same_kind<Output, own> && signed_integer<Output>;
        return wrapping_minus<std::conditional_t<wider, Output, own>>{};
    } else {
        return detail::hold<const Element&, const Element&>(op);
    }
}

// op(next, before), which may move from `before`.
template <class Op, class Element>
PARSCAN_INLINE constexpr decltype(auto) difference(Op& op, Element& next, Element& before) {
    using right = std::conditional_t<std::invocable<Op&, Element&, Element>, Element&&, Element&>;
    using result = lasting<std::invoke_result_t<Op&, Element&, right>>;
    return detail::call_as<result>(op, next, static_cast<right>(before));
}

// The standard's loop, from the second element on.
template <class In, class Last, class Out, class Element, class Op>
constexpr void subtract_each(In first, const Last& last, Out& out, Element& before, Op& op) {
    for (; first != last; ++first, static_cast<void>(++out)) {
        Element next = *first;
        detail::write(out, detail::difference(op, next, before));
        before = std::move(next);
    }
}

template <class In, class Out, class Op>
struct difference_job {
    using aggregate = value_of<In>;

    In in;
    std::size_t size = 0;
    Out out;
    Op op;
    stream_guard stores;

    [[nodiscard]] workload load() const {
        workload work = elementwise_load<aggregate>(size);
        work.reduce_percent = 1;
        work.defers_finish = true; // so that no chunk waits for the one before to be written
        return work;
    }

    static aggregate combine(const aggregate& /*left*/, aggregate right) { return right; }
    [[nodiscard]] aggregate reduce(index_range range) const {
        return *detail::advanced(in, range.end - 1);
    }

    aggregate scan(index_range range, const maybe<aggregate>& carry) {
        aggregate before = *carry;
        Out next = detail::advanced(out, range.begin);
        if constexpr (std::is_pointer_v<In> && vector_element<aggregate> &&
                      std::is_pointer_v<Out> && vector_element<value_of<Out>>) {
            writer<value_of<Out>, Out> pieces(next, stores.streaming(), buffering::always);
            const auto subtract = [this](aggregate left, aggregate right) {
                return detail::cast<value_of<Out>>(detail::difference(op, left, right));
            };
            while (!range.empty()) {
                // One element and then whole blocks of them, which the compiler vectorises.
                const index_range piece = range.take(pieces.capacity - 64 + 1);
                prefetch_elements(in, ahead_of<aggregate>(piece, size));
                value_of<Out>* const buffer = pieces.place().data;
                *buffer = subtract(in[piece.begin], std::exchange(before, in[piece.end - 1]));
                fill_buffer(input(subtract, in + piece.begin + 1, in + piece.begin),
                            piece.size() - 1, buffer + 1);
                pieces.commit(piece.size());
            }
        } else {
            detail::subtract_each(detail::advanced(in, range.begin),
                                  detail::advanced(in, range.end), next, before, op);
        }
        return before;
    }
};

// Returns false, having done nothing, where the plain loop is the better way.
template <class Policy, class In, class Out, class Op>
bool subtract_in_chunks(const Policy& policy, In first, std::size_t size, Out out,
                        const value_of<In>& head, const Op& op) {
    const overlap shared = detail::overlap_of(size, out, first);
    if (choose_path(policy, elementwise_load<value_of<In>>(size - 1), shared) == path::plain_loop)
        return false;
    detail::write(out, head);
    difference_job<In, Out, Op> work{detail::advanced(first, 1), size - 1, detail::advanced(out, 1),
                                     op,
                                     stream_guard(should_stream<value_of<Out>, Out>(size, shared))};
    detail::run_job(policy, work, maybe<value_of<In>>(head), shared);
    return true;
}

// Returns the end of the output.
template <class Policy, class In, class Last, class Out, class Op>
constexpr Out subtract_neighbours(const Policy& policy, In first, const Last& last, Out out,
                                  Op& user_op) {
    using element = value_of<In>;
    constexpr bool callable =
        std::invocable<Op&, element&, element> || std::invocable<Op&, element&, element&>;
    static_assert(callable,
                  "parscan: the operator cannot be called with two of the input's elements");
    if constexpr (callable && check_output<Out, element>()) {
        if (!(first != last)) return out;
        auto op = detail::subtraction<element, value_of<Out>>(user_op);
        element before = *first;
        if constexpr (divisible<input<no_transform, In>, Last> && splittable_output<Out> &&
                      is_shared<decltype(op)> && std::copyable<element> &&
                      input<no_transform, In>::readable_twice) {
            const std::size_t size = detail::length(first, last);
            if (!std::is_constant_evaluated() &&
                detail::subtract_in_chunks(detail::native(policy), detail::unwrapped(first), size,
                                           detail::unwrapped(out), before, op)) {
                return detail::advanced(out, size);
            }
        }
        detail::write(out, before);
        ++out;
        detail::subtract_each(std::move(++first), last, out, before, op);
    }
    return out;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
