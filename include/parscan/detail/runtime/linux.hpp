#pragma once

// The services of Linux. What only Linux has is in system.hpp, control_groups.hpp, priority.hpp and
// large_pages.hpp.

#include <parscan/detail/runtime/posix.hpp> // IWYU pragma: export
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

namespace parscan::detail {

// A set of CPUs. It is all zeros where they are not known.
struct affinity {
    cpu_set_t sets[8]; // NOLINT(*-c-arrays): the system takes them as one large set
};

inline namespace PARSCAN_TARGET {

// The CPU that the calling thread is on just now; negative if that is not known.
inline int current_cpu() noexcept { return sched_getcpu(); }

inline void read_own_affinity(affinity& cpus) noexcept {
    sched_getaffinity(0, sizeof cpus, cpus.sets);
}

// Reads the start of a file into `text`, which is left empty if the file cannot be read.
PARSCAN_RARE inline void read_file(const char* path, char* text, std::size_t capacity) noexcept {
    text[0] = '\0';
    if (std::FILE* const file = std::fopen(path, "r"); file != nullptr) {
        text[std::fread(text, 1, capacity - 1, file)] = '\0';
        std::fclose(file);
    }
}

// The size of the cache of level 2 or 3 that one core can use; zero if that is not known. On AMD
// processors sysconf adds up the caches of all dies, and these files do not.
inline std::size_t cache_bytes(int level) noexcept {
    char text[32]; // NOLINT(*-c-arrays)
    read_file(level == 2 ? "/sys/devices/system/cpu/cpu0/cache/index2/size"
                         : "/sys/devices/system/cpu/cpu0/cache/index3/size",
              text, sizeof text);
    return std::strtoul(text, nullptr, 10) * tuning::kib;
}

class system_thread : public posix_thread {
public:
    // A new thread inherits the pinning of the calling one. It is first sent to another CPU, as
    // Linux may otherwise leave it queued behind the caller for some milliseconds.
    template <void* (*Function)(void*)>
    void start(void* argument, [[maybe_unused]] const affinity& cpus) noexcept {
        create(Function, argument);
#if !defined(__ANDROID__)
        if (!joinable()) return;
        affinity others = cpus;
        CPU_CLR_S(static_cast<std::size_t>(current_cpu()), sizeof others, others.sets);
        pthread_setaffinity_np(handle(), sizeof others, others.sets);
        pthread_setaffinity_np(handle(), sizeof cpus, cpus.sets);
#endif
    }
};

class semaphore {
public:
    semaphore() noexcept { sem_init(&handle_, 0, 0); }
    semaphore(const semaphore&) = delete;
    semaphore& operator=(const semaphore&) = delete;
    ~semaphore() { sem_destroy(&handle_); }

    void post() noexcept { sem_post(&handle_); }

    // Returns false if the time ran out. It may return true without a post.
    bool wait_for(int seconds) noexcept {
        timespec deadline{};
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += seconds;
        return sem_timedwait(&handle_, &deadline) == 0 || errno == EINTR;
    }

private:
    sem_t handle_{};
};

} // namespace PARSCAN_TARGET
} // namespace parscan::detail
