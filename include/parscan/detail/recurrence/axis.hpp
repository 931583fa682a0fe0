#pragma once

// A recurrence along each line of an array.

#include <parscan/detail/axis/array.hpp>
#include <parscan/detail/axis/lines.hpp>
#include <parscan/detail/axis/panel_job.hpp>
#include <parscan/detail/recurrence/entry.hpp>

#include <cstddef>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// The product is rounded on its own, as in the plain loop.
struct recurrence_step {
    using kind = vector_multiplies;

    static constexpr bool in_blocks = false;

    template <class Pack>
    PARSCAN_INLINE static Pack next(const Pack& x, const Pack& a, const Pack& b) {
        return vector_plus::combine(unfused(vector_multiplies::combine(a, x)), b);
    }
};

template <class Policy, class A, class B, class Out, class State>
void recur_along(const Policy& policy, const line_space& space, A* a, B* b, Out* out, State state,
                 overlap shared) {
    using types =
        recurrence_types<std::remove_const_t<A>, std::remove_const_t<B>, Out, value_of<State>>;
    using common = typename types::common;
    const std::size_t size = space.lines * space.axis.extent;
    if (size == 0) return;
    if constexpr (std::same_as<common, typename types::result> && row_value<common>) {
        panel_options<common> options{common(),
                                      {},
                                      true,
                                      true,
                                      true,
                                      should_stream<common, Out*>(size, shared),
                                      size * sizeof(common) >= shared_cache_share() / 3};
        using step = std::conditional_t<complex_number<common>, complex_step, recurrence_step>;
        panel_job<mode::inclusive, common, step, Out*, State, A*, B*> work(space, options, {}, out,
                                                                           state, a, b);
        // Lines that leave lanes or workers idle are composed, each on all of them.
        // Those that lie across memory would each read all of it, so they need more to gain.
        const std::size_t workers = workers_for(policy, work.element_load());
        const std::size_t wanted = space.across(space.leading)
                                       ? smaller(workers / 2, tuning::least_lanes)
                                       : tuning::least_lanes * workers;
        if (space.lines >= wanted || space.axis.extent < tuning::least_lone_line)
            return work.run(policy);
    }
    const workload each{0, sizeof(common), tuning::tile_of<common>,
                        tuning::staged_bytes_per_worker / sizeof(double)};
    for_each_line(policy, space, each, [&](const auto& how, const offsets& at) {
        State x = offset_by(state, at[line_state]);
        const auto run = [&](auto factors, auto terms, auto to) {
            return detail::recur<types>(how, factors, terms, to, space.axis.extent,
                                        types::start(*x), shared);
        };
        const line_of<second_input, B*> terms{b};
        const line_of<line_output, Out*> results{out};
        if (space.axis.strides[first_input] == 0) {
            const repeat_iterator<std::remove_const_t<A>> factor(a[at[first_input]]);
            detail::write(x, along_line<false>(
                                 space.axis, at, [&](auto... rest) { return run(factor, rest...); },
                                 terms, results));
        } else {
            detail::write(x, along_line<false>(space.axis, at, run, line_of<first_input, A*>{a},
                                               terms, results));
        }
    });
}

template <class Policy, class A, class B, class Out, class Places>
void run_recurrence_axis(const Policy& policy, A coefficients, const laid_out<B*>& b,
                         const laid_out<Out*>& out, long long axis, Places& places) {
    const auto a = [&] {
        if constexpr (strided_array<A>) {
            return detail::array_of(coefficients);
        } else {
            laid_out<A*> one(std::addressof(coefficients), b.shape, b.strides);
            for (std::size_t index = 0; index < one.strides.size(); ++index) one.strides[index] = 0;
            return one;
        }
    }();
    const std::size_t which = checked_axis(axis, b.shape.size());
    require_shape(a.shape, b.shape, "parscan: a and b differ in shape");
    require_shape(out.shape, b.shape, "parscan: out and b differ in shape");
    const auto state =
        detail::line_places(places, without(b.shape, which),
                            "parscan: state does not have the shape of b without the axis");
    require_distinct_places(out);
    require_distinct_places(state);
    const overlap shared = worse(checked_array_overlap(a, out), checked_array_overlap(b, out));
    if (!are_apart(state, a) || !are_apart(state, b) || !are_apart(state, out))
        fail<std::invalid_argument>("parscan: state overlaps another array");
    detail::recur_along(policy_if<splittable_output<decltype(state.first)>>(policy),
                        line_space(which, {&a, &b, &out, &state}), a.first, b.first, out.first,
                        state.first, shared);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
