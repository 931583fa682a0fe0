#pragma once

// Scans down the columns of a row-major block. Each column is a plain left fold, so vectors change
// nothing about its grouping.

#include <parscan/kernel/arithmetic.hpp>
#include <parscan/kernel/pack.hpp>
#include <parscan/kernel/source.hpp>
#include <parscan/kernel/stream.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/tuning.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

struct block_shape {
    std::size_t rows;
    std::size_t columns;
    std::size_t stride;    // from one row to the next
    std::size_t count = 1; // of such blocks, one below the other
};

// Adds each row to `running`, which has a value for each column; if that is null, each block is
// scanned on its own. Unless `out.data` is null, writes the sums, with `carry` on their left unless
// that is null.
template <builtin Op>
struct column_kernel {
    template <std::size_t Bytes, class Element, class T>
    PARSCAN_INLINE static void run(array_source<Element> in, const block_shape* blocks,
                                   array_sink<T> out, T* running, const T* carry) {
        // Narrow rows are taken many at a time, to keep the sums in registers. Wide ones are taken
        // few at a time, to keep memory from being read in too many places at once.
        const block_shape shape = *blocks;
        const std::size_t band =
            running == nullptr
                ? shape.rows
                : larger(tuning::band_rows, tuning::band_bytes / sizeof(T) / shape.stride);
        const T neutral = identity<Op, T>();
        for (chunk rows{0, shape.count * shape.rows}; !rows.empty();) {
            scan_columns<lanes_for<Op, T, Bytes>>(in, rows.take(band), {0, shape.columns},
                                                  shape.stride, out, running, carry, neutral);
        }
    }

private:
    template <std::size_t Lanes, class Source, class T>
    PARSCAN_INLINE static void scan_columns(Source in, chunk rows, chunk columns,
                                            std::size_t stride, array_sink<T> out, T* running,
                                            const T* carry, T neutral) {
        for (; columns.size() >= Lanes; columns.begin += Lanes) {
            pack<T, Lanes> sums = running != nullptr ? load<T, Lanes>(running + columns.begin)
                                                     : splat<Lanes>(neutral);
            const pack<T, Lanes> carries =
                carry != nullptr ? load<T, Lanes>(carry + columns.begin) : sums;
            const std::size_t end = rows.end * stride + columns.begin;
            for (std::size_t at = rows.begin * stride + columns.begin; at != end; at += stride) {
                in.read_ahead(at);
                sums = apply<Op>(sums, in.template read<T, Lanes>(at));
                if (out.data == nullptr) continue;
                out.write(
                    at, registers<T, Lanes, 1>{carry != nullptr ? apply<Op>(carries, sums) : sums});
            }
            if (running != nullptr) store(running + columns.begin, sums);
        }
        if constexpr (Lanes > 1) {
            if (!columns.empty())
                scan_columns<Lanes / 2>(in, rows, columns, stride, out, running, carry, neutral);
        }
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
