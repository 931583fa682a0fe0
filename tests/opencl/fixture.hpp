#pragma once

#include <parscan/opencl.hpp>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <vector>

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
