#pragma once

// What the calls over keys and over offsets have in common.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/call/running_type.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/segmented/job.hpp>
#include <parscan/detail/segmented/results.hpp>
#include <parscan/detail/segmented/rows_job.hpp>
#include <parscan/detail/segmented/values.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/maybe.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The types of a segmented call that reads from `In` and writes to `Out`.
template <class In, class Out, class Op, class Init>
struct segmented_call {
    using input_type = decltype(detail::elements(std::declval<In>()));
    using element = typename input_type::value;
    using types = call_types<Init, input_type, Op, value_of<Out>>;
    using running = typename types::value;
    using prepared = decltype(types::prepare(std::declval<Op&>()));

    // The segment kernel has no lanes under 32 bits. Wider ones give the same values, provided
    // that the output cuts them down again.
    static constexpr bool vectors = has_kernel<prepared, running, element> &&
                                    (sizeof(running) >= 4 || std::same_as<value_of<Out>, running>);
    using value = std::conditional_t<
        vectors && sizeof(running) < 4,
        std::conditional_t<std::is_signed_v<running>, std::int32_t, std::uint32_t>, running>;

    static constexpr bool splittable = splittable_output<Out> && input_type::readable_twice &&
                                       (vectors || regroupable<prepared, running, input_type>);

    static maybe<value> seed(Init& init) {
        if constexpr (std::same_as<Init, no_init>) {
            return {};
        } else {
            return static_cast<value>(detail::cast<running>(std::move(init)));
        }
    }

    static auto values(In in, Op& op, const maybe<value>& init) {
        if constexpr (vectors) {
            return vector_segment_values<typename prepared::kind, value, input_type>(
                detail::elements(in), init);
        } else if constexpr (splittable) {
            auto held = detail::for_workers<value, input_type>(types::prepare(op));
            return generic_segment_values<value, input_type, decltype(held)>(detail::elements(in),
                                                                             init, std::move(held));
        } else {
            return generic_segment_values<value, input_type, prepared>(detail::elements(in), init,
                                                                       types::prepare(op));
        }
    }

    // Returns how many runs of keys there were.
    template <bool Splittable, class Policy, class Segments, class Results>
    static std::size_t run(const Policy& policy, Segments segments, In in, Op& op,
                           const maybe<value>& init, Results results,
                           [[maybe_unused]] overlap shared) {
        const auto& how = detail::native(policy);
        constexpr bool regroups =
            Splittable && splittable && !names_one_of<std::remove_cvref_t<decltype(how)>, tag::seq>;
        const std::size_t size = segments.size();
        segmented_job work(
            std::move(segments), values(in, op, init), std::move(results),
            regroups && !takes_plain_loop(how, size, user_code_load<value>(size).least_size));
        using partial = typename decltype(values(in, op, init))::partial;
        const segment_aggregate<partial> start{maybe_as<partial>(init)};
        if constexpr (regroups && !vectors) {
            if constexpr (runs_in_rows<prepared, value, input_type>) {
                // With an output that trails its input, the totals must be written in order.
                if (size >= row_count * tuning::least_row_length && shared != overlap::trailing) {
                    segmented_rows_job<!std::same_as<Init, no_init>, Segments, value, input_type,
                                       decltype(detail::for_workers<value, input_type>(
                                           types::prepare(op))),
                                       Results>
                        rows(work, shared == overlap::none);
                    if (rows_pay<value>(how, rows))
                        return detail::run_chain(how, rows, start, shared).ended;
                }
            }
        }
        if constexpr (Splittable && splittable) {
            return (*detail::run_job(how, work, start, shared)).ended;
        } else {
            return (*detail::serial_scan(work, start)).ended;
        }
    }
};

template <class Init, class In, class Op, class Out>
consteval bool check_segmented() {
    using input_type = decltype(detail::elements(std::declval<In>()));
    if constexpr (check_operator<Init, input_type, Op>()) {
        using value = typename call_types<Init, input_type, Op, value_of<Out>>::value;
        static_assert(std::copy_constructible<value>,
                      "parscan: a call over segments needs a running value that can be copied");
        return std::copy_constructible<value> && check_output<Out, value>();
    } else {
        return false;
    }
}

template <mode Mode, bool Splittable, class Policy, class Segments, class In, class Out, class Op,
          class Init>
void scan_segments(const Policy& policy, Segments segments, std::size_t size, In in, Out out,
                   Op& op, Init init, overlap shared) {
    if constexpr (check_segmented<Init, In, Op, Out>()) {
        using call = segmented_call<In, Out, Op, Init>;
        const bool streaming =
            call::vectors && should_stream<typename call::value, Out>(size, shared);
        call::template run<Splittable>(policy, std::move(segments), in, op, call::seed(init),
                                       running_values<Mode, Out>{out, stream_guard(streaming)},
                                       shared);
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
