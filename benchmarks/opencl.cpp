// On the default OpenCL device, beside Boost.Compute and a copy of the buffer.

#include "support/data.hpp"
#include "support/race.hpp"

#include <parscan/opencl.hpp>

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/system.hpp>

#include <cstddef>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

namespace compute = boost::compute;

template <class T>
void on_device(compute::command_queue& queue, const parscan::opencl::device& device,
               std::size_t size) {
    race scan("OpenCL", "inclusive_scan " + type_name<T>(), size, 1.5);
    race sum("OpenCL", "reduce " + type_name<T>(), size, 1.5);
    if (!scan.wanted() && !sum.wanted()) return;
    std::vector<T> wanted = random_numbers<T>(size);
    compute::vector<T> in(wanted, queue);
    compute::vector<T> out(size, queue.get_context());
    std::partial_sum(wanted.begin(), wanted.end(), wanted.begin());
    const auto add = [&](race& cell, role kind, const char* name, auto call) {
        cell.add(kind, name, [&queue, call] {
            call();
            queue.finish();
        });
    };
    const auto copy = [&](std::size_t count) {
        return [&, count] {
            queue.enqueue_copy_buffer(in.get_buffer(), out.get_buffer(), 0, 0, count * sizeof(T));
        };
    };

    if (scan.wanted()) {
        add(scan, role::peer, "Boost.Compute",
            [&] { compute::inclusive_scan(in.begin(), in.end(), out.begin(), queue); });
        add(scan, role::limit, "buffer copy", copy(size));
        add(scan, role::ours, "opencl", [&] {
            parscan::opencl::inclusive_scan<T>(device, in.get_buffer().get(),
                                               out.get_buffer().get(), size);
        });
        scan.run([&] { compute::fill(out.begin(), out.end(), T{77}, queue); },
                 [&] {
                     std::vector<T> got(size);
                     compute::copy(out.begin(), out.end(), got.begin(), queue);
                     return got == wanted;
                 });
    }
    if (sum.wanted()) {
        std::vector<T> total(1);
        add(sum, role::peer, "Boost.Compute",
            [&] { compute::reduce(in.begin(), in.end(), total.data(), queue); });
        add(sum, role::limit, "buffer copy", copy(size / 2));
        add(sum, role::ours, "opencl",
            [&] { total[0] = parscan::opencl::reduce<T>(device, in.get_buffer().get(), size); });
        run_for(sum, total, {wanted.back()}, T{1 << 30});
    }
}

const suite opencl(1, [] {
    compute::command_queue& queue = compute::system::default_queue();
    std::cout << "OpenCL device: " << queue.get_device().name() << '\n';
    const parscan::opencl::device device(queue.get());
    std::vector<std::size_t> sizes{about(14), about(20), from_memory};
    // A GPU copies 2^25 elements in the time of a few launches.
    if ((queue.get_device().type() & CL_DEVICE_TYPE_GPU) != 0 &&
        queue.get_device().max_memory_alloc_size() >= about(28) * sizeof(double)) {
        sizes.push_back(about(28));
    }
    for (const std::size_t size : sizes) {
        on_device<int>(queue, device, size);
        on_device<float>(queue, device, size);
        on_device<double>(queue, device, size);
    }
});

} // namespace
