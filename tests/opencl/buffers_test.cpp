// The buffers and queues that the OpenCL calls take, and their errors.

#include "opencl/fixture.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"

#include <parscan/opencl.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <future>
#include <random>
#include <span>
#include <stdexcept>
#include <vector>

namespace {

cl::Buffer part_of(cl::Buffer whole, std::size_t first_byte, std::size_t bytes) {
    const cl_buffer_region region{first_byte, bytes};
    return whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

} // namespace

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
