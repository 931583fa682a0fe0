#pragma once

// The CPUs that the process was given. On Linux an affinity mask belongs to a thread, and any
// thread may have been pinned, so the main thread's mask is recorded when the program is loaded.

#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#if defined(__linux__)
#include <parscan/detail/runtime/control_groups.hpp>

#include <sched.h>
#include <unistd.h>
#endif

namespace parscan::detail {

PARSCAN_PROCESS_WIDE inline constinit affinity affinity_at_load{};
PARSCAN_PROCESS_WIDE inline constinit bool affinity_recorded = false;

inline namespace PARSCAN_TARGET {

#if defined(__linux__)

// Runs before the program's own initialisers. It also runs from files built for a newer processor
// than this one, so it must do nothing that a compiler could use newer instructions for.
[[gnu::constructor(101)]] inline void record_affinity() noexcept {
    if (affinity_recorded) return;
    affinity_recorded = true;
    sched_getaffinity(getpid(), sizeof(affinity), affinity_at_load.sets);
}

// These are null unless the program has an OpenMP runtime. Only LLVM's and Intel's have the last.
[[gnu::weakref("omp_get_num_procs")]] static int openmp_cpu_count() noexcept;
[[gnu::weakref("omp_get_num_places")]] static int openmp_places() noexcept;
[[gnu::weakref("omp_get_place_num_procs")]] static int openmp_place_size(int) noexcept;
[[gnu::weakref("omp_get_place_proc_ids")]] static void openmp_place_cpus(int, int*) noexcept;
[[gnu::weakref("kmp_get_blocktime")]] static int llvm_openmp_function() noexcept;

// GCC's runtime pins the main thread before `record_affinity` runs, but it can tell which CPUs it
// found. LLVM's pins a thread at that thread's first OpenMP call, so it must not be asked.
PARSCAN_RARE inline affinity cpus_found_by_openmp() noexcept {
    if (openmp_cpu_count == nullptr || openmp_places == nullptr || openmp_place_size == nullptr ||
        openmp_place_cpus == nullptr || llvm_openmp_function != nullptr || openmp_places() == 0) {
        return {};
    }
    affinity cpus{};
    const auto add = [&](int cpu) {
        CPU_SET_S(static_cast<std::size_t>(cpu), sizeof cpus, cpus.sets);
    };
    const int found = openmp_cpu_count();
    if (found == sysconf(_SC_NPROCESSORS_CONF)) { // all, although its places may have only some
        for (int cpu = 0; cpu < found; ++cpu) add(cpu);
    }
    for (int place = 0; place < openmp_places(); ++place) {
        const auto size = static_cast<std::size_t>(openmp_place_size(place));
        auto* const ids = static_cast<int*>(std::calloc(size, sizeof(int)));
        if (ids == nullptr) continue;
        openmp_place_cpus(place, ids);
        for (std::size_t index = 0; index < size; ++index) add(ids[index]);
        std::free(ids);
    }
    // GOMP_CPU_AFFINITY can make places of CPUs that the process was not given.
    return CPU_COUNT_S(sizeof cpus, cpus.sets) <= found ? cpus : affinity{};
}

PARSCAN_RARE inline affinity process_affinity() noexcept {
    affinity cpus = cpus_found_by_openmp();
    affinity of_main{};
    sched_getaffinity(getpid(), sizeof of_main, of_main.sets);
    CPU_OR_S(sizeof cpus, cpus.sets, cpus.sets, of_main.sets);
    CPU_OR_S(sizeof cpus, cpus.sets, cpus.sets, affinity_at_load.sets);
    return cpus;
}

PARSCAN_RARE inline std::size_t usable_cpus() noexcept {
    const affinity cpus = process_affinity();
    long count = CPU_COUNT_S(sizeof cpus, cpus.sets);
    if (count == 0) count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? smaller(static_cast<std::size_t>(count), cpus_in_own_control_groups()) : 1;
}

#else

inline affinity process_affinity() noexcept { return {}; }

#endif

// A bit for each CPU that the process may run on, modulo 1024; all bits where that is not known.
using cpu_mask = std::array<std::uint64_t, 16>;

inline cpu_mask process_cpu_mask() noexcept {
    cpu_mask mask{};
    bool known = false;
#if defined(__linux__)
    const affinity cpus = process_affinity();
    for (std::size_t cpu = 0; cpu < 8 * sizeof cpus; ++cpu) {
        if (!CPU_ISSET_S(cpu, sizeof cpus, cpus.sets)) continue;
        mask[cpu / 64 % mask.size()] |= std::uint64_t{1} << cpu % 64;
        known = true;
    }
#endif
    for (std::uint64_t& word : mask) word = known ? word : UINT64_MAX;
    return mask;
}

} // namespace PARSCAN_TARGET
} // namespace parscan::detail
