#pragma once

// The services that Linux and macOS have in common.

#include <parscan/detail/support/compiler.hpp>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

namespace parscan::detail::inline PARSCAN_TARGET {

inline std::int64_t steady_nanoseconds() noexcept {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return std::int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

// For less than a second.
inline void sleep_microseconds(int count) noexcept {
    timespec pause{};
    pause.tv_nsec = count * 1000L;
    nanosleep(&pause, nullptr);
}

inline void yield_processor() noexcept { sched_yield(); }

// Differs in a forked child, which has none of its parent's threads.
inline long process_id() noexcept { return getpid(); }

// Calls `handler` at exit, or when the library that has this code is unloaded.
inline void call_at_exit(void (*handler)()) noexcept { std::atexit(handler); }

class posix_thread {
public:
    [[nodiscard]] bool joinable() const noexcept { return joinable_; }

    // The last thread of a process runs its exit handlers, so a thread may be asked to join itself.
    PARSCAN_RARE void join() noexcept {
        if (!joinable_) return;
        joinable_ = false;
        if (pthread_equal(handle_, pthread_self()) != 0) {
            pthread_detach(handle_);
        } else {
            pthread_join(handle_, nullptr);
        }
    }

protected:
    // Leaves the thread not joinable if the system refuses. It never receives the signals meant for
    // the program, but still receives those that its own code raises.
    PARSCAN_RARE void create(void* (*function)(void*), void* argument) noexcept {
        sigset_t blocked;
        sigset_t before;
        sigfillset(&blocked);
        // NOLINTNEXTLINE(*-c-arrays)
        constexpr int raised[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
        for (const int own : raised) sigdelset(&blocked, own);
        pthread_sigmask(SIG_BLOCK, &blocked, &before);
        joinable_ = pthread_create(&handle_, nullptr, function, argument) == 0;
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    }

    [[nodiscard]] pthread_t handle() const noexcept { return handle_; }

private:
    pthread_t handle_{};
    bool joinable_ = false;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
