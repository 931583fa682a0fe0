#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <random>
#include <ranges>
#include <stdexcept>
#include <vector>

namespace {

template <class T>
std::vector<T> plain_recurrence(const std::vector<T>& a, std::vector<T> b, T x) {
    for (std::size_t index = 0; index < b.size(); ++index) {
        const volatile T product = plain_apply<T, std::multiplies<>>(a[index], x); // not fused
        b[index] = x = plain_apply<T, std::plus<>>(T{product}, b[index]);
    }
    return b;
}

// In place, which is the harder case.
template <class T>
std::vector<T> recurrence(const setup& way, const std::vector<T>& a, std::vector<T> b, T x) {
    way([&](auto how) { parscan::linear_recurrence(how, a, b, b, x); });
    return b;
}

template <class T>
void require_close(const std::vector<T>& got, const std::vector<T>& wanted, double relative,
                   double absolute) {
    const auto [mine, theirs] = std::ranges::mismatch(got, wanted, [&](double x, double y) {
        return same_value(x, y) || std::abs(x - y) <= absolute + relative * std::abs(y);
    });
    if (mine != got.end()) FAIL("at " << mine - got.begin() << ": " << *mine << " for " << *theirs);
}

} // namespace

TEMPLATE_TEST_CASE("integer recurrences are exact", "[property]", std::int8_t, int, std::uint64_t) {
    for_each_seed(100, [](std::mt19937_64& random) {
        const auto a = random_values<TestType, std::multiplies<>>(random, random_size(random));
        const auto b = random_values<TestType>(random, a.size());
        const setup way = random_setup(random, a.size());
        CAPTURE(way);
        require_same(recurrence(way, a, b, TestType{3}), plain_recurrence(a, b, TestType{3}));
    });
}

TEMPLATE_TEST_CASE("floating recurrences agree with the plain loop", "[property]", float, double) {
    for_each_seed(200, [](std::mt19937_64& random) {
        std::vector<TestType> a(random_size(random));
        for (TestType& factor : a) factor = TestType(int(random() % 2001) - 1000) / 1000;
        for (std::uint64_t wild = random() % 3; wild > 0 && !a.empty(); --wild) {
            a[random() % a.size()] = 3;
        }
        const auto b = random_values<TestType>(random, a.size());
        const setup way = random_setup(random, a.size());
        CAPTURE(way);
        require_close(recurrence(way, a, b, TestType{3}), plain_recurrence(a, b, TestType{3}), 0,
                      200 * std::numeric_limits<TestType>::epsilon());
    });
}

TEST_CASE("coefficients that grow give the plain loop's very answer", "[recurrence]") {
    constexpr std::size_t size = 100'000;
    for (const setup& way : all_setups({0, 100})) {
        CAPTURE(way);
        const std::vector<float> ones(size, 1);
        require_same(
            recurrence(way, std::vector<float>(size, 2), std::vector<float>(size, -1), 1.0F), ones);
        const std::vector<float> zeros(size, 0);
        require_same(recurrence(way, std::vector<float>(size, 1e30F), zeros, 0.0F), zeros);
        const std::vector<float> fast(size, 1.01F);
        require_same(recurrence(way, fast, ones, 0.1F), plain_recurrence(fast, ones, 0.1F));
    }
}

TEST_CASE("compound growth is composed, and stays near the plain loop", "[recurrence]") {
    std::mt19937_64 random(1);
    std::vector<double> a(300'000);
    for (double& factor : a) factor = 1 + (double(random() % 1001) - 499) * 1e-6;
    const std::vector<double> deposits(a.size(), 1);
    const std::vector<double> wanted = plain_recurrence(a, deposits, 5.0);
    for (const setup& way : all_setups({0})) {
        CAPTURE(way);
        const std::vector<double> got = recurrence(way, a, deposits, 5.0);
        require_close(got, wanted, 1e-12, 0);
        REQUIRE((got != wanted)); // the plain loop would have given the same bits
    }
}

TEST_CASE("terms that cancel the growth keep x at its fixed point", "[recurrence]") {
    const std::vector<double> a(300'000, 1 + 0x1p-10);
    const std::vector<double> b(a.size(), -3 * 0x1p-10);
    for (const setup& way : all_setups({0}))
        require_same(recurrence(way, a, b, 3.0), std::vector<double>(a.size(), 3));
}

TEST_CASE("a recurrence returns its last x, so a stream goes batch by batch", "[recurrence]") {
    const auto how = setup{}.applied_to(parscan::par);
    for (const std::size_t size : {0UL, 1UL, 31UL, 1000UL, 200'001UL}) {
        const std::vector<int> a(size, 3);
        std::vector<int> b(size, 1);
        const std::vector<int> wanted = plain_recurrence(a, b, 7);
        REQUIRE(parscan::linear_recurrence(how, a, b, b, 7) == (size == 0 ? 7 : wanted.back()));
    }
}

TEST_CASE("complex recurrences agree with the plain loop", "[property]") {
    using complex = std::complex<double>;
    const auto how = setup{}.applied_to(parscan::par);
    for_each_seed(30, [&](std::mt19937_64& random) {
        std::vector<complex> a(random_size(random));
        const double radius = random() % 4 == 0 ? 1.0001 : 0.999;
        for (complex& factor : a) factor = std::polar(radius, double(random() % 628) / 100);
        const std::vector<complex> b(a.size(), {1, -2});
        std::vector<complex> out(a.size());
        const complex last = parscan::linear_recurrence(how, a, b, out, complex(3, 1));
        complex x(3, 1);
        double error = 0;
        double largest = 1;
        for (std::size_t index = 0; index < a.size(); ++index) {
            x = a[index] * x + b[index];
            largest = std::max(largest, std::abs(x));
            error = std::max(error, std::abs(out[index] - x) / largest);
        }
        REQUIRE(error < 1e-12);
        REQUIRE(last == (out.empty() ? x : out.back()));
    });
}

#if defined(__FLT16_MAX__)
TEST_CASE("half-precision input runs in float", "[recurrence]") {
    const std::vector<_Float16> ones(std::size_t{5000} * 9, 1);
    std::vector<float> out(ones.size());
    REQUIRE(parscan::linear_recurrence(ones, ones, out, 0) == 45'000);
    std::vector<float> state(9);
    const parscan::strided both(ones.data(), {5000, 9});
    parscan::linear_recurrence_axis(both, both, parscan::strided(out.data(), {5000, 9}), 0, state);
    REQUIRE(state == std::vector<float>(9, 5000));
}
#endif

TEST_CASE("a tiny product of coefficients still counts against a huge value", "[recurrence]") {
    constexpr std::size_t size = 60'000;
    const std::vector<double> zeros(size);
    for (const setup& way : all_setups({0, 40'000})) {
        CAPTURE(way);
        std::vector<double> a(size, 0.98);
        require_close(recurrence(way, a, zeros, 1e300), plain_recurrence(a, zeros, 1e300), 1e-9, 0);
        a.assign(size, 1);
        a[30'000] = a[30'001] = 1e-200;
        require_close(recurrence(way, a, zeros, 1e300), plain_recurrence(a, zeros, 1e300), 1e-9, 0);
    }
}

TEST_CASE("infinities and NaNs spread as in the plain loop", "[recurrence]") {
    std::vector<double> a(50'000, -0.5);
    std::vector<double> b(a.size(), 1);
    b[10'001] = std::numeric_limits<double>::infinity();
    a[45'000] = 0;
    for (const setup& way : all_setups({0, 3000})) {
        CAPTURE(way);
        require_close(recurrence(way, a, b, 1.0), plain_recurrence(a, b, 1.0), 1e-12, 0);
    }
}

TEST_CASE("decaying coefficients make no denormals", "[recurrence]") {
    for_each_instruction_set([] {
        for (const float factor : {0.5F, 1e-3F, 1e-20F}) {
            const std::vector<float> a(100'000, factor);
            std::feclearexcept(FE_ALL_EXCEPT);
            recurrence({algorithm::par}, a, std::vector<float>(a.size(), 1), 1.0F);
            REQUIRE(std::fetestexcept(FE_UNDERFLOW) == 0);
        }
    });
}

TEST_CASE("a recurrence takes one coefficient, mixed types and any indexed range", "[recurrence]") {
    const std::deque<int> b(5000, 1);
    std::deque<float> out(b.size());
    parscan::linear_recurrence(0.5, b, out, 0);
    REQUIRE(std::vector{out[0], out[1], out[2], out.back()} ==
            std::vector{1.0F, 1.5F, 1.75F, 2.0F});
    require_error_naming<std::length_error>(
        "a is", [&] { parscan::linear_recurrence(std::vector{1}, b, out, 0); });
    out.pop_back();
    require_error_naming<std::length_error>("out",
                                            [&] { parscan::linear_recurrence(0.5, b, out, 0); });
}

TEST_CASE("every output is written, even where regrouping overflows", "[recurrence]") {
    const std::vector<double> b{0, 1e308, 1e308, -1e308, 0, 0, 0, 0};
    for (const setup& way : all_setups({1})) {
        std::vector<double> out(b.size(), 42);
        way([&](auto how) { parscan::linear_recurrence(how, 1.0, b, out, 0.0); });
        REQUIRE(std::ranges::count(out, 42) == 0);
    }
}

TEST_CASE("a recurrence runs backwards through reversed views", "[recurrence]") {
    std::vector<double> discounts(40'001, 0.5);
    discounts[777] = 3; // which needs the plain loop
    std::vector<double> wanted(discounts.size());
    std::vector<double> rewards(discounts.size());
    double later = 0;
    for (std::size_t index = wanted.size(); index-- > 0; later = wanted[index]) {
        wanted[index] = double(index % 7);
        rewards[index] = wanted[index] - discounts[index] * later;
    }
    for_each_instruction_set([&] {
        std::vector<double> returns(wanted.size());
        parscan::linear_recurrence(parscan::par, discounts | std::views::reverse,
                                   rewards | std::views::reverse, returns | std::views::reverse,
                                   0.0);
        require_same(returns, wanted);
    });
}
