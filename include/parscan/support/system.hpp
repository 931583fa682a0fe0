#pragma once

// All that depends on the operating system.

#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/tuning.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <thread>

#if defined(__unix__) || defined(__APPLE__)
#define PARSCAN_POSIX
#include <csignal>
#include <pthread.h>
#include <unistd.h>
#endif
#if defined(__linux__)
#include <sched.h>
#include <sys/mman.h>
#endif

namespace parscan::detail::inline PARSCAN_TARGET {

// The start of a file; empty if it cannot be read.
inline std::string read_small_file(const std::string& path) {
    std::string text(4 * tuning::kib, '\0');
    std::FILE* const file = std::fopen(path.c_str(), "r");
    if (file == nullptr) return {};
    text.resize(std::fread(text.data(), 1, text.size(), file));
    std::fclose(file);
    return text;
}

// The CPUs that one control group's quota pays for. Version 2 has "quota period" in one file and
// version 1 a file for each; their words for no limit are "max" and "-1".
inline std::size_t cpus_in_quota(const std::string& group) {
    const std::string limits = read_small_file(group + "/cpu.max") +
                               read_small_file(group + "/cpu.cfs_quota_us") +
                               read_small_file(group + "/cpu.cfs_period_us");
    char* rest = nullptr;
    const long long quota = std::strtoll(limits.c_str(), &rest, 10);
    const long long period = std::strtoll(rest, nullptr, 10);
    if (quota <= 0 || period <= 0) return SIZE_MAX;
    return divide_up(static_cast<std::size_t>(quota), static_cast<std::size_t>(period));
}

// The tightest quota among the groups in `membership`, the text of /proc/self/cgroup, and those
// above them. A container sees its own group at the root of `mount`.
inline std::size_t cpus_in_control_groups(const std::string& membership, const std::string& mount) {
    std::size_t cpus = SIZE_MAX;
    for (std::size_t begin = 0, end = 0; begin < membership.size(); begin = end + 1) {
        end = smaller(membership.find('\n', begin), membership.size());
        const std::string line = membership.substr(begin, end - begin); // id:controllers:path
        const std::size_t names = line.find(':') + 1;
        const std::size_t path = line.find(':', names) + 1;
        const std::string controllers = ',' + line.substr(names, path - 1 - names) + ',';
        const bool unified = controllers == ",,";
        if (!unified && controllers.find(",cpu,") == std::string::npos) continue;

        const std::string root = unified ? mount : mount + "/cpu";
        for (std::string group = root + line.substr(path); group.size() >= root.size();
             group.resize(group.rfind('/'))) {
            cpus = smaller(cpus, cpus_in_quota(group));
        }
    }
    return cpus;
}

#if defined(__linux__)
// The CPUs of the process, whichever of its threads asks: that thread may be pinned to just one.
struct process_affinity {
    std::array<cpu_set_t, 8> sets;
    bool known = sched_getaffinity(getpid(), sizeof sets, sets.data()) == 0;

    process_affinity() {} // NOLINT(*-member-init, *-use-equals-default): the system fills `sets`
};
#endif

// A bit for each CPU that the process may run on, modulo 1024; all bits where that is not known.
using cpu_mask = std::array<std::uint64_t, 16>;

inline cpu_mask process_cpu_mask() {
    cpu_mask mask{};
#if defined(__linux__)
    const process_affinity affinity;
    for (std::size_t cpu = 0; affinity.known && cpu < 8 * sizeof affinity.sets; ++cpu) {
        if (CPU_ISSET_S(cpu, sizeof affinity.sets, affinity.sets.data())) {
            mask[cpu / 64 % mask.size()] |= std::uint64_t{1} << cpu % 64;
        }
    }
#endif
    if (mask == cpu_mask{}) mask.fill(UINT64_MAX);
    return mask;
}

inline std::size_t usable_cpus() {
    std::size_t cpus = larger(std::thread::hardware_concurrency(), 1);
#if defined(__linux__)
    if (const process_affinity affinity; affinity.known) {
        cpus = static_cast<std::size_t>(CPU_COUNT_S(sizeof affinity.sets, affinity.sets.data()));
    }
    cpus = smaller(cpus,
                   cpus_in_control_groups(read_small_file("/proc/self/cgroup"), "/sys/fs/cgroup"));
#endif
    return cpus;
}

// The size of the level 2 or level 3 cache that one core can use; zero if unknown. On AMD
// processors sysconf adds up the caches of all dies, and these files do not.
inline std::size_t cache_bytes([[maybe_unused]] char level) {
#if defined(__linux__)
    const std::string size =
        read_small_file(std::string("/sys/devices/system/cpu/cpu0/cache/index") + level + "/size");
    return std::strtoul(size.c_str(), nullptr, 10) * tuning::kib;
#else
    return 0;
#endif
}

// Asks for large pages for a big block that is about to be written all over: they take far fewer
// faults to map and far fewer misses to reach.
inline void prefer_large_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#if defined(__linux__) && defined(MADV_HUGEPAGE)
    constexpr std::size_t page = 2 * tuning::kib * tuning::kib;
    if (std::align(page, page, block, bytes) != nullptr) {
        madvise(block, bytes - bytes % page, MADV_HUGEPAGE);
    }
#endif
}

// Differs in a forked child, which has none of its parent's threads.
inline long process_id() noexcept {
#if defined(PARSCAN_POSIX)
    return getpid();
#else
    return 0;
#endif
}

// Threads started while one of these lives never receive the signals meant for the program.
// They still receive those that their own code raises.
class signal_shield {
public:
    signal_shield(const signal_shield&) = delete;
    signal_shield& operator=(const signal_shield&) = delete;
#if defined(PARSCAN_POSIX)
    signal_shield() noexcept {
        sigset_t blocked;
        sigfillset(&blocked);
        for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF}) {
            sigdelset(&blocked, own);
        }
        pthread_sigmask(SIG_BLOCK, &blocked, &before_);
    }
    ~signal_shield() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
#else
    signal_shield() = default;
#endif
};

// Frees a new thread from the pinning that it inherits from the calling one. It is first sent to
// another CPU: Linux may otherwise leave it queued behind the caller for some milliseconds.
inline void spread_out([[maybe_unused]] std::thread& started) noexcept {
#if defined(__linux__)
    const process_affinity all;
    if (!all.known) return;
    process_affinity others = all;
    CPU_CLR_S(static_cast<std::size_t>(sched_getcpu()), sizeof others.sets, others.sets.data());
    pthread_setaffinity_np(started.native_handle(), sizeof others.sets, others.sets.data());
    pthread_setaffinity_np(started.native_handle(), sizeof all.sets, all.sets.data());
#endif
}

} // namespace parscan::detail::inline PARSCAN_TARGET
