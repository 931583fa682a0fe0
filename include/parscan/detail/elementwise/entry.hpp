#pragma once

// Takes an elementwise call from its arguments to a job or a plain loop.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/elementwise/indexed.hpp>
#include <parscan/detail/elementwise/jobs.hpp>
#include <parscan/detail/elementwise/timing.hpp>
#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/policy.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

namespace parscan::detail::inline PARSCAN_TARGET {

// In place of an `indexed_sequence`, in the calls that have none.
struct not_indexed {};

// Returns false, having done nothing, where the plain loop is the better way.
template <class Policy, class Input, class Out, class Source>
bool copy_in_chunks(const Policy& policy, Input in, std::size_t size, const Out& out,
                    const Source& source) {
    const workload load = elementwise_load<typename Input::value>(size);
    const path unshared = choose_path(policy, load);
    if (unshared == path::plain_loop) return false;
    overlap shared = in.overlap_with(out, size);
    if constexpr (!std::same_as<Source, not_indexed>) {
        // On one thread the plain loop costs less than a pass over the indices.
        if (source.may_meet(policy, in.position(), size, unshared == path::workers,
                            detail::footprints_of(out, size))) {
            shared = overlap::partial;
        }
    }
    if (choose_path(policy, load, shared) == path::plain_loop) return false;
    copy_job work(std::move(in), size, out, shared);
    if constexpr (std::same_as<Source, not_indexed>)
        detail::run_timed(policy, std::move(work), shared);
    else
        detail::run_independent(policy, std::move(work), shared);
    return true;
}

// Writes each element of a transformed input, and returns the end of the output.
template <class Policy, class Input, class Last, class Out, class Source = not_indexed>
constexpr Out copy_all(const Policy& policy, Input in, const Last& last, Out out,
                       const Source& source = {}) {
    if constexpr (!std::same_as<Input, misused_input>) {
        if constexpr (check_output<Out, typename Input::reference>()) {
            if constexpr (divisible<Input, Last> && splittable_output<Out>) {
                const std::size_t size = detail::length(in.position(), last);
                if (!std::is_constant_evaluated() &&
                    detail::copy_in_chunks(detail::native(policy), in.unwrapped(), size,
                                           detail::unwrapped(out), source)) {
                    return detail::advanced(out, size);
                }
            }
            for (; in.position() != last; ++in, static_cast<void>(++out)) detail::write(out, *in);
        }
    }
    return out;
}

// Returns false, having done nothing, where the plain loop is the better way.
template <class Element, class Policy, class Input, class Target>
bool visit_in_chunks(const Policy& policy, Input in, std::size_t size, const Target& target) {
    const path chosen = choose_path(policy, elementwise_load<Element>(size));
    if (chosen == path::plain_loop) return false;
    // One thread visits the elements in order, so only workers need to look for an overlap.
    if constexpr (!std::same_as<Target, not_indexed> && !one_thread<Policy>) {
        const auto& indices = in.template position<1>();
        if (chosen == path::workers && target.may_meet(policy, indices, size, true,
                                                       detail::footprints_of(in.position(), size) +
                                                           detail::footprints_of(indices, size))) {
            return false;
        }
    }
    visit_job<Element, Input> work(std::move(in), size);
    if constexpr (std::same_as<Target, not_indexed>)
        detail::run_timed(policy, std::move(work), overlap::none);
    else
        detail::run_independent(policy, std::move(work));
    return true;
}

// Reads each element of a transformed input. `Separate` says whether threads may apply the
// transform to neighbouring elements.
template <bool Separate, class Element, class Policy, class Input, class Last,
          class Target = not_indexed>
constexpr void visit_all(const Policy& policy, Input in, const Last& last,
                         const Target& target = {}) {
    if constexpr (!std::same_as<Input, misused_input>) {
        if constexpr (Separate && divisible<Input, Last>) {
            if (!std::is_constant_evaluated() &&
                detail::visit_in_chunks<Element>(detail::native(policy), in.unwrapped(),
                                                 detail::length(in.position(), last), target)) {
                return;
            }
        }
        for (; in.position() != last; ++in) static_cast<void>(*in);
    }
}

// Whether a type is a reference to a packed bit, or is a tuple with one.
template <class T>
inline constexpr bool has_packed_bit = std::same_as<T, std::vector<bool>::reference>;
template <template <class...> class Tuple, class... Fields>
inline constexpr bool has_packed_bit<Tuple<Fields...>> =
    std::same_as<Tuple<Fields...>, std::vector<bool>::reference> || (has_packed_bit<Fields> || ...);

template <class Policy, class In, class Last, class Function>
constexpr void apply_to_each(const Policy& policy, In first, const Last& last, Function& function) {
    // Through a proxy the function could write bits that share a word. Through a value it cannot.
    using reference = reference_of<In>;
    constexpr bool separate = separate_objects<reference> ||
                              (std::same_as<std::remove_cvref_t<reference>, value_of<In>> &&
                               !has_packed_bit<value_of<In>>);
    detail::visit_all<separate, value_of<In>>(
        policy, detail::transformed(function, std::move(first)), last);
}

template <class Policy, class Indices, class Last, class In, class Out>
constexpr Out gather_all(const Policy& policy, Indices first, const Last& last, const In& in,
                         Out out, std::size_t extent = unknown_extent) {
    auto fetch = [in](value_of<Indices> index) -> lasting<reference_of<In>> {
        return *(in + static_cast<std::iter_difference_t<In>>(index));
    };
    return detail::copy_all(policy, detail::transformed(fetch, std::move(first)), last,
                            std::move(out), indexed_sequence<In>{in, extent});
}

inline constexpr const char* index_outside = "parscan: out has no place for one of the indices";

// With `Checked`, an index outside `extent` is an error when its turn comes.
template <bool Checked = false, class Policy, class In, class Last, class Indices, class Out>
constexpr void scatter_all(const Policy& policy, In first, const Last& last, Indices indices,
                           const Out& out, std::size_t extent = unknown_extent) {
    const indexed_sequence<Out> target{out, extent};
    auto put = [target](reference_of<In> element, value_of<Indices> index) {
        const auto offset = static_cast<std::iter_difference_t<Out>>(index);
        if (Checked && static_cast<std::size_t>(offset) >= target.extent)
            fail<std::length_error>(index_outside);
        Out place = target.first + offset;
        detail::write(place, std::forward<reference_of<In>>(element));
    };
    detail::visit_all<splittable_output<Out>, value_of<In>>(
        policy, detail::transformed(put, std::move(first), std::move(indices)), last, target);
}

template <class Policy, class Indices>
constexpr bool all_below(const Policy& policy, Indices next, std::size_t size, std::size_t extent) {
    if constexpr (random_access<Indices>) {
        if (!std::is_constant_evaluated() && size != 0) {
            const index_bounds bounds =
                detail::bounds_of(detail::native(policy), detail::unwrapped(next), size);
            return bounds.lowest >= 0 && static_cast<std::size_t>(bounds.highest) < extent;
        }
    }
    for (; size != 0 && static_cast<std::size_t>(*next) < extent; --size) ++next;
    return size == 0;
}

template <class Range>
constexpr std::size_t extent_of(Range& range) {
    if constexpr (std::ranges::sized_range<Range>) {
        return detail::size_of(range);
    } else {
        return unknown_extent;
    }
}

template <class Policy, class In, class Indices, class Out>
constexpr void scatter_range(const Policy& policy, In& in, Indices& indices, Out& out) {
    auto first_index = detail::position_beside(in, indices, "parscan: indices is shorter than in");
    const std::size_t extent = detail::extent_of(out);
    constexpr bool bounded = std::ranges::sized_range<Out>;
    constexpr bool checks_first =
        bounded && measurable_range<In> && multipass_iterator<decltype(first_index)>;
    if constexpr (checks_first) {
        if (!detail::all_below(policy, first_index, detail::size_of(in), extent))
            fail<std::length_error>(index_outside);
    }
    const auto last = detail::end_of(in);
    if constexpr (std::ranges::range<Out>) {
        detail::scatter_all<bounded && !checks_first>(policy, std::ranges::begin(in), last,
                                                      std::move(first_index),
                                                      std::ranges::begin(out), extent);
    } else {
        detail::scatter_all(policy, std::ranges::begin(in), last, std::move(first_index), out);
    }
}

template <class Policy, class In, class Out, class Function, class... Others>
constexpr auto transform_range(const Policy& policy, In& in, Out&& out, Function& function,
                               Others&... others) {
    auto first_out = detail::position_beside(in, std::forward<Out>(out));
    const auto last = detail::end_of(in);
    return detail::returned_position<Out>(detail::copy_all(
        policy,
        detail::transformed(
            function, std::ranges::begin(in),
            detail::position_beside(in, others, "parscan: other is shorter than in")...),
        last, std::move(first_out)));
}

template <class Policy, class Indices, class In, class Out>
constexpr auto gather_range(const Policy& policy, Indices& indices, In& in, Out&& out) {
    auto first_out = detail::position_beside(indices, std::forward<Out>(out),
                                             "parscan: out is shorter than indices");
    const auto last = detail::end_of(indices);
    return detail::returned_position<Out>(
        detail::gather_all(policy, std::ranges::begin(indices), last, std::ranges::begin(in),
                           std::move(first_out), detail::extent_of(in)));
}

} // namespace parscan::detail::inline PARSCAN_TARGET
