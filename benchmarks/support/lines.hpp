#pragma once

// What a competent user writes for an array of {outer, length, inner} elements, along the middle
// axis.

#include "support/race.hpp"

#include <algorithm>
#include <cstddef>
#include <thread>

struct line_shape {
    std::size_t outer;
    std::size_t length;
    std::size_t inner;

    [[nodiscard]] std::size_t size() const { return outer * length * inner; }
};

// out[i] = next(the value a step before, i), or first(i) at the start of a line.
template <class T, class First, class Next>
[[gnu::noinline]] void run_columns(line_shape shape, std::size_t start, std::size_t columns, T* out,
                                   First first, Next next) {
    if (shape.inner == 1) {
        T running = out[start] = first(start);
        for (std::size_t index = start + 1; index < start + shape.length; ++index)
            out[index] = running = next(running, index);
        return;
    }
    for (std::size_t index = start; index < start + columns; ++index) out[index] = first(index);
    for (std::size_t step = 1; step < shape.length; ++step) {
        const std::size_t row = start + step * shape.inner;
#if defined(_OPENMP)
#pragma omp simd
#endif
        for (std::size_t index = row; index < row + columns; ++index)
            out[index] = next(out[index - shape.inner], index);
    }
}

template <class T, class First, class Next>
void run_lines(line_shape shape, T* out, First first, Next next) {
    for (std::size_t matrix = 0; matrix < shape.outer; ++matrix)
        run_columns(shape, matrix * shape.length * shape.inner, shape.inner, out, first, next);
}

// Adds that loop on one thread, and on OpenMP's.
template <class T, class First, class Next>
void add_line_peers(race& cell, line_shape shape, T* out, First first, Next next) {
    cell.add(role::baseline, "plain loop", [=] { run_lines(shape, out, first, next); });
#if defined(_OPENMP)
    const std::size_t each = shape.length * shape.inner;
    const std::size_t stripes =
        shape.outer == 1
            ? std::clamp<std::size_t>(shape.inner / 64, 1, std::thread::hardware_concurrency())
            : 1;
    const std::size_t width = (shape.inner + stripes - 1) / stripes;
    cell.add(role::peer, "OpenMP loop", [=] {
#pragma omp parallel for
        for (std::size_t task = 0; task < shape.outer * stripes; ++task) {
            const std::size_t column = stripes == 1 ? 0 : task * width;
            run_columns(shape, stripes == 1 ? task * each : column,
                        std::min(width, shape.inner - column), out, first, next);
        }
    });
#else
    note_missing("OpenMP");
#endif
}
