#pragma once

// Calls on the first `size` elements of a buffer. Each comes after all that is already in the
// queue, and before all that is put there later. A buffer that is too small is a std::length_error,
// and any failure of OpenCL an `opencl::error`.

#include <parscan/detail/call/builtin.hpp>
#include <parscan/detail/opencl/api.hpp>
#include <parscan/detail/opencl/definitions.hpp>
#include <parscan/detail/opencl/device.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/operators.hpp> // IWYU pragma: export

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <type_traits>

namespace parscan {
namespace opencl {

// A 32- or 64-bit integer, float or double.
template <class T>
concept element = detail::vector_element<T> && sizeof(T) >= 4;

template <class Op, class T>
concept builtin_operator =
    detail::builtin_on<Op, T> && std::invocable<Op, T, T> &&
    (!detail::opencl_expression<detail::kind_of<Op>, T>().empty()) &&
    (std::is_void_v<detail::operand_of<Op>> || std::same_as<detail::operand_of<Op>, T>);

} // namespace opencl

namespace detail::inline PARSCAN_TARGET {

// Where a buffer starts: at an offset in the buffer that owns its memory, or at a host address.
struct buffer_start {
    cl_mem owner; // null for the host's memory
    std::uintptr_t offset;
};

inline buffer_start start_of_buffer(cl_mem buffer) {
    auto* const parent =
        opencl_info<cl_mem>(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
    auto* const owner = parent != nullptr ? parent : buffer;
    const auto offset = opencl_info<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_OFFSET);
    const auto flags = opencl_info<cl_mem_flags>(clGetMemObjectInfo, owner, CL_MEM_FLAGS);
    if ((flags & CL_MEM_USE_HOST_PTR) == 0) return {owner, offset};
    const void* const host = opencl_info<void*>(clGetMemObjectInfo, owner, CL_MEM_HOST_PTR);
    return {nullptr, reinterpret_cast<std::uintptr_t>(host) + offset};
}

// Whether the first `bytes` of two buffers share memory.
inline bool share_memory(cl_mem first, cl_mem second, cl_ulong bytes) {
    const buffer_start a = start_of_buffer(first);
    const buffer_start b = start_of_buffer(second);
    const std::uintptr_t distance = a.offset < b.offset ? b.offset - a.offset : a.offset - b.offset;
    return a.owner == b.owner && distance < bytes;
}

template <class Op, class T>
class opencl_call {
public:
    opencl_call(const opencl::device& device, cl_mem in, std::size_t size)
        : runner_(&device.runner()), lock_(runner_->mutex), in_(in), size_(size) {
        check_buffer(in, "in", CL_MEM_WRITE_ONLY);
    }

    T reduce() {
        prepare(in_, false);
        total_blocks(blocks_.count);
        if (!exact<Op, T>) {
            fold_totals(size_, opencl_identity<Op, T>(), false);
        } else if (blocks_.count > 1) {
            runner_->launch(kernels_->reduce_blocks, kernels_->group, 1, totals(), blocks_.count,
                            blocks_.count, totals());
        }
        T total{};
        const cl::Event read = runner_->read_first_total(total);
        // The queue may be waiting for an event that another thread sets after a call of its own.
        lock_.unlock();
        check_opencl(clWaitForEvents(1, &read()), "clWaitForEvents");
        return total;
    }

    // `init` is a T, or its bits.
    template <class Init>
    void scan(mode kind, cl_mem out, Init init) {
        static_assert(sizeof init == sizeof(T));
        check_buffer(out, "out", CL_MEM_READ_ONLY);
        // A device may keep a separate copy of each buffer, even if both start at the same place.
        if (out != in_ && share_memory(in_, out, size_ * sizeof(T))) {
            fail<std::invalid_argument>("parscan: out overlaps in, but is another buffer");
        }
        prepare(out, !floating_product<Op, T>);
        const cl_int exclusive{kind == mode::exclusive};
        // No block needs the total of the last.
        if (blocks_.count > 1 && floating_product<Op, T>) {
            total_blocks(blocks_.count - 1);
            fold_totals((blocks_.count - 1) * blocks_.size, init, true);
        } else if (blocks_.count > 1) {
            runner_->launch(kernels_->start_blocks, kernels_->group, blocks_.count - 1, in_, size_,
                            blocks_.size, out, totals(), init, exclusive, blocks_.shortfall);
        }
        const cl_ulong done = blocks_.shortfall != 0 ? 1 : 0;
        runner_->launch(kernels_->scan_blocks, kernels_->group, blocks_.count - done, in_, size_,
                        blocks_.size, out, totals(), init, exclusive, blocks_.shortfall);
        runner_->flush();
    }

private:
    static std::size_t bytes_of(cl_mem buffer) {
        return opencl_info<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    }

    void prepare(cl_mem out, bool starts_blocks) {
        if (std::same_as<T, double> &&
            runner_->fact<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) == 0) {
            fail<opencl::error>("parscan: the device has no double precision");
        }
        kernels_ =
            &runner_->program(opencl_definitions<Op, T>(), larger(bytes_of(in_), bytes_of(out)));
        blocks_ = runner_->blocks_for(*kernels_, static_cast<std::size_t>(size_),
                                      starts_blocks && kernels_->group == 1);
    }

    [[nodiscard]] cl_mem totals() const { return runner_->totals(); }

    void total_blocks(cl_ulong count) {
        runner_->launch(kernels_->reduce_blocks, kernels_->group, count, in_, size_, blocks_.size,
                        totals());
    }

    template <class Init>
    void fold_totals(cl_ulong size, Init init, bool scan) {
        runner_->launch(kernels_->fold_totals, kernels_->group, 1, in_, size, blocks_.size,
                        totals(), init, cl_int{scan});
    }

    void check_buffer(cl_mem buffer, const std::string& name, cl_mem_flags forbidden) const {
        const std::string subject = "parscan: the buffer " + name;
        if (bytes_of(buffer) / sizeof(T) < size_) {
            fail<std::length_error>(
                (subject + " has fewer than " + std::to_string(size_) + " elements").c_str());
        }
        if (opencl_info<cl_context>(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT) !=
            runner_->context()) {
            fail<std::invalid_argument>(
                (subject + " belongs to another context than the queue").c_str());
        }
        if ((opencl_info<cl_mem_flags>(clGetMemObjectInfo, buffer, CL_MEM_FLAGS) & forbidden) !=
            0) {
            fail<std::invalid_argument>(
                (subject + (forbidden == CL_MEM_READ_ONLY ? " is read-only" : " is write-only"))
                    .c_str());
        }
    }

    opencl_runner* runner_;
    std::unique_lock<std::mutex> lock_;
    cl_mem in_;
    cl_ulong size_;
    const opencl_program* kernels_ = nullptr;
    opencl_blocks blocks_;
};

} // namespace detail::inline PARSCAN_TARGET
} // namespace parscan
