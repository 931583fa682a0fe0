#pragma once

#include <parscan/backend/backend.hpp>
#include <parscan/backend/crew.hpp>
#include <parscan/support/error.hpp>
#include <parscan/support/system.hpp>

#include <atomic>
#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace parscan {
namespace detail {

// More workers than this is a mistake, such as a negative number made unsigned.
inline constexpr std::size_t most_workers = 65536;

inline std::size_t default_worker_count() {
    const char* const setting = std::getenv("PARSCAN_NUM_THREADS");
    if (setting != nullptr && *setting != '\0') {
        const std::string_view text(setting);
        std::size_t count = 0;
        const char* const end = std::from_chars(setting, setting + text.size(), count).ptr;
        if (*end == '\0' && count >= 1 && count <= most_workers) return count;
        reject_setting("PARSCAN_NUM_THREADS", setting, "a whole number from 1 to 65536");
    }
    return usable_cpus();
}

} // namespace detail

class thread_pool;
thread_pool& default_pool() noexcept;

// A persistent set of workers, of which the calling thread is one. The threads start with the first
// call that needs them and sleep when idle. A pool must outlive the calls that run on it.
class thread_pool {
public:
    // As many workers as PARSCAN_NUM_THREADS says, or else as the process has CPUs to use.
    constexpr thread_pool() noexcept = default;

    explicit constexpr thread_pool(std::size_t workers) : workers_(workers) {
        if (workers == 0 || workers > detail::most_workers) {
            detail::fail<std::invalid_argument>("parscan: a thread_pool takes 1 to 65536 workers");
        }
    }

    thread_pool(const thread_pool&) = delete;
    thread_pool& operator=(const thread_pool&) = delete;
    ~thread_pool() { stop(); }

    [[nodiscard]] std::size_t concurrency() const {
        if (workers_.load(std::memory_order_relaxed) == 0) {
            workers_.store(detail::default_worker_count(), std::memory_order_relaxed);
        }
        return workers_.load(std::memory_order_relaxed);
    }

    void run(phased_work& work) {
        const visit counted(callers_);
        current_crew().run(work);
    }

private:
    struct visit {
        std::atomic<std::size_t>* count;

        explicit visit(std::atomic<std::size_t>& callers) : count(&callers) { ++*count; }
        visit(const visit&) = delete;
        visit& operator=(const visit&) = delete;
        ~visit() { --*count; }
    };

    // No lock guards the start: a fork could leave it held for ever in the child.
    detail::crew& current_crew() {
        detail::crew* current = crew_.load();
        while (current == nullptr || !current->survives_in_this_process()) {
            auto fresh = std::make_unique<detail::crew>(concurrency() - 1);
            if (!crew_.compare_exchange_strong(current, fresh.get())) continue;
            if (current != nullptr) abandoned_ = current;
            // Also runs when the library whose code the threads execute is unloaded.
            if (this == &default_pool()) std::atexit([] { default_pool().stop(); });
            return *fresh.release();
        }
        return *current;
    }

    // A crew is left alone if its threads were lost in a fork, or if the program is exiting in
    // the middle of a call. A later call starts a new one.
    void stop() noexcept {
        detail::crew* const current = crew_.exchange(nullptr);
        if (current == nullptr) return;
        if (current->survives_in_this_process() && callers_.load() == 0) {
            delete current;
        } else {
            abandoned_ = current;
        }
    }

    mutable std::atomic<std::size_t> workers_{0};
    std::atomic<std::size_t> callers_{0};
    std::atomic<detail::crew*> crew_{nullptr};
    std::atomic<detail::crew*> abandoned_{nullptr}; // keeps it in reach of leak checkers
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

#if defined(__GNUC__)
[[gnu::visibility("default")]] // one for the process, however its libraries are built
#endif
inline constinit immortal_pool process_pool;

} // namespace detail

// The pool that policies run on unless told otherwise.
inline thread_pool& default_pool() noexcept { return detail::process_pool.pool; }

} // namespace parscan
