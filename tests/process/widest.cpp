// The library finds the same instruction set as the compiler's own run-time library.

#include <parscan/detail/simd/dispatch.hpp>

#include <cstdlib>
#include <string_view>

int main() {
#if defined(PARSCAN_VECTORS) && defined(__x86_64__)
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    const std::string_view narrower = __builtin_cpu_supports("avx2") ? "avx2" : "sse2";
    return parscan::instruction_set() == (avx512 ? "avx512" : narrower) ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
#else
    return 77; // skipped
#endif
}
