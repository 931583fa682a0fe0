#pragma once

// For a processor or a build without vectors.

#include <parscan/detail/support/compiler.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

inline constexpr bool x86_vectors = false;

inline std::size_t widest_supported() noexcept { return 0; }
constexpr const char* name_of_width(std::size_t /*bytes*/) { return "none"; }

// The constraint names the processor's floating-point registers, or else memory.
template <class Number>
inline void make_vector_opaque([[maybe_unused]] Number& value) {
#if defined(PARSCAN_GNU) && defined(__x86_64__)
    asm("" : "+x"(value));
#elif defined(PARSCAN_GNU) && defined(__aarch64__)
    asm("" : "+w"(value));
#elif defined(PARSCAN_GNU)
    asm("" : "+m"(value));
#endif
}

inline void fence_stores_past_cache() noexcept {}

} // namespace parscan::detail::inline PARSCAN_TARGET
