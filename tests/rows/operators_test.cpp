// The operators and views that stand on rows, and the searches for an extreme.

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <list>
#include <numeric>
#include <random>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace {

template <class T>
constexpr T infinity = std::numeric_limits<T>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

auto few_workers(std::mt19937_64& random) {
    return setup{.workers = 1 + random() % 4}.applied_to(parscan::par);
}

std::vector<float> walk_with_gaps(std::mt19937_64& random, std::uint64_t one_in) {
    std::vector<float> values = random_values<float, parscan::maximum>(random, random_size(random));
    for (float& value : values) value = random() % one_in == 0 ? not_a_number : value;
    return values;
}

long double exact_log_add_exp(long double a, long double b) {
    return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

// In units of the last place of the larger of the result and the greater operand.
template <class T>
long double error_of(T a, T b) {
    const long double exact = exact_log_add_exp(a, b);
    const T size = std::max(std::abs(static_cast<T>(exact)), std::abs(std::max(a, b)));
    return std::abs(parscan::log_add_exp{}(a, b) - exact) /
           (std::nextafter(size, infinity<T>) - size);
}

using zipped = decltype(parscan::zip(std::declval<const std::vector<int>&>(),
                                     std::declval<std::vector<float>&>()));
static_assert(std::ranges::random_access_range<zipped> && std::ranges::borrowed_range<zipped>);
static_assert(std::same_as<std::ranges::range_value_t<zipped>, std::tuple<int, float>>);

constexpr std::array<int, 4> constants{2, 1, 2, 1};
static_assert(parscan::ranges::minmax_element(constants).max == constants.begin() + 2);

} // namespace

TEMPLATE_TEST_CASE("log_add_exp is within a few ulps, and takes any operand", "", float, double) {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<TestType> unit;
    long double worst = 0;
    for (int turn = 0; turn < 50'000; ++turn) {
        const TestType high =
            turn % 3 == 0 ? 0 : std::ldexp(unit(random) - TestType{0.5}, turn % 41 - 28);
        worst = std::max(worst, error_of(high, high - std::ldexp(unit(random), turn % 19 - 8)));
    }
    REQUIRE(worst < 4);

    const parscan::log_add_exp op;
    const TestType most = std::numeric_limits<TestType>::max();
    for (const TestType x : {-infinity<TestType>, -most, TestType{3}, most, infinity<TestType>}) {
        REQUIRE((op(x, -infinity<TestType>) == x && op(-infinity<TestType>, x) == x));
        REQUIRE((op(x, infinity<TestType>) == infinity<TestType> &&
                 op(infinity<TestType>, x) == infinity<TestType>));
        REQUIRE((std::isnan(op(x, not_a_number)) && std::isnan(op(not_a_number, x))));
    }
    REQUIRE(parscan::ranges::reduce(std::vector<TestType>(), op) == -infinity<TestType>);
}

TEST_CASE("a log_add_exp scan follows inputs that climb by thousands") {
    for_each_seed(8, [](std::mt19937_64& random) {
        std::vector<double> in(20'000, -infinity<double>);
        double level = 0;
        for (double& value : in | std::views::drop(600)) {
            level += random() % 900 == 0 ? 3000 : 0;
            value = level - static_cast<double>(random() % 2000) / 50;
        }
        std::vector<double> out(in.size());
        parscan::ranges::inclusive_scan(few_workers(random), in, out, parscan::log_add_exp{});
        REQUIRE(out[599] == -infinity<double>);
        long double exact = -infinity<long double>;
        long double worst = 0;
        for (std::size_t index = 600; index < in.size(); ++index) {
            exact = exact_log_add_exp(exact, in[index]);
            worst = std::max(worst, std::abs(out[index] - exact) / (1 + std::abs(exact)));
        }
        REQUIRE(worst < 1e-14);
    });
}

TEMPLATE_TEST_CASE("a log_add_exp scan is accurate whether or not its tiles can be scaled", "",
                   float, double) {
    using T = TestType;
    for_each_seed(24, [](std::mt19937_64& random) {
        const auto pick = [&](std::array<double, 4> choices) { return choices[random() % 4]; };
        std::normal_distribution<double> noise(pick({0, -12, -900, 1e5}), pick({0.01, 1, 8, 200}));
        const double slope = pick({0, 0, 2e-3, -0.01});
        std::vector<T> in(9000 + random() % 9000);
        for (std::size_t index = 0; index < in.size(); ++index)
            in[index] = random() % 50 == 0
                            ? -infinity<T>
                            : static_cast<T>(noise(random) + slope * static_cast<double>(index));
        const auto init = static_cast<T>(pick({0, -50, 3, noise.mean()}));
        const std::size_t end = in.size() - random() % 6000;
        in[end - 1] = random() % 2 == 0 ? infinity<T> : std::numeric_limits<T>::quiet_NaN();
        CAPTURE(noise.mean(), noise.stddev(), slope, init);

        std::vector<T> before(in.size());
        parscan::ranges::exclusive_scan(few_workers(random), in, before, init,
                                        parscan::log_add_exp{});
        long double exact = init;
        long double worst = 0;
        for (std::size_t index = 0; index < end; exact = exact_log_add_exp(exact, in[index++])) {
            // The last tile is a left fold, whose errors add up.
            const std::size_t joins = index + 4400 - std::min(end, index + 4400);
            const long double error = std::abs(before[index] - exact) / (1 + std::abs(exact));
            worst = std::max(error / static_cast<long double>(32 + joins), worst);
        }
        REQUIRE(worst < std::numeric_limits<T>::epsilon());
        require_same(std::span(before).subspan(end), std::vector(in.size() - end, in[end - 1]));

        parscan::ranges::exclusive_scan(few_workers(random), in, in, init, parscan::log_add_exp{});
        require_same(in, before);
    });
}

TEST_CASE("a log_add_exp scan keeps the digits of results near zero") {
    std::vector<double> in(10'000, -50);
    in[0] = 0;
    parscan::ranges::inclusive_scan(parscan::unseq, in, in, parscan::log_add_exp{});
    REQUIRE(std::abs(in.back() / (9999 * std::exp(-50.0)) - 1) < 1e-12);
}

TEST_CASE("a running arg_maximum goes into two arrays; the first of equals and a NaN win") {
    for_each_seed(30, [](std::mt19937_64& random) {
        const std::vector<float> in = walk_with_gaps(random, 50'000);
        std::vector<float> wanted(in.size());
        std::vector<int> wanted_places(in.size());
        for (std::size_t index = 0, best = 0; index < in.size(); ++index) {
            if (!std::isnan(in[best]) && (std::isnan(in[index]) || in[index] > in[best]))
                best = index;
            wanted[index] = in[best];
            wanted_places[index] = static_cast<int>(best);
        }
        std::vector<float> out(in.size());
        std::vector<int> places(in.size());
        parscan::ranges::inclusive_scan(few_workers(random), parscan::zip(in, std::views::iota(0)),
                                        parscan::zip(out, places), parscan::arg_maximum{});
        require_same(out, wanted);
        require_same(places, wanted_places);
    });
    const std::vector<std::pair<std::string, int>> words{{"b", 0}, {"a", 1}, {"a", 2}};
    REQUIRE(parscan::ranges::reduce(words, parscan::arg_minimum{}) == words[1]);
}

TEST_CASE("skip_nan passes over NaNs, and fills forward with last") {
    for_each_seed(30, [](std::mt19937_64& random) {
        const std::vector<float> in = walk_with_gaps(random, 1 + random() % 3);
        const auto check = [&](auto op, auto plain) {
            std::vector<float> wanted(in.size());
            std::partial_sum(in.begin(), in.end(), wanted.begin(), [&](float a, float b) {
                return std::isnan(a) ? b : std::isnan(b) ? a : plain(a, b);
            });
            std::vector<float> out(in.size());
            parscan::ranges::inclusive_scan(few_workers(random), in, out, parscan::skip_nan(op));
            require_same(out, wanted);
        };
        check(parscan::last{}, [](float /*a*/, float b) { return b; });
        check(parscan::maximum{}, parscan::maximum{});
    });
    const parscan::skip_nan strict([](double a, double b) {
        return std::isnan(a + b) ? throw std::logic_error("NaN") : a + b;
    });
    REQUIRE(parscan::ranges::reduce(std::vector<double>{not_a_number, 1, not_a_number, 2},
                                    strict) == 3);
    REQUIRE(std::signbit(parscan::skip_nan(parscan::minimum{})(0.0, -0.0)));
    REQUIRE(!std::signbit(parscan::skip_nan(parscan::maximum{})(-0.0, 0.0)));
}

TEST_CASE("views are checked as any output is") {
    std::vector<int> a{1, 2, 3};
    std::vector<int> b{4, 5, 6};
    std::vector<int> too_short(2);
    const auto negate = [](int x) { return -x; };
    REQUIRE_THROWS_AS(parscan::ranges::inclusive_scan(
                          parscan::zip(a, b), parscan::zip(a, too_short), parscan::arg_minimum{}),
                      std::length_error);
    REQUIRE_THROWS_AS(
        parscan::ranges::inclusive_scan(a, parscan::transform_output(too_short, negate)),
        std::length_error);
    parscan::ranges::inclusive_scan(parscan::par, a, parscan::transform_output(a, negate));
    REQUIRE(a == std::vector{-1, -3, -6});
    for (auto [x, y] : parscan::zip(a, b)) x += y;
    REQUIRE(a == std::vector{3, 2, 0});
}

TEMPLATE_TEST_CASE("the extremes are those that the standard finds", "", std::uint8_t, float) {
    for_each_seed(60, [](std::mt19937_64& random) {
        std::vector<TestType> in(random() % 16 == 0 ? 1'100'000 : random_size(random));
        const std::uint64_t spread = 1 + random() % 255;
        for (TestType& value : in)
            value = static_cast<TestType>(random() % 500 == 0 ? random() % spread : spread / 2);
        const auto policy =
            setup{.workers = 1 + random() % 4, .grain = random() % 2 * 77}.applied_to(parscan::par);
        const auto less = [](TestType a, TestType b) { return a < b; };
        REQUIRE(parscan::minmax_element(policy, in.begin(), in.end()) ==
                std::minmax_element(in.begin(), in.end()));
        REQUIRE(parscan::minmax_element(policy, in.begin(), in.end(), less) ==
                std::minmax_element(in.begin(), in.end()));
        if constexpr (std::floating_point<TestType>) {
            for (TestType& value : in) value = random() % 5 == 0 ? not_a_number : value;
        }
        REQUIRE(parscan::min_element(policy, in.begin(), in.end()) ==
                std::min_element(in.begin(), in.end()));
        REQUIRE(parscan::ranges::min_element(policy, in, std::greater<>{}) ==
                std::max_element(in.begin(), in.end()));
        REQUIRE(parscan::ranges::max_element(policy, in) == std::max_element(in.begin(), in.end()));
        REQUIRE(parscan::ranges::max_element(policy, in, less, std::identity{}) ==
                std::max_element(in.begin(), in.end()));
    });
}

TEST_CASE("the extremes of a list, by a member") {
    const std::list<std::pair<int, char>> pairs{{1, 'b'}, {2, 'a'}, {3, 'b'}};
    const auto [least, greatest] = parscan::ranges::minmax_element(
        parscan::par, pairs, std::less<>{}, &std::pair<int, char>::second);
    REQUIRE((least->first == 2 && greatest->first == 3));
    REQUIRE(parscan::ranges::min_element(parscan::par, pairs, {}, &std::pair<int, char>::second) ==
            least);
    REQUIRE(parscan::ranges::max_element(pairs, {}, &std::pair<int, char>::second) ==
            pairs.begin());
    REQUIRE(parscan::ranges::max_element(pairs, std::ranges::less{}) == greatest);
}
