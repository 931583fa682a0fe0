#pragma once

#include <parscan/backend.hpp>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <cstddef>

namespace parscan {

// Runs on oneTBB: in the caller's arena, or in the given one, which must outlive the calls.
class tbb_backend {
public:
    constexpr tbb_backend() noexcept = default;
    explicit constexpr tbb_backend(tbb::task_arena& arena) noexcept : arena_(&arena) {}

    [[nodiscard]] std::size_t concurrency() const {
        const int slots =
            arena_ != nullptr ? arena_->max_concurrency() : tbb::this_task_arena::max_concurrency();
        return std::min(
            static_cast<std::size_t>(slots),
            tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
    }

    void run(phased_work& work) const {
        if (arena_ != nullptr) {
            // `execute` drops the caller's isolation, which a call from within an operator needs.
            arena_->execute([&] { tbb::this_task_arena::isolate([&] { run_phases(work); }); });
        } else {
            run_phases(work);
        }
    }

private:
    // Tasks need not run at the same time, so a barrier among them could hang.
    static void run_phases(phased_work& work) {
        for (std::size_t phase = 0; phase < work.phases(); ++phase) {
            if (phase > 0) work.after(phase - 1);
            // Isolated, so that cancelling the caller's own tasks cannot skip part of the work.
            tbb::task_group_context context(tbb::task_group_context::isolated,
                                            tbb::task_group_context::fp_settings);
            const auto task = [&](std::size_t worker) {
                // A thread that waits inside user code must not pick up a later chunk of the same
                // call: that chunk would wait for the one further down the thread's own stack.
                tbb::this_task_arena::isolate([&] { work.work(phase, worker); });
            };
            tbb::parallel_for(std::size_t{0}, work.workers(), task, tbb::simple_partitioner{},
                              context);
        }
    }

    tbb::task_arena* arena_ = nullptr;
};

} // namespace parscan
