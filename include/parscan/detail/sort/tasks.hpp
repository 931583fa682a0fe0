#pragma once

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/schedule/call_context.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/function_ref.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>
#include <parscan/policy.hpp>

#include <atomic>
#include <cstddef>
#include <exception>

namespace parscan::detail::inline PARSCAN_TARGET {

// Shares the steps of one sort among workers. The policy must outlive it.
class sort_tasks {
public:
    // The calling thread alone.
    sort_tasks() = default;

    template <execution_policy Policy>
    sort_tasks(const Policy& policy, std::size_t size,
               std::size_t per_worker = tuning::sort_keys_per_worker)
        : workers_(workers_for(policy, {size, 1, tuning::sort_bucket_keys, per_worker})),
          grain_(policy.fixed_grain()), policy_(&policy) {
        if constexpr (!names_one_of<Policy, tag::seq>) {
            run_ = [](const void* erased, phased_work& phases) {
                auto where = static_cast<const Policy*>(erased)->where();
                where.run(phases);
            };
        }
    }

    // Fewer workers, with one chunk each: for steps whose chunks have large tables.
    [[nodiscard]] sort_tasks on_at_most(std::size_t workers) const {
        sort_tasks fewer = *this;
        fewer.workers_ = larger(smaller(workers_, workers), 1);
        fewer.chunks_ = fewer.workers_;
        return fewer;
    }

    [[nodiscard]] std::size_t chunks() const { return chunks_; }

    // The most records that a task can have without the other workers waiting for it.
    [[nodiscard]] std::size_t fair_share(std::size_t size) const {
        return grain_ != 0 ? grain_ : size / workers_;
    }

    // Calls `work(index, chunk)` for each of the chunks of `all`.
    template <class Work>
    void for_chunks(index_range all, Work work) const {
        const std::size_t each = divide_up(all.size(), chunks_);
        for_each(chunks_, [&](std::size_t index) {
            work(index,
                 index_range{smaller(all.begin + index * each, all.end), all.end}.take(each));
        });
    }

    // Throws only what a task throws. Records may be in the spare arrays by now, so a failure to
    // start workers must not end the sort: the caller does whatever tasks are left.
    PARSCAN_NOINLINE void for_each(std::size_t count, function_ref<void(std::size_t)> task) const {
        std::atomic<std::size_t> next = 0;
        std::atomic<bool> failed = false;
        std::exception_ptr error;
        const auto work = [&](std::size_t /*phase*/, std::size_t /*worker*/) {
            const std::exception_ptr own = attempt([&] {
                for (std::size_t index = 0; !failed && (index = next++) < count;) task(index);
            });
            if (own && !failed.exchange(true)) error = own;
        };
        if (workers_ > 1) {
            attempt([&] {
                call_context(workers_, 1)
                    .run([this](phased_work& phases) { run_(policy_, phases); }, work);
            });
        }
        work(0, 0);
        if (error) std::rethrow_exception(error);
    }

private:
    std::size_t workers_ = 1;
    std::size_t chunks_ = workers_ == 1 ? 1 : 2 * workers_;
    std::size_t grain_ = 0;
    const void* policy_ = nullptr;
    void (*run_)(const void*, phased_work&) = nullptr;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
