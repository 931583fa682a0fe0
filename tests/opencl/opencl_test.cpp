#include "support/catch.hpp"
#include "support/samples.hpp"

#include <parscan/opencl.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <future>
#include <limits>
#include <numeric>
#include <random>
#include <span>
#include <stdexcept>
#include <vector>

namespace {

namespace opencl = parscan::opencl;

struct fixture {
    cl::Context context;
    cl::CommandQueue queue;
    opencl::device device;

    explicit fixture(std::size_t group_size = 0, cl_command_queue_properties properties = 0)
        : context(default_device()), queue(context, default_device(), properties),
          device(queue(), group_size) {}

    static cl::Device default_device() {
        cl::Device found = cl::Device::getDefault();
        if (found() != nullptr) return found;
        std::puts("Skipped: there is no OpenCL device. Debian's pocl-opencl-icd provides one.");
        std::exit(EXIT_SUCCESS);
    }

    template <class T>
    [[nodiscard]] cl::Buffer upload(std::vector<T> values,
                                    cl_mem_flags flags = CL_MEM_READ_WRITE) const {
        return {context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data()};
    }

    template <class T>
    [[nodiscard]] std::vector<T> download(const cl::Buffer& buffer) const {
        std::vector<T> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(T));
        queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data());
        return values;
    }
};

// Around the ends of a vector, a tile and a block. A simulator has time only for the short list.
const std::vector<std::size_t> all_sizes{0, 1, 7, 8, 9, 300, 4096, 4097, 16'384, 16'385, 400'003};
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

cl::Buffer part_of(cl::Buffer whole, std::size_t first_byte, std::size_t bytes) {
    const cl_buffer_region region{first_byte, bytes};
    return whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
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

TEST_CASE("a buffer in the host's memory need not be aligned", "[opencl][races]") {
    for (const std::size_t group_size : {1UL, 256UL}) {
        const fixture with(group_size);
        constexpr std::size_t size = 1001;
        std::vector<int> ones(size + 1, 1);
        const cl::Buffer buffer(with.context, CL_MEM_USE_HOST_PTR, size * sizeof(int), &ones[1]);
        opencl::inclusive_scan<int>(with.device, buffer(), buffer(), size);
        require_same(with.download<int>(buffer),
                     plain_inclusive_scan<std::plus<>>(std::vector(size, 1)));
    }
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

TEST_CASE("a buffer may be larger than 4 GB", "[opencl][long]") {
    using word = std::uint32_t;
    const fixture with;
    const cl::Device device = fixture::default_device();
    const cl_ulong room = std::min(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                                   device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 2);
    // On a GPU with room for it, the index passes 32 bits too, and not only the offset in bytes.
    constexpr std::size_t tail = 100'003;
    const auto fits = [&](int power) { return ((1ULL << power) + tail) * sizeof(word) <= room; };
    if (!fits(30)) {
        std::puts("Skipped: there is no OpenCL device that large.");
        return;
    }
    const bool gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
    const std::size_t head = std::size_t{1} << (gpu && fits(32) ? 32 : 30);

    const cl::Buffer buffer(with.context, CL_MEM_READ_WRITE, (head + tail) * sizeof(word));
    with.queue.enqueueFillBuffer(buffer, word{3}, 0, head * sizeof(word));
    std::mt19937_64 random(1);
    std::vector<word> last = random_values<word>(random, tail);
    with.queue.enqueueWriteBuffer(buffer, CL_TRUE, head * sizeof(word), tail * sizeof(word),
                                  last.data());
    const std::vector<word> wanted = plain_prefixes<std::plus<>>(last, static_cast<word>(3 * head));

    REQUIRE(opencl::reduce<word>(with.device, buffer(), head + tail) == wanted.back());
    opencl::inclusive_scan<word>(with.device, buffer(), buffer(), head + tail);
    with.queue.enqueueReadBuffer(buffer, CL_TRUE, head * sizeof(word), tail * sizeof(word),
                                 last.data());
    require_same(last, std::span(wanted).subspan(1));
    with.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, tail * sizeof(word), last.data());
    require_same(last, plain_inclusive_scan<std::plus<>>(std::vector<word>(tail, 3)));
}

TEST_CASE("only a large buffer on an Intel GPU gets Intel's build option", "[opencl]") {
    const auto gets = [](cl_uint vendor, cl_device_type type, cl_ulong bytes) {
        return parscan::detail::opencl_options(vendor, type, bytes)
            .ends_with(" -cl-intel-greater-than-4GB-buffer-required");
    };
    REQUIRE(gets(0x8086, CL_DEVICE_TYPE_GPU, 5'000'000'000));
    REQUIRE(!gets(0x8086, CL_DEVICE_TYPE_GPU, 4'000'000'000));
    REQUIRE(!gets(0x8086, CL_DEVICE_TYPE_CPU, 5'000'000'000));
    REQUIRE(!gets(0x10de, CL_DEVICE_TYPE_GPU, 5'000'000'000));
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
        std::vector<double> values(40'000);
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

TEST_CASE("a scan refuses two buffers that share memory", "[opencl]") {
    const fixture with;
    constexpr std::size_t size = 2048;
    constexpr std::size_t bytes = size * sizeof(int);
    const auto refused = [&](const cl::Buffer& in, const cl::Buffer& out) {
        require_error_naming<std::invalid_argument>(
            "overlaps", [&] { opencl::inclusive_scan<int>(with.device, in(), out(), size); });
    };
    std::vector<int> ones(2 * size, 1);
    const cl::Buffer whole = with.upload(ones);
    refused(whole, part_of(whole, 0, bytes));
    refused(whole, part_of(whole, bytes / 2, bytes));
    refused(part_of(whole, bytes, bytes), part_of(whole, bytes / 2, bytes));
    refused(cl::Buffer(with.context, CL_MEM_USE_HOST_PTR, bytes, ones.data()),
            cl::Buffer(with.context, CL_MEM_USE_HOST_PTR, bytes, &ones[size - 1]));
    REQUIRE(with.download<int>(whole) == ones);

    const cl::Buffer second_half = part_of(whole, bytes, bytes);
    opencl::inclusive_scan<int>(with.device, whole(), second_half(), size);
    REQUIRE(with.download<int>(second_half).back() == int{size});
}

TEST_CASE("a thread that waits in reduce does not hold up another's scan", "[opencl]") {
    const fixture with;
    const cl::Buffer ones = with.upload(std::vector(100, 1));
    const cl::Buffer sums = with.upload(std::vector(100, 1));
    const auto total = [&] { return opencl::reduce<int>(with.device, ones(), 100); };
    REQUIRE(total() == 100); // compiles the kernels

    cl::UserEvent gate(with.context);
    const std::vector<cl::Event> gates{gate};
    with.queue.enqueueBarrierWithWaitList(&gates);
    auto waiting = std::async(std::launch::async, total);
    // The pause lets the other thread reach its wait. Nothing runs until the gate opens.
    CHECK(waiting.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout);
    opencl::inclusive_scan<int>(with.device, sums(), sums(), 100);
    gate.setStatus(CL_COMPLETE);
    REQUIRE(waiting.get() == 100);
    REQUIRE(with.download<int>(sums).back() == 100);
}

TEST_CASE("a failure names its cause", "[opencl]") {
    const fixture with;
    const cl::Buffer four = with.upload(std::vector{1, 2, 3, 4});
    const cl::Buffer five = with.upload(std::vector{1, 2, 3, 4, 5});
    require_error_naming<std::length_error>(
        "buffer in", [&] { opencl::reduce<int>(with.device, four(), SIZE_MAX / 2); });
    require_error_naming<std::length_error>(
        "buffer out", [&] { opencl::inclusive_scan<int>(with.device, five(), four(), 5); });
    REQUIRE(with.download<int>(four) == std::vector{1, 2, 3, 4});
    require_error_naming<opencl::error>("not valid",
                                        [&] { opencl::reduce<int>(with.device, nullptr, 1); });
    require_error_naming<opencl::error>("queue", [] { opencl::device{nullptr}; });
    require_error_naming<std::invalid_argument>(
        "context", [&] { opencl::reduce<int>(fixture().device, four(), 4); });
    const cl::Buffer fixed = with.upload(std::vector{1}, CL_MEM_READ_ONLY);
    require_error_naming<std::invalid_argument>(
        "read-only", [&] { opencl::inclusive_scan<int>(with.device, fixed(), fixed(), 1); });
    require_error_naming<opencl::error>("a line of the build log", [&] {
        with.device.runner().program("#error a line of the build log\n", 0);
    });
}
