#pragma once

// The schedules of a chained job, whose tiles pass the carry from one to the next. Each tile is
// begun before its carry is known and finished after it has passed the carry on, so only a short
// step runs in order. No value depends on how the tiles are shared.

#include <parscan/detail/runtime/cache.hpp>
#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/runtime/wait.hpp>
#include <parscan/detail/schedule/call_context.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/schedule/plan.hpp>
#include <parscan/detail/schedule/work_shares.hpp>
#include <parscan/detail/support/function_ref.hpp>
#include <parscan/detail/support/heap_array.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// A chained job without its types. Memos are known by number.
class any_chain {
public:
    enum class step : std::uint8_t { start, chain, finish };

    any_chain& operator=(const any_chain&) = delete;

    virtual void allocate(std::size_t memos) = 0;
    virtual void with_copy(function_ref<void(any_chain&)> use) const = 0;
    // `owns_next` says that the same worker finishes the next tile.
    virtual void run(step next, index_range tile, std::size_t memo, bool owns_next) = 0;

protected:
    any_chain() = default;
    any_chain(const any_chain&) = default;
    ~any_chain() = default;
};

template <chained_job Job>
class typed_chain final : public any_chain {
public:
    struct storage {
        alignas(tuning::cache_line) alignas(typename Job::aggregate) typename Job::aggregate carry;
        alignas(tuning::cache_line) heap_array<typename Job::memo> memos{};
        std::size_t first = 0; // the element at which the schedule starts
    };

    typed_chain(Job& work, storage& shared) : job_(&work), shared_(&shared) {}

    void allocate(std::size_t memos) override { shared_->memos.reset(memos); }

    void with_copy(function_ref<void(any_chain&)> use) const override {
        Job own = std::as_const(*job_);
        typed_chain copy(own, *shared_);
        use(copy);
    }

    void run(step next, index_range tile, std::size_t memo, bool owns_next) override {
        typename Job::memo& kept = shared_->memos[memo];
        tile = {shared_->first + tile.begin, shared_->first + tile.end};
        if (next == step::start) job_->start(tile, kept);
        if (next == step::chain) shared_->carry = job_->chain(tile, shared_->carry, kept);
        if (next == step::finish) job_->finish(tile, kept, owns_next);
    }

private:
    Job* job_;
    storage* shared_;
};

// Does tiles on the calling thread until their time shows that the rest are worth waking workers
// for. Returns how many elements it has done.
PARSCAN_NOINLINE inline std::size_t chain_while_brief(const plan& tiles, any_chain& job) {
    using step = any_chain::step;
    job.allocate(1);
    const std::int64_t start = steady_nanoseconds();
    for (std::size_t done = 0; done < tiles.chunks();) {
        for (const step next : {step::start, step::chain, step::finish})
            job.run(next, tiles[done], 0, true);
        const auto taken = static_cast<std::size_t>(steady_nanoseconds() - start);
        ++done;
        if (taken > tuning::nanoseconds_to_wake / 8 &&
            taken / done * (tiles.chunks() - done) > tuning::nanoseconds_to_wake)
            return tiles[done].begin;
    }
    return tiles.size;
}

// Few enough tiles that their memos stay in a core's cache, and as many chunks for each worker.
inline std::size_t tiles_in_chunk(const plan& tiles) {
    const std::size_t most = own_cache_share() / (tuning::row_count * tuning::row_bytes);
    const std::size_t rounds = divide_up(tiles.chunks(), tiles.workers * most);
    return divide_up(tiles.chunks(), tiles.workers * rounds);
}

// Workers claim chunks in order, and each waits only for the carry from the chunk before.
PARSCAN_NOINLINE inline void chained_single_pass(any_backend where, const plan& tiles,
                                                 any_chain& job) {
    using step = any_chain::step;
    const std::size_t each = tiles_in_chunk(tiles);
    const std::size_t count = tiles.chunks();
    struct alignas(tuning::cache_line) counter : std::atomic<std::size_t> {};
    counter unclaimed{};
    counter chained{};
    job.allocate(each * tiles.workers);
    call_context call(tiles.workers, 1);
    call.run(where, [&](std::size_t /*phase*/, std::size_t worker) {
        job.with_copy([&, tiles, each, count](any_chain& work) {
            const auto run = [&](step next, index_range chunk, std::size_t place) {
                if (place < chunk.size())
                    work.run(next, tiles[chunk.begin + place], worker * each + place,
                             place + 1 < chunk.size());
            };
            for (index_range done; !call.failed();) {
                const std::size_t first =
                    smaller(unclaimed.fetch_add(each, std::memory_order_relaxed), count);
                const index_range own = index_range{first, count}.take(each);
                // Memory is kept busiest by writing one chunk while reading the next.
                for (std::size_t place = 0; place < each; ++place) {
                    run(step::finish, done, place);
                    run(step::start, own, place);
                }
                if (own.empty()) return;
                wait_until([&] {
                    return chained.load(std::memory_order_acquire) == first || call.failed();
                });
                if (call.failed()) return;
                for (std::size_t place = 0; place < each; ++place) run(step::chain, own, place);
                chained.store(own.end, std::memory_order_release);
                done = own;
            }
        });
    });
}

// The three phases, on one chunk for each worker at a time, so that the memos stay few.
PARSCAN_NOINLINE inline void chained_three_phase(any_backend where, const plan& tiles,
                                                 any_chain& job) {
    using step = any_chain::step;
    const std::size_t batch = tiles_in_chunk(tiles) * tiles.workers;
    const std::size_t batches = divide_up(tiles.chunks(), batch);
    // A phase finishes the batch before it and starts its own.
    const auto run = [&](any_chain& work, step next, std::size_t phase, std::size_t place) {
        const index_range tile = phase < batches ? tiles[phase * batch + place] : index_range{};
        if (!tile.empty()) work.run(next, tile, place, true);
    };
    job.allocate(batch);
    work_shares shares(tiles.workers);
    shares.deal(batch);
    call_context call(tiles.workers, batches + 1);
    const auto in_phase = [&](std::size_t phase, std::size_t worker) {
        job.with_copy([&](any_chain& work) {
            for (index_range some; !call.failed() && !(some = shares.claim(worker)).empty();) {
                for (std::size_t place = some.begin; place < some.end; ++place) {
                    if (phase > 0) run(work, step::finish, phase - 1, place);
                    run(work, step::start, phase, place);
                }
            }
        });
    };
    const auto after = [&](std::size_t phase) {
        job.with_copy([&](any_chain& work) {
            for (std::size_t place = 0; place < batch; ++place)
                run(work, step::chain, phase, place);
        });
        shares.deal(batch);
    };
    call.run(where, in_phase, after);
}

template <chained_job Job>
PARSCAN_NOINLINE typename Job::aggregate serial_chain(Job& work, typename Job::aggregate carry) {
    const workload load = work.load();
    typename Job::memo memo;
    for (index_range rest{0, load.size}; !rest.empty();) {
        const index_range tile = rest.take(load.grain);
        work.start(tile, memo);
        carry = work.chain(tile, carry, memo);
        work.finish(tile, memo, true);
    }
    return carry;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
