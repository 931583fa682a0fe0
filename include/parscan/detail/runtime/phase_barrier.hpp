#pragma once

#include <parscan/backend.hpp>
#include <parscan/detail/runtime/wait.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <atomic>
#include <cstddef>
#include <utility>

#if defined(_WIN32)
#include <parscan/detail/runtime/polling_barrier.hpp>
#else
#include <barrier>
#endif

namespace parscan::detail::inline PARSCAN_TARGET {

// The barrier between the phases of one call. Its completion step is the call's serial step.
class phase_barrier {
public:
    explicit phase_barrier(phased_work& work)
        : work_(&work), barrier_(static_cast<std::ptrdiff_t>(work.workers()), serial_step{this}) {}

    // For a worker that has finished the first phase.
    void run_later_phases(std::size_t worker) noexcept {
        for (std::size_t phase = 1; phase < work_->phases(); ++phase) {
            // The barrier's own wait sleeps too soon for phases of a few microseconds.
            auto token = barrier_.arrive();
            wait_briefly([&] { return phase_.load(std::memory_order_relaxed) == phase; });
            barrier_.wait(std::move(token)); // NOLINT(*-move-const-arg): it takes an rvalue
            work_->work(phase, worker);
        }
    }

    // Stops the barrier from expecting workers that never came.
    void drop(std::size_t absent) noexcept {
        for (; absent > 0; --absent) barrier_.arrive_and_drop();
    }

private:
    struct serial_step {
        phase_barrier* self;

        void operator()() const noexcept {
            self->work_->after(self->phase_.load(std::memory_order_relaxed));
            self->phase_.fetch_add(1, std::memory_order_relaxed);
        }
    };

    phased_work* work_;
    std::atomic<std::size_t> phase_{0};
#if defined(_WIN32)
    polling_barrier<serial_step> barrier_;
#else
    std::barrier<serial_step> barrier_;
#endif
};

} // namespace parscan::detail::inline PARSCAN_TARGET
