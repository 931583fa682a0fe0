#pragma once

// For lines that lie along memory in every array. A few steps of 16 lines are transposed, taken and
// written back at a time, so that moving them overlaps the arithmetic.

#include <parscan/detail/axis/kernel.hpp>
#include <parscan/detail/axis/panel.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/rows/transpose.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <span>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Prefetches lines of `length` steps one after another, which memory serves faster than 16 at once.
template <class T>
struct lines_ahead {
    std::span<const panel<T>> arrays;
    std::size_t length;
    std::size_t line;
    std::size_t step;

    PARSCAN_INLINE void read(std::size_t count) {
        for (const panel<T>& array : arrays) {
            const auto place = static_cast<std::size_t>(as_signed(line) * array.step) + step;
            for (std::size_t byte = 0; byte < count * sizeof(T); byte += tuning::cache_line)
                prefetch(array.data, array.prefetch_bytes + place * sizeof(T) + byte);
        }
        for (step += count; step >= length; step -= length) ++line;
    }
};

// `Kernel` takes the steps, of which there must be at least a `band`. Each array comes as a wide
// panel on its side: its `step` leads to the next line, and its lanes are the steps of a line.
template <class Kernel, row_value T>
struct transposing_kernel {
    static constexpr std::size_t band = words_in_unit<word_of<T>>;

    template <std::size_t Bytes, class Step, class... Inputs>
    PARSCAN_KERNEL_STEP static void run(Step* step, panel_shape shape, bool backwards,
                                        lines_ahead<T> later, panel_state<T> whole, panel<T> out,
                                        Inputs... in) {
        constexpr std::index_sequence_for<Inputs...> inputs;
        for (std::size_t group = 0; group < shape.groups; ++group) {
            for (band_cursor<T> at(shape.steps, band, whole); at.next();) {
                const std::size_t first =
                    backwards ? shape.steps - at.steps.end : at.steps.end - band;
                if (!later.arrays.empty()) later.read(band * row_count);
                // The usual case is compiled apart, so that its columns stay in registers.
                if (at.steps.size() == band && !backwards)
                    take<Bytes>(*step, band, false, at.state, group, inputs,
                                out.from(group, 0, first), in.from(group, 0, first)...);
                else
                    take<Bytes>(*step, at.steps.size(), backwards, at.state, group, inputs,
                                out.from(group, 0, first), in.from(group, 0, first)...);
            }
        }
    }

private:
    // Takes the last `count` steps of a band. The results of the others are read and written again.
    template <std::size_t Bytes, class Step, std::size_t... Input, class... Inputs>
    PARSCAN_KERNEL_STEP static void
    take(Step& step, std::size_t count, bool backwards, const panel_state<T>& state,
         std::size_t group, std::index_sequence<Input...> /*inputs*/, panel<T> out, Inputs... in) {
        operands<column<T>, band> results;
        operands<operands<column<T>, band>, sizeof...(Inputs)> elements;
        const bool writes = out.use != panel_use::none;
        if (writes && count != band) move<Bytes, true>(out, results);
        (move<Bytes, true>(in, elements[Input]), ...);
        const std::size_t first = backwards ? count - 1 : band - count;
        const std::ptrdiff_t next = backwards ? -as_signed(row_count) : as_signed(row_count);
        Kernel::template take_column<Bytes>(
            step, count, state, group * row_count,
            panel<T>{reinterpret_cast<T*>(results + first), 0, next, 0, panel_use::stored},
            panel<T>{reinterpret_cast<T*>(elements[Input] + first), 0, next}...);
        if (writes) move<Bytes, false>(out, results);
    }

    template <std::size_t Bytes, bool Reads>
    PARSCAN_KERNEL_STEP static void move(panel<T> lines, column<T>* columns) {
        const std::ptrdiff_t apart = lines.step * as_signed(sizeof(T));
        for (std::size_t unit = 0; unit < words_in<T>; ++unit) {
            auto* const rows = reinterpret_cast<unsigned char*>(lines.data) + unit * unit_bytes;
            auto* const words = reinterpret_cast<word_lanes<word_of<T>>*>(columns) + unit * band;
            if constexpr (Reads)
                rows_to_columns<Bytes>(rows, apart, words);
            else
                columns_to_rows<Bytes>(words, rows, apart);
        }
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
