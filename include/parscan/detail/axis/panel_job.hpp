#pragma once

#include <parscan/detail/axis/contiguous_lines.hpp>
#include <parscan/detail/axis/kernel.hpp>
#include <parscan/detail/axis/line_space.hpp>
#include <parscan/detail/axis/panel.hpp>
#include <parscan/detail/axis/transposing_kernel.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>

#include <tuple>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The steps in a block of a floating sum: about the square root of their number.
inline std::size_t block_steps(std::size_t length) {
    std::size_t steps = tuning::least_block_steps;
    while (steps < length / steps / 2) steps *= 2;
    return steps;
}

// What a panel job does besides taking steps.
template <class T>
struct panel_options {
    maybe<T> start;   // of every line, unless it `reads_state`
    maybe<T> neutral; // a start that changes nothing, if there is one
    bool reads_state = false;
    bool writes_state = false;
    bool writes_output = true;
    bool streaming = false;
    bool from_memory = false;
    std::size_t block = SIZE_MAX; // the steps in a block of a floating sum
};

// Runs whole lines, many side by side. `Step` is a `number_step`, or a function on `T`s.
template <mode Mode, row_value T, class Step, class Out, class State, class... Inputs>
class panel_job {
    static constexpr bool numbers = number_step<Step>;
    static constexpr std::size_t capacity = tuning::panel_bytes / sizeof(column<T>); // in columns

    // The kernel on numbers widens its inputs itself.
    template <class In, class Element = value_of<In>>
    using element = std::conditional_t<numbers && std::is_pointer_v<In> &&
                                           vector_element<Element> && sizeof(Element) <= sizeof(T),
                                       Element, T>;

    // Not a power of two if there is room, so that the copies do not collide in the cache.
    static constexpr std::size_t copied_steps = larger(capacity / row_count - 1, 1) * row_count;
    using column_kernel = std::conditional_t<numbers, number_panel_kernel<Step, Mode>,
                                             column_panel_kernel<Mode, false>>;
    using rows_kernel = transposing_kernel<column_kernel, T>;
    static constexpr bool all_arrays = transposes_values && sizeof(word_of<T>) >= 4 &&
                                       capacity >= row_count && std::same_as<Out, T*> &&
                                       (panel_buffer<T, Inputs>::same_type && ...);

public:
    panel_job(const line_space& space, const panel_options<T>& options, Step step, Out out,
              State state, Inputs... in)
        : space_(&space), options_(options), step_(std::move(step)), out_(std::move(out)),
          state_(std::move(state)), in_(std::move(in)...), stores_(options_.streaming) {
        const std::size_t inner = space[0].extent;
        const bool across = space.across(space.leading);
        // Registers of 16 bytes and more take a few lines well enough, unless each step waits for
        // the last.
        const bool fits = numbers && inner * sizeof(T) % unit_bytes == 0 &&
                          (inner >= tuning::least_lanes || space.axis.extent <= row_count);
        nested_ = across && inner < smaller(row_count, capacity) && !fits &&
                  space[1].extent >= tuning::least_lanes;
        wide_ = !nested_ && (across || (words_in<T> == 1 && space.across(first_input) &&
                                        space[0].strides[first_input] == 1));
        const offsets& along = space.axis.strides;
        in_rows_ = all_arrays && !wide_ && !nested_ && space.axis.extent >= rows_kernel::band &&
                   distance_of(along[first_input]) == 1 &&
                   (sizeof...(Inputs) == 1 || along[second_input] == along[first_input]) &&
                   (!options_.writes_output || along[line_output] == along[first_input]);
    }

    template <class Policy>
    void run(const Policy& policy) {
        const std::size_t lanes = (*space_)[nested_ ? 1 : 0].extent;
        unit_ = row_count;
        // Wide stripes are read faster than narrow ones, so each worker gets as few as it can.
        if (wide_) {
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
        const std::size_t rows =
            space_->lines / (*space_)[0].extent / (nested_ ? (*space_)[1].extent : 1);
        return in_units(element_load(), rows * units_in_row_,
                        element_load().size / (rows * units_in_row_));
    }

    PARSCAN_NOINLINE void operator()(index_range units) {
        buffers all{panel_buffer<T, Out>(out_), panel_buffer<T, State>(state_),
                    std::make_from_tuple<std::tuple<input_buffer<Inputs>...>>(in_)};
        const dimension lanes = (*space_)[nested_ ? 1 : 0];
        while (!units.empty()) {
            const std::size_t row = units.begin / units_in_row_;
            const std::size_t first = units.begin % units_in_row_ * unit_;
            const offsets start = space_->locate(row, nested_ ? 2 : 1).moved(lanes.strides, first);
            const std::size_t count = smaller(
                units.take(units_in_row_ - first / unit_).size() * unit_, lanes.extent - first);
            if (!wide_) {
                run_columns(all, start, count);
                continue;
            }
            // Short rows of lines go several at a time.
            const std::size_t next = (*space_)[1].extent;
            const std::size_t more =
                units_in_row_ == 1 ? units.take(next - 1 - row % next).size() : 0;
            run_wide(all, start, count, 1 + more);
        }
    }

private:
    template <class In>
    using input_buffer = panel_buffer<element<In>, In>;

    struct buffers {
        panel_buffer<T, Out> out;
        panel_buffer<T, State> state;
        std::tuple<input_buffer<Inputs>...> in;
        scratch<unsigned char, tuning::panel_bytes, requires { requires Step::in_blocks; }>
            block_sums{};
    };

    // The strides of a panel's parts in all arrays, and the way to the panel after its lines.
    struct placement {
        offsets start;
        offsets group;
        offsets inner;
        offsets lane;
        offsets next;
    };

    template <class Buffer>
    [[nodiscard]] bool in_place(std::size_t array) const {
        return wide_ &&
               Buffer::can_use_in_place((*space_)[0].extent == 1 ? 1 : (*space_)[0].strides[array]);
    }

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

    void run_wide(buffers& all, const offsets& start, std::size_t count, std::size_t rows) {
        const bool buffers_stores = options_.streaming && !streams_in_place(start) &&
                                    count * sizeof(T) >= tuning::least_streamed_row_bytes;
        bool direct = !options_.writes_output || in_place<panel_buffer<T, Out>>(line_output);
        bool transposes = !direct && !space_->across(line_output);
        std::size_t array = 0;
        ((direct = direct && in_place<input_buffer<Inputs>>(array),
          transposes = transposes || distance_of(space_->axis.strides[array]) == 1, ++array),
         ...);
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
                run_lines(
                    all, {true, some.size(), unbounded ? SIZE_MAX : steps, 1, lanes, steps},
                    {first.moved(group, some.begin),
                     group,
                     {},
                     lane,
                     rows > 1 ? offsets{}.moved(group, some.size()) : offsets{}.moved(lane, lanes)},
                    buffers_stores);
            }
        }
    }

    // For a buffer, each lane takes consecutive lines, so that short ones still make a run of
    // memory.
    void run_columns(buffers& all, const offsets& start, std::size_t count) {
        const dimension inner = nested_ ? (*space_)[0] : dimension{1, {}};
        const offsets lane = (*space_)[nested_ ? 1 : 0].strides;

        for (index_range rest{0, count}; !rest.empty();) {
            const std::size_t room = capacity / inner.extent;
            const bool copied = in_rows_ && must_copy_lines<T>(rest.size(), lane);
            const std::size_t each = in_rows_ ? rows_kernel::band : space_->axis.extent;
            const std::size_t groups =
                copied ? 1 : larger(smaller(rest.size() / row_count, room / each), 1);
            const std::size_t steps = copied ? copied_steps : in_rows_ ? SIZE_MAX : room / groups;
            const index_range lines = rest.take(groups * row_count);
            run_lines(all, {false, groups, steps, inner.extent, lines.size() / groups},
                      {start.moved(lane, lines.begin),
                       offsets{}.moved(lane, in_rows_ ? row_count : 1), inner.strides,
                       offsets{}.moved(lane, in_rows_ ? 1 : groups),
                       offsets{}.moved(lane, lines.size())},
                      false);
        }
    }

    // Takes the lines of a panel through all their steps, `shape.steps` at a time.
    void run_lines(buffers& all, panel_shape shape, const placement& where, bool buffers_stores) {
        const dimension& axis = space_->axis;
        const std::size_t most = shape.steps;
        // How many steps ahead to prefetch.
        const std::size_t lead = smaller(
            most, shape.band == 1 ? divide_up(tuning::prefetch_bytes, shape.width() * sizeof(T))
                                  : shape.band);
        const auto strides = [&](std::size_t array, index_range steps) {
            const std::ptrdiff_t passed = as_signed(steps.begin) * axis.strides[array];
            const std::ptrdiff_t ahead = axis.extent - steps.begin > lead
                                             ? as_signed(lead) * axis.strides[array]
                                             : where.next[array] - passed;
            return panel_strides{where.start[array] + passed,
                                 where.group[array],
                                 axis.strides[array],
                                 where.inner[array],
                                 shape.lanes == 1 ? 1 : where.lane[array],
                                 options_.from_memory ? ahead : 0};
        };
        panel_strides state_strides = strides(line_state, {});
        if (!options_.reads_state && !options_.writes_state) state_strides.group = 1;
        all.state.place({shape.wide, shape.groups, 1, shape.inner, shape.lanes}, state_strides,
                        false);
        if (options_.reads_state) all.state.template move<true>();
        column<T> start; // NOLINT(*-member-init)
        panel_state<T> state{all.state.values(),
                             reinterpret_cast<T*>(all.block_sums.values),
                             start_of_lines(start),
                             options_.neutral ? &*options_.neutral : nullptr,
                             !options_.reads_state,
                             true,
                             true,
                             true};
        for (index_range rest{0, axis.extent}; !rest.empty(); state.fresh = false) {
            const index_range steps =
                rest.take(smaller(most, options_.block - rest.begin % options_.block));
            shape.steps = steps.size();
            state.starts_block = state.ends_block;
            state.ends_block = rest.empty() || rest.begin % options_.block == 0;
            state.kept = !rest.empty() || options_.writes_state;
            if constexpr (all_arrays) {
                if (in_rows_ && steps.size() >= rows_kernel::band) {
                    const contiguous_lines<rows_kernel, T> lines{shape,
                                                                 steps.begin,
                                                                 axis.extent,
                                                                 most != SIZE_MAX,
                                                                 options_.from_memory,
                                                                 options_.streaming};
                    lines.run(
                        step_, state, [&](std::size_t array) { return strides(array, steps); },
                        options_.writes_output ? &all.out : nullptr, all.in,
                        std::index_sequence_for<Inputs...>{});
                    continue;
                }
            }
            panel<T> out{all.out.values()};
            if (options_.writes_output) {
                const bool direct = !buffers_stores && in_place<panel_buffer<T, Out>>(line_output);
                out = all.out.place(shape, strides(line_output, steps), direct);
                out.use = direct && options_.streaming && streams_in_place(where.start)
                              ? panel_use::streamed
                              : panel_use::stored;
            }
            [&]<std::size_t... Input>(std::index_sequence<Input...>) {
                const auto read = [&]<class Buffer>(Buffer& buffer, std::size_t array) {
                    const auto in =
                        buffer.place(shape, strides(array, steps), in_place<Buffer>(array));
                    buffer.template move<true>();
                    return in;
                };
                take_steps(shape, state, out, read(std::get<Input>(all.in), Input)...);
            }(std::index_sequence_for<Inputs...>{});
            if (options_.writes_output) all.out.template move<false>(buffers_stores);
        }
        if (options_.writes_state) all.state.template move<false>();
    }

    // The kernel on numbers takes one value, and the other a column.
    const T* start_of_lines([[maybe_unused]] column<T>& copies) const {
        if (!options_.start) return nullptr;
        if constexpr (numbers) return &*options_.start;
        for (std::size_t row = 0; row < row_count; ++row) {
            if (wide_)
                reinterpret_cast<T*>(&copies)[row] = *options_.start;
            else
                copies.set(row, *options_.start);
        }
        return reinterpret_cast<const T*>(&copies);
    }

    template <class... Elements>
    void take_steps(const panel_shape& shape, const panel_state<T>& state, const panel<T>& out,
                    const panel<Elements>&... in) {
        if constexpr (numbers)
            dispatch<number_panel_kernel<Step, Mode>>(&shape, &state, &out, &in...);
        else if (wide_)
            dispatch_rows<column_panel_kernel<Mode, (words_in<T> > 1)>>(std::addressof(step_),
                                                                        shape, state, out, in...);
        else
            dispatch_rows<column_panel_kernel<Mode, false>>(std::addressof(step_), shape, state,
                                                            out, in...);
    }

    const line_space* space_;
    panel_options<T> options_;
    Step step_;
    Out out_;
    State state_;
    std::tuple<Inputs...> in_;
    stream_guard stores_;
    bool nested_; // each lane has a few lines that lie side by side
    bool wide_;
    bool in_rows_;         // the lines lie along memory in every array
    std::size_t unit_ = 0; // the lanes that a worker takes at least
    std::size_t units_in_row_ = 0;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
