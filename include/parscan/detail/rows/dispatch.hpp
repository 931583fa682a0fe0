#pragma once

// Compiles a kernel that calls user code once for each instruction set.

#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/processor.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed" // not every operator can have vectors
#endif

template <class Kernel, class... Arguments>
PARSCAN_USER_KERNEL void run_rows_baseline(const Arguments&... arguments) {
#if defined(PARSCAN_VECTORS)
    Kernel::template run<16>(arguments...);
#else
    Kernel::template run<0>(arguments...);
#endif
}

#if defined(PARSCAN_AVX2)
template <class Kernel, class... Arguments>
PARSCAN_AVX2 PARSCAN_USER_KERNEL void run_rows_avx2(const Arguments&... arguments) {
    Kernel::template run<32>(arguments...);
}

template <class Kernel, class... Arguments>
PARSCAN_AVX512 PARSCAN_USER_KERNEL void run_rows_avx512(const Arguments&... arguments) {
    Kernel::template run<64>(arguments...);
}
#endif

#if defined(__clang__)
#pragma clang diagnostic pop
#endif

// An unoptimised build would make no vector code of the wider ones.
template <class Kernel, class... Arguments>
PARSCAN_INLINE void dispatch_rows(const Arguments&... arguments) {
#if defined(PARSCAN_AVX2) && defined(__OPTIMIZE__)
    if (vector_width() == 64) return run_rows_avx512<Kernel>(arguments...);
    if (vector_width() == 32) return run_rows_avx2<Kernel>(arguments...);
#endif
    run_rows_baseline<Kernel>(arguments...);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
