// Kernels that optimisers have got wrong. The data is finite, so this also holds under -ffast-math.

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

namespace {

template <class Element, class Sum, class Op>
void check_reduction() {
    std::mt19937_64 random(1);
    for (const std::size_t size : {1000UL, 100'003UL}) {
        const std::vector<Element> in = random_values<Element, Op>(random, size);
        Sum wanted = 1;
        for (const Element value : in) wanted = plain_apply<Sum, Op>(wanted, value);
        REQUIRE(parscan::ranges::reduce(in, Sum{1}, Op{}) == wanted);
    }
}

template <class Op>
void check_extreme(float value) {
    const std::vector in(96, value);
    const auto require_unchanged = [&](auto scan) {
        std::vector<float> out(in.size());
        scan(out);
        REQUIRE(out == in);
    };
    require_unchanged([&](auto& out) { parscan::ranges::inclusive_scan(in, out, Op{}); });
    require_unchanged([&](auto& out) {
        parscan::segmented_inclusive_scan(in, std::array{0, 5, 40, 96}, out, Op{});
    });
    require_unchanged([&](auto& out) { parscan::inclusive_scan_axis(in, out, {3, 32}, 0, Op{}); });
    REQUIRE(parscan::ranges::reduce(in, Op{}) == value);
}

} // namespace

TEST_CASE("integer reductions are right in every kernel", "[core]") {
    for_each_instruction_set([] {
        check_reduction<std::uint8_t, int, std::plus<>>();
        check_reduction<int, int, std::plus<>>();
        check_reduction<std::int16_t, std::int64_t, std::plus<>>();
        check_reduction<std::int64_t, std::int64_t, std::multiplies<>>();
    });
}

TEST_CASE("a minimum or maximum needs no infinity", "[core]") {
    for_each_instruction_set([] {
        check_extreme<parscan::maximum>(-5);
        check_extreme<parscan::minimum>(5);
    });
}

TEST_CASE("a log_add_exp scan of equal weights is the logarithm of their number", "[core]") {
    const std::vector<float> in(20'000, 3);
    for_each_instruction_set([&] {
        std::vector<float> out(in.size());
        parscan::ranges::inclusive_scan(parscan::unseq, in, out, parscan::log_add_exp{});
        double worst = 0;
        for (std::size_t index = 0; index < out.size(); ++index)
            worst = std::max(worst, std::abs(out[index] - 3 - std::log(double(index + 1))));
        REQUIRE(worst < 1e-4);
    });
}

TEST_CASE("regrouping does not overflow on finite data", "[core]") {
    std::vector<float> factors(400, 2);
    std::vector<double> terms(400, 1e308);
    for (std::size_t index = 1; index < 400; index += 2) {
        factors[index] = 0.5;
        terms[index] = -1e308;
    }
    for_each_instruction_set([&] {
        // By their bits, as a comparison may assume that neither is a NaN.
        REQUIRE(std::bit_cast<std::uint32_t>(
                    parscan::ranges::reduce(factors, std::multiplies<>{})) == 0x3f800000);
        REQUIRE(std::bit_cast<std::uint64_t>(parscan::ranges::reduce(terms, 0.0)) == 0);
    });
}
