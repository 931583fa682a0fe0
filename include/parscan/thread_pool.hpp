#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/backend.hpp>
#include <parscan/detail/runtime/pool_state.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>

#include <cstddef>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

// A persistent set of workers, of which the calling thread is one. The threads start with the first
// call that needs them, sleep when idle, and end after a second without work; a later call starts
// them again. A pool must outlive the calls that run on it.
class thread_pool {
public:
    // As many workers as PARSCAN_NUM_THREADS says, or else as the process has CPUs to use.
    constexpr thread_pool() noexcept = default;

    PARSCAN_INLINE explicit constexpr thread_pool(std::size_t workers) : state_{workers} {
        if (workers == 0 || workers > detail::most_workers) {
            detail::fail<std::invalid_argument>("parscan: a thread_pool takes 1 to 65536 workers");
        }
    }

    thread_pool(const thread_pool&) = delete;
    thread_pool& operator=(const thread_pool&) = delete;
    PARSCAN_INLINE ~thread_pool() { detail::stop_threads(state_); }

    [[nodiscard]] PARSCAN_INLINE std::size_t concurrency() const {
        return detail::worker_count(state_);
    }

    // True while calls come so often that the workers stay awake between them.
    [[nodiscard]] PARSCAN_INLINE bool takes_brief_work() const {
        return detail::called_recently(state_.last_asked);
    }

    PARSCAN_INLINE void run(phased_work& work);

private:
    mutable detail::pool_state state_;
};

namespace detail {

// Needs no code to initialise and is never destroyed, so any static object may use it.
union immortal_pool {
    thread_pool pool;

    constexpr immortal_pool() : pool() {}
    immortal_pool(const immortal_pool&) = delete;
    immortal_pool& operator=(const immortal_pool&) = delete;
    ~immortal_pool() {} // NOLINT(*-use-equals-default): that would be deleted
};

PARSCAN_PROCESS_WIDE inline constinit immortal_pool process_pool;

} // namespace detail

// The pool that policies run on unless told otherwise.
inline thread_pool& default_pool() noexcept { return detail::process_pool.pool; }

PARSCAN_INLINE void thread_pool::run(phased_work& work) {
    detail::run_on_threads(state_, work, this == &default_pool());
}

} // namespace parscan
