#pragma once

#include <parscan/detail/axis/line_space.hpp>
#include <parscan/detail/axis/panel_runner.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The steps in a block of a floating sum: about the square root of their number.
inline std::size_t block_steps(std::size_t length) {
    std::size_t steps = tuning::least_block_steps;
    while (steps < length / steps / 2) steps *= 2;
    return steps;
}

// Cuts whole lines into panels. `Step` is a `number_step`, or a function on `T`s.
template <mode Mode, row_value T, class Step, class Out, class State, class... Inputs>
class panel_job {
    using runner = panel_runner<Mode, T, Step, Out, State, Inputs...>;
    static constexpr bool numbers = number_step<Step>;
    static constexpr std::size_t capacity = runner::capacity;

public:
    panel_job(const line_space& space, const panel_options<T>& options, Step step, Out out,
              State state, Inputs... in)
        : space_(&space), options_(options), step_(std::move(step)), out_(std::move(out)),
          state_(std::move(state)), in_(std::move(in)...), stores_(options_.streaming),
          layout_(choose_layout(space, options_.writes_output)) {}

    template <class Policy>
    void run(const Policy& policy) {
        const std::size_t lanes = (*space_)[lane_dimension()].extent;
        unit_ = row_count;
        // Wide stripes are read faster than narrow ones, so each worker gets as few as it can.
        if (layout_ == layout::wide) {
            const std::size_t workers = workers_for(policy, element_load());
            const std::size_t least = divide_up(tuning::least_stripe_bytes, sizeof(T));
            const std::size_t stripes = smaller(
                larger(lanes / least, 1), divide_up(lanes, divide_up(space_->lines, workers)));
            unit_ = divide_up(divide_up(lanes, stripes), row_count) * row_count;
        }
        units_in_row_ = divide_up(lanes, unit_);
        detail::run_independent(policy, *this);
    }

    [[nodiscard]] workload element_load() const {
        const std::size_t size = space_->lines * space_->axis.extent;
        if (!numbers) return user_code_load<T>(size);
        return {.size = size,
                .element_bytes = sizeof(T),
                .grain = tuning::tile_of<T>,
                .per_worker = tuning::scan_bytes_per_worker / sizeof(T) / sizeof...(Inputs),
                .predictable = true};
    }

    [[nodiscard]] workload load() const {
        const std::size_t rows = space_->lines / (*space_)[0].extent /
                                 (layout_ == layout::nested ? (*space_)[1].extent : 1);
        return in_units(element_load(), rows * units_in_row_,
                        element_load().size / (rows * units_in_row_));
    }

    PARSCAN_NOINLINE void operator()(index_range units) {
        runner panels(*space_, options_, step_, out_, state_, in_);
        const dimension lanes = (*space_)[lane_dimension()];
        while (!units.empty()) {
            const std::size_t row = units.begin / units_in_row_;
            const std::size_t first = units.begin % units_in_row_ * unit_;
            const offsets start =
                space_->locate(row, lane_dimension() + 1).moved(lanes.strides, first);
            const std::size_t count = smaller(
                units.take(units_in_row_ - first / unit_).size() * unit_, lanes.extent - first);
            if (layout_ == layout::wide) {
                // Short rows of lines go several at a time.
                const std::size_t next = (*space_)[1].extent;
                const std::size_t more =
                    units_in_row_ == 1 ? units.take(next - 1 - row % next).size() : 0;
                run_wide(panels, start, count, 1 + more);
            } else if (runner::takes_rows && layout_ == layout::rows) {
                run_rows(panels, start, count);
            } else {
                run_columns(panels, start, count);
            }
        }
    }

private:
    enum class layout : std::uint8_t {
        wide,   // neighbouring lines lie side by side
        nested, // each lane has a few lines that do
        rows,   // the lines lie along memory in every array
        columns // any other
    };

    static layout choose_layout(const line_space& space, bool writes_output) {
        const std::size_t inner = space[0].extent;
        const bool across = space.across(space.leading);
        // Registers of 16 bytes and more take a few lines well enough, unless each step waits for
        // the last.
        const bool fits = numbers && inner * sizeof(T) % unit_bytes == 0 &&
                          (inner >= tuning::least_lanes || space.axis.extent <= row_count);
        if (across && inner < smaller(row_count, capacity) && !fits &&
            space[1].extent >= tuning::least_lanes)
            return layout::nested;
        if (across ||
            (words_in<T> == 1 && space.across(first_input) && space[0].strides[first_input] == 1))
            return layout::wide;
        const offsets& along = space.axis.strides;
        // The kernel for rows is slow on the steps after its last whole band.
        constexpr std::size_t band = runner::rows_kernel::band;
        const bool rows = runner::takes_rows &&
                          (space.axis.extent == band || space.axis.extent >= 2 * band) &&
                          distance_of(along[first_input]) == 1 &&
                          (sizeof...(Inputs) == 1 || along[second_input] == along[first_input]) &&
                          (!writes_output || along[line_output] == along[first_input]);
        return rows ? layout::rows : layout::columns;
    }

    // The dimension that goes to the lanes.
    [[nodiscard]] std::size_t lane_dimension() const { return layout_ == layout::nested ? 1 : 0; }

    // Stores past the cache have to be aligned and to fill each line soon, or else go through the
    // buffer.
    [[nodiscard]] bool streams_in_place(const offsets& start) const {
        if constexpr (numbers && std::same_as<Out, T*>) {
            const auto bytes = [](std::ptrdiff_t count) { return distance_of(count) * sizeof(T); };
            const std::size_t row = (*space_)[0].extent * sizeof(T);
            if (row < tuning::least_streamed_row_bytes && row % tuning::cache_line != 0 &&
                tuning::cache_line % row != 0)
                return false;
            return (reinterpret_cast<std::uintptr_t>(out_ + start[line_output]) |
                    bytes(space_->axis.strides[line_output]) |
                    bytes((*space_)[1].strides[line_output])) %
                       stream_alignment ==
                   0;
        } else {
            return false;
        }
    }

    void run_wide(runner& panels, const offsets& start, std::size_t count, std::size_t rows) {
        const bool streams = options_.streaming && streams_in_place(start);
        const bool buffers_stores =
            options_.streaming && !streams && count * sizeof(T) >= tuning::least_streamed_row_bytes;
        const panel_route route = buffers_stores ? panel_route::streamed_from_buffer
                                  : streams      ? panel_route::streamed
                                                 : panel_route::stored;
        const bool buffers_output = options_.writes_output && !panels.writes_in_place();
        const bool direct = !buffers_output && panels.reads_in_place();
        bool transposes = buffers_output && !space_->across(line_output);
        for (std::size_t array = 0; array < sizeof...(Inputs); ++array)
            transposes = transposes || distance_of(space_->axis.strides[array]) == 1;
        const std::size_t widest =
            row_count * (direct || !transposes ? capacity : larger(capacity / row_count / 2, 1));
        for (index_range rest{0, count}; !rest.empty();) {
            const std::size_t lanes = smaller(rest.size(), widest);

            const std::size_t columns = divide_up(lanes, row_count);
            const bool unbounded = direct && !buffers_stores;
            // From memory, rows go one at a time if they then make one run, or are streamed.
            const bool by_rows = options_.from_memory &&
                                 lanes * sizeof(T) >= tuning::least_lone_row_bytes &&
                                 (lanes == (*space_)[0].extent || options_.streaming);
            const std::size_t band =
                !unbounded ? capacity / columns
                : by_rows  ? 1
                           : larger(tuning::least_panel_steps / (options_.from_memory ? 2 : 1),
                                    capacity / columns / 2);
            const std::size_t steps = smaller(space_->axis.extent, band);
            const offsets first = start.moved((*space_)[0].strides, rest.take(lanes).begin);
            for (index_range sets{0, rows}; !sets.empty();) {
                const index_range some =
                    sets.take(steps < space_->axis.extent
                                  ? 1
                                  : larger(capacity / columns / (unbounded ? 1 : steps), 1));
                const offsets& group = (*space_)[1].strides;
                const offsets& lane = (*space_)[0].strides;
                panels.run(
                    {true, some.size(), unbounded ? SIZE_MAX : steps, 1, lanes, steps},
                    {first.moved(group, some.begin),
                     group,
                     {},
                     lane,
                     rows > 1 ? offsets{}.moved(group, some.size()) : offsets{}.moved(lane, lanes)},
                    route);
            }
        }
    }

    // For a buffer, each lane takes consecutive lines, so that short ones still make a run of
    // memory.
    void run_columns(runner& panels, const offsets& start, std::size_t count) {
        const dimension inner = layout_ == layout::nested ? (*space_)[0] : dimension{1, {}};
        const offsets lane = (*space_)[lane_dimension()].strides;
        const std::size_t room = capacity / inner.extent;
        for (index_range rest{0, count}; !rest.empty();) {
            const std::size_t groups =
                larger(smaller(rest.size() / row_count, room / space_->axis.extent), 1);
            const index_range lines = rest.take(groups * row_count);
            panels.run({false, groups, room / groups, inner.extent, lines.size() / groups},
                       {start.moved(lane, lines.begin), lane, inner.strides,
                        offsets{}.moved(lane, groups), offsets{}.moved(lane, lines.size())},
                       panel_route::stored);
        }
    }

    void run_rows(runner& panels, const offsets& start, std::size_t count) {
        // Not a power of two if there is room, so that the copies do not collide in the cache.
        constexpr std::size_t copied_steps = larger(capacity / row_count - 1, 1) * row_count;
        const offsets lane = (*space_)[0].strides;
        for (index_range rest{0, count}; !rest.empty();) {
            const bool copied = must_copy_lines<T>(rest.size(), lane);
            const std::size_t groups =
                copied ? 1 : smaller(rest.size() / row_count, capacity / runner::rows_kernel::band);
            const index_range lines = rest.take(groups * row_count);
            panels.run({false, groups, copied ? copied_steps : SIZE_MAX, 1, lines.size() / groups},
                       {start.moved(lane, lines.begin),
                        offsets{}.moved(lane, row_count),
                        {},
                        lane,
                        offsets{}.moved(lane, lines.size())},
                       copied ? panel_route::copied_rows : panel_route::rows);
        }
    }

    const line_space* space_;
    panel_options<T> options_;
    Step step_;
    Out out_;
    State state_;
    std::tuple<Inputs...> in_;
    stream_guard stores_;
    layout layout_;
    std::size_t unit_ = 0; // the lanes that a worker takes at least
    std::size_t units_in_row_ = 0;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
