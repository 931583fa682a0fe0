#pragma once

#include <parscan/detail/runtime/cache.hpp>
#include <parscan/detail/schedule/any_job.hpp>
#include <parscan/detail/schedule/arrivals.hpp>
#include <parscan/detail/schedule/call_context.hpp>
#include <parscan/detail/schedule/claims.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/schedule/look_back.hpp>
#include <parscan/detail/schedule/plan.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// A chunk waits only for earlier ones, and only once they have all been claimed. So the earliest
// chunk that has published nothing belongs to a running worker that has nothing left to wait for.
class single_pass_schedule {
    using stage = look_back_table::stage;

public:
    single_pass_schedule(const plan& chunks, const any_job& work)
        : from_memory_(!chunks.fixed &&
                       work.load.size >= shared_cache_share() / work.load.element_bytes),
          chunks_(chunks.fixed ? chunks : resized(chunks, work, from_memory_)),
          tile_size_(work.load.fixed_grouping && !chunks.fixed ? work.load.grain : chunks_.grain),
          defers_finish_(from_memory_ && work.load.defers_finish),
          scans_while_alone_(work.load.predictable && !chunks.fixed), call_(chunks.workers, 1),
          table_(chunks_, tile_size_, call_),
          claims_(chunks_.chunks(), !chunks.fixed && !from_memory_ && chunks_.workers > 2 &&
                                        chunks_.chunks() <= chunks_.workers + 1) {}

    // Returns the slot of the last prefix.
    slot run(any_backend where, any_job& work) {
        const slot last = table_.prefix_before(chunks_.chunks());
        work.allocate(last + 1, chunks_.workers + (claims_.by_worker() ? 1 : 0));
        call_.run(where, [&](std::size_t /*phase*/, std::size_t worker) {
            if (scans_while_alone_ && !arrivals_.admit()) return;
            work.with_copy([&](any_job& own) { take_chunks(own, worker); });
        });
        return last;
    }

private:
    // Data that fits in the shared cache makes one set of p + 1 chunks for p workers, which moves
    // the least between cores. Other data comes in chunks that stay in a core's own cache, and so
    // does any that has memos.
    static plan resized(plan chunks, const any_job& work, bool from_memory) {
        const workload& load = work.load;
        const std::size_t unit = load.fixed_grouping
                                     ? load.grain
                                     : divide_up(4 * tuning::cache_line, load.element_bytes);
        const std::size_t units = divide_up(load.size, unit);
        const std::size_t set = chunks.workers + 1;
        const std::size_t in_own_cache = larger(own_cache_share() / load.element_bytes / unit, 1);
        if (from_memory || (load.large_memos && units > set * in_own_cache)) {
            chunks.grain = divide_up(units, divide_up(units, set * in_own_cache) * set) * unit;
            return chunks;
        }
        // The first chunk takes as long to scan as the others take to reduce.
        const std::size_t each = divide_up(100 * units, 100 * chunks.workers + load.reduce_percent);
        chunks.grain = each * unit;
        chunks.shortfall = (each - larger(each * load.reduce_percent / 100, 1)) * unit;
        return chunks;
    }

    // The tiles from `first` to `end`, whose results are still to be written.
    struct unfinished {
        tile first;
        std::size_t end = 0;
    };

    PARSCAN_NOINLINE void take_chunks(any_job& work, std::size_t worker) {
        unfinished pending;
        if (worker != 0 && claims_.take(worker)) run_chunk(work, worker, worker, true, pending);
        take_chunks_before(chunks_.chunks(), work, worker, pending);
        if (!call_.failed()) finish_and_reduce(work, pending, {});
    }

    void take_chunks_before(std::size_t end, any_job& work, std::size_t worker,
                            unfinished& pending) {
        for (std::size_t chunk = 0;
             !call_.failed() && (chunk = claims_.take_first(end)) != chunk_claims::none;)
            run_chunk(work, chunk, worker, false, pending);
    }

    // Returns early if the call has failed.
    PARSCAN_NOINLINE void run_chunk(any_job& work, std::size_t chunk, std::size_t worker,
                                    bool out_of_turn, unfinished& pending) {
        index_range rest = chunks_[chunk];
        slot carry = empty_slot;
        if (!out_of_turn && waits_for_carry(chunk)) {
            carry = table_.look_back(work, chunk);
            if (carry == empty_slot) return;
            do {
                const index_range next = rest.take(alone() ? work.load.grain : tile_size_);
                const slot prefix =
                    rest.empty() ? table_.prefix_before(chunk + 1) : table_.own_carry(chunk);
                work.scan({.range = next, .carry = std::exchange(carry, prefix), .prefix = prefix});
            } while (!rest.empty() && waits_for_carry(chunk));
        }
        unfinished own{table_.first_tile(chunk, rest, carry), rest.end};
        own.first.memo = claims_.by_worker() ? chunk : worker;
        finish_and_reduce(work, pending, own);
        if (carry == empty_slot) {
            table_.publish(chunk, stage::aggregate);
            if (out_of_turn) take_chunks_before(chunk, work, worker, pending);
            own.first.carry = table_.look_back(work, chunk);
            if (own.first.carry == empty_slot) return;
        }
        pending = find_prefixes(work, own);
        table_.publish(chunk, stage::prefix);
        if (!defers_finish_) finish_and_reduce(work, std::exchange(pending, {}), {});
    }

    // Reducing a chunk and then scanning it doubles the work, so a chunk is only scanned where its
    // carry will not be long in coming. That is so for a worker that is alone. It is also so in
    // each set of p + 1 chunks for the first, which is scanned while the others are reduced, and
    // for the last, which is scanned while they are finished.
    [[nodiscard]] bool waits_for_carry(std::size_t chunk) const {
        const std::size_t place = chunk % (chunks_.workers + 1);
        return (!defers_finish_ && (place == 0 || place == chunks_.workers)) || alone();
    }

    // Timing decides this, so it is false for any job whose values it could change.
    [[nodiscard]] bool alone() const { return scans_while_alone_ && arrivals_.alone(); }

    // Memory is kept busiest by writing one chunk while reading the next. Either may be empty.
    PARSCAN_NOINLINE void finish_and_reduce(any_job& work, unfinished done, unfinished next) const {
        while (!done.first.range.empty() || !next.first.range.empty()) {
            done.first.range.empty() ? work.reduce(next.first)
                                     : work.finish(done.first, next.first);
            done.first = table_.next_tile(done.first, done.end);
            next.first = table_.next_tile(next.first, next.end);
        }
    }

    // Returns the tiles that this leaves unfinished.
    unfinished find_prefixes(any_job& work, unfinished own) const {
        for (tile next = own.first; !next.range.empty(); next = table_.next_tile(next, own.end)) {
            if (work.combine(next.carry, next.aggregate, next.prefix)) continue;
            if (own.first.prefix != next.prefix)
                finish_and_reduce(work, {own.first, next.range.begin}, {});
            work.scan(next);
            own.first = table_.next_tile(next, own.end);
        }
        return own;
    }

    alignas(tuning::cache_line) arrivals arrivals_;
    alignas(tuning::cache_line) bool from_memory_;
    plan chunks_;
    std::size_t tile_size_;
    bool defers_finish_;
    bool scans_while_alone_;
    call_context call_;
    look_back_table table_;
    chunk_claims claims_;
};

PARSCAN_NOINLINE inline slot single_pass_scan(any_backend where, const plan& chunks,
                                              any_job& work) {
    return single_pass_schedule(chunks, work).run(where, work);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
