#pragma once

// A function's type does not tell how expensive it is. Where the elements are too few to be shared
// on a guess, the time that the first of them take decides.

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/function_ref.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/target.hpp>
#include <parscan/detail/support/tuning.hpp>
#include <parscan/policy.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Does a few elements, and returns the load of the others. A second try rules out that a cold cache
// or a page fault made them look expensive.
PARSCAN_RARE inline workload time_first_elements(workload load,
                                                 function_ref<void(index_range)> work) {
    const std::size_t all = load.size;
    const std::size_t count = divide_up(all, tuning::timed_part);
    std::size_t per_worker = 1;
    for (int turn = 0; turn < 2 && per_worker <= load.size / 2; ++turn, load.size -= count) {
        const std::int64_t start = steady_nanoseconds();
        work({all - load.size, all - load.size + count});
        const auto taken = static_cast<std::size_t>(steady_nanoseconds() - start) + 1;
        per_worker = larger(per_worker, count * tuning::nanoseconds_per_worker / taken);
    }
    load.per_worker = per_worker;
    load.grain = divide_up(per_worker, 8);
    load.least_size = 1;
    load.predictable = true;
    return load;
}

// The elements of a job from `first` on.
template <independent_job Job>
struct rest_of_job {
    Job work;
    std::size_t first = 0;
    workload rest{};

    [[nodiscard]] workload load() const { return rest; }
    PARSCAN_NOINLINE void operator()(index_range range) {
        work({first + range.begin, first + range.end});
    }
};

template <execution_policy Policy, independent_job Job>
void run_timed(const Policy& policy, Job job, overlap shared) {
    const workload load = job.load();
    rest_of_job<Job> work{std::move(job), 0, load};
    if constexpr (!one_thread<Policy>) {
        static constinit thread_local unsigned untimed = 0;
        if (load.size / 2 < load.per_worker && policy.fixed_grain() == 0 &&
            shared != overlap::trailing && untimed-- == 0) {
            untimed = 0;
            work.rest = time_first_elements(load, [&work](index_range range) { work(range); });
            work.first = load.size - work.rest.size;
            untimed = work.rest.size / 2 < work.rest.per_worker ? tuning::untimed_calls : 0;
        }
    }
    detail::run_independent(policy, std::move(work), shared);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
