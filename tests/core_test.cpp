// A little of every kernel and schedule, for toolchains on which the whole suite is too slow.

#include "support/catch.hpp"
#include "support/kernel_sweep.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"
#include "support/standard_calls.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <numeric>
#include <random>
#include <vector>

TEST_CASE("a kernel of each width agrees with plain loops", "[core]") {
    sweep_operator<std::int8_t, std::plus<>>();
    sweep_operator<std::uint16_t, std::multiplies<>>();
    sweep_operator<float, parscan::maximum>();
    sweep_operator<std::int64_t, parscan::minimum>();
    sweep_operator<double, std::plus<>>();
}

TEST_CASE("each schedule keeps operand order", "[core]") {
    for_each_seed(100, [](std::mt19937_64& random) {
        const std::vector<interval> values = unit_intervals(random_size(random));
        const setup way = random_setup(random, values.size());
        CAPTURE(way);
        check_standard_calls<join_neighbours>(calls_under<interval, join_neighbours>(way), values,
                                              interval(-1, -1));
    });
}

TEST_CASE("a user's struct of mixed fields goes through rows", "[core]") {
    struct segment {
        bool starts;
        float sum;
        bool operator==(const segment&) const = default;
    };
    const auto join = [](segment a, segment b) {
        return segment{a.starts || b.starts, b.starts ? b.sum : a.sum + b.sum};
    };
    for_each_seed(20, [&](std::mt19937_64& random) {
        std::vector<segment> values(random_size(random));
        for (segment& one : values) one = {random() % 99 == 0, static_cast<float>(random() % 9)};
        std::vector<segment> wanted(values.size());
        std::partial_sum(values.begin(), values.end(), wanted.begin(), join);
        parscan::ranges::inclusive_scan(setup{}.applied_to(parscan::par), values, values, join);
        REQUIRE((values == wanted));
    });
}

TEST_CASE("the calls built on scans agree with plain loops", "[core]") {
    for_each_seed(60, [](std::mt19937_64& random) {
        std::vector<int> values = random_values<int>(random, random_size(random));
        const auto how = random_setup(random, values.size()).applied_to(parscan::par);
        std::vector<int> keys(values.size());
        std::vector<int> by_key(values.size());
        std::vector<int> recurrence(values.size());
        for (std::size_t index = 0; index < values.size(); ++index) {
            keys[index] = random() % 9 == 0 ? 1 : 0;
            const auto plus = plain_apply<int, std::plus<>>;
            const bool continues = index > 0 && keys[index] == keys[index - 1];
            by_key[index] = continues ? plus(by_key[index - 1], values[index - 1]) : 0;
            recurrence[index] =
                plus(plain_apply<int, std::multiplies<>>(3, index > 0 ? recurrence[index - 1] : 1),
                     values[index]);
        }
        std::vector<int> out(values.size());
        parscan::exclusive_scan_by_key(how, keys.begin(), keys.end(), values.begin(), out.begin());
        require_same(out, by_key);
        parscan::linear_recurrence(how, 3, values, out, 1);
        require_same(out, recurrence);

        const auto positive = [](int value) { return value > 0; };
        std::vector<int> kept;
        std::ranges::copy_if(values, std::back_inserter(kept), positive);
        out.erase(parscan::copy_if(how, values.begin(), values.end(), out.begin(), positive),
                  out.end());
        require_same(out, kept);
        parscan::radix_sort(how, out);
        std::ranges::sort(kept);
        require_same(out, kept);
    });
}
