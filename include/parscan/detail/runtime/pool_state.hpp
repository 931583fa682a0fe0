#pragma once

// Creates and destroys the threads of a pool, through forks, exits and the unloading of libraries.

#include <parscan/backend.hpp>
#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/runtime/worker_threads.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/maybe.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace parscan::detail {

// More workers than this is a mistake, such as a negative number made unsigned.
inline constexpr std::size_t most_workers = 65536;

struct pool_state {
    std::atomic<std::size_t> workers{0}; // zero until first asked for
    std::atomic<std::size_t> callers{0};
    std::atomic<std::int64_t> last_asked{0}; // in microseconds
    std::atomic<any_worker_threads*> threads{nullptr};
    std::atomic<any_worker_threads*> abandoned{nullptr}; // keeps it in reach of leak checkers
};

PARSCAN_PROCESS_WIDE inline constinit std::atomic<int> bad_worker_count_reported{0};

inline namespace PARSCAN_TARGET {

// The value of PARSCAN_NUM_THREADS, or nothing if that is unset, empty or invalid. An invalid value
// is reported once.
PARSCAN_RARE inline maybe<std::size_t> worker_count_setting() noexcept {
    const char* const setting = std::getenv("PARSCAN_NUM_THREADS");
    if (setting == nullptr || *setting == '\0') return {};
    std::size_t count = 0;
    const char* next = setting;
    for (; *next >= '0' && *next <= '9' && count <= most_workers; ++next) {
        count = 10 * count + static_cast<std::size_t>(*next - '0');
    }
    if (*next == '\0' && count >= 1 && count <= most_workers) return count;
    if (bad_worker_count_reported.exchange(1, std::memory_order_relaxed) == 0) {
        reject_setting("PARSCAN_NUM_THREADS", setting, "a whole number from 1 to 65536");
    }
    return {};
}

PARSCAN_RARE inline std::size_t choose_worker_count(pool_state& pool) noexcept {
    const maybe<std::size_t> setting = worker_count_setting();
    const std::size_t count = setting ? *setting : usable_cpus();
    pool.workers.store(count, std::memory_order_relaxed);
    return count;
}

inline std::size_t worker_count(pool_state& pool) noexcept {
    const std::size_t count = pool.workers.load(std::memory_order_relaxed);
    return count != 0 ? count : choose_worker_count(pool);
}

// The threads are abandoned if they were lost in a fork, or if the program is exiting in the middle
// of a call. A later call starts new ones.
PARSCAN_RARE inline void stop_threads(pool_state& pool) noexcept {
    any_worker_threads* const current = pool.threads.exchange(nullptr);
    if (current == nullptr) return;
    if (current->process == process_id() && pool.callers.load() == 0) {
        delete current;
    } else {
        pool.abandoned.store(current);
    }
}

// The shared pool is never destroyed, but it must stop before the code that its threads run goes
// away: at exit, or when the library that started them is unloaded.
inline void stop_threads_at_exit(pool_state& shared) noexcept {
    static constinit std::atomic<void*> pool{nullptr};
    pool.store(&shared);
    call_at_exit([] { stop_threads(*static_cast<pool_state*>(pool.load())); });
}

// Replaces `old`, unless another caller does so first. No lock guards this: a fork could leave it
// held for ever in the child.
PARSCAN_RARE inline void create_threads(pool_state& pool, any_worker_threads* old, bool shared) {
    any_worker_threads* const fresh = new worker_threads(worker_count(pool) - 1, shared);
    if (!pool.threads.compare_exchange_strong(old, fresh)) {
        delete fresh;
        return;
    }
    if (old != nullptr) pool.abandoned.store(old);
    if (shared) stop_threads_at_exit(pool);
}

PARSCAN_NOINLINE inline void run_on_threads(pool_state& pool, phased_work& work, bool shared) {
    struct counted_caller {
        pool_state& of;
        ~counted_caller() { --of.callers; }
    };
    ++pool.callers;
    const counted_caller caller{pool};
    any_worker_threads* current = pool.threads.load();
    for (; current == nullptr || current->process != process_id(); current = pool.threads.load()) {
        create_threads(pool, current, shared);
    }
    current->run(work);
}

} // namespace PARSCAN_TARGET
} // namespace parscan::detail
