#pragma once

// Stops the optimiser from changing how values are computed.

#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/simd/processor.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/number.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// Hides a value's origin from the compiler. It could otherwise fuse a product with the addition
// that it feeds, but only on some instruction sets, or regroup exact operations into a longer
// chain.
template <class Value>
PARSCAN_INLINE constexpr void make_opaque(Value& value) {
    if (std::is_constant_evaluated()) return;
    if constexpr (!integer<Value> && !std::is_pointer_v<Value>) {
        make_vector_opaque(value);
    } else {
#if defined(PARSCAN_GNU)
        asm("" : "+r"(value));
#endif
    }
}

// A block that calls this is not turned into conditional moves.
PARSCAN_INLINE void keep_branch() {
#if defined(PARSCAN_GNU)
    asm volatile("");
#endif
}

template <class T, std::size_t Lanes>
PARSCAN_INLINE constexpr pack<T, Lanes> unfused(const pack<T, Lanes>& x) {
    pack<T, Lanes> hidden = x;
    if constexpr (std::floating_point<T> && vector_element<T>) make_opaque(hidden.lanes);
    return hidden;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
