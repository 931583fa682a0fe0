#pragma once

// Lines that are too few for the lanes or the workers are cut into blocks, which then count as
// lines. The blocks are reduced, their totals scanned, and the blocks scanned from those. A
// floating sum has the same blocks in any case, so its values do not depend on this.

#include <parscan/detail/axis/line_space.hpp>
#include <parscan/detail/axis/panel_job.hpp>
#include <parscan/detail/io/function.hpp>
#include <parscan/detail/runtime/cache.hpp>

#include <cstddef>
#include <vector>

namespace parscan::detail::inline PARSCAN_TARGET {

// `run(space, options, states)` runs a panel job. Returns the last value of each line.
template <class T, class Op, class Run>
std::vector<T> run_in_blocks(line_space space, panel_options<T> options, const T& filler,
                             std::size_t workers, Op& op, Run run) {
    const std::size_t length = space.axis.extent;
    const std::size_t steps = block_steps(length);
    // The blocks of a batch are read twice, so they have to stay in the workers' caches.
    const std::size_t unit = workers * (space.lines < row_count ? row_count : 1);
    const std::size_t batch = smaller(
        divide_up(workers * own_cache_share() / sizeof(T) / space.lines / steps + 1, unit) * unit,
        length / steps);
    std::vector<T> carries((batch + 1) * space.lines, filler);
    space.number_states();
    const auto run_blocks = [&](index_range range, std::size_t each, const panel_options<T>& how,
                                T* states) {
        line_space blocks = space;
        blocks.origin = space.origin.moved(space.axis.strides, range.begin);
        blocks.axis.extent = each;
        dimension next{range.size() / each, offsets{}.moved(space.axis.strides, each)};
        next.strides[line_state] = as_signed(space.lines);
        blocks.add(next);
        run(blocks, how, states);
    };

    index_range rest{0, length};
    options.writes_state = true;
    run_blocks(rest.take(steps), steps, options, carries.data());
    panel_options<T> totals = options;
    totals.writes_output = false;
    totals.start = options.neutral;
    options.reads_state = true;
    while (rest.size() >= steps) {
        const index_range range = rest.take(smaller(batch, rest.size() / steps) * steps);
        const std::size_t count = range.size() / steps * space.lines;
        run_blocks(range, steps, totals, carries.data() + space.lines);
        for (std::size_t index = 0; index < count; ++index) {
            T left = carries[index];
            carries[index + space.lines] =
                detail::combined(op, left, T(carries[index + space.lines]));
        }
        options.writes_state = false;
        if (options.writes_output) run_blocks(range, steps, options, carries.data());
        for (std::size_t line = 0; line < space.lines; ++line)
            carries[line] = carries[count + line];
    }
    options.writes_state = true;
    if (!rest.empty()) run_blocks(rest, rest.size(), options, carries.data());
    carries.erase(carries.begin() + as_signed(space.lines), carries.end());
    return carries;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
