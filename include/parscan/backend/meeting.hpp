#pragma once

#include <parscan/backend/backend.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/wait.hpp>

#include <atomic>
#include <barrier>
#include <cstddef>
#include <optional>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// One call on a thread pool. Its workers meet at a barrier between phases, and the barrier's
// completion step is the serial step.
class meeting {
public:
    explicit meeting(phased_work& work) : work_(&work) {
        if (work.phases() > 1) {
            barrier_.emplace(static_cast<std::ptrdiff_t>(work.workers()), serial_step{this});
        }
    }

    void attend(std::size_t worker) noexcept {
        work_->work(0, worker);
        attend_later_phases(worker);
    }

    void attend_later_phases(std::size_t worker) noexcept {
        if (!barrier_) return;
        for (std::size_t phase = 1; phase < work_->phases(); ++phase) {
            // The barrier's own wait sleeps too soon for phases of a few microseconds.
            auto token = barrier_->arrive();
            const auto begun = [&] { return phase_.load(std::memory_order_relaxed) == phase; };
            wait_briefly(begun);
            barrier_->wait(std::move(token));
            work_->work(phase, worker);
        }
    }

    // Stops the barrier from expecting workers that never came.
    void excuse(std::size_t absent) noexcept {
        for (; barrier_ && absent > 0; --absent) barrier_->arrive_and_drop();
    }

private:
    struct serial_step {
        meeting* self;

        void operator()() const noexcept {
            self->work_->after(self->phase_.load(std::memory_order_relaxed));
            self->phase_.fetch_add(1, std::memory_order_relaxed);
        }
    };

    phased_work* work_;
    std::atomic<std::size_t> phase_{0};
    std::optional<std::barrier<serial_step>> barrier_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
