#pragma once

// The scans and the reduction along an axis: checks the arrays, and chooses panels or lone lines.

#include <parscan/detail/axis/array.hpp>
#include <parscan/detail/axis/blocks.hpp>
#include <parscan/detail/axis/line_space.hpp>
#include <parscan/detail/axis/lines.hpp>
#include <parscan/detail/axis/panel_job.hpp>
#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/reduce/entry.hpp>
#include <parscan/detail/scan/entry.hpp>
#include <parscan/detail/segmented/entry.hpp>

#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// With `Reduces`, `Out` has the total of each line.
template <mode Mode, bool Reduces, class In, class Out, class Op, class Init>
class axis_call {
    using input_type = input<no_transform, In>;
    using types = call_types<Init, input_type, Op, value_of<Out>>;
    using value = typename types::value;
    using prepared = decltype(types::prepare(std::declval<Op&>()));

    static constexpr bool numbers =
        has_kernel<prepared, value, typename input_type::value> && vector_element<value>;
    static constexpr bool in_panels = numbers || (row_value<value> && !own_operator<prepared> &&
                                                  regroupable<prepared, value, input_type>);
    static constexpr bool shared =
        splittable_output<Out> &&
        (numbers || (std::copy_constructible<Op> && regroupable<prepared, value, input_type>));

public:
    template <class Policy>
    static void run(const Policy& given, const line_space& space, In in, Out out, Op& op,
                    Init& init, bool apart) {
        const auto& policy = policy_if<shared>(given);
        if (space.lines == 0 || (space.axis.extent == 0 && !Reduces)) return;
        maybe<value> start = seed_from<value>(init);
        if constexpr (in_panels) {
            if (space.axis.extent != 0 &&
                run_panels(policy, space, in, out, types::prepare(op), start, apart)) {
                if constexpr (Reduces && numbers && std::floating_point<value> &&
                              std::floating_point<value_of<Out>>)
                    check_totals(space, in, out, op, start);
                return;
            }
        }
        using held =
            std::conditional_t<std::copy_constructible<Op>, Op, std::reference_wrapper<Op>>;
        const workload each = numbers ? workload{0, sizeof(value), tuning::tile_of<value>,
                                                 tuning::scan_bytes_per_worker / sizeof(value)}
                                      : user_code_load<value>(0);
        for_each_line(
            policy, space, each,
            [&space, in, out, start, own = held(op)](const auto& how, const offsets& at) mutable {
                run_line(how, space.axis, at, in, out, own, start);
            });
    }

private:
    template <class Policy>
    static void run_line(const Policy& policy, const dimension& axis, const offsets& at,
                         const In& in, const Out& out, Op& op, const maybe<value>& start) {
        constexpr bool backwards = numbers && reversible<value>;
        if constexpr (Reduces) {
            Out place = offset_by(out, at[line_state]);
            const auto total = [&](auto first) {
                return detail::route_reduce(policy, detail::elements(first),
                                            detail::advanced(first, axis.extent),
                                            types::prepare(op), value(*start));
            };
            detail::write(
                place, axis.extent == 0
                           ? *start
                           : along_line<backwards>(axis, at, total, line_of<first_input, In>{in}));
        } else {
            const auto scan = [&](auto first, auto to) {
                detail::route_scan<Mode>(policy, detail::elements(first),
                                         detail::advanced(first, axis.extent), to,
                                         types::prepare(op), start);
            };
            along_line<backwards>(axis, at, scan, line_of<first_input, In>{in},
                                  line_of<line_output, Out>{out});
        }
    }

    // A sum that its blocks have taken to an infinity or a NaN is made again, by a call that
    // checks.
    static void check_totals(const line_space& space, const In& in, const Out& out, Op& op,
                             const maybe<value>& start) {
        if (!builtin_of_kind<Op, vector_plus> || space.axis.extent <= tuning::least_block_steps)
            return;
        for (std::size_t line = 0; line < space.lines; ++line) {
            const offsets at = space.locate(line);
            if (!is_finite(value_of<Out>(*offset_by(out, at[line_state]))))
                run_line(seq, space.axis, at, in, out, op, start);
        }
    }

    // Where grouping shows, this must rest on the arrays alone and not on the workers.
    static bool prefers_lone_lines(const line_space& space, bool has_blocks) {
        const dimension& axis = space.axis;
        if (space.across(space.leading))
            return !has_blocks && space[0].extent < tuning::least_lanes &&
                   space[1].extent < tuning::least_lanes &&
                   (!numbers || axis.extent > tuning::least_lone_line);
        if (space[0].extent < tuning::least_lanes &&
            (space.lines < tuning::least_lanes || axis.extent >= tuning::least_lone_line))
            return true;
        if (numbers)
            return axis.strides[first_input] == 1 && (Reduces || axis.strides[line_output] == 1) &&
                   axis.extent >= tuning::least_lone_line;
        return space.lines < tuning::few_long_lines &&
               axis.extent * sizeof(value) >= tuning::long_line_bytes;
    }

    template <class Policy>
    static bool run_panels(const Policy& policy, const line_space& space, const In& in,
                           const Out& out, prepared op, const maybe<value>& start, bool apart) {
        const std::size_t size = space.lines * space.axis.extent;
        panel_options<value> options{start,
                                     {},
                                     false,
                                     Reduces,
                                     !Reduces,
                                     !Reduces && apart &&
                                         should_stream<value, Out>(size, overlap::none),
                                     size * sizeof(value) >= shared_cache_share() / 2};
        auto held = detail::for_workers<value, input_type>(op);
        bool regroups = !may_round<value> && !names_one_of<Policy, tag::seq>;
        const auto step = [&] {
            if constexpr (numbers)
                return operator_step<typename prepared::kind, value>{};
            else
                return held;
        };
        if constexpr (numbers) {
            regroups = !floating_product<typename prepared::kind, value>;
            options.neutral = prepared::kind::template identity<value>();
            if (!start) options.start = options.neutral;
            if (decltype(step())::in_blocks) options.block = block_steps(space.axis.extent);
        }
        const auto job = [&]<class State>(const line_space& lines, const panel_options<value>& how,
                                          State states) {
            return panel_job<Mode, value, decltype(step()), Out, State, In>(lines, how, step(), out,
                                                                            states, in);
        };
        regroups =
            regroups && space.axis.extent >= tuning::least_lanes * block_steps(space.axis.extent);
        if (prefers_lone_lines(space, regroups)) return false;
        const std::size_t workers = workers_for(policy, job(space, options, out).element_load());
        const bool fills_lanes =
            space[0].extent >= tuning::least_lanes || space[1].extent >= tuning::least_lanes;
        // Blocks take two passes, so two workers gain nothing by them.
        const bool fills_workers =
            workers <= (Reduces && options.from_memory ? 1 : 2) ||
            space.lines >=
                workers * (space.across(space.leading)
                               ? larger(tuning::least_stripe_bytes / sizeof(value), row_count)
                               : row_count);
        if (!regroups || (fills_lanes && fills_workers)) {
            job(space, options, out).run(policy);
            return true;
        }
        const auto totals =
            run_in_blocks(space, options, detail::cast<value>(*in), workers, held,
                          [&](const line_space& blocks, const panel_options<value>& how,
                              value* states) { job(blocks, how, states).run(policy); });
        for (std::size_t line = 0; Reduces && line < space.lines; ++line) {
            Out place = offset_by(out, space.locate(line)[line_state]);
            detail::write(place, totals[line]);
        }
        return true;
    }
};

template <mode Mode, class Policy, class In, class Out, class Op, class Init>
void scan_array(const Policy& policy, const laid_out<In>& in, const laid_out<Out>& out,
                long long axis, Op& op, Init init, overlap shared = overlap::none) {
    const std::size_t which = checked_axis(axis, in.shape.size());
    require_shape(out.shape, in.shape, "parscan: out and in differ in shape");
    require_distinct_places(out);
    shared = worse(shared, checked_array_overlap(in, out));
    if constexpr (check_segmented<Init, In, Op, Out>()) {
        axis_call<Mode, false, In, Out, Op, Init>::run(
            policy, line_space(which, {&in, nullptr, &out, nullptr}), in.first, out.first, op, init,
            shared == overlap::none);
    }
}

template <class Policy, class In, class Places, class Op, class Init>
void reduce_array(const Policy& policy, const laid_out<In>& in, Places& places, long long axis,
                  Op& op, Init init) {
    const std::size_t which = checked_axis(axis, in.shape.size());
    const auto out =
        detail::line_places(places, without(in.shape, which),
                            "parscan: out does not have the shape of in without the axis");
    using out_type = decltype(out.first);
    require_distinct_places(out);
    if (!are_apart(in, out)) fail<std::invalid_argument>("parscan: out overlaps in");
    if constexpr (!std::is_pointer_v<In>)
        detail::require_apart(out.first, checked_size(out.shape), in.first, checked_size(in.shape),
                              "parscan: out overlaps in");
    if constexpr (check_segmented<Init, In, Op, out_type>()) {
        axis_call<mode::inclusive, true, In, out_type, Op, Init>::run(
            policy, line_space(which, {&in, nullptr, nullptr, &out}), in.first, out.first, op, init,
            true);
    }
}

// A range as a row-major array. Extents of one are left out, so that it may have any number of
// those.
template <class In, class Shape>
auto flat_array(In& in, Shape& shape, long long& axis) {
    extent_list kept{};
    long long rank = 0;
    long long place = -1;
    for (const extent next : shape) {
        if (rank == axis) place = static_cast<long long>(kept.size());
        if (rank++ == axis || next.size != 1) kept.push_back(next);
    }
    axis = static_cast<long long>(checked_axis(place, kept.size()));
    if (checked_size(kept) != detail::size_of(in))
        fail<std::invalid_argument>("parscan: shape does not match the size of in");
    return detail::dense_array(detail::start_of(in), kept);
}

template <mode Mode, class Policy, class In, class Out, class Shape, class Op, class Init>
void scan_flat(const Policy& policy, In& in, Out& out, Shape& shape, long long axis, Op& op,
               Init init) {
    const auto from = detail::flat_array(in, shape, axis);
    detail::require_size(out, detail::size_of(in), output_too_short);
    const auto to = detail::dense_array(detail::start_of(out), from.shape);
    detail::scan_array<Mode>(policy, from, to, axis, op, std::move(init),
                             detail::checked_overlap(detail::size_of(in), to.first, from.first));
}

} // namespace parscan::detail::inline PARSCAN_TARGET
