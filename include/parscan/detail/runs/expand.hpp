#pragma once

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/elementwise/jobs.hpp>
#include <parscan/detail/io/indexable.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/scan/running_value.hpp>
#include <parscan/detail/segmented/by_offsets.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The work is cut along the merge path of places and segments, so it is even whatever the offsets.
template <class Offsets, class Out, class Function>
struct expand_job {
    using result = lasting<std::invoke_result_t<Function&, std::size_t, std::size_t>>;
    using output = appender<std::decay_t<result>, Out>;

    offset_table<Offsets> table;
    std::size_t segments;
    Out out;
    Function function;
    stream_guard stores;

    [[nodiscard]] workload load() const {
        return elementwise_load<std::decay_t<result>>(table.size());
    }

    void operator()(index_range units) {
        while (!units.empty()) {
            segment_range rest = table.locate(units.take(UINT32_MAX));
            if (rest.elements.empty()) continue;
            output to(detail::advanced(out, rest.elements.begin), stores.streaming());
            for (std::size_t segment = rest.segments.begin; !rest.elements.empty();) {
                const index_range places =
                    rest.elements.take(smaller(output::capacity, piece_size));
                const std::size_t ahead = segment + 1 + places.size() / tuning::long_segment;
                segment = ahead < segments && table[ahead] < places.end
                              ? fill_short(to, places, segment)
                              : fill_long(to, places, segment);
            }
        }
    }

private:
    static constexpr std::size_t piece_size = tuning::piece_bytes / sizeof(std::uint32_t);

    // Reads `function(index)` for an index that counts up.
    template <class Step>
    struct counting {
        Step step;
        std::size_t index;

        PARSCAN_INLINE result operator*() { return step(index); }
        PARSCAN_INLINE void operator++() { ++index; }
    };

    // Each of these takes a segment that starts no later than `places`, and returns the last one
    // that it used.
    std::size_t fill_long(output& to, index_range places, std::size_t segment) {
        for (;; ++segment) {
            const index_range own = places.take(table[segment + 1] - places.begin);
            const auto step = [this, segment](std::size_t rank) -> result {
                return detail::call_as<result>(function, std::size_t{segment}, std::size_t{rank});
            };
            if (!own.empty())
                to.append(counting<decltype(step)>{step, own.begin - table[segment]}, own.size());
            if (places.empty()) return segment;
        }
    }

    // A loop over each short segment would mispredict its end. Instead each segment marks its first
    // place, and a scan of the maximum gives every place its segment.
    std::size_t fill_short(output& to, index_range places, std::size_t segment) {
        scratch<std::uint32_t, tuning::piece_bytes> owners;
        std::memset(owners.values, 0, sizeof owners.values);
        const offset_table<Offsets> starts = table;
        for (std::size_t next = segment + 1, start = 0; (start = starts[next]) < places.end; ++next)
            owners.values[start - places.begin] = static_cast<std::uint32_t>(next - segment);
        const std::uint32_t last = scan_tile<vector_maximum, mode::inclusive>(
            +owners.values, places.size(), +owners.values, {});
        const auto step = [&, this, segment, first = places.begin](std::size_t index) -> result {
            const std::size_t owner = segment + owners.values[index];
            return detail::call_as<result>(function, std::size_t{owner},
                                           first + index - starts[owner]);
        };
        to.append(counting<decltype(step)>{step, 0}, places.size());
        return segment + last;
    }
};

template <class Policy, class Offsets, class Out, class Function>
void expand_segments(const Policy& policy, Offsets&& offsets, Out& out, Function& function) {
    constexpr bool callable = std::invocable<Function&, std::size_t, std::size_t>;
    static_assert(callable, "parscan: the function cannot be called with a segment and a place");
    indexable to(detail::start_of(out));
    using target = decltype(to.begin());
    if constexpr (!callable) {
        return;
    } else if constexpr (check_output<
                             target, std::invoke_result_t<Function&, std::size_t, std::size_t>>()) {
        const auto table = detail::checked_table(policy, offsets, SIZE_MAX);
        const std::size_t segments = detail::size_of(offsets) - 1;
        const index_range used{table[0], table[segments]};
        detail::require_size(out, used.end, "parscan: out ends before the last offset");
        detail::require_apart(detail::advanced(to.begin(), used.begin), used.size(),
                              detail::start_of(offsets), segments + 1,
                              "parscan: out overlaps offsets");
        auto held = detail::hold<std::size_t, std::size_t>(function);
        constexpr bool splittable =
            splittable_output<decltype(detail::start_of(out))> && is_shared<decltype(held)>;
        detail::run_independent(
            detail::policy_if<splittable>(policy),
            expand_job<decltype(detail::start_of(offsets)), target, decltype(held)>{
                table, segments, to.begin(), std::move(held),
                stream_guard(should_stream<value_of<target>, target>(used.size(), overlap::none))});
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
