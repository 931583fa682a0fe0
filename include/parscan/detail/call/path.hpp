#pragma once

// The one place that decides how a call runs: as a plain loop, as a job on the calling thread, or
// as a job on several workers.

#include <parscan/backend.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/schedule/any_job.hpp>
#include <parscan/detail/schedule/chained.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/schedule/network.hpp>
#include <parscan/detail/schedule/plan.hpp>
#include <parscan/detail/schedule/rounds.hpp>
#include <parscan/detail/schedule/single_pass.hpp>
#include <parscan/detail/schedule/three_phase.hpp>
#include <parscan/detail/schedule/work_shares.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/function_ref.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/tuning.hpp>
#include <parscan/policy.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Policy, class... Algorithms>
concept names_one_of = (std::same_as<typename Policy::algorithm, Algorithms> || ...);

template <class Policy>
concept one_thread = names_one_of<Policy, tag::seq, tag::unseq>;

template <class Algorithm>
concept one_pass = std::same_as<Algorithm, tag::par> || std::same_as<Algorithm, tag::unseq> ||
                   std::same_as<Algorithm, tag::single_pass>;

// The policy itself if the call can be split, else `seq`.
template <bool Splittable, execution_policy Policy>
constexpr const auto& policy_if(const Policy& policy) {
    if constexpr (Splittable) {
        return detail::native(policy);
    } else {
        return seq;
    }
}

enum class path : std::uint8_t { plain_loop, one_thread, workers };

// The part of `choose_path` that is quick enough to be inlined before a job is made.
template <execution_policy Policy>
PARSCAN_INLINE constexpr bool takes_plain_loop(const Policy& policy, std::size_t size,
                                               std::size_t least_size) {
    return size < (policy.fixed_grain() != 0 ? 1 : least_size);
}

// `shared` says how the output lies against the inputs.
template <execution_policy Policy>
PARSCAN_INLINE constexpr path choose_path(const Policy& policy, const workload& load,
                                          overlap shared = overlap::none) {
    if (takes_plain_loop(policy, load.size, load.least_size) || shared == overlap::partial) {
        return path::plain_loop;
    }
    const bool worth_sharing = policy.fixed_grain() != 0 || load.size / 2 >= load.per_worker;
    return worth_sharing && shared != overlap::trailing && !one_thread<Policy> ? path::workers
                                                                               : path::one_thread;
}

// Only `par` leaves sleeping workers alone.
template <class Policy>
concept spares_sleepers = names_one_of<Policy, tag::par> &&
                          sleeping_backend<decltype(std::declval<const Policy&>().where())>;

// The path of a call. A backend judges by the pause since it was last asked whether its workers are
// awake, so it is asked again at the end. A loop of long calls would otherwise seem to be all
// pauses.
template <execution_policy Policy>
class chosen_path {
public:
    PARSCAN_INLINE chosen_path(const Policy& policy, const workload& load, overlap shared)
        : policy_(&policy), on_workers_(choose_path(policy, load, shared) == path::workers) {}
    chosen_path(const chosen_path&) = delete;
    chosen_path& operator=(const chosen_path&) = delete;

    PARSCAN_INLINE ~chosen_path() {
        if constexpr (spares_sleepers<Policy>) {
            if (on_workers_) static_cast<void>(policy_->where().takes_brief_work());
        }
    }

    [[nodiscard]] bool on_workers() const { return on_workers_; }

private:
    const Policy* policy_;
    bool on_workers_;
};

// The chunks of a job; nothing if it is to run on the calling thread.
template <execution_policy Policy>
PARSCAN_NOINLINE maybe<plan> plan_for(const Policy& policy, const workload& load) {
    auto where = policy.where();
    if constexpr (spares_sleepers<Policy>) {
        if (load.is_brief() && policy.fixed_grain() == 0 && !where.takes_brief_work()) return {};
    }
    return make_plan(load, policy.fixed_grain(),
                     smaller(policy.thread_limit(), where.concurrency()));
}

// Runs the schedule that `Algorithm` names, and returns the slot of the last prefix.
template <goal Goal, class Algorithm, execution_policy Policy>
PARSCAN_NOINLINE slot run_schedule(const Policy& policy, const plan& chunks, any_job& work) {
    auto where = policy.where();
    const auto run = [&where](phased_work& phases) { where.run(phases); };
    if constexpr (Goal == goal::scan && one_pass<Algorithm>) {
        return single_pass_scan(run, chunks, work);
    } else if constexpr (one_pass<Algorithm> || std::same_as<Algorithm, tag::three_phase>) {
        return three_phase_scan(run, chunks, work, Goal);
    } else if constexpr (Goal == goal::scan) {
        return network_scan(run, chunks, scan_rounds(Algorithm{}, chunks.chunks()), work, Goal);
    } else {
        return network_scan(run, chunks, reduce_rounds(chunks.chunks()), work, Goal);
    }
}

template <scan_job Job>
PARSCAN_NOINLINE carry_of<Job> run_planned(Job& work, carry_of<Job>& seed,
                                           function_ref<slot(any_job&)> schedule) {
    job_storage<Job> storage{std::move(seed)};
    typed_job<Job> erased(work, storage);
    const slot last = schedule(erased);
    return std::move(storage.slots[last]);
}

// Returns `seed` combined with the aggregates of all elements.
template <goal Goal = goal::scan, execution_policy Policy, scan_job Job>
carry_of<Job> run_job(const Policy& policy, Job& work, carry_of<Job> seed,
                      overlap shared = overlap::none) {
    const workload load = work.load();
    const chosen_path chosen(policy, load, shared);
    if constexpr (!one_thread<Policy>) {
        using algorithm = typename Policy::algorithm;
        if (chosen.on_workers()) {
            const maybe<plan> chunks = plan_for(policy, load);
            // A single pass on one worker is the serial scan.
            if (chunks && ((*chunks).workers > 1 || (*chunks).fixed || Goal != goal::scan ||
                           !one_pass<algorithm>)) {
                return run_planned(work, seed, [&](any_job& erased) {
                    return run_schedule<Goal, algorithm>(policy, *chunks, erased);
                });
            }
        }
    }
    return serial_scan(work, std::move(seed));
}

// The same, for a job whose aggregates hold more than the running value.
template <goal Goal, execution_policy Policy, scan_job Job, class Value>
PARSCAN_INLINE maybe<Value> run_from(const Policy& policy, Job& work, maybe<Value> seed,
                                     overlap shared = overlap::none) {
    return maybe_as<Value>(
        run_job<Goal>(policy, work, maybe_as<typename Job::aggregate>(std::move(seed)), shared));
}

// Runs a chained job from a carry, and returns the last prefix. The networks have no aggregates to
// work on, so they are `three_phase` here.
template <execution_policy Policy, chained_job Job>
typename Job::aggregate run_chain(const Policy& policy, Job& work, typename Job::aggregate carry,
                                  overlap shared) {
    const workload load = work.load();
    const chosen_path chosen(policy, load, shared);
    if constexpr (!one_thread<Policy>) {
        maybe<plan> tiles = chosen.on_workers() ? plan_for(policy, load) : maybe<plan>();
        if (tiles && (*tiles).workers > 1) {
            typename typed_chain<Job>::storage storage{std::move(carry)};
            typed_chain<Job> erased(work, storage);
            auto where = policy.where();
            if constexpr (spares_sleepers<Policy>) {
                if (!where.takes_brief_work())
                    (*tiles).size -= storage.first = chain_while_brief(*tiles, erased);
                if ((*tiles).size == 0) return std::move(storage.carry);
            }
            const auto run = [&where](phased_work& phases) { where.run(phases); };
            if constexpr (one_pass<typename Policy::algorithm>)
                chained_single_pass(run, *tiles, erased);
            else
                chained_three_phase(run, *tiles, erased);
            return std::move(storage.carry);
        }
    }
    return serial_chain(work, std::move(carry));
}

// Calls a job on ranges that cover all its elements.
template <execution_policy Policy, independent_job Job>
void run_independent(const Policy& policy, Job work, overlap shared = overlap::none) {
    const workload load = work.load();
    const chosen_path chosen(policy, load, shared);
    if constexpr (!one_thread<Policy>) {
        if (chosen.on_workers()) {
            if (const maybe<plan> chunks = plan_for(policy, load)) {
                auto where = policy.where();
                return share_chunks([&where](phased_work& phases) { where.run(phases); }, *chunks,
                                    [&work](next_range next) {
                                        Job own = std::as_const(work);
                                        for (index_range range; !(range = next()).empty();)
                                            own(range);
                                    });
            }
        }
    }
    work(index_range{0, load.size});
}

// How many workers a job would get.
template <execution_policy Policy>
std::size_t workers_for([[maybe_unused]] const Policy& policy,
                        [[maybe_unused]] const workload& load) {
    if constexpr (!one_thread<Policy>) {
        if (choose_path(policy, load) == path::workers) {
            if (const maybe<plan> chunks = plan_for(policy, load)) return (*chunks).workers;
        }
    }
    return 1;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
