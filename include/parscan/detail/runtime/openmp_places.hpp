#pragma once

// The CPUs that the program's OpenMP runtime found, without linking to one.

#include <parscan/detail/runtime/affinity.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <cstddef>
#include <cstdlib>

namespace parscan::detail::inline PARSCAN_TARGET {

// These are null unless the program has an OpenMP runtime. Only LLVM's and Intel's have the last.
[[gnu::weakref("omp_get_num_procs")]] static int openmp_cpu_count() noexcept;
[[gnu::weakref("omp_get_num_places")]] static int openmp_places() noexcept;
[[gnu::weakref("omp_get_place_num_procs")]] static int openmp_place_size(int) noexcept;
[[gnu::weakref("omp_get_place_proc_ids")]] static void openmp_place_cpus(int, int*) noexcept;
[[gnu::weakref("kmp_get_blocktime")]] static int llvm_openmp_function() noexcept;

// GCC's runtime pins the main thread before any code of ours runs, but it can tell which CPUs it
// found. LLVM's pins a thread at that thread's first OpenMP call, so it must not be asked.
PARSCAN_RARE inline affinity cpus_found_by_openmp(long (*count_installed)()) noexcept {
    if (openmp_cpu_count == nullptr || openmp_places == nullptr || openmp_place_size == nullptr ||
        openmp_place_cpus == nullptr || llvm_openmp_function != nullptr || openmp_places() == 0) {
        return {};
    }
    affinity cpus{};

    const int found = openmp_cpu_count();
    if (found == count_installed()) { // all, although its places may have only some
        for (int cpu = 0; cpu < found; ++cpu) set_cpu(cpus, cpu, true);
    }
    for (int place = 0; place < openmp_places(); ++place) {
        const auto size = static_cast<std::size_t>(openmp_place_size(place));
        auto* const ids = static_cast<int*>(std::calloc(size, sizeof(int)));
        if (ids == nullptr) continue;
        openmp_place_cpus(place, ids);
        for (std::size_t index = 0; index < size; ++index) set_cpu(cpus, ids[index], true);
        std::free(ids);
    }
    // GOMP_CPU_AFFINITY can make places of CPUs that the process was not given.
    return count_cpus(cpus) <= found ? cpus : affinity{};
}

} // namespace parscan::detail::inline PARSCAN_TARGET
