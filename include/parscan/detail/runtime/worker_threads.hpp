#pragma once

#include <parscan/backend.hpp>
#include <parscan/detail/runtime/phase_barrier.hpp>
#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/runtime/priority.hpp>
#include <parscan/detail/runtime/wait.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <atomic>
#include <cstddef>
#include <utility>

namespace parscan::detail {

// Files built for different processors share a pool, which runs the code of the one that started
// it.
class any_worker_threads {
public:
    PARSCAN_INLINE explicit any_worker_threads(long owner) : process(owner) {}
    any_worker_threads(const any_worker_threads&) = delete;
    any_worker_threads& operator=(const any_worker_threads&) = delete;
    virtual ~any_worker_threads() = default;

    virtual void run(phased_work& work) = 0;

    long process; // in which the threads exist
};

inline namespace PARSCAN_TARGET {

// The threads of a pool. A caller reserves and invites the helpers that are free, starts work at
// once, and withdraws the invitations that nobody has accepted by the time the work runs out. So a
// call never waits for a thread to wake, and calls that nest or overlap share whatever is free.
//
// Only whoever has reserved a helper may start or stop its thread. A helper that has long been idle
// reserves itself and retires, so that the pool does not keep a finished process alive.
class worker_threads final : public any_worker_threads {
public:
    // The threads of the `shared` pool have the process's priority, and those of another pool
    // their caller's.
    PARSCAN_RARE worker_threads(std::size_t helpers, bool shared)
        : any_worker_threads(process_id()), helpers_(new helper[helpers]), size_(helpers),
          shared_(shared) {
        const affinity cpus = process_affinity();
        for (std::size_t index = 0; index < size_; ++index) helpers_[index].cpus = cpus;
    }

    worker_threads(const worker_threads&) = delete;
    worker_threads& operator=(const worker_threads&) = delete;

    PARSCAN_RARE ~worker_threads() override {
        for (std::size_t index = 0; index < size_; ++index) {
            for (backoff delay; !helpers_[index].reserve(&maintenance_);) delay.pause_or_sleep();
            helpers_[index].ask_to_stop();
        }
        for (std::size_t index = 0; index < size_; ++index) helpers_[index].thread.join();
        retired_.join();
        delete[] helpers_;
    }

    void run(phased_work& work) override {
        if (work.phases() > 1) {
            phase_barrier barrier(work);
            run({&work, &barrier});
        } else {
            run({&work, nullptr});
        }
    }

private:
    struct pool_call {
        phased_work* work;
        phase_barrier* barrier; // null if there is only one phase
    };

    // A helper's states. They are plain numbers as an atomic enum takes longer to compile.
    static constexpr int idle = 0;
    static constexpr int invited = 1;
    static constexpr int working = 2;
    static constexpr int stopping = 3;

    struct alignas(tuning::cache_line) helper {
        std::atomic<const pool_call*> call{nullptr}; // that has reserved it
        std::size_t worker = 0;                      // its number in that call
        std::atomic<int> state{idle};
        std::atomic<int> asleep{0};
        bool ready = false; // it has a thread, with at least the process's priority
        system_thread thread;
        thread_priority priority{}; // that the thread inherited
        worker_threads* pool = nullptr;
        semaphore wake_up;
        affinity cpus{}; // outlives the thread, so that a change by `taskset -a -p` lasts

        bool reserve(const pool_call* by) noexcept {
            const pool_call* nobody = nullptr;
            return call.compare_exchange_strong(nobody, by);
        }

        void release() noexcept { call.store(nullptr, std::memory_order_release); }

        [[nodiscard]] bool belongs_to(const pool_call* to) const noexcept {
            return call.load(std::memory_order_relaxed) == to;
        }

        // The waker writes `state` and reads `asleep`; the sleeper does the reverse. All four are
        // sequentially consistent, so at least one side sees the other.
        PARSCAN_NOINLINE void wake() noexcept {
            if (asleep.load() != 0 && asleep.exchange(0) != 0) wake_up.post();
        }

        // Returns false if nobody woke it in time.
        bool sleep() noexcept {
            asleep.store(1);
            const bool woken =
                state.load() != idle || wake_up.wait_for(tuning::seconds_before_retiring);
            asleep.store(0);
            return woken;
        }

        void ask_to_stop() noexcept {
            state.store(stopping);
            wake();
        }
    };

    PARSCAN_NOINLINE void run(const pool_call& call) noexcept {
        const std::size_t wanted = call.work->workers() - 1;
        const std::size_t end = reserve(&call, wanted);
        invite(&call, end);
        call.work->work(0, 0);
        const std::size_t accepted = withdraw(&call, end);
        if (call.barrier != nullptr) {
            call.barrier->drop(wanted - accepted);
            call.barrier->run_later_phases(0);
        }
        release(&call, end);
    }

    // Returns the index after the last helper reserved. The call has fewer helpers if the system
    // refuses to start a thread.
    std::size_t reserve(const pool_call* call, std::size_t wanted) noexcept {
        std::size_t index = 0;
        bool may_start = true;
        thread_priority caller{};
        for (std::size_t worker = 1; index < size_ && worker <= wanted; ++index) {
            helper& member = helpers_[index];
            if (!member.reserve(call)) continue;
            if (!member.ready && may_start) may_start = prepare(member, caller);
            if (member.thread.joinable()) {
                member.worker = worker++;
            } else {
                member.release();
            }
        }
        return index;
    }

    // Waking takes a system call, so helper i wakes helpers 2i + 1 and 2i + 2 for the caller.
    // Going downwards invites each one before the helper that wakes it.
    void invite(const pool_call* call, std::size_t end) noexcept {
        for (std::size_t index = end; index-- > 0;) {
            if (!helpers_[index].belongs_to(call)) continue;
            helpers_[index].state.store(invited);
            if (index == 0 || !helpers_[(index - 1) / 2].belongs_to(call)) helpers_[index].wake();
        }
    }

    // Returns how many helpers had accepted.
    std::size_t withdraw(const pool_call* call, std::size_t end) noexcept {
        std::size_t accepted = 0;
        for (std::size_t index = 0; index < end; ++index) {
            int expected = invited;
            if (helpers_[index].belongs_to(call) &&
                !helpers_[index].state.compare_exchange_strong(expected, idle)) {
                ++accepted;
            }
        }
        return accepted;
    }

    void release(const pool_call* call, std::size_t end) noexcept {
        for (std::size_t index = 0; index < end; ++index) {
            helper& member = helpers_[index];
            if (!member.belongs_to(call)) continue;
            wait_until([&] { return member.state.load() == idle; });
            member.release();
        }
    }

    // Starts a reserved helper's thread, and returns whether it has one. Without privileges a
    // thread cannot raise a low priority that it inherited, so a caller with a higher one replaces
    // it.
    PARSCAN_RARE bool prepare(helper& member, thread_priority& caller) noexcept {
        if (caller.policy == thread_priority::unknown) read_priority(caller);
        if (member.thread.joinable()) {
            if (!is_below(member.priority, caller)) return true;
            member.ask_to_stop();
            member.thread.join();
            member.state.store(idle);
        }
        // The caller may itself be the last thread that retired, now running the exit handlers.
        // No other thread may then wait for it to end.
        replace_retired(member.thread).join();
        member.pool = this;
        member.priority = caller;
        member.thread.start<thread_main>(&member, member.cpus);
        member.ready = member.thread.joinable() && !is_below(caller, process_priority);
        return member.thread.joinable();
    }

    static void* thread_main(void* argument) noexcept {
        helper& self = *static_cast<helper*>(argument);
        worker_threads& pool = *self.pool;
        if (pool.shared_) adopt_process_priority();
        for (;;) {
            if (!wait_briefly([&] { return self.state.load() != idle; })) {
                if (!self.sleep() && pool.retire(self)) return nullptr;
            } else if (int seen = invited; self.state.compare_exchange_strong(seen, working)) {
                pool.help(self);
            } else if (seen == stopping) {
                return nullptr;
            }
        }
    }

    void help(helper& self) noexcept {
        const pool_call* const call = self.call.load(std::memory_order_relaxed);
        const std::size_t first = 2 * static_cast<std::size_t>(&self - helpers_) + 1;
        for (std::size_t next = first; next < first + 2 && next < size_; ++next) {
            if (helpers_[next].belongs_to(call)) helpers_[next].wake();
        }
        call->work->work(0, self.worker);
        if (call->barrier != nullptr) call->barrier->run_later_phases(self.worker);
        self.state.store(idle, std::memory_order_release);
    }

    // Returns false if a caller has just reserved the helper. A detached thread could still be
    // running this code when its library is unloaded, so each thread that retires joins the one
    // before it, and the pool joins the last.
    PARSCAN_RARE bool retire(helper& self) noexcept {
        if (!self.reserve(&maintenance_)) return false;
        system_thread earlier = replace_retired(self.thread);
        read_affinity(self.cpus);
        self.ready = false;
        self.release();
        earlier.join();
        return true;
    }

    // Takes `latest`, which may be empty, and returns the thread that it replaces.
    PARSCAN_RARE system_thread replace_retired(system_thread& latest) noexcept {
        for (backoff delay; retired_lock_.exchange(1) != 0;) delay.pause_or_sleep();
        system_thread earlier = std::exchange(retired_, std::exchange(latest, {}));
        retired_lock_.store(0);
        return earlier;
    }

    helper* helpers_;
    std::size_t size_;
    bool shared_;
    pool_call maintenance_{}; // reserves the helpers that are retiring or being stopped
    std::atomic<int> retired_lock_{0};
    system_thread retired_; // the last to retire, unless it has been joined
};

} // namespace PARSCAN_TARGET
} // namespace parscan::detail
