#pragma once

// Coefficients a little above 1. Their growth magnifies earlier errors, which does no harm while x
// grows along with them. Where the terms cancel that growth, only the plain loop stays on course.
// So all maps are made before anything is written.

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/recurrence/job.hpp>
#include <parscan/detail/support/heap_array.hpp>

#include <cstddef>
#include <limits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Calls `action(job, piece)` for each piece, on a copy of the job for each worker.
template <class Job, class Action>
struct pieces_job {
    Job work;
    std::size_t count;
    Action action;

    [[nodiscard]] workload load() const {
        const workload each = work.load();
        return {count, each.element_bytes * Job::piece_size, each.grain / Job::piece_size,
                each.per_worker / Job::piece_size, 1};
    }

    void operator()(index_range pieces) {
        for (; !pieces.empty(); ++pieces.begin) action(work, pieces.begin);
    }
};

// Goes on from `at` as far as that is accurate, and returns where it got to.
template <std::floating_point Result, class Policy, class Job, class Map>
PARSCAN_NOINLINE Map compose_growth(const Policy& policy, Job work, Map at) {
    constexpr double tolerated = sizeof(Result) == sizeof(float) ? 0x1p24 : 0x1p10;
    constexpr double most = std::numeric_limits<Result>::max() / 256; // room to grow within a piece
    work.set_check(coefficient_check::allows_growth);
    const index_range rest{at.end, work.load().size};
    const auto piece_at = [rest](std::size_t index) {
        return index_range{rest.begin + index * Job::piece_size, rest.end}.take(Job::piece_size);
    };
    if (rest.empty() || work.reduce(piece_at(0)).stopped) return at;

    heap_array<Map> maps(divide_up(rest.size(), Job::piece_size));
    const auto reduce = [&](Job& own, std::size_t index) {
        maps[index] = own.reduce(piece_at(index));
    };
    detail::run_independent(policy, pieces_job<Job, decltype(reduce)>{work, maps.size(), reduce});

    double x = at.b;
    double largest = magnitude_of(x);
    double magnified = largest; // the most that any earlier x has been scaled to
    std::size_t count = 0;
    for (; count < maps.size() && !maps[count].stopped; ++count) {
        Map& map = maps[count];
        const double next = map.b + map.a.times(x);
        if (!is_finite(next) || magnitude_of(next) > most) break;
        magnified = maximum{}(magnitude_of(map.a.times(magnified)), magnitude_of(next));
        largest = maximum{}(largest, magnitude_of(next));
        if (magnified / tolerated > largest) return at;
        map.b = std::exchange(x, next);
    }
    if (count == 0) return at;
    work.set_check(coefficient_check::none);
    const auto scan = [&](Job& own, std::size_t index) {
        const Map last = own.scan(piece_at(index), Job::value_at(0, maps[index].b));
        if (index + 1 == count) at = last;
    };
    detail::run_independent(policy, pieces_job<Job, decltype(scan)>{work, count, scan});
    return at;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
