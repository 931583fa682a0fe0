// The results of the OpenCL calls.

#include "opencl/fixture.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"

#include <parscan/opencl.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <limits>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace {

// Around the ends of a vector, a tile and a block. A simulator has time only for the short list.
const std::vector<std::size_t> all_sizes{0,    1,      7,      8,      9,      300,    4096,
                                         4097, 16'384, 16'385, 65'536, 65'537, 400'003};
const std::vector<std::size_t> few_sizes{301, 16'391};

// Each buffer has one element more, which must stay as it is.
template <class T, class Op>
void check_calls(const fixture& with, const std::vector<std::size_t>& sizes = all_sizes) {
    std::mt19937_64 random(1);
    for (const std::size_t size : sizes) {
        CAPTURE(size);
        const std::vector<T> values = random_values<T, Op>(random, size);
        const auto guarded = [](std::span<const T> inside) {
            std::vector<T> all(inside.begin(), inside.end());
            all.push_back(55);
            return all;
        };
        const std::vector<T> inclusive = plain_inclusive_scan<Op>(values);
        const cl::Buffer in = with.upload(guarded(values));
        const cl::Buffer out = with.upload(guarded(std::vector<T>(size)));

        if (size != 0)
            REQUIRE(opencl::reduce<T>(with.device, in(), size, Op{}) == inclusive.back());
        opencl::inclusive_scan<T>(with.device, in(), out(), size, Op{});
        require_same(with.download<T>(out), guarded(inclusive));
        opencl::exclusive_scan<T>(with.device, in(), in(), size, 3, Op{});
        require_same(with.download<T>(in),
                     guarded(std::span<const T>(plain_prefixes<Op>(values, T{3})).first(size)));
    }
}

// The values are such that each result is exact, or else zero, infinite or NaN in a left fold too.
template <class T, class Op>
void check_left_fold(const fixture& with, const std::vector<T>& values, T init) {
    const std::size_t size = values.size();
    CAPTURE(size, values[0], values[1]);
    const std::vector<T> inclusive = plain_inclusive_scan<Op>(values);
    const cl::Buffer in = with.upload(values);
    const cl::Buffer out = with.upload(values);
    require_same(std::array{opencl::reduce<T>(with.device, in(), size, Op{})},
                 std::array{inclusive.back()});
    opencl::inclusive_scan<T>(with.device, in(), out(), size, Op{});
    require_same(with.download<T>(out), inclusive);
    opencl::exclusive_scan<T>(with.device, in(), in(), size, init, Op{});
    const std::vector<T> prefixes = plain_prefixes<Op>(values, init);
    require_same(with.download<T>(in), std::span(prefixes).first(size));
}

template <class T>
std::vector<T> repeated(const std::vector<T>& pattern, std::size_t size) {
    std::vector<T> values(size);
    for (std::size_t index = 0; index < size; ++index)
        values[index] = pattern[index % pattern.size()];
    return values;
}

// Most weights are zero or too small to change the sum, so any change of grouping shows as a step.
template <class T>
void check_distribution(const fixture& with, std::size_t size) {
    std::mt19937_64 random(size);
    std::vector<T> weights(size);
    for (T& weight : weights) {
        const T scale = std::array<T, 4>{0, 0, 1e-9F, 1}[random() % 4];
        weight = scale * std::uniform_real_distribution<T>()(random);
    }
    const cl::Buffer in = with.upload(weights);
    const cl::Buffer out = with.upload(weights);
    opencl::inclusive_scan<T>(with.device, in(), out(), size);
    const std::vector<T> sums = with.download<T>(out);
    std::size_t falls = 0;
    std::size_t steps_at_zeros = 0;
    for (std::size_t index = 1; index < size; ++index) {
        if (sums[index] < sums[index - 1]) ++falls;
        if (weights[index] == 0 && sums[index] != sums[index - 1]) ++steps_at_zeros;
    }
    REQUIRE(falls == 0);
    REQUIRE(steps_at_zeros == 0);
    REQUIRE(std::abs(sums.back() / std::accumulate(weights.begin(), weights.end(), 0.0) - 1) <
            1e-5);

    opencl::exclusive_scan<T>(with.device, in(), in(), size, 0);
    const std::vector<T> before = with.download<T>(in);
    require_same(std::span(before).subspan(1), std::span(sums).first(size - 1));
}

} // namespace

TEST_CASE("each type and operator agrees with plain loops", "[opencl]") {
    const fixture with;
    check_calls<std::int32_t, std::plus<>>(with);
    check_calls<std::int32_t, parscan::minimum>(with);
    check_calls<std::uint32_t, std::bit_and<>>(with);
    check_calls<std::uint32_t, std::bit_or<>>(with);
    check_calls<std::int64_t, std::multiplies<>>(with);
    check_calls<std::uint64_t, std::bit_xor<>>(with);
    check_calls<std::uint64_t, parscan::maximum>(with);
    check_calls<float, std::plus<>>(with);
    check_calls<float, parscan::minimum>(with);
    check_calls<double, std::plus<>>(with);
    check_calls<double, std::multiplies<>>(with);
}

TEST_CASE("work groups of many items, and a queue out of order, give the same", "[opencl]") {
    check_calls<std::int32_t, std::plus<>>(fixture(256));
    check_calls<double, parscan::maximum>(fixture(24));
    check_calls<float, std::plus<>>(fixture(4, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
}

TEST_CASE("each kernel runs in groups of 256", "[opencl][races]") {
    const fixture with(256);
    check_calls<std::int32_t, std::plus<>>(with, few_sizes);
    check_calls<float, std::plus<>>(with, few_sizes);
    check_calls<double, parscan::maximum>(with, {2051});
    check_left_fold<float, std::multiplies<>>(with, repeated<float>({2, 0.5F}, 16'391), 4);
    check_left_fold<double, std::plus<>>(with, repeated<double>({1e308, -1e308}, 2051), 0);
    check_distribution<float>(with, 8201);
}

TEST_CASE("a group need not be a multiple of 32 items", "[opencl][races]") {
    check_calls<std::int64_t, std::plus<>>(fixture(40), {1301});
}

// Passes anywhere. tests/opencl/CMakeLists.txt checks that Oclgrind's report of it is noticed.
TEST_CASE("a kernel with a race runs", "[.][planted_race]") {
    const fixture with;
    const cl::Program program(
        with.context, "kernel void race(global int* a) { *a = get_local_id(0) + 1; }", true);
    cl::Kernel kernel(program, "race");
    const cl::Buffer buffer = with.upload(std::vector{0});
    kernel.setArg(0, buffer);
    with.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 2, 2);
    REQUIRE(with.download<int>(buffer)[0] != 0);
}

TEST_CASE("a floating sum of non-negative values never falls", "[opencl]") {
    for (const std::size_t group_size : {1UL, 24UL, 256UL}) {
        CAPTURE(group_size);
        const fixture with(group_size);
        check_distribution<float>(with, 3'000'001);
        check_distribution<double>(with, 1'000'001);
    }
}

TEST_CASE("the error of a long floating sum stays small", "[opencl]") {
    const fixture with;
    constexpr std::size_t size = 20'000'000;
    const cl::Buffer sums = with.upload(repeated<float>({0, 0.1F, 0.1F, 0.1F}, size));
    opencl::inclusive_scan<float>(with.device, sums(), sums(), size);
    REQUIRE(std::abs(with.download<float>(sums).back() / (0.075 * size) - 1) < 6e-6);
}

TEST_CASE("floating results repeat, stay accurate, and keep NaNs and signs", "[opencl]") {
    const fixture with;
    constexpr std::size_t size = 1 << 22;
    const cl::Buffer tenths = with.upload(std::vector<float>(size, 0.1F));
    const auto sum = [&] { return opencl::reduce<float>(with.device, tenths(), size); };
    auto meanwhile = std::async(std::launch::async, sum);
    REQUIRE(sum() == meanwhile.get());
    REQUIRE(std::abs(sum() / (0.1 * size) - 1) < 1e-5);
    opencl::inclusive_scan<float>(with.device, tenths(), tenths(), size);
    REQUIRE(std::abs(with.download<float>(tenths).back() / (0.1 * size) - 1) < 1e-5);

    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const cl::Buffer odd = with.upload(std::vector{-0.0F, -0.0F, 0.0F, -0.0F, nan, 2.0F});
    REQUIRE(std::signbit(opencl::reduce<float>(with.device, odd(), 2)));
    opencl::inclusive_scan<float>(with.device, odd(), odd(), 6, parscan::maximum{});
    require_same(with.download<float>(odd), std::vector{-0.0F, -0.0F, 0.0F, 0.0F, nan, nan});
    REQUIRE(opencl::reduce<float>(with.device, nullptr, 0, std::multiplies<>{}) == 1);
}

TEST_CASE("regrouping makes no infinity, NaN or zero of its own", "[opencl]") {
    using times = std::multiplies<>;
    constexpr float infinity = std::numeric_limits<float>::infinity();
    for (const std::size_t group_size : {1UL, 24UL}) {
        const fixture with(group_size);
        for (const std::size_t size : {32UL, 64UL, 300UL, 400UL, 16'385UL, 100'001UL}) {
            std::vector<float> counting(size);
            std::iota(counting.begin(), counting.end(), 0.F);
            check_left_fold<float, times>(with, counting, -1);
            check_left_fold<float, times>(with, repeated<float>({2, 0.5F}, size), 4);
            check_left_fold<float, times>(with, repeated<float>({0.5F, 2, 1, 1}, size), 0);
            check_left_fold<float, times>(
                with, repeated<float>({0x1p-100F, 0x1p100F, 0x1p100F, 0x1p-100F}, size), 2);
            check_left_fold<float, times>(with, repeated<float>({-0.5F}, size), 1);
            check_left_fold<float, times>(with, repeated<float>({2, 2, infinity, 0}, size), 1);
            check_left_fold<double, std::plus<>>(with, repeated<double>({1e308, -1e308}, size), 0);
        }
        // The second block's own sum overflows, but the carry brings it back.
        std::vector<double> values(100'000);
        values[0] = -0x1p1023;
        values[20'000] = values[20'001] = 0x1p1023;
        REQUIRE(opencl::reduce<double>(with.device, with.upload(values)(), values.size()) ==
                0x1p1023);
    }
}

TEST_CASE("minimum and maximum start from an infinity", "[opencl]") {
    const fixture with;
    constexpr float highest = std::numeric_limits<float>::infinity();
    constexpr double lowest = -std::numeric_limits<double>::infinity();
    check_left_fold<float, parscan::minimum>(with, std::vector(33, highest), highest);
    check_left_fold<double, parscan::maximum>(with, std::vector(33, lowest), lowest);
}
