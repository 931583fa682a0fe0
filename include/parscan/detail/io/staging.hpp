#pragma once

// Moves values between a user's iterators and a buffer that the vector kernels can use.

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <type_traits>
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

// Calls `step(first, count)` on blocks that cover `size` indices. GCC vectorises at -O2 only if it
// knows the length of a loop, so the count of each whole block is a constant.
template <std::size_t Block, class Step>
PARSCAN_INLINE void for_blocks(std::size_t size, Step step) {
    const std::size_t rest = size % Block;
    for (std::size_t first = 0; first != size - rest; first += Block) {
        step(first, std::integral_constant<std::size_t, Block>{});
    }
    if (rest != 0) step(size - rest, rest);
}

// Calls `step(index)` for each index below `size`.
template <class Step>
PARSCAN_INLINE void repeat(std::size_t size, Step step) {
    for_blocks<64>(size, [&](std::size_t first, auto count) PARSCAN_INLINE_LAMBDA {
        for (std::size_t index = 0; index < count; ++index) step(first + index);
    });
}

template <class T, class Loop>
PARSCAN_VECTORISED PARSCAN_NOINLINE void run_on_baseline(T* __restrict buffer, std::size_t count,
                                                         Loop loop) {
    loop(buffer, count);
}

#if defined(PARSCAN_AVX2)
template <class T, class Loop>
PARSCAN_VECTORISED PARSCAN_AVX2 PARSCAN_NOINLINE void run_on_avx2(T* __restrict buffer,
                                                                  std::size_t count, Loop loop) {
    loop(buffer, count);
}
#endif

// Calls `loop(buffer, count)` with a buffer that user code cannot see. User code is inlined here,
// so there is no AVX-512 form: that would let the compiler fuse its multiplications and additions,
// and its results would depend on the processor.
template <class T, class Loop>
void run_on_buffer(T* buffer, std::size_t count, Loop loop) {
#if defined(PARSCAN_AVX2)
    if (vector_width() >= 32) return run_on_avx2(buffer, count, std::move(loop));
#endif
    run_on_baseline(buffer, count, std::move(loop));
}

// The step is moved to a local, which the compiler can keep in registers.
template <class Step>
struct on_each_place {
    Step step;

    template <class T>
    PARSCAN_INLINE void operator()(T* buffer, std::size_t count) {
        Step own = std::move(step);
        for (std::size_t index = 0; index < count; ++index) own(buffer[index]);
    }
};

// Calls `step` on each place of such a buffer, in order.
template <class T, class Step>
void visit_buffer(T* buffer, std::size_t count, Step step) {
    run_on_buffer(buffer, count, on_each_place<Step>{std::move(step)});
}

template <class Input, class T>
void fill_buffer(Input in, std::size_t count, T* buffer) {
    visit_buffer(buffer, count, [in](T& place) mutable {
        place = detail::cast<T>(*in);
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
