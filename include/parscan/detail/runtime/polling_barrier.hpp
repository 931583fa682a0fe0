#pragma once

#include <parscan/detail/runtime/wait.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <atomic>
#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

// A std::barrier that needs no `atomic::wait`. MinGW's loses wake-ups, and keeps its waiters in a
// static table that is destroyed while static objects may still scan.
template <class Completion>
class polling_barrier {
public:
    polling_barrier(std::ptrdiff_t count, Completion completion)
        : expected_(count), missing_(count), completion_(completion) {}

    std::size_t arrive() noexcept {
        const std::size_t phase = phase_.load();
        if (--missing_ == 0) {
            completion_();
            missing_.store(expected_.load());
            phase_.store(phase + 1);
        }
        return phase;
    }

    void arrive_and_drop() noexcept {
        --expected_;
        arrive();
    }

    void wait(std::size_t phase) const noexcept {
        wait_until([&] { return phase_.load() != phase; });
    }

private:
    std::atomic<std::ptrdiff_t> expected_;
    std::atomic<std::ptrdiff_t> missing_;
    std::atomic<std::size_t> phase_{0};
    Completion completion_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
