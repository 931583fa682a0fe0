#pragma once

// Moves values between a user's iterators and a buffer that the vector kernels can use.

#include <parscan/kernel/instruction_set.hpp>
#include <parscan/kernel/iterators.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/tuning.hpp>

#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// An uninitialised buffer of `Bytes`; next to nothing where it is not `Needed`.
template <class T, std::size_t Bytes, bool Needed = true>
struct scratch {
    static constexpr std::size_t size = Bytes / sizeof(T);

    constexpr scratch() {} // NOLINT(*-member-init, *-use-equals-default): must not be zeroed

    alignas(Needed ? tuning::cache_line
                   : alignof(T)) T values[Needed ? size : 1]; // NOLINT(*-c-arrays)
};

// Calls `step(index)` for each index below `count`. GCC vectorises at -O2 only if it knows the
// length of a loop, so most of the steps come in blocks.
template <class Step>
PARSCAN_INLINE void repeat(std::size_t count, Step step) {
    constexpr std::size_t block = 64;
    std::size_t first = 0;
    for (; count - first >= block; first += block) {
        for (std::size_t index = 0; index < block; ++index) step(first + index);
    }
    for (; first < count; ++first) step(first);
}

template <class T, class Step>
PARSCAN_NOINLINE void visit_baseline(T* __restrict buffer, std::size_t count, Step step) {
    repeat(count,
           [buffer, own = std::move(step)](std::size_t index) mutable { own(buffer[index]); });
}

#if defined(PARSCAN_X86_VECTORS)
template <class T, class Step>
PARSCAN_AVX2 PARSCAN_NOINLINE void visit_avx2(T* __restrict buffer, std::size_t count, Step step) {
    repeat(count,
           [buffer, own = std::move(step)](std::size_t index) mutable { own(buffer[index]); });
}
#endif

// Calls `step` on each place of a buffer that user code cannot see, in order. User code is
// inlined here, so there is no AVX-512 form: that would let the compiler fuse its multiplications
// and additions, and its results would depend on the processor. The step is moved to a local, which
// the compiler can keep in registers.
template <class T, class Step>
void visit_buffer(T* buffer, std::size_t count, Step step) {
#if defined(PARSCAN_X86_VECTORS)
    if (vector_width() >= 32) return visit_avx2(buffer, count, std::move(step));
#endif
    visit_baseline(buffer, count, std::move(step));
}

template <class Input, class T>
void fill_buffer(Input in, std::size_t count, T* buffer) {
    visit_buffer(buffer, count, [in](T& place) mutable {
        place = static_cast<T>(*in);
        ++in;
    });
}

template <class T, class Out>
void drain_buffer(const T* buffer, std::size_t count, Out out) {
    visit_buffer(buffer, count, [out](const T& value) mutable {
        detail::write(out, value);
        ++out;
    });
}

} // namespace parscan::detail::inline PARSCAN_TARGET
