#pragma once

#include <parscan/backend/backend.hpp>
#include <parscan/schedule/carry_chain.hpp>
#include <parscan/schedule/job.hpp>
#include <parscan/schedule/plan.hpp>
#include <parscan/schedule/team.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/tuning.hpp>

#include <atomic>
#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Workers claim chunks in order, and a chunk waits only for earlier ones. So the earliest chunk
// that has published nothing belongs to a running worker that has nothing left to wait for.
template <scan_job Job>
class single_pass_scan {
public:
    single_pass_scan(const plan& parts, carry_of<Job> seed)
        : parts_(parts), chain_(parts.chunks(), std::move(seed), call_) {}

    template <backend Backend>
    carry_of<Job> run(Backend where, const Job& original) {
        const auto work = [&](std::size_t /*phase*/, std::size_t /*worker*/) {
            Job mine = original;
            if constexpr (relay_job<Job>) {
                if (parts_.grain <= mine.load().grain) return relay_chunks(mine);
            }
            take_chunks(mine);
        };
        call_.run(where, parts_.workers, 1, work, [](std::size_t /*phase*/) {});
        return chain_.take_last_prefix();
    }

private:
    // Summarising a chunk only to go through it again doubles the work. So in each set of
    // p + 1 chunks the first is swept while the others are summarised, and the last while they
    // are finished. The index alone decides, as it changes the grouping.
    void take_chunks(Job& work) {
        const std::size_t set = parts_.workers + 1;
        carry_of<Job> carry;
        for (std::size_t index = claim(); !parts_[index].empty(); index = claim()) {
            if (index % set == 0 || index % set == set - 1) {
                if (!sweep(work, index)) return;
                continue;
            }
            typename Job::local local;
            const auto* prefix = exchange(work, index, work.summarise(parts_[index], local), carry);
            if (prefix == nullptr) return;
            work.finish(parts_[index], local, carry, *prefix);
        }
    }

    // Writing one chunk overlaps reading the next. A worker that gets the very chunk after its
    // last has no company for now, and sweeps it.
    void relay_chunks(Job& work) {
        typename Job::buffer buffer;
        carry_of<Job> carry;
        chunk unfinished;
        for (std::size_t following = 0;;) {
            const std::size_t index = claim();
            const chunk next = parts_[index];
            const bool straight = index == following || next.empty();
            auto total = work.relay(unfinished, carry, straight ? chunk{} : next, buffer);
            if (next.empty()) return;
            if (straight ? !sweep(work, index) : !exchange(work, index, total, carry)) return;
            unfinished = straight ? chunk{} : next;
            following = index + 1;
        }
    }

    std::size_t claim() {
        return call_.failed() ? parts_.chunks() : next_.fetch_add(1, std::memory_order_relaxed);
    }

    // False if the call has failed.
    bool sweep(Job& work, std::size_t index) {
        carry_of<Job> carry;
        if (!chain_.look_back(work, index, carry)) return false;
        chain_.publish_prefix(index, work.sweep(parts_[index], carry));
        return true;
    }

    // Trades a chunk's total for its carry. Returns its prefix, or null if the call has failed.
    const typename Job::summary* exchange(Job& work, std::size_t index, typename Job::summary total,
                                          carry_of<Job>& carry) {
        chain_.publish_total(index, total);
        if (!chain_.look_back(work, index, carry)) return nullptr;
        return &chain_.publish_prefix(index, prefix_of(work, carry, std::move(total)));
    }

    alignas(tuning::cache_line) std::atomic<std::size_t> next_{0};
    alignas(tuning::cache_line) plan parts_;
    team call_;
    carry_chain<Job> chain_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
