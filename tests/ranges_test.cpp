// The range calls and counts_to_offsets.

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <forward_list>
#include <functional>
#include <iterator>
#include <limits>
#include <list>
#include <random>
#include <ranges>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace views = std::views;

TEST_CASE("range scans of views agree with plain loops, and return the total", "[property]") {
    for_each_seed(150, [](std::mt19937_64& random) {
        const std::vector<double> values = random_values<double>(random, random_size(random));
        const setup way = random_setup(random, values.size());
        CAPTURE(way, values.size());
        const std::vector<double> prefixes = plain_prefixes<std::plus<>>(values, 3.0);
        const auto lazy = views::iota(std::size_t{0}, values.size()) |
                          views::transform([&](std::size_t index) { return values[index]; });

        std::vector<double> out(values.size() + 1, -1);
        const auto [end, total] =
            way([&](auto how) { return parscan::ranges::exclusive_scan(how, lazy, out, 3); });
        REQUIRE(end == out.end() - 1);
        REQUIRE(*end == -1);
        *end = total;
        require_same(out, prefixes);
        REQUIRE(way([&](auto how) { return parscan::ranges::reduce(how, lazy, 3); }) == total);

        out.assign(values.rbegin(), values.rend());
        REQUIRE(total == way([&](auto how) {
                    return parscan::ranges::inclusive_scan(how, out | views::reverse,
                                                           out | views::reverse, std::plus<>{}, 3.0)
                        .total;
                }));
        require_same(out | views::reverse, std::span(prefixes).subspan(1));
    });
}

namespace {

// Each way round for input and output, to an output at any distance from a cache line.
template <class T>
void check_directions(std::mt19937_64& random, std::size_t size, const setup& way) {
    CAPTURE(way, size);
    const auto how = way.applied_to(parscan::par);
    const std::vector<T> forwards = random_values<T>(random, size);
    const std::vector<T> backwards(forwards.rbegin(), forwards.rend());
    const std::vector<T> prefixes = plain_prefixes<std::plus<>>(forwards, T{3});
    const fenced<T> out(forwards, random() % 16, T{77});
    const auto reversed_out = std::span(out.begin(), size) | views::reverse;

    parscan::inclusive_scan(how, backwards.rbegin(), backwards.rend(), reversed_out.begin(),
                            std::plus<>{}, T{3});
    require_same(reversed_out, std::span(prefixes).subspan(1));
    parscan::exclusive_scan(how, forwards.begin(), forwards.end(), reversed_out.begin(), T{3});
    require_same(reversed_out, std::span(prefixes).first(size));
    parscan::ranges::exclusive_scan(how, backwards | views::reverse, out.begin(), T{3});
    require_same(out, std::span(prefixes).first(size));
    parscan::ranges::inclusive_scan(how, forwards | views::transform([](T x) { return x; }),
                                    out.begin(), std::plus<>{}, T{3});
    require_same(out, std::span(prefixes).subspan(1));
    REQUIRE(out.intact());
    REQUIRE(parscan::reduce(how, backwards.rbegin(), backwards.rend(), T{3}) == prefixes.back());
}

} // namespace

TEMPLATE_TEST_CASE("scans read and write arrays from either end", "[property]", int, double) {
    for_each_seed(100, [](std::mt19937_64& random) {
        const std::size_t size = random_size(random);
        check_directions<TestType>(random, size, random_setup(random, size));
    });
}

TEMPLATE_TEST_CASE("reversed arrays and views are right when streamed", "[ranges][long]", int,
                   double) {
    for_each_seed(4, [](std::mt19937_64& random) {
        check_directions<TestType>(
            random, parscan::detail::shared_cache_share() / sizeof(TestType) + random() % 999,
            {.workers = 1 + random() % 3});
    });
}

TEST_CASE("counts_to_offsets checks counts that it reads backwards", "[offsets]") {
    std::vector<int> counts(1000, 2);
    counts.back() = 5;
    std::vector<int> offsets(1001);
    REQUIRE(parscan::counts_to_offsets(counts | views::reverse, offsets | views::reverse) == 2003);
    REQUIRE(offsets[999] == 5);
    REQUIRE(offsets[1] == 2001);
    counts[3] = -1;
    REQUIRE_THROWS_AS(parscan::counts_to_offsets(counts | views::reverse, offsets),
                      std::invalid_argument);
}

TEST_CASE("the total is the last value, even where a network rounds differently", "[ranges]") {
    std::vector<float> values(1000);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = 1 / float(index + 3);
    }
    std::vector<float> out(values.size());
    for (const setup& way : all_setups({0, 1, 7})) {
        const float total =
            way([&](auto how) { return parscan::ranges::inclusive_scan(how, values, out).total; });
        REQUIRE(total == out.back());
    }
}

TEST_CASE("the total of nothing is the identity or init", "[ranges]") {
    const std::vector<int> none;
    std::vector<int> out;
    REQUIRE(parscan::ranges::inclusive_scan(none, out).total == 0);
    REQUIRE(parscan::ranges::inclusive_scan(none, out, std::multiplies<>{}).total == 1);
    REQUIRE(parscan::ranges::inclusive_scan(none, out, parscan::minimum{}).total ==
            std::numeric_limits<int>::max());
    REQUIRE(parscan::ranges::inclusive_scan(none, out, std::plus<>{}, 7).total == 7);
    REQUIRE(parscan::ranges::exclusive_scan(none, out, 7).total == 7);
    REQUIRE(parscan::ranges::reduce(none) == 0);
    std::vector<interval> spans;
    require_error_naming<std::invalid_argument>(
        "empty", [&] { parscan::ranges::inclusive_scan(spans, spans, join_neighbours{}); });
}

TEST_CASE("any range will do", "[ranges]") {
    const std::array numbers{1, 2, 3, 4, 5, 6};
    std::list<int> out(3);
    auto even = numbers | views::filter([](int x) { return x % 2 == 0; });
    REQUIRE(parscan::ranges::inclusive_scan(parscan::par, even, out).total == 12);
    REQUIRE(out == std::list{2, 6, 12});
    std::vector<int> appended;
    parscan::ranges::inclusive_scan(views::iota(1) | views::take(3), std::back_inserter(appended));
    REQUIRE(appended == std::vector{1, 3, 6});
    std::istringstream text("5 5 5");
    REQUIRE(parscan::ranges::exclusive_scan(views::istream<int>(text), out, 1).out == out.end());
    REQUIRE(out == std::list{1, 6, 11});
    REQUIRE(parscan::ranges::reduce(std::forward_list<std::string>{"a", "b"}) == "ab");
}

TEST_CASE("an output that is too short is refused untouched", "[ranges]") {
    const std::vector in{1, 2, 3};
    std::vector out{0, 0};
    require_error_naming<std::length_error>(
        "out", [&] { parscan::ranges::inclusive_scan(parscan::par, in, out); });
    require_error_naming<std::length_error>(
        "offsets", [&] { parscan::counts_to_offsets(std::vector{1, 1}, out); });
    REQUIRE(out == std::vector{0, 0});
    std::istringstream text("5 5 5");
    require_error_naming<std::length_error>(
        "out", [&] { parscan::ranges::inclusive_scan(views::istream<int>(text), out); });
}

namespace {

// The counts add up to about the most that fits, so that the check is tried on both sides.
template <class Counts, class Offset>
void check_offsets_at_random() {
    using count = typename Counts::value_type;
    for_each_seed(120, [](std::mt19937_64& random) {
        constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<Offset>::max());
        constexpr auto most_count = static_cast<std::uint64_t>(std::numeric_limits<count>::max());
        Counts counts(random_size(random));
        const std::uint64_t bound =
            std::min(most / (counts.size() + 2) * 2, most_count) >> random() % 2 * 9;
        std::vector<Offset> wanted{0};
        bool fits = true;
        for (count& one : counts) {
            one = static_cast<count>(random() % (bound + 1));
            Offset next = 0;
            fits = !__builtin_add_overflow(wanted.back(), one, &next) && fits;
            wanted.push_back(next);
        }
        const setup way = random_setup(random, counts.size());
        CAPTURE(way, counts.size());
        const fenced<Offset> out(std::vector<Offset>(wanted.size()), random() % 16, 1);
        const auto run = [&] {
            return way([&](auto how) { return parscan::counts_to_offsets(how, counts, out); });
        };
        if (!fits) return require_error_naming<std::overflow_error>("offsets", run);
        REQUIRE(run() == wanted.back());
        require_same(out, wanted);
        REQUIRE(out.intact());
        if (std::is_signed_v<count> && !counts.empty()) {
            counts[random() % counts.size()] = static_cast<count>(-1);
            require_error_naming<std::invalid_argument>("negative", run);
        }
    });
}

} // namespace

TEST_CASE("counts_to_offsets agrees with a checked loop", "[property]") {
    check_offsets_at_random<std::vector<int>, int>();
    check_offsets_at_random<std::vector<int>, std::uint64_t>();
    check_offsets_at_random<std::vector<std::uint64_t>, std::uint64_t>();
    check_offsets_at_random<std::vector<std::uint8_t>, std::uint16_t>();
    check_offsets_at_random<std::deque<std::int64_t>, int>();
}

TEST_CASE("counts_to_offsets works in place, up to the very limit", "[offsets]") {
    for (const setup& way : all_setups({0, 1, 50})) {
        CAPTURE(way);
        const auto convert = [&](std::vector<int>& data) {
            return way([&](auto how) {
                return parscan::counts_to_offsets(how, std::span(data).first(data.size() - 1),
                                                  data);
            });
        };
        std::vector<int> data(301, 1);
        data[150] = std::numeric_limits<int>::max() - 299;
        std::vector<int> one_more = data;
        ++one_more[299];
        const std::vector<int> wanted =
            plain_prefixes<std::plus<>>(std::vector(data.begin(), data.end() - 1), 0);
        REQUIRE(convert(data) == std::numeric_limits<int>::max());
        REQUIRE(data == wanted);
        require_error_naming<std::overflow_error>("fit", [&] { convert(one_more); });
    }
    std::vector<std::size_t> offsets(101);
    REQUIRE(parscan::counts_to_offsets(std::vector<bool>(100, true), offsets) == 100);
    REQUIRE(parscan::counts_to_offsets(std::list{2, 3}, offsets) == 5);
}

TEST_CASE("counts may sit one place into the offsets", "[offsets]") {
    std::vector<int> data(200'001, 2);
    REQUIRE(parscan::counts_to_offsets(parscan::par.grain(100), std::span(data).subspan(1), data) ==
            400'000);
    require_same(data, plain_prefixes<std::plus<>>(std::vector<int>(200'000, 2), 0));
}
