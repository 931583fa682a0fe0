#pragma once

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/io/indexable.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/io/reader.hpp>
#include <parscan/detail/recurrence/complex.hpp>
#include <parscan/detail/recurrence/growth.hpp>
#include <parscan/detail/recurrence/job.hpp>

#include <concepts>
#include <cstddef>
#include <ranges>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Half precision runs in `float`.
template <class T>
using computed_as = std::conditional_t<half_precision<T>, float, T>;

// The types of x = a * x + b: `result` is that of x, and `common` that of the expression.
template <class A, class B, class Out, class Start>
struct recurrence_types {
    using result = computed_as<Out>;
    using common =
        with_scalar<result, std::common_type_t<scalar_of<computed_as<A>>, scalar_of<computed_as<B>>,
                                               scalar_of<result>>>;

    static_assert(floating<result> || (std::integral<common> && std::integral<Start>),
                  "parscan: a recurrence of floating values needs a floating output");
    static constexpr bool keeps_parts =
        complex_number<Out> || !(complex_number<A> || complex_number<B> || complex_number<Start>);
    static_assert(keeps_parts, "parscan: a recurrence of complex values needs a complex output");

    static common start(const Start& x) {
        if constexpr (!keeps_parts)
            return {};
        else if constexpr (complex_number<Start>)
            return static_cast<common>(x);
        else
            return common(detail::cast<scalar_of<common>>(x));
    }
};

template <class Common, class Iterator>
auto read_numbers(const Iterator& first) {
    if constexpr (is_instance<Iterator, repeat_iterator>)
        return constant_reader<Common>{detail::cast<Common>(*first)};
    else
        return reader<Common, input<no_transform, Iterator>>(detail::elements(first));
}

// Returns the last x.
template <class Types, class Policy, class A, class B, class Out>
typename Types::result recur(const Policy& policy, A a, B b, Out out, std::size_t size,
                             typename Types::common x, overlap shared) {
    using common = typename Types::common;
    using result = typename Types::result;
    if constexpr (!Types::keeps_parts) {
        return {};
    } else if constexpr (complex_number<common>) {
        return static_cast<result>(detail::complex_recurrence(policy, a, b, out, size, x));
    } else {
        using job = recurrence_job<common, result, decltype(read_numbers<common>(a)),
                                   decltype(read_numbers<common>(b)), Out>;
        job work(read_numbers<common>(a), read_numbers<common>(b), size, out,
                 should_stream<result, Out>(size, shared));
        if (choose_path(policy, work.load()) == path::plain_loop)
            return static_cast<result>(work.plain_loop({0, size}, x));
        auto reached = *detail::run_job(policy, work, job::value_at(0, x));
        if constexpr (std::floating_point<result>) {
            if (reached.end != size) reached = compose_growth<result>(policy, work, reached);
        }
        return work.resume(reached);
    }
}

template <class Policy, class A, class B, class Out, class Start>
auto run_recurrence(const Policy& policy, A& a, B& b, Out& out, Start x0) {
    using target = decltype(detail::start_of(out));
    const std::size_t size = detail::size_of(b);
    detail::require_size(out, size, "parscan: out is shorter than b");
    indexable to(detail::start_of(out));
    overlap shared = detail::checked_overlap(size, to.begin(), detail::start_of(b));
    const auto factors = [&] {
        if constexpr (std::ranges::range<A>) {
            detail::require_size(a, size, "parscan: a is shorter than b");
            shared = worse(shared, detail::checked_overlap(size, to.begin(), detail::start_of(a)));
            return detail::start_of(a);
        } else {
            return repeat_iterator<std::remove_const_t<A>>(a);
        }
    }();
    using types = recurrence_types<value_of<std::remove_const_t<decltype(factors)>>,
                                   std::ranges::range_value_t<B>, value_of<target>, Start>;
    return detail::recur<types>(policy_if<splittable_output<target>>(policy), factors,
                                detail::start_of(b), to.begin(), size, types::start(x0), shared);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
