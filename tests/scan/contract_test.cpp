// What every policy owes an operator and its caller.

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"
#include "support/standard_calls.hpp"

#include <parscan/parscan.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

struct matrix {
    std::array<std::uint32_t, 4> cells;

    friend bool operator==(const matrix&, const matrix&) = default;
    friend matrix operator*(const matrix& left, const matrix& right) {
        const auto& [a, b, c, d] = left.cells;
        const auto& [e, f, g, h] = right.cells;
        return {{a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h}};
    }
};

template <class T, class Op>
void check_at_random(const std::function<std::vector<T>(std::mt19937_64&)>& draw, const T& init) {
    for_each_seed(200, [&](std::mt19937_64& random) {
        const std::vector<T> values = draw(random);
        const setup way = random_setup(random, values.size());
        CAPTURE(way);
        const layout place{random() % 64, random() % 64, random() % 2 == 0};
        check_standard_calls<Op>(calls_under<T, Op>(way), values, init, place);
    });
}

template <class T, class Op>
void check_numbers_at_random() {
    check_at_random<T, Op>(
        [](auto& random) { return random_values<T, Op>(random, random_size(random)); }, T{5});
}

} // namespace

TEST_CASE("small scans give the values worked out by hand", "[contract]") {
    for (const setup& way : all_setups()) {
        CAPTURE(way);
        std::array values{1, 2, 3};
        const auto sums = calls_under<int, std::plus<>>(way);
        sums.exclusive(values.data(), values.data() + 3, values.data(), 99);
        REQUIRE(values == std::array{99, 100, 102});

        check_against(sums, {1, 2, 3, 4}, {1, 3, 6, 10}, {100, 101, 103, 106, 110}, {});
        check_against(sums, {}, {}, {42}, {});
        check_against(calls_under<double, std::multiplies<>>(way), {2, 3, 4}, {2, 6, 24},
                      {1, 2, 6, 24}, {});
        check_against(calls_under<int, parscan::maximum>(way), {-5, -7, -2}, {-5, -5, -2},
                      {-9, -5, -5, -2}, {});
        check_against(calls_under<std::string, std::plus<>>(way), {"a", "b", "c"},
                      {"a", "ab", "abc"}, {"", "a", "ab", "abc"}, {});
    }
}

TEST_CASE("one element needs no operator", "[contract]") {
    std::atomic<int> calls = 0;
    for (const setup& way : all_setups()) {
        std::array one{5};
        way([&](auto how) {
            parscan::inclusive_scan(how, one.begin(), one.end(), one.begin(),
                                    [&](int a, int b) { return ++calls, a + b; });
        });
        REQUIRE(one[0] == 5);
    }
    REQUIRE(calls == 0);
}

TEST_CASE("every length up to 300 keeps operand order on 1 to 9 workers", "[contract][long]") {
    for (std::size_t workers = 1; workers <= 9; ++workers) {
        for (const setup& way : all_setups({1, 5}, workers)) {
            if (way.where == engine::tbb && way.grain != 1) continue;
            if (way.where == engine::openmp && (way.grain != 1 || workers != 3)) continue;
            CAPTURE(way);
            const auto calls = calls_under<interval, join_neighbours>(way);
            for (int size = 0; size <= 300; ++size) {
                std::vector<interval> values = unit_intervals(static_cast<std::size_t>(size));
                const std::vector<interval> wanted = plain_inclusive_scan<join_neighbours>(values);
                REQUIRE(calls.reduce(values.data(), values.data() + size, {-1, -1}) ==
                        interval(-1, size - 1));
                calls.inclusive(values.data(), values.data() + size, values.data());
                require_same(values, wanted);
            }
        }
    }
}

TEST_CASE("operators that do not commute agree with plain loops", "[property]") {
    check_at_random<interval, join_neighbours>(
        [](auto& random) { return unit_intervals(random_size(random)); }, {-1, -1});
    check_at_random<std::string, std::plus<>>(
        [](auto& random) {
            std::vector<std::string> letters(random() % 700);
            for (std::string& letter : letters) {
                letter.assign(random() % 2, char('a' + random() % 26));
            }
            return letters;
        },
        "^");
    check_at_random<matrix, std::multiplies<>>(
        [](auto& random) {
            std::vector<matrix> steps(random_size(random) / 4);
            for (matrix& step : steps) step = {{std::uint32_t(random()), 1, 1, 0}};
            return steps;
        },
        {{1, 2, 3, 5}});
}

TEST_CASE("built-in operators agree with plain loops", "[property]") {
    check_numbers_at_random<int, std::plus<>>();
    check_numbers_at_random<int, parscan::maximum>();
    check_numbers_at_random<double, std::multiplies<>>();
    check_numbers_at_random<std::uint8_t, std::bit_xor<>>();
}

TEST_CASE("arrays far larger than cache are right at any alignment", "[contract][long]") {
    const std::size_t size = parscan::detail::shared_cache_share() / sizeof(int) + 12'345;
    std::mt19937_64 random(3);
    const std::vector<int> values = random_values<int>(random, size);
    for_each_instruction_set([&] {
        for (const algorithm name : {algorithm::seq, algorithm::par, algorithm::three_phase}) {
            const layout place{random() % 16, name == algorithm::par ? random() % 16 : 4};
            check_standard_calls<std::plus<>>(calls_under<int, std::plus<>>(setup{name}), values, 1,
                                              place);
        }
    });
}

TEST_CASE("a zero in a policy is refused", "[contract]") {
    require_error_naming<std::invalid_argument>("grain", [] { return parscan::par.grain(0); });
    require_error_naming<std::invalid_argument>("threads", [] { return parscan::seq.threads(0); });
    require_error_naming<std::invalid_argument>("thread_pool", [] { parscan::thread_pool{0}; });
}

TEST_CASE("a grain beyond the input is one chunk", "[contract]") {
    for (const setup& way : all_setups({SIZE_MAX})) {
        check_standard_calls<std::plus<>>(calls_under<int, std::plus<>>(way), {4, 5, 6}, 1);
    }
}
