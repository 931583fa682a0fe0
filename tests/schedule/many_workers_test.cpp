// What a single pass does on more workers than this machine may have, by counting.

#include "support/catch.hpp"

#include <parscan/parscan.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <latch>
#include <thread>
#include <utility>
#include <vector>

namespace {

thread_local std::size_t this_worker = 0;
thread_local bool has_begun = false;

// Starts the workers last to first, or runs them so, one after another.
struct reversed_workers {
    std::size_t workers;
    bool one_by_one;

    [[nodiscard]] std::size_t concurrency() const { return workers; }
    void run(parscan::phased_work& work) const {
        std::vector<std::thread> threads;
        for (std::size_t worker = work.workers(); worker-- > 0;) {
            threads.emplace_back([&work, worker] { work.work(0, this_worker = worker); });
            if (one_by_one) threads.back().join();
        }
        for (std::thread& thread : threads) {
            if (thread.joinable()) thread.join();
        }
    }
};

// It is too large for rows, so chunks have aggregates.
struct value {
    std::size_t count = 1;
    std::size_t worker = 0; // that made it
    std::array<char, 56> rest{};
};

} // namespace

TEST_CASE("each worker gets the chunk of its number, and looks back over each chunk once at most") {
    for (const std::size_t workers : {16U, 50U, 128U}) {
        CAPTURE(workers);
        std::vector<value> values((workers + 1) * 228);
        std::latch all_begun(static_cast<std::ptrdiff_t>(workers));
        std::atomic<std::size_t> calls = 0;
        const auto join = [&](const value& left, const value& right) {
            if (!std::exchange(has_begun, true)) all_begun.arrive_and_wait();
            ++calls;
            return value{left.count + right.count, this_worker};
        };
        parscan::ranges::inclusive_scan(parscan::par.on(reversed_workers{workers, false}), values,
                                        values, join);
        REQUIRE(values.back().count == values.size());
        for (std::size_t chunk = 0; chunk < workers; ++chunk)
            REQUIRE(values[chunk * 228 + 100].worker == chunk);
        REQUIRE(calls < 2 * values.size() + (workers + 1) * workers / 2);
    }
}

TEST_CASE("a worker that took its own chunk does the earlier ones if their workers never come") {
    std::vector<value> values(std::size_t{17} * 228);
    const auto join = [](const value& left, const value& right) {
        return value{left.count + right.count, this_worker};
    };
    parscan::ranges::inclusive_scan(parscan::par.on(reversed_workers{16, true}), values, values,
                                    join);
    for (std::size_t index = 1; index < values.size(); ++index)
        REQUIRE(std::pair(values[index].count, values[index].worker) ==
                std::pair(index + 1, std::size_t{15}));
}
