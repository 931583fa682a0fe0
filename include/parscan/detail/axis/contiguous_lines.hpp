#pragma once

// Gives the transposing kernel its lines: in their arrays where that is fast, or else as copies.

#include <parscan/detail/axis/kernel.hpp>
#include <parscan/detail/axis/line_space.hpp>
#include <parscan/detail/axis/panel.hpp>
#include <parscan/detail/axis/transposing_kernel.hpp>
#include <parscan/detail/rows/dispatch.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <tuple>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The kernel needs all 16 lines, and is slow if they fall in the same sets of the cache.
template <class T>
bool must_copy_lines(std::size_t count, const offsets& apart) {
    const auto collide = [&](std::size_t array) {
        return apart[array] != 0 &&
               distance_of(apart[array]) * sizeof(T) % tuning::colliding_line_bytes == 0;
    };
    return count < row_count || collide(first_input) || collide(second_input) ||
           collide(line_output);
}

// A panel whose steps are 1 apart in every array, or -1 apart in every array.
template <class Kernel, row_value T>
struct contiguous_lines {
    panel_shape shape{};
    std::size_t done = 0;   // the steps before the panel
    std::size_t length = 0; // of a line
    bool copied = false;
    bool from_memory = false;
    bool streaming = false;

    // `strides(array)` says where the panel is in an array. `out` is null for a reduction.
    template <class Step, class Strides, class Buffers, std::size_t... Input>
    void run(Step& step, const panel_state<T>& state, Strides strides, panel_buffer<T, T*>* out,
             Buffers& buffers, std::index_sequence<Input...> /*inputs*/) const {
        std::array<panel<T>, sizeof...(Input) + 1> later;
        std::size_t prefetched = 0;
        const auto place = [&](auto& buffer, std::size_t array) {
            const panel_shape on_its_side{true, shape.groups, shape.lanes, 1, shape.steps};
            const panel_strides lines = turned(strides(array));
            const bool streamed = array == line_output && copied && streaming;
            // The processor itself prefetches long lines that it reads all the time.
            if (from_memory && (are_short() || copied) && !streamed)
                later[prefetched++] = buffer.place(on_its_side, lines, true);
            return buffer.place(on_its_side, lines, !copied);
        };
        const auto read = [&](auto& buffer, std::size_t array) {
            const panel<T> in = place(buffer, array);
            buffer.template move<true>();
            for (std::size_t line = shape.lanes; in.step != 0 && line < row_count; ++line)
                std::memcpy(static_cast<void*>(in.at(0, line, 0)), in.data,
                            shape.steps * sizeof(T));
            return in;
        };
        const std::array in{read(std::get<Input>(buffers), Input)...};
        panel<T> results = out != nullptr ? place(*out, line_output) : in[0];
        results.use = out != nullptr ? panel_use::stored : panel_use::none;
        const std::size_t passed = are_short() ? done * row_count : 0;
        const lines_ahead<T> ahead{{later.data(), prefetched},
                                   are_short() ? length : shape.steps,
                                   passed / length,
                                   passed % length};
        dispatch_rows<Kernel>(std::addressof(step), shape, strides(first_input).step < 0, ahead,
                              state, results, in[Input]...);
        if (out != nullptr) out->template move<false>(streaming);
    }

private:
    [[nodiscard]] bool are_short() const { return length * sizeof(T) <= tuning::prefetch_bytes; }

    // Swaps steps and lanes, and starts at the lowest address. Beside short lines, what is to be
    // prefetched is the whole of later ones.
    [[nodiscard]] panel_strides turned(const panel_strides& at) const {
        const bool backwards = at.step < 0;
        const std::size_t groups_ahead =
            divide_up(tuning::prefetch_bytes / row_count, length * sizeof(T));
        const std::size_t below = backwards ? length - done - shape.steps : done;
        return {at.origin - (backwards ? as_signed(shape.steps - 1) : 0),
                at.group,
                at.lane,
                0,
                1,
                are_short() ? at.group * as_signed(groups_ahead) - as_signed(below) : at.ahead};
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
