// Each named policy does the work, at the depth, of its own textbook network.

#include "support/catch.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace {

struct cost {
    std::size_t calls;
    std::size_t depth;
};

// Each value is the length of the longest chain of calls that led to it.
cost measure(const setup& way, std::size_t size, bool only_reduce = false) {
    struct depth {
        std::size_t calls = 0;
        std::array<char, 64> rest{}; // a smaller value would run in rows, which have no networks
    };
    std::atomic<std::size_t> calls = 0;
    const auto join = [&](depth left, depth right) {
        ++calls;
        return depth{std::max(left.calls, right.calls) + 1};
    };
    std::vector<depth> values(size);
    way([&](auto how) {
        if (only_reduce) {
            values[0] = parscan::reduce(how, values.begin() + 1, values.end(), depth{}, join);
        } else {
            parscan::inclusive_scan(how, values.begin(), values.end(), values.begin(), join);
        }
    });
    return {calls, std::ranges::max(values, {}, &depth::calls).calls};
}

void require_cost(cost got, cost wanted) {
    REQUIRE(got.calls == wanted.calls);
    REQUIRE(got.depth == wanted.depth);
}

} // namespace

TEST_CASE("at grain 1 each network has its own work and depth", "[networks]") {
    for (const engine where : real_engines()) {
        for (const std::size_t log : {2UL, 4UL, 10UL}) {
            const std::size_t n = std::size_t{1} << log;
            CAPTURE(n);
            const auto at_grain_1 = [&](algorithm name) { return measure({name, where, 4, 1}, n); };
            require_cost(at_grain_1(algorithm::hillis_steele), {n * log - n + 1, log});
            require_cost(at_grain_1(algorithm::sklansky), {n / 2 * log, log});
            require_cost(at_grain_1(algorithm::blelloch), {2 * n - 2 - log, 2 * log - 2});
            require_cost(at_grain_1(algorithm::ladner_fischer), {2 * n - 2 - log, 2 * log - 2});
            require_cost(at_grain_1(algorithm::three_phase), {n - 1, n - 1});
        }
    }
}

TEST_CASE("ladner_fischer does blelloch's joins in one round fewer", "[networks]") {
    using parscan::detail::scan_rounds;
    REQUIRE(scan_rounds(parscan::tag::blelloch{}, 16).size() == 7);
    REQUIRE(scan_rounds(parscan::tag::ladner_fischer{}, 16).size() == 6);
    for (std::size_t size = 1; size < 100; ++size) {
        require_cost(measure({algorithm::ladner_fischer, engine::pool, 2, 1}, size),
                     measure({algorithm::blelloch, engine::pool, 2, 1}, size));
    }
}

TEST_CASE("with one chunk a worker, blelloch does about 2n calls", "[networks]") {
    const cost got = measure({algorithm::blelloch, engine::pool, 8, 1000}, 8000);
    REQUIRE(got.calls > 2 * 8000UL - 20);
    REQUIRE(got.calls < 2 * 8000UL);
}

TEST_CASE("a network runs at the default grain too, on any number of workers", "[networks]") {
    constexpr std::size_t size = 1 << 18;
    for (const std::size_t workers : {1UL, 4UL}) {
        const auto calls = [&](algorithm name) {
            return measure({name, engine::pool, workers}, size).calls;
        };
        REQUIRE(calls(algorithm::three_phase) < calls(algorithm::blelloch));
        REQUIRE(calls(algorithm::blelloch) < calls(algorithm::sklansky));
        REQUIRE(calls(algorithm::sklansky) < calls(algorithm::hillis_steele));
    }
}

TEST_CASE("reduce under a network is the pairwise tree", "[networks]") {
    const std::vector<std::string> letters{"b", "c", "d", "e", "f", "g", "h"};
    const auto bracket = [](const std::string& a, const std::string& b) {
        return '(' + a + b + ')';
    };
    for (const setup& way : all_setups({1})) {
        if (!way.is_network()) continue;
        CAPTURE(way);
        require_cost(measure(way, 1025, true), {1024, 11}); // init joins the first element
        REQUIRE(way([&](auto how) {
                    return parscan::reduce(how, letters.begin(), letters.end(), std::string("a"),
                                           bracket);
                }) == "((((ab)c)(de))((fg)h))");
    }
}

TEST_CASE("a round is shared among the workers", "[networks]") {
    parscan::thread_pool pool(2);
    std::mutex mutex;
    std::set<std::thread::id> threads;
    const auto company = [&] {
        const std::lock_guard lock(mutex);
        threads.insert(std::this_thread::get_id());
        return threads.size() > 1;
    };
    std::vector<int> values(200'000, 1);
    for (int attempt = 0; attempt < 1000 && !company(); ++attempt) {
        parscan::inclusive_scan(parscan::sklansky.on(pool).grain(1), values.begin(), values.end(),
                                values.begin(), [&](int, int b) { return company(), b; });
    }
    REQUIRE(threads.size() == 2);
}
