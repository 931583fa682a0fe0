#pragma once

#include <parscan/detail/axis/contiguous_lines.hpp>
#include <parscan/detail/axis/kernel.hpp>
#include <parscan/detail/axis/line_space.hpp>
#include <parscan/detail/axis/panel.hpp>
#include <parscan/detail/axis/transposing_kernel.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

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

// How the lines of a panel get to the lanes of a kernel.
enum class panel_route : std::uint8_t {
    stored,               // as the shape says
    streamed,             // the same, but results are streamed where they need no buffer
    streamed_from_buffer, // the same, but always from a buffer
    rows,                 // they lie along memory in every array, and the kernel transposes them
    copied_rows           // the same, from copies
};

// The strides of a panel's parts in all arrays, and the way to the panel after its lines.
struct panel_placement {
    offsets start;
    offsets group;
    offsets inner;
    offsets lane;
    offsets next;
};

// Takes the lines of one panel after another through all their steps. It has a worker's buffers.
template <mode Mode, row_value T, class Step, class Out, class State, class... Inputs>
class panel_runner {
    static constexpr bool numbers = number_step<Step>;

    // The kernel on numbers widens its inputs itself.
    template <class In, class Element = value_of<In>>
    using input_buffer =
        panel_buffer<std::conditional_t<numbers && std::is_pointer_v<In> &&
                                            vector_element<Element> && sizeof(Element) <= sizeof(T),
                                        Element, T>,
                     In>;
    using column_kernel = std::conditional_t<numbers, number_panel_kernel<Step, Mode>,
                                             column_panel_kernel<Mode, false>>;

public:
    using rows_kernel = transposing_kernel<column_kernel, T>;
    static constexpr std::size_t capacity = tuning::panel_bytes / sizeof(column<T>); // in columns
    static constexpr bool takes_rows = transposes_values && sizeof(word_of<T>) >= 4 &&
                                       capacity >= row_count && std::same_as<Out, T*> &&
                                       (panel_buffer<T, Inputs>::same_type && ...);

    panel_runner(const line_space& space, const panel_options<T>& options, Step& step,
                 const Out& out, const State& state, const std::tuple<Inputs...>& in)
        : space_(&space), options_(&options), step_(std::addressof(step)), out_(out), state_(state),
          in_(std::make_from_tuple<std::tuple<input_buffer<Inputs>...>>(in)) {}

    // Whether a wide panel needs no buffer for the output, and for any input.
    [[nodiscard]] bool writes_in_place() const {
        return in_place<panel_buffer<T, Out>>(line_output);
    }
    [[nodiscard]] bool reads_in_place() const {
        std::size_t array = 0;
        return (in_place<input_buffer<Inputs>>(array++) && ...);
    }

    // Goes `shape.steps` at a time.
    void run(panel_shape shape, const panel_placement& where, panel_route route) {
        const dimension& axis = space_->axis;
        const panel_options<T>& options = *options_;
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
                                 options.from_memory ? ahead : 0};
        };
        panel_strides state_strides = strides(line_state, {});
        if (!options.reads_state && !options.writes_state) state_strides.group = 1;
        state_.place({shape.wide, shape.groups, 1, shape.inner, shape.lanes}, state_strides, false);
        if (options.reads_state) state_.template move<true>();
        column<T> start; // NOLINT(*-member-init)
        panel_state<T> state{state_.values(),
                             reinterpret_cast<T*>(block_sums_.values),
                             start_of_lines(start, shape.wide),
                             options.neutral ? &*options.neutral : nullptr,
                             !options.reads_state,
                             true,
                             true,
                             true};
        for (index_range rest{0, axis.extent}; !rest.empty(); state.fresh = false) {
            const index_range steps =
                rest.take(smaller(most, options.block - rest.begin % options.block));
            shape.steps = steps.size();
            state.starts_block = state.ends_block;
            state.ends_block = rest.empty() || rest.begin % options.block == 0;
            state.kept = !rest.empty() || options.writes_state;

            const auto at = [&](std::size_t array) { return strides(array, steps); };
            if constexpr (takes_rows) {
                if (route >= panel_route::rows && steps.size() >= rows_kernel::band) {
                    const contiguous_lines<rows_kernel, T> lines{shape,
                                                                 steps.begin,
                                                                 axis.extent,
                                                                 route == panel_route::copied_rows,
                                                                 options.from_memory,
                                                                 options.streaming};
                    lines.run(*step_, state, at, options.writes_output ? &out_ : nullptr, in_,
                              inputs);
                    continue;
                }
            }
            take_steps(shape, state, at, route, inputs);
        }
        if (options.writes_state) state_.template move<false>();
    }

private:
    static constexpr std::index_sequence_for<Inputs...> inputs{};

    template <class Buffer>
    [[nodiscard]] bool in_place(std::size_t array) const {
        return Buffer::can_use_in_place((*space_)[0].extent == 1 ? 1 : (*space_)[0].strides[array]);
    }

    // The kernel on numbers takes one value, and the other a column.
    const T* start_of_lines([[maybe_unused]] column<T>& copies, [[maybe_unused]] bool wide) const {
        if (!options_->start) return nullptr;
        if constexpr (numbers) return &*options_->start;
        for (std::size_t row = 0; row < row_count; ++row) {
            if (wide)
                reinterpret_cast<T*>(&copies)[row] = *options_->start;
            else
                copies.set(row, *options_->start);
        }
        return reinterpret_cast<const T*>(&copies);
    }

    // `strides(array)` says where the panel is in an array.
    template <class Strides, std::size_t... Input>
    void take_steps(const panel_shape& shape, const panel_state<T>& state, Strides strides,
                    panel_route route, std::index_sequence<Input...> /*inputs*/) {
        const bool buffers_stores = route == panel_route::streamed_from_buffer;
        panel<T> out{out_.values()};
        if (options_->writes_output) {
            const bool direct = shape.wide && !buffers_stores && writes_in_place();
            out = out_.place(shape, strides(line_output), direct);
            out.use =
                direct && route == panel_route::streamed ? panel_use::streamed : panel_use::stored;
        }
        const auto read = [&]<class Buffer>(Buffer& buffer, std::size_t array) {
            const auto in =
                buffer.place(shape, strides(array), shape.wide && in_place<Buffer>(array));
            buffer.template move<true>();
            return in;
        };
        run_kernel(shape, state, out, read(std::get<Input>(in_), Input)...);
        if (options_->writes_output) out_.template move<false>(buffers_stores);
    }

    template <class... Elements>
    void run_kernel(const panel_shape& shape, const panel_state<T>& state, const panel<T>& out,
                    const panel<Elements>&... in) {
        if constexpr (numbers)
            dispatch<number_panel_kernel<Step, Mode>>(&shape, &state, &out, &in...);
        else if (shape.wide)
            dispatch_rows<column_panel_kernel<Mode, (words_in<T> > 1)>>(step_, shape, state, out,
                                                                        in...);
        else
            dispatch_rows<column_panel_kernel<Mode, false>>(step_, shape, state, out, in...);
    }

    const line_space* space_;
    const panel_options<T>* options_;
    Step* step_;
    panel_buffer<T, Out> out_;
    panel_buffer<T, State> state_;
    std::tuple<input_buffer<Inputs>...> in_;
    scratch<unsigned char, tuning::panel_bytes, requires { requires Step::in_blocks; }> block_sums_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
