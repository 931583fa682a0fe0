#pragma once

#include <parscan/detail/opencl/api.hpp>
#include <parscan/detail/opencl/kernels.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace parscan {
namespace detail {

// Intel's GPUs address a buffer with 32 bits unless they are told otherwise. Other compilers may
// refuse the option.
inline std::string opencl_options(cl_uint vendor, cl_device_type type, cl_ulong buffer_bytes) {
    const bool intel_gpu = vendor == 0x8086 && (type & CL_DEVICE_TYPE_GPU) != 0;
    const bool large = buffer_bytes > CL_UINT_MAX;
    return intel_gpu && large ? "-w -cl-intel-greater-than-4GB-buffer-required" : "-w";
}

struct opencl_program {
    cl::Kernel reduce_blocks;
    cl::Kernel start_blocks;
    cl::Kernel fold_totals;
    cl::Kernel scan_blocks;
    std::size_t group; // work items
};

// How a call's elements are cut, with a block for each work group.
struct opencl_blocks {
    cl_ulong size = 0;
    cl_ulong shortfall = 0; // of the first block, if the first pass of a scan finishes that
    cl_ulong count = 0;
};

// A queue, the kernels compiled for it, and a buffer for the totals of the work groups.
class opencl_runner {
public:
    opencl_runner(cl_command_queue queue, std::size_t group_limit)
        : device_(opencl_info<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)),
          context_(opencl_info<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
          queue_(queue, true), vendor_(fact<cl_uint>(CL_DEVICE_VENDOR_ID)),
          type_(fact<cl_device_type>(CL_DEVICE_TYPE)) {
        // A CPU runs a group's items one after another, so more than one would only add work.
        const bool cpu = (type_ & CL_DEVICE_TYPE_CPU) != 0;
        group_ = smaller(group_limit != 0 ? group_limit
                         : cpu            ? 1
                                          : 256,
                         fact<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
        // The kernels use less than 64 bytes of local memory for each item of a large group.
        const cl_ulong room = fact<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) / 64;
        group_ = static_cast<std::size_t>(smaller(cl_ulong{group_}, room));
        units_ = fact<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
        in_order_ = (opencl_info<cl_command_queue_properties>(clGetCommandQueueInfo, queue,
                                                              CL_QUEUE_PROPERTIES) &
                     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
        cl_int code = CL_SUCCESS;
        totals_ = cl::Buffer(clCreateBuffer(context_, CL_MEM_READ_WRITE,
                                            (units_ + 1) * groups_per_unit * sizeof(cl_ulong),
                                            nullptr, &code));
        check_opencl(code, "clCreateBuffer");
    }

    template <class Fact>
    [[nodiscard]] Fact fact(cl_device_info name) const {
        return opencl_info<Fact>(clGetDeviceInfo, device_, name);
    }

    [[nodiscard]] cl_context context() const { return context_; }
    [[nodiscard]] cl_mem totals() const { return totals_(); }

    // Each group has whole tiles, and enough of them to justify another launch. Where the first
    // pass `finishes_first`, p + 1 blocks keep p compute units busy in both passes.
    [[nodiscard]] opencl_blocks blocks_for(const opencl_program& kernels, std::size_t size,
                                           bool finishes_first) const {
        // Whole tiles in each part of a CPU's block, or up to two tiles of a larger group.
        const std::size_t unit = kernels.group == 1 ? 32 * groups_per_unit : 16 * kernels.group;
        const std::size_t eighths = finishes_first ? 8 * units_ + 5 : 8 * units_ * groups_per_unit;
        const bool brief = kernels.group == 1 && size <= 4 * least_block;
        const std::size_t block =
            divide_up(brief ? size : larger(8 * divide_up(size, eighths), least_block), unit) *
            unit;
        const std::size_t shortfall = finishes_first && size > block ? block / 8 * 3 : 0;
        return {block, shortfall, divide_up(size + shortfall, block)};
    }

    // The kernels for buffers of up to `bytes`.
    const opencl_program& program(const std::string& definitions, cl_ulong bytes) {
        const std::string options = opencl_options(vendor_, type_, bytes);
        const std::string key = definitions + options;
        auto found = programs_.find(key);
        if (found == programs_.end()) {
            found = programs_.emplace(key, compile(definitions, options)).first;
        }
        return found->second;
    }

    template <class... Arguments>
    void launch(const cl::Kernel& kernel, std::size_t group, std::size_t groups,
                const Arguments&... arguments) {
        cl_uint index = 0;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): some arguments are handles
        (check_opencl(clSetKernelArg(kernel(), index++, sizeof arguments,
                                     static_cast<const void*>(&arguments)),
                      "clSetKernelArg"),
         ...);
        const std::size_t items = group * groups;
        keep_order();
        check_opencl(clEnqueueNDRangeKernel(queue_(), kernel(), 1, nullptr, &items, &group, 0,
                                            nullptr, nullptr),
                     "clEnqueueNDRangeKernel");
        keep_order();
    }

    void flush() { check_opencl(clFlush(queue_()), "clFlush"); }

    // Queues the read. `total` must live until the returned event is complete.
    template <class T>
    [[nodiscard]] cl::Event read_first_total(T& total) {
        cl::Event read;
        check_opencl(clEnqueueReadBuffer(queue_(), totals(), CL_FALSE, 0, sizeof total, &total, 0,
                                         nullptr, &read()),
                     "clEnqueueReadBuffer");
        return read;
    }

    // Held while a call is being queued. The queue's order then keeps calls from sharing the
    // totals.
    std::mutex mutex;

private:
    static constexpr std::size_t least_block = 16384;
    static constexpr std::size_t groups_per_unit = 8;

    void keep_order() {
        if (in_order_) return;
        check_opencl(clEnqueueBarrierWithWaitList(queue_(), 0, nullptr, nullptr),
                     "clEnqueueBarrierWithWaitList");
    }

    [[nodiscard]] std::string build_log(const cl::Program& built) const {
        std::size_t length = 0;
        clGetProgramBuildInfo(built(), device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &length);
        std::string log(length, '\0');
        clGetProgramBuildInfo(built(), device_, CL_PROGRAM_BUILD_LOG, length, log.data(), nullptr);
        return '\n' + log;
    }

    // A compiled kernel may allow fewer items in a group than the device does.
    [[nodiscard]] opencl_program compile(const std::string& definitions,
                                         const std::string& options) const {
        for (std::size_t group = group_;;) {
            const std::string source = definitions + "#define MOST_PARTS " +
                                       std::to_string(groups_per_unit) + "\n#define GROUP " +
                                       std::to_string(group) + opencl_kernels;
            const char* text = source.c_str();
            cl_int code = CL_SUCCESS;
            const cl::Program built(clCreateProgramWithSource(context_, 1, &text, nullptr, &code));
            check_opencl(code, "clCreateProgramWithSource");
            code = clBuildProgram(built(), 1, &device_, options.c_str(), nullptr, nullptr);
            check_opencl(code, "clBuildProgram", code == CL_SUCCESS ? "" : build_log(built));

            std::size_t allowed = group;
            const auto kernel = [&](const char* name) {
                cl::Kernel made(clCreateKernel(built(), name, &code));
                check_opencl(code, "clCreateKernel");
                std::size_t most = 0;
                check_opencl(clGetKernelWorkGroupInfo(made(), device_, CL_KERNEL_WORK_GROUP_SIZE,
                                                      sizeof most, &most, nullptr),
                             "clGetKernelWorkGroupInfo");
                allowed = smaller(allowed, most);
                return made;
            };
            opencl_program kernels{kernel("reduce_blocks"), kernel("start_blocks"),
                                   kernel("fold_totals"), kernel("scan_blocks"), group};
            if (allowed == group) return kernels;
            group = allowed;
        }
    }

    cl_device_id device_; // the queue keeps both alive
    cl_context context_;
    cl::CommandQueue queue_;
    cl_uint vendor_;
    cl_device_type type_;
    cl::Buffer totals_;
    std::size_t group_;
    std::size_t units_;
    bool in_order_;
    std::map<std::string, opencl_program> programs_;
};

} // namespace detail

namespace opencl {

// A command queue and the kernels compiled for it, each on first use. Copies share both, and may be
// used from many threads.
class device {
public:
    // Retains `queue`. `group_size` caps the work items in a group; by default the device's kind
    // and limits decide.
    explicit device(cl_command_queue queue, std::size_t group_size = 0)
        : runner_(std::make_shared<detail::opencl_runner>(queue, group_size)) {}

    [[nodiscard]] detail::opencl_runner& runner() const { return *runner_; }

private:
    std::shared_ptr<detail::opencl_runner> runner_;
};

} // namespace opencl
} // namespace parscan
