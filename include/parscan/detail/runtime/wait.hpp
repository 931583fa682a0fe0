#pragma once

#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <atomic>
#include <concepts>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

inline void relax_processor() noexcept {
#if defined(PARSCAN_GNU) && defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(PARSCAN_GNU) && defined(__aarch64__)
    asm volatile("isb");
#endif
}

// The pauses between the polls of one wait.
class backoff {
public:
    // Spins at first and then yields, as the awaited thread may need this core. Returns false once
    // the wait has lasted about as long as sleeping and waking would take.
    PARSCAN_NOINLINE bool pause() noexcept {
        if (spins_ < tuning::spins_before_yielding) {
            ++spins_;
            relax_processor();
            return true;
        }
        const std::int64_t now = steady_nanoseconds() / 1000;
        if (deadline_ == 0) deadline_ = now + tuning::microseconds_before_sleeping;
        if (now > deadline_) return false;
        yield_processor();
        return true;
    }

    // The same, and after that it sleeps, a little longer each time.
    PARSCAN_NOINLINE void pause_or_sleep() noexcept {
        if (pause()) return;
        sleep_microseconds(sleep_);
        if (sleep_ < tuning::longest_sleep_microseconds) sleep_ += sleep_ / 4;
    }

private:
    int spins_ = 0;
    int sleep_ = tuning::microseconds_before_sleeping / 8;
    std::int64_t deadline_ = 0;
};

// Waits without sleeping; returns whether `ready` held.
template <std::predicate Ready>
bool wait_briefly(Ready ready) {
    for (backoff delay; !ready();) {
        if (!delay.pause()) return false;
    }
    return true;
}

// Polls instead of waiting to be woken. The other side then needs only one store, and there is no
// notification to lose or to send to an object that is already gone.
template <std::predicate Ready>
void wait_until(Ready ready) {
    for (backoff delay; !ready();) delay.pause_or_sleep();
}

// Whether the last such question was so recent that the workers would still be awake.
inline bool called_recently(std::atomic<std::int64_t>& last_asked) noexcept {
    const std::int64_t now = steady_nanoseconds() / 1000;
    const std::int64_t before = last_asked.exchange(now, std::memory_order_relaxed);
    return now - before < tuning::microseconds_before_sleeping;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
