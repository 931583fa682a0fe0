#pragma once

#if !defined(_OPENMP)
#error "parscan: <parscan/openmp.hpp> needs OpenMP: link parscan::openmp, or pass -fopenmp"
#endif

#include <parscan/backend.hpp>
#include <parscan/detail/runtime/wait.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <omp.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace parscan {

// Runs on the threads that a parallel region would get at the place of the call.
class openmp_backend {
public:
    [[nodiscard]] PARSCAN_INLINE static std::size_t concurrency() {
        if (omp_get_active_level() >= omp_get_max_active_levels()) return 1;
        return detail::smaller(static_cast<std::size_t>(omp_get_max_threads()),
                               static_cast<std::size_t>(omp_get_thread_limit()));
    }

    // A region cannot end before all its threads have woken, so brief work must not wake them.
    [[nodiscard]] PARSCAN_INLINE static bool takes_brief_work() {
        return detail::called_recently(last_asked);
    }

    // The region has the program's usual size even if the work needs fewer threads. GCC's runtime
    // would end the others, and their `threadprivate` values, and start them again later.
    static void run(phased_work& work) {
#pragma omp parallel
        {
            const auto worker = static_cast<std::size_t>(omp_get_thread_num());
            for (std::size_t phase = 0; phase < work.phases(); ++phase) {
                if (phase > 0) {
#pragma omp barrier
#pragma omp single
                    work.after(phase - 1);
                }
                if (worker < work.workers()) work.work(phase, worker);
            }
        }
    }

private:
    static inline constinit std::atomic<std::int64_t> last_asked{0};
};

} // namespace parscan
