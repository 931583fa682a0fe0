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

    [[nodiscard]] workload load() const {
        return elementwise_load<std::decay_t<result>>(table.size());
    }

    void operator()(index_range units) {
        while (!units.empty()) {
            segment_range rest = table.locate(units.take(INT32_MAX / piece_size));
            index_range& places = rest.elements;
            if (places.empty()) continue;
            output to(detail::advanced(out, places.begin), false, buffering::to_stream);
            for (std::size_t segment = rest.segments.begin; !places.empty();) {
                const std::size_t left = table[segment + 1] - places.begin;
                const std::size_t ahead =
                    table[smaller(segment + tuning::few_segments, segments)] - places.begin;
                const std::size_t alone = left >= tuning::least_lone_places && ahead >= 2 * block
                                              ? left
                                              : left / block * block;
                if (left == 0) {
                    ++segment;
                } else if (alone != 0) {
                    fill_one(to, places.take(smaller(smaller(alone, output::capacity), piece_size)),
                             segment);
                } else {
                    segment = fill_many(to,
                                        places.take(smaller(ahead < piece_size ? piece_size : block,
                                                            output::capacity)),
                                        segment);
                }
            }
        }
    }

private:
    static constexpr std::size_t block = 64; // places that repay a loop of vectors
    static constexpr int place_bits = 9;
    static constexpr std::size_t piece_size = std::size_t{1} << place_bits;

    // An input whose values come from `step`, of an index that counts up from zero. All that varies
    // in a step has 32 bits, so a function with such results is vectorised in lanes of that size.
    template <class Step>
    struct counting {
        Step step;
        int index = 0;

        PARSCAN_INLINE result operator*() { return step(index); }
        PARSCAN_INLINE void operator++() { ++index; }
    };

    PARSCAN_INLINE result value_at(std::size_t segment, std::size_t rank) {
        return detail::call_as<result>(function, +segment, +rank);
    }

    void fill_one(output& to, index_range places, std::size_t segment) {
        const auto step = [this, segment,
                           earlier = places.begin - table[segment]](int index) -> result {
            return value_at(segment, earlier + static_cast<std::size_t>(index));
        };
        to.append(counting<decltype(step)>{step}, places.size());
    }

    // A loop over each short segment would mispredict its end. Instead each marks its first place
    // with its number and that place, and a scan of the maximum passes the marks on. Returns the
    // last segment that it used.
    std::size_t fill_many(output& to, index_range places, std::size_t segment) {
        scratch<int, piece_size * sizeof(int)> room;
        int* const marks = room.values;
        std::memset(marks, 0, places.size() * sizeof *marks);
        const offset_table<Offsets> starts = table;
        std::size_t next = segment + 1;
        for (std::size_t start = 0; (start = starts[next] - places.begin) < places.size(); ++next)
            marks[start] = static_cast<int>((next - segment) * piece_size + start);
        scan_tile<vector_maximum, mode::inclusive>(marks, places.size(), marks, {});
        const auto step = [this, marks, segment,
                           earlier = places.begin - starts[segment]](int index) -> result {
            const int mark = marks[index];
            const auto in_first = static_cast<std::size_t>((mark - 1) >> 31); // all ones, or zero
            return value_at(segment + static_cast<std::size_t>(mark >> place_bits),
                            static_cast<std::size_t>(index - (mark & int{piece_size - 1})) +
                                (earlier & in_first));
        };
        to.append(counting<decltype(step)>{step}, places.size());
        return next - 1;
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
                table, segments, to.begin(), std::move(held)});
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
