#pragma once

// The services of macOS, as linux.hpp describes them. Other POSIX systems use them too, without the
// sizes of the caches.

#include <parscan/detail/runtime/default_services.hpp> // IWYU pragma: export
#include <parscan/detail/runtime/posix.hpp>            // IWYU pragma: export
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <thread>

#if defined(__APPLE__)
#include <sys/sysctl.h>
#endif

namespace parscan::detail::inline PARSCAN_TARGET {

inline std::size_t usable_cpus() noexcept { return larger(std::thread::hardware_concurrency(), 1); }

// Zero if the system has no such value. Some have 32 bits, which fill the low half.
inline std::size_t system_value([[maybe_unused]] const char* name) noexcept {
    std::uint64_t value = 0;
#if defined(__APPLE__)
    std::size_t size = sizeof value;
    sysctlbyname(name, &value, &size, nullptr, 0);
#endif
    return static_cast<std::size_t>(value);
}

// Apple's own processors report no third level. Their fastest cores share the second.
inline std::size_t cache_bytes(int level) noexcept {
    const std::size_t third = system_value("hw.l3cachesize");
    if (third != 0) return level == 3 ? third : system_value("hw.l2cachesize");
    const std::size_t sharers = level == 3 ? 1 : system_value("hw.perflevel0.cpusperl2");
    return system_value("hw.perflevel0.l2cachesize") / larger(sharers, 1);
}

class system_thread : public posix_thread {
public:
    template <void* (*Function)(void*)>
    void start(void* argument, const affinity& /*cpus*/) noexcept {
        create(Function, argument);
    }
};

// macOS has no unnamed POSIX semaphores.
class semaphore {
public:
    void post() noexcept {
        const std::lock_guard<std::mutex> lock(mutex_);
        posted_ = true;
        changed_.notify_one();
    }

    bool wait_for(int seconds) noexcept {
        std::unique_lock<std::mutex> lock(mutex_);
        const bool woken =
            changed_.wait_for(lock, std::chrono::seconds(seconds), [this] { return posted_; });
        posted_ = false;
        return woken;
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    bool posted_ = false;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
