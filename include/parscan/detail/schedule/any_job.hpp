#pragma once

// The interface between jobs and schedules. It hides all types, so that a schedule is compiled
// once.

#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/function_ref.hpp>
#include <parscan/detail/support/heap_array.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The number of a place where a job keeps an aggregate or a prefix for the schedule.
using slot = std::size_t;

inline constexpr slot seed_slot = 0;
inline constexpr slot empty_slot = SIZE_MAX; // can only be the left operand of `combine`

// Elements that have one aggregate, and the places of what is known about them.
struct tile {
    index_range range;
    slot carry = 0;
    slot aggregate = 0;
    slot prefix = 0;
    std::size_t memo = 0;
};

class any_job {
public:
    any_job& operator=(const any_job&) = delete;

    // Makes the slots, which all copies share. The first holds the seed, and the others are empty.
    virtual void allocate(std::size_t slots, std::size_t memos) = 0;
    // Calls `use` with a copy for one worker.
    virtual void with_copy(function_ref<void(any_job&)> use) const = 0;

    // Sets the aggregate.
    virtual void reduce(const tile& next) = 0;
    // Returns false, with `to` unchanged, if the job rejects the result.
    virtual bool combine(slot left, slot right, slot to) = 0;
    // Writes the results from the carry and sets the prefix.
    virtual void scan(const tile& next) = 0;
    // Writes the results of a reduced tile whose carry and prefix are set. Meanwhile it reduces
    // `next`, unless that is empty.
    virtual void finish(const tile& done, const tile& next) = 0;

    workload load;
    bool checked; // whether `combine` can fail

protected:
    any_job(const workload& work, bool is_checked) : load(work), checked(is_checked) {}
    any_job(const any_job&) = default;
    ~any_job() = default;
};

template <scan_job Job>
struct job_storage {
    carry_of<Job> seed;
    heap_array<carry_of<Job>> slots{};
};

template <scan_job Job>
    requires remembering_job<Job>
struct job_storage<Job> {
    carry_of<Job> seed;
    heap_array<carry_of<Job>> slots{};
    heap_array<typename Job::memo> memos{};
};

template <scan_job Job>
class typed_job final : public any_job {
    using aggregate = typename Job::aggregate;

public:
    typed_job(Job& work, job_storage<Job>& storage)
        : any_job(work.load(), checked_job<Job>), job_(&work), storage_(&storage) {}

    void allocate(std::size_t slots, [[maybe_unused]] std::size_t memos) override {
        storage_->slots.reset(slots);
        at(seed_slot) = std::move(storage_->seed);
        if constexpr (remembering_job<Job>) storage_->memos.reset(memos);
    }

    void with_copy(function_ref<void(any_job&)> use) const override {
        Job own = std::as_const(*job_);
        typed_job copy = *this;
        copy.job_ = &own;
        use(copy);
    }

    void reduce(const tile& next) override {
        if constexpr (remembering_job<Job>) {
            at(next.aggregate) = job_->reduce(next.range, storage_->memos[next.memo]);
        } else {
            at(next.aggregate) = job_->reduce(next.range);
        }
    }

    bool combine(slot left, slot right, slot to) override {
        const auto operand = [&](slot from) {
            return from == to && !checked_job<Job> ? aggregate(std::move(*at(from)))
                                                   : aggregate(std::as_const(*at(from)));
        };
        aggregate result = left == empty_slot || !at(left)
                               ? operand(right)
                               : job_->combine(operand(left), operand(right));
        if constexpr (checked_job<Job>) {
            if (!Job::usable(result)) return false;
        }
        at(to) = std::move(result);
        return true;
    }

    void scan(const tile& next) override {
        at(next.prefix) = scan_with_carry(*job_, next.range, at(next.carry), load);
    }

    void finish(const tile& done, const tile& next) override {
        if constexpr (interleaving_job<Job>) {
            if (!next.range.empty()) {
                at(next.aggregate) =
                    job_->finish_and_reduce(done.range, at(done.carry), next.range);
                return;
            }
        }
        if constexpr (remembering_job<Job>) {
            job_->finish(done.range, at(done.carry), *at(done.prefix), storage_->memos[done.memo]);
        } else if constexpr (finishing_job<Job>) {
            job_->finish(done.range, at(done.carry), *at(done.prefix));
        } else {
            static_cast<void>(job_->scan(done.range, at(done.carry)));
        }
        if (!next.range.empty()) reduce(next);
    }

private:
    carry_of<Job>& at(slot place) { return storage_->slots[place]; }

    Job* job_;
    job_storage<Job>* storage_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
