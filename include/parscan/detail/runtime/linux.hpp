#pragma once

// The services of Linux.

#include <parscan/detail/runtime/affinity.hpp>
#include <parscan/detail/runtime/control_groups.hpp>
#include <parscan/detail/runtime/openmp_places.hpp>
#include <parscan/detail/runtime/posix.hpp> // IWYU pragma: export
#include <parscan/detail/runtime/priority.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/read_file.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <ctime>

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace parscan::detail {

PARSCAN_PROCESS_WIDE inline constinit affinity affinity_at_load{};
PARSCAN_PROCESS_WIDE inline constinit bool main_thread_recorded = false;

inline namespace PARSCAN_TARGET {

// The CPU that the calling thread is on just now; negative if that is not known.
inline int current_cpu() noexcept { return sched_getcpu(); }

// Thread 0 is the calling one, here and below.
inline void read_affinity(affinity& cpus, int thread = 0) noexcept {
    sched_getaffinity(thread, sizeof cpus, reinterpret_cast<cpu_set_t*>(&cpus));
}

// These are system calls because musl's wrappers do nothing.
PARSCAN_RARE inline void read_priority(thread_priority& priority, int thread = 0) noexcept {
    priority.policy = syscall(SYS_sched_getscheduler, thread) & ~long{SCHED_RESET_ON_FORK};
    syscall(SYS_sched_getparam, thread, &priority.rank);
    if (priority.policy == SCHED_BATCH) priority.rank = -1;
    if (priority.policy == SCHED_IDLE) priority.rank = -2;
    priority.nice = getpriority(PRIO_PROCESS, static_cast<id_t>(thread));
}

// Any thread may later be pinned or lowered, so this runs before the program's own initialisers. It
// also runs from files built for a newer processor than this one, so it must do nothing that a
// compiler could use newer instructions for.
[[gnu::constructor(101)]] inline void record_main_thread() noexcept {
    if (main_thread_recorded) return;
    main_thread_recorded = true;
    read_affinity(affinity_at_load, getpid());
    read_priority(process_priority, getpid());
}

// The CPUs that the process was given.
PARSCAN_RARE inline affinity process_affinity() noexcept {
    affinity cpus{};
    read_affinity(cpus, getpid());
    add_cpus(cpus, affinity_at_load);
    // Counting reads a file, which few programs need.
    add_cpus(cpus, cpus_found_by_openmp([] { return sysconf(_SC_NPROCESSORS_CONF); }));
    return cpus;
}

PARSCAN_RARE inline std::size_t usable_cpus() noexcept {
    long count = count_cpus(process_affinity());
    if (count == 0) count = sysconf(_SC_NPROCESSORS_ONLN);
    if (count <= 1) return 1;
    char groups[4096]; // NOLINT(*-c-arrays)
    read_file("/proc/self/cgroup", groups, sizeof groups);
    return smaller(static_cast<std::size_t>(count),
                   cpus_in_control_groups(groups, "/sys/fs/cgroup"));
}

// Gives the calling thread the process's priority, as far as the system allows. It does not rise
// above the main thread, because the program may have lowered that on purpose.
PARSCAN_RARE inline void adopt_process_priority() noexcept {
    thread_priority own{};
    thread_priority target{};
    read_priority(own);
    read_priority(target, getpid());
    const int nice = own.nice < target.nice ? own.nice : target.nice;
    if (own.rank > target.rank) target = own;
    if (target.rank > process_priority.rank) target = process_priority;
    setpriority(PRIO_PROCESS, 0, nice > process_priority.nice ? nice : process_priority.nice);
    const int real_time_level = target.rank > 0 ? target.rank : 0;
    if (target.rank != own.rank)
        syscall(SYS_sched_setscheduler, 0, target.policy, &real_time_level);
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

// Linux aligns a mapping to large pages if its size is a multiple of theirs.
inline std::size_t in_whole_large_pages(std::size_t bytes) noexcept {
    return divide_up(bytes, tuning::large_page_bytes) * tuning::large_page_bytes;
}

// Large pages take far fewer page faults and TLB misses. They are mapped apart from the heap, where
// the advice would outlast the block. Returns null if the system refuses.
inline void* map_large_pages(std::size_t bytes) noexcept {
    bytes = in_whole_large_pages(bytes);
    void* const block =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) return nullptr;
    madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

inline void unmap_large_pages(void* block, std::size_t bytes) noexcept {
    munmap(block, in_whole_large_pages(bytes));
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
        set_cpu(others, current_cpu(), false);
        pthread_setaffinity_np(handle(), sizeof others, reinterpret_cast<cpu_set_t*>(&others));
        pthread_setaffinity_np(handle(), sizeof cpus, reinterpret_cast<const cpu_set_t*>(&cpus));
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
