#pragma once

// One call on one rank. Each rank totals its shard, all ranks learn all totals, and each goes on
// from the total of the ranks below it. Every step that can throw ends with the ranks agreeing on
// whether it did, so that none is left waiting.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/call/running_type.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/mpi/outputs.hpp>
#include <parscan/detail/mpi/ranks.hpp>
#include <parscan/detail/reduce/entry.hpp>
#include <parscan/detail/runtime/pool_state.hpp>
#include <parscan/detail/scan/bounded.hpp>
#include <parscan/detail/scan/entry.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/policy.hpp>

#include <array>
#include <atomic>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Unless the user has chosen the workers, each rank keeps to its share of the host.
template <class Policy>
Policy within_share(const Policy& policy, const ranks& group) {
    const std::size_t share = group.own_cpus();
    bool chosen = policy.thread_limit() != SIZE_MAX;
    if constexpr (std::same_as<decltype(policy.where()), backend_reference<thread_pool>>) {
        chosen = chosen || policy.where().target != &default_pool() ||
                 static_cast<bool>(worker_count_setting());
    }
    return chosen ? policy : policy.threads(share);
}

// `Output` is void for a reduction.
template <class Policy, class In, class Op, class Init, class Output>
class shard {
    using input_type = decltype(detail::elements(std::declval<In>()));
    static_assert(check_operator<Init, input_type, Op>());
    using types = call_types<Init, input_type, Op, Output>;
    using prepared = decltype(types::prepare(std::declval<Op&>()));

public:
    using value = typename types::value;

    shard(MPI_Comm comm, const Policy& policy, In first, In last, Op& op)
        : group_(comm), policy_(detail::within_share(policy, group_)), first_(first), last_(last),
          op_(types::prepare(op)) {}

    value reduce(Init& init) {
        const auto total_from = [&](maybe<value> start) { return reduced(start); };
        maybe<value> total;
        const bool regrouped = exchange(init, group_.count(), total, [&](maybe<value> start) {
            if constexpr (rounds && !built_in_sum)
                return scanned<mode::inclusive>(policy_, start, watch()).total;
            else
                return total_from(start);
        });
        if (!regrouped) total = in_rank_order(total_from);
        return total ? *total : empty_total<Op, value>();
    }

    template <mode Mode, class Out>
    Out scan(Out out, Init& init) {
        const auto scan_from = [&](maybe<value> start) {
            auto end = scanned<Mode>(policy_, start, std::move(out));
            out = std::move(end.out);
            return end.total;
        };
        maybe<value> carry;
        const bool regrouped =
            exchange(init, group_.own(), carry, [&](maybe<value> start) -> maybe<value> {
                if constexpr (random_access<In>)
                    detail::checked_overlap(detail::length(first_, last_), out, first_);
                // The total has to be the very value that the scan will end on, or a sum could
                // fall.
                if constexpr (rounds)
                    return scanned<Mode>(policy_if<splittable_output<Out>>(policy_), start, watch())
                        .total;
                else
                    return group_.own() + 1 < group_.count() ? reduced(start) : start;
            });
        if (!regrouped) {
            in_rank_order(scan_from);
            return out;
        }
        group_.agree(attempt([&] {
            if constexpr (rounds && regroups) {
                if (carry && group_.own() != 0) return scan_after<Mode>(*carry, out);
            }
            scan_from(carry);
        }));
        return out;
    }

private:
    static_assert(std::is_trivially_copyable_v<value>,
                  "parscan: across ranks, the running value must be trivially copyable");

    static constexpr bool built_in_sum = builtin_of_kind<Op, vector_plus> && own_operator<prepared>;
    static constexpr bool rounds =
        floating<value> && !builtin_of_kind<Op, vector_minimum, vector_maximum>;
    static constexpr bool regroups = regroupable<prepared, value, input_type>;

    struct message {
        std::array<std::byte, sizeof(value)> total;
        bool present;
        bool failed;
    };

    template <class Make>
    static message message_of(std::exception_ptr& error, Make make) {
        message mine{};
        error = attempt([&] {
            if (const maybe<value> total = make())
                mine = {std::bit_cast<decltype(mine.total)>(*total), true, false};
        });
        mine.failed = error != nullptr;
        return mine;
    }

    static maybe<value> total_in(const message& sent) {
        return sent.present ? maybe<value>(std::bit_cast<value>(sent.total)) : maybe<value>();
    }

    // Sets `carry` to `init` and the totals of the ranks below `end`. Returns false, on all ranks,
    // if the totals cannot stand in for the elements.
    template <class Total>
    bool exchange(Init& init, std::size_t end, maybe<value>& carry, Total total_from) {
        std::exception_ptr error;
        const message mine = message_of(error, [&]() -> maybe<value> {
            if (group_.own() == 0) carry = start_ = detail::seed_from<value>(init);
            if constexpr (regroups)
                return total_from(start_);
            else
                return {};
        });
        group_.gather(mine, [&](std::span<const message> all) {
            std::size_t failed = 0;
            while (failed < all.size() && !all[failed].failed) ++failed;
            group_.throw_if_any(error, failed);
            if constexpr (regroups) {
                if (end != 0) error = attempt([&] { carry = combine(all.first(end)); });
            }
        });
        if constexpr (own_operator<prepared> && !rounds)
            return true;
        else
            return !group_.agree(error, !regroups || extreme_.load());
    }

    maybe<value> combine(std::span<const message> below) {
        maybe<value> carry;
        for (const message& sent : below) {
            if (!sent.present) continue;
            carry = carry ? detail::combined(op_, *carry, *total_in(sent)) : *total_in(sent);
            if constexpr (rounds) {
                const bool in_range =
                    built_in_sum
                        ? !std::is_void_v<Output> || exponent_of(*carry) <= bounded<value>::limit
                        : range_watch<value>::moderate(*carry) ||
                              exponent_of(*carry) == exponent_of_zero;
                if (!in_range) extreme_ = true;
            }
        }
        return carry;
    }

    // Each rank waits for the one before, and so starts from the left fold's own value.
    template <class Step>
    maybe<value> in_rank_order(Step step) {
        maybe<value> carry = start_;
        for (std::size_t rank = 0; rank < group_.count(); ++rank) {
            std::exception_ptr error;
            message sent =
                rank == group_.own() ? message_of(error, [&] { return step(carry); }) : message{};
            group_.broadcast(sent, rank);
            group_.throw_if_any(error, sent.failed ? rank : group_.count());
            carry = total_in(sent);
        }
        return carry;
    }

    // Rank 0 starts from `init`, so its values are true ones.
    auto watch() {
        return range_watch<value, !built_in_sum>{group_.own() == 0 ? nullptr : &extreme_};
    }

    // Takes the first element as the start, if there is none.
    In begin(maybe<value>& start) {
        auto in = detail::elements(first_);
        if (start || first_ == last_) return first_;
        detail::take_in(start, in, op_);
        return (++in).position();
    }

    maybe<value> reduced(maybe<value> start) {
        const In first = begin(start);
        if (!start) return {};
        return detail::route_reduce(policy_, detail::elements(first), last_, op_, *start);
    }

    template <mode Mode, class How, class Out>
    scan_end<Out, value> scanned(const How& how, maybe<value> start, Out out) {
        const In first = Mode == mode::exclusive ? begin(start) : first_;
        return detail::route_scan<Mode>(how, detail::elements(first), last_, std::move(out), op_,
                                        start);
    }

    template <mode Mode, class Out>
    void scan_after(const value& carry, Out& out) {
        if (first_ == last_) return;
        const auto held = detail::for_workers<value, input_type>(op_);
        maybe<value> start;
        const In first = Mode == mode::exclusive ? begin(start) : first_;
        if constexpr (Mode == mode::exclusive) {
            detail::write(out, carry);
            ++out;
        }
        const auto scan_to = [&]<class To>(To to, bool streaming) {
            after_carry<value, std::remove_const_t<decltype(held)>, To> shifted{
                carry, &held, std::move(to), streaming};
            return detail::route_scan<Mode>(policy_, detail::elements(first), last_,
                                            std::move(shifted), op_, start)
                .out.out;
        };
        if constexpr (contiguous<Out> && random_access<In>) {
            const std::size_t size = detail::length(first, last_);
            auto* const to = std::to_address(out);
            scan_to(to,
                    should_stream<value, decltype(+to)>(size, detail::overlap_of(size, to, first)));
            detail::advance(out, size);
        } else {
            out = scan_to(std::move(out), false);
        }
    }

    ranks group_;
    Policy policy_;
    In first_;
    In last_;
    prepared op_;
    maybe<value> start_;
    std::atomic<bool> extreme_{false}; // whether regrouping may have left the range of `value`
};

template <class Init, class Output, class Policy, class In, class Op>
auto shard_of(MPI_Comm comm, const Policy& policy, In first, In last, Op& op) {
    using native_policy = std::remove_cvref_t<decltype(detail::native(policy))>;
    return shard<native_policy, In, Op, Init, Output>(comm, detail::native(policy), first, last,
                                                      op);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
