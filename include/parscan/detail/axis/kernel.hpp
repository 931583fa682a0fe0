#pragma once

// Takes each line of a panel through its steps, with one lane for each line.

#include <parscan/detail/axis/panel.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/rows/apply.hpp>
#include <parscan/detail/rows/dispatch.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/operators.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

// The running values of the lines in a panel.
template <class T>
struct panel_state {
    T* values;
    T* block_sums;  // what a floating sum has gathered since `values` last took it in
    const T* start; // of every line, where they are `fresh`; null if the first step makes it
    bool fresh;     // `values` are not set yet
    bool starts_block;
    bool ends_block;
    bool kept; // the values are needed after this panel
};

// For numbers, in panels of any width. `Step::next` gives the running values after one step.
template <class Step, mode Mode>
struct number_panel_kernel {
    template <std::size_t Bytes, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void run(const panel_shape* shape, const panel_state<T>* state,
                                        const panel<T>* out, const panel<Elements>*... in) {
        widest_first<lanes_for<typename Step::kind, T, Bytes>>(
            panel_shape(*shape), panel_state<T>(*state), 0, panel<T>(*out),
            panel<Elements>(*in)...);
    }

private:
    template <std::size_t Lanes, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void
    widest_first(const panel_shape& shape, const panel_state<T>& state, std::size_t first,
                 const panel<T>& out, const panel<Elements>&... in) {
        const std::size_t end = shape.width() / Lanes * Lanes;
        const pack<T, Lanes> start = splat<Lanes>(*state.start);
        const pack<T, Lanes> zero = splat<Lanes>(Step::kind::template identity<T>());
        for (std::size_t group = 0; first != end && group < shape.groups; ++group) {
            for (std::size_t lane = first; lane != end; lane += Lanes) {
                const std::size_t line = group * shape.pitch() + lane;
                pack<T, Lanes> carry = state.fresh ? start : load<T, Lanes>(state.values + line);
                pack<T, Lanes> running = carry;
                if constexpr (Step::in_blocks)
                    running = state.starts_block ? zero : load<T, Lanes>(state.block_sums + line);
                run_steps(shape.steps, carry, running, out,
                          out.data == nullptr ? nullptr : out.at(group, 0, lane),
                          panel<Elements>{in.at(group, 0, lane), 0, in.step, in.prefetch_bytes}...);
                if (!state.kept) continue;
                if (Step::in_blocks && !state.ends_block)
                    store(state.block_sums + line, running);
                else
                    carry = whole(carry, running);
                store(state.values + line, carry);
            }
        }
        if constexpr (Lanes > 1) {
            if (end != shape.width()) widest_first<Lanes / 2>(shape, state, end, out, in...);
        }
    }

    template <class Pack>
    PARSCAN_INLINE static Pack whole(const Pack& carry, const Pack& running) {
        if constexpr (Step::in_blocks)
            return vector_plus::combine(carry, running);
        else
            return running;
    }

    template <class T, std::size_t Lanes, class... Elements>
    PARSCAN_KERNEL_STEP static void run_steps(std::size_t steps, const pack<T, Lanes>& carry,
                                              pack<T, Lanes>& running, const panel<T>& out, T* to,
                                              const panel<Elements>&... in) {
        const auto advance = [&](std::size_t step) PARSCAN_INLINE_LAMBDA {
            (prefetch(in.at(0, step, 0), in.prefetch_bytes), ...);
            running = Step::next(running, load<T, Lanes>(in.at(0, step, 0))...);
        };
        if (to == nullptr) {
            for (std::size_t step = 0; step < steps; ++step) advance(step);
            return;
        }
        for (std::size_t step = 0; step < steps; ++step) {
            const pack<T, Lanes> before = running;
            advance(step);
            const pack<T, Lanes> result = whole(carry, Mode == mode::inclusive ? running : before);
            if (out.streamed)
                stream(to + as_signed(step) * out.step, result);
            else
                store(to + as_signed(step) * out.step, result);
        }
    }
};

// For any function of a running value and an element of each input, in whole columns.
template <mode Mode>
struct column_panel_kernel {
    template <std::size_t Bytes, class Function, class T, class... Elements>
    PARSCAN_KERNEL_STEP static void run(Function* function, panel_shape shape, panel_state<T> state,
                                        panel<T> out, panel<Elements>... in) {
        for (std::size_t group = 0; group < shape.groups; ++group) {
            for (std::size_t lane = 0; lane < shape.width(); lane += row_count) {
                T* const line = state.values + group * shape.pitch() + lane;
                column_registers<T, Bytes> running{};
                if (!state.fresh || state.start != nullptr)
                    running.read_at(state.fresh ? state.start : line);
                for (std::size_t step = 0; step < shape.steps; ++step) {
                    const column_registers<T, Bytes> before = running;
                    (prefetch(in.at(group, step, lane), in.prefetch_bytes), ...);
                    if (step == 0 && state.fresh && state.start == nullptr)
                        (running.read_at(in.at(group, 0, lane)), ...);
                    else
                        advance<sizeof...(in)>(running, *function, {in.at(group, step, lane)...},
                                               std::index_sequence_for<Elements...>{});
                    if (out.data != nullptr)
                        (Mode == mode::inclusive ? running : before)
                            .write_at(out.at(group, step, lane));
                }
                if (state.kept) running.write_at(line);
            }
        }
    }

private:
    template <std::size_t Count, class T, std::size_t Bytes, class Function, std::size_t... Input>
    PARSCAN_KERNEL_STEP static void advance(column_registers<T, Bytes>& running, Function& function,
                                            const operands<const void*, Count>& places,
                                            std::index_sequence<Input...> /*inputs*/) {
        operands<column<T>, Count> elements;
        column<T> left; // NOLINT(*-member-init)
        running.write(left);
        ((running.read_at(places[Input]), running.write(elements[Input])), ...);
        detail::apply(running, function, left, elements[Input]...);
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
