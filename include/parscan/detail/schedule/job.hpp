#pragma once

// A job is what one call does to a range of its elements. A schedule decides which worker does
// which range, and when.

#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// How much work a job has, and how it is best divided.
struct workload {
    std::size_t size;          // elements
    std::size_t element_bytes; // bytes of cache that an element takes
    std::size_t grain;      // elements in a chunk, unless the policy or the schedule knows better
    std::size_t per_worker; // the fewest elements that pay for a worker
    std::size_t least_size = tuning::plain_loop_limit; // a plain loop is faster on fewer elements
    std::size_t reduce_percent = 100; // the time that `reduce` takes, in percent of `scan`'s
    bool predictable = false;         // its cost is known, and one thread gives the same values
    bool fixed_grouping = false; // it rounds, so each `grain` elements must be a tile of their own
    bool defers_finish = false;  // from memory, it finishes one chunk while it reduces the next
    bool large_memos = false;    // its memos grow with the chunk

    // Whether one thread would be done before sleeping workers had woken.
    [[nodiscard]] constexpr bool is_brief() const {
        return predictable && size / per_worker < tuning::brief_shares;
    }
};

// Jobs are cheap to copy, and each worker uses its own copy.
template <class Job>
concept job = std::copy_constructible<Job> && requires(Job& work) {
    { work.load() } -> std::same_as<workload>;
};

// A job whose elements do not depend on each other.
template <class Job>
concept independent_job = job<Job> && std::invocable<Job&, index_range>;

// The combined aggregates of all that comes before a range; empty if nothing does.
template <class Job>
using carry_of = maybe<typename Job::aggregate>;

// A job that remembers something of a range between `reduce` and `finish`.
template <class Job>
concept remembering_job = requires(Job& work, index_range range, typename Job::memo& memo,
                                   const carry_of<Job>& carry, typename Job::aggregate prefix) {
    { work.reduce(range, memo) } -> std::same_as<typename Job::aggregate>;
    work.finish(range, carry, prefix, memo);
};

// `scan` writes a range's results, given its carry, and returns its inclusive prefix. Where the
// carry is not known yet, `reduce` first returns the range's aggregate, and `combine` later makes
// the prefix of the two. A reduction is a scan job that has no results to write.
template <class Job>
concept scan_job = job<Job> &&
                   requires(Job& work, index_range range, const carry_of<Job>& carry,
                            typename Job::aggregate value) {
                       { work.scan(range, carry) } -> std::same_as<typename Job::aggregate>;
                       { work.combine(value, value) } -> std::same_as<typename Job::aggregate>;
                   } &&
                   (remembering_job<Job> || requires(Job& work, index_range range) {
                       { work.reduce(range) } -> std::same_as<typename Job::aggregate>;
                   });

// A job that can do better than `scan` for a range whose prefix is already known.
template <class Job>
concept finishing_job =
    requires(Job& work, index_range range, const carry_of<Job>& carry,
             typename Job::aggregate prefix) { work.finish(range, carry, prefix); };

// A job that can alternate between writing one range and reducing another.
template <class Job>
concept interleaving_job = requires(Job& work, index_range range, const carry_of<Job>& carry) {
    { work.finish_and_reduce(range, carry, range) } -> std::same_as<typename Job::aggregate>;
};

// A job that may reject what `combine` returned, as when regrouping has overflowed. The range on
// the right is then scanned from its carry, and later ranges wait for that.
template <class Job>
concept checked_job = requires(const typename Job::aggregate& value) {
    { Job::usable(value) } -> std::same_as<bool>;
};

// A job with no aggregates. It can `start` a tile without its carry and keep the work in a memo.
// `chain` then quickly makes the inclusive prefix of the carry, and `finish` writes the results.
// It is told whether the same worker writes the next tile, whose places it may then prefetch.
template <class Job>
concept chained_job = job<Job> && requires(Job& work, index_range range, typename Job::memo& memo,
                                           const typename Job::aggregate& carry) {
    work.start(range, memo);
    { work.chain(range, carry, memo) } -> std::same_as<typename Job::aggregate>;
    work.finish(range, memo, true);
};

// A job whose `scan` is a left fold from the carry.
template <class Job>
concept folding_job = Job::folds_from_carry;

// Scans a tile, and returns its inclusive prefix. Where grouping is fixed, a left fold takes the
// steps that it would without the carry, so that no value depends on whether the carry was known.
template <scan_job Job>
PARSCAN_INLINE typename Job::aggregate scan_with_carry(Job& work, index_range range,
                                                       const carry_of<Job>& carry,
                                                       [[maybe_unused]] const workload& load) {
    if constexpr (folding_job<Job>) {
        if (load.fixed_grouping && carry) {
            auto prefix = work.combine(*carry, work.reduce(range));
            if constexpr (checked_job<Job>) {
                if (!Job::usable(prefix)) return work.scan(range, carry);
            }
            if constexpr (finishing_job<Job>) work.finish(range, carry, prefix);
            return prefix;
        }
    }
    return work.scan(range, carry);
}

// One thread also goes tile by tile, so that it groups floating values as many workers do.
template <scan_job Job>
PARSCAN_INLINE carry_of<Job> serial_scan(Job& work, carry_of<Job> carry) {
    const workload load = work.load();
    for (index_range rest{0, load.size}; !rest.empty();) {
        carry = scan_with_carry(work, rest.take(load.grain), carry, load);
    }
    return carry;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
