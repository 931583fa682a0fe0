#pragma once

// Rows call the operator twice for each element, which is a loss if the compiler made no vector
// code of it. Where grouping cannot show in the results, a short trial finds that out, once for
// each kind of job.

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/support/members.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

// The time that rows take, in percent of a left fold's. Each of the two is timed twice.
PARSCAN_RARE inline std::size_t time_rows(function_ref<void(index_range, bool)> trial,
                                          std::size_t size) {
    const std::size_t count =
        smaller(size / tuning::least_trial_size, 4) * row_count * tuning::least_row_length;
    operands<std::size_t, 2> best{SIZE_MAX, SIZE_MAX};
    for (std::size_t turn = 0; turn < 4; ++turn) {
        const std::int64_t start = steady_nanoseconds();
        trial({turn / 2 * count, (turn / 2 + 1) * count}, turn % 2 == 1);
        best[turn % 2] =
            smaller(best[turn % 2], static_cast<std::size_t>(steady_nanoseconds() - start) + 1);
    }
    return 100 * best[1] / best[0] + 1;
}

// `Job::trial(range, in_rows)` goes over some elements once, in either way, and writes nothing.
// Rows make `Job::passes` over them.
template <class Value, class Policy, class Job>
bool rows_pay(const Policy& policy, Job& work) {
    if (policy.fixed_grain() != 0) return false;
    if constexpr (may_round<Value>) {
        return true;
    } else {
        static constinit std::atomic<std::size_t> known_percent{0};
        const workload load = work.load();
        std::size_t percent = known_percent.load(std::memory_order_relaxed);
        if (percent == 0 && load.size >= tuning::least_trial_size) {
            const auto trial = [&](index_range range, bool in_rows) {
                work.trial(range.take(load.grain), in_rows);
            };
            known_percent.store(percent = time_rows(trial, load.size), std::memory_order_relaxed);
        }
        if (Job::passes * percent <= tuning::rows_pay_percent) return true;
        // On p workers, a scan by left folds is (p + 1) / 2 times as fast as on one.
        const std::size_t workers = Job::passes == 1 ? 1 : workers_for(policy, load);
        return Job::passes * percent * (workers + 1) <= 2 * workers * tuning::rows_pay_percent;
    }
}

// Keeps the compiler from dropping the work that made a value.
template <class Value>
void keep([[maybe_unused]] const Value* value) {
#if defined(PARSCAN_GNU)
    asm volatile("" : : "r"(value) : "memory");
#endif
}

} // namespace parscan::detail::inline PARSCAN_TARGET
