#pragma once

// Takes each line of a panel through its steps, with one lane for each line.

#include <parscan/detail/axis/panel.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/rows/apply.hpp>
#include <parscan/detail/rows/dispatch.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/operators.hpp>

#include <concepts>
#include <cstddef>
#include <tuple>

namespace parscan::detail::inline PARSCAN_TARGET {

// The running values of the lines in a panel.
template <class T>
struct panel_state {
    T* values;
    T* block_sums;  // what a floating sum has gathered since `values` last took it in
    const T* start; // of every line, where they are `fresh`; null if the first step makes it
    const T* zero;  // what a block starts from
    bool fresh;     // `values` are not set yet
    bool starts_block;
    bool ends_block;
    bool kept; // the values are needed after this panel
};

// Goes through the steps of a panel band by band, with the state that each starts from.
template <class T>
class band_cursor {
public:
    PARSCAN_INLINE band_cursor(std::size_t count, std::size_t band, const panel_state<T>& whole)
        : state(whole), rest_{0, count}, band_(band), ends_block_(whole.ends_block),
          kept_(whole.kept) {}

    // Returns false after the last band.
    PARSCAN_INLINE bool next() {
        if (rest_.begin != 0) state.fresh = state.starts_block = false;
        steps = rest_.take(band_);
        state.ends_block = ends_block_ && rest_.empty();
        state.kept = kept_ || !rest_.empty();
        return !steps.empty();
    }

    index_range steps;
    panel_state<T> state;

private:
    index_range rest_;
    std::size_t band_;
    bool ends_block_;
    bool kept_;
};

// For numbers, in panels of any width. `Step::next` gives the running values after one step.
template <class Step, mode Mode>
struct number_panel_kernel {
    template <std::size_t Bytes, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void run(const panel_shape* given, const panel_state<T>* whole,
                                        const panel<T>* out, const panel<Elements>*... in) {
        const panel_shape shape = *given;
        for (band_cursor<T> band(shape.steps, shape.band, *whole); band.next();) {
            widest_first<lanes_for<typename Step::kind, T, Bytes>, Bytes == 0 ? 1 : 4>(
                shape, band.steps.size(), band.state, 0, out->from(0, band.steps.begin, 0),
                in->from(0, band.steps.begin, 0)...);
        }
    }

    // Takes the 16 lines from `line` on.
    template <std::size_t Bytes, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void take_column(const Step& /*step*/, std::size_t steps,
                                                const panel_state<T>& state, std::size_t line,
                                                panel<T> out, panel<Elements>... in) {
        constexpr std::size_t lanes = smaller(lanes_for<typename Step::kind, T, Bytes>, row_count);
        take_steps<lanes, row_count / lanes>(steps, state, line, out, in...);
    }

private:
    // Takes the lanes from `first` on in sets of `Count` registers, and the rest in smaller sets.
    template <std::size_t Lanes, std::size_t Count, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void widest_first(panel_shape shape, std::size_t steps,
                                                 panel_state<T> state, std::size_t first,
                                                 panel<T> out, panel<Elements>... in) {
        constexpr std::size_t width = Lanes * Count;
        const std::size_t end = shape.width() / width * width;
        for (std::size_t group = 0; first != end && group < shape.groups; ++group) {
            for (std::size_t lane = first; lane != end; lane += width) {
                take_steps<Lanes, Count>(steps, state, group * shape.pitch() + lane,
                                         out.from(group, 0, lane), in.from(group, 0, lane)...);
            }
        }
        if constexpr (width > 1) {
            // Floating packs that fill no register would go through memory.
            constexpr std::size_t lanes =
                Count > 1                                                   ? Lanes
                : std::floating_point<T> && Lanes * sizeof(T) <= unit_bytes ? 1
                                                                            : Lanes / 2;
            if (end != shape.width())
                widest_first<lanes, width / 2 / lanes>(shape, steps, state, end, out, in...);
        }
    }

    template <class Pack>
    PARSCAN_INLINE static Pack whole(const Pack& carry, const Pack& running) {
        if constexpr (Step::in_blocks)
            return vector_plus::combine(carry, running);
        else
            return running;
    }

    template <std::size_t Lanes, std::size_t Count, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void take_steps(std::size_t steps, const panel_state<T>& state,
                                               std::size_t line, panel<T> out,
                                               panel<Elements>... in) {
        registers<T, Lanes, Count> carry;
        registers<T, Lanes, Count> running;
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < Count; ++index) {
            const std::size_t place = line + index * Lanes;
            running[index] = carry[index] =
                state.fresh ? splat<Lanes>(*state.start) : load<T, Lanes>(state.values + place);
            if constexpr (Step::in_blocks)
                running[index] = state.starts_block ? splat<Lanes>(*state.zero)
                                                    : load<T, Lanes>(state.block_sums + place);
        }
        for (;; out.data += out.step, ((in.data += in.step), ...)) {
            registers<T, Lanes, Count> results;
            (in.read_ahead(Lanes * Count), ...);
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < Count; ++index) {
                const pack<T, Lanes> before = running[index];
                running[index] = Step::next(before, load<T, Lanes>(in.data + index * Lanes)...);
                results[index] =
                    whole(carry[index], Mode == mode::inclusive ? running[index] : before);
            }
            if (out.use != panel_use::none)
                array_sink<T>{out.data, out.use == panel_use::streamed}.write(0, results);
            if (--steps == 0) break;
        }
        if (!state.kept) return;
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < Count; ++index) {
            const std::size_t place = line + index * Lanes;
            if (!Step::in_blocks || state.ends_block) {
                store(state.values + place, whole(carry[index], running[index]));
            } else {
                store(state.block_sums + place, running[index]);
                if (state.fresh) store(state.values + place, carry[index]);
            }
        }
    }
};

// For any function of a running value and an element of each input. Lanes go a column at a time,
// and the rest of a wide panel one by one.
template <mode Mode, bool Interleaved>
struct column_panel_kernel {
    template <std::size_t Bytes, class Function, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void run(Function* function, panel_shape shape, panel_state<T> whole,
                                        panel<T> out, panel<Elements>... in) {
        for (band_cursor<T> band(shape.steps, shape.band, whole); band.next();) {
            const index_range steps = band.steps;
            for (std::size_t group = 0; group < shape.groups; ++group) {
                const std::size_t line = group * shape.pitch();
                std::size_t lane = 0;
                for (; lane + row_count <= shape.width(); lane += row_count)
                    take_column<Bytes>(*function, steps.size(), band.state, line + lane,
                                       out.from(group, steps.begin, lane),
                                       in.from(group, steps.begin, lane)...);
                for (; lane < shape.width(); ++lane)
                    take_lane(*function, steps.size(), band.state, band.state.values + line + lane,
                              out.from(group, steps.begin, lane),
                              in.from(group, steps.begin, lane)...);
            }
        }
    }

    // Takes the 16 lines from `line` on.
    template <std::size_t Bytes, class Function, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void take_column(Function& function, std::size_t steps,
                                                const panel_state<T>& state, std::size_t line,
                                                panel<T> out, panel<Elements>... in) {
        T* const values = state.values + line;
        column_registers<T, Bytes> running{};
        if (!state.fresh || state.start != nullptr)
            running.read_at(state.fresh ? state.start : values);
        for (std::size_t step = 0; step < steps; ++step) {
            const column_registers<T, Bytes> before = running;
            (in.from(0, step, 0).read_ahead(row_count), ...);

            if (step == 0 && state.fresh && state.start == nullptr) {
                (running.read_at(in.data), ...);
            } else {
                column<T, Interleaved> left; // NOLINT(*-member-init)
                running.write_at(&left);
                detail::apply(running, function, left,
                              column_at<Bytes, Interleaved>(in.at(0, step, 0))...);
            }
            if (out.use != panel_use::none)
                (Mode == mode::inclusive ? running : before).write_at(out.at(0, step, 0));
        }
        if (state.kept) running.write_at(values);
    }

private:
    template <class Function, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void take_lane(Function& function, std::size_t steps,
                                              const panel_state<T>& state, T* value, panel<T> out,
                                              panel<Elements>... in) {
        const bool starts_on_element = state.fresh && state.start == nullptr;
        T running = *(starts_on_element ? std::get<0>(std::tuple(in.data...))
                      : state.fresh     ? state.start
                                        : value);
        for (std::size_t step = 0; step < steps; ++step) {
            const T before = running;
            if (step != 0 || !starts_on_element)
                running = detail::call_inlined<T>(function, running, *in.at(0, step, 0)...);
            if (out.use != panel_use::none)
                *out.at(0, step, 0) = Mode == mode::inclusive ? running : before;
        }
        *value = running;
    }
};

// The step of a built-in operator. A floating sum goes block by block, so that its error stays
// near that of a plain scan.
template <class Op, class T>
struct operator_step {
    using kind = Op;

    static constexpr bool in_blocks = std::same_as<Op, vector_plus> && std::floating_point<T>;

    template <class Pack>
    PARSCAN_INLINE static Pack next(const Pack& running, const Pack& x) {
        return Op::combine(running, x);
    }
};

template <class Step>
concept number_step = requires { Step::in_blocks; };

} // namespace parscan::detail::inline PARSCAN_TARGET
