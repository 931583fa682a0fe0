#pragma once

// Stores that bypass the cache, and so spare the read of each line that they overwrite.

#include <parscan/kernel/instruction_set.hpp>
#include <parscan/kernel/pack.hpp>
#include <parscan/support/cache.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/tuning.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace parscan::detail::inline PARSCAN_TARGET {

// They pay only if the output would not have stayed in the cache anyway.
inline bool worth_streaming([[maybe_unused]] std::size_t output_bytes) {
#if defined(PARSCAN_X86_VECTORS)
    return output_bytes >= tuning::least_streamed_bytes && output_bytes >= shared_cache_share() &&
           vector_width() != 0;
#else
    return false; // AArch64 processors notice a run of whole lines by themselves
#endif
}

// Copies whole cache lines to an aligned address.
struct stream_kernel {
    template <std::size_t Bytes>
    PARSCAN_INLINE static void run(const unsigned char* from, std::size_t bytes,
                                   unsigned char* to) {
#if defined(PARSCAN_X86_VECTORS)
        if constexpr (Bytes != 0) {
            for (std::size_t line = 0; line < bytes; line += tuning::cache_line) {
                PARSCAN_UNROLL
                for (std::size_t part = 0; part < tuning::cache_line; part += Bytes) {
                    stream(to + line + part, load<unsigned char, Bytes>(from + line + part).lanes);
                }
            }
            return;
        }
#endif
        std::memcpy(to, from, bytes);
    }

private:
#if defined(PARSCAN_X86_VECTORS)
    template <class Vector>
    PARSCAN_INLINE static void stream(unsigned char* to, const Vector& values) {
        auto* const line = reinterpret_cast<Vector*>(to);
#if defined(__clang__)
        __builtin_nontemporal_store(values, line);
#else
        if constexpr (sizeof(Vector) == 16) {
            asm("%vmovntdq {%1, %0|%0, %1}" : "=m"(*line) : "x"(values));
        } else {
            asm("vmovntdq {%1, %0|%0, %1}" : "=m"(*line) : "v"(values));
        }
#endif
    }
#endif
};

// Streamed stores are not ordered by releasing an atomic. A worker holds one of these while it
// streams, so that its stores are visible before it reports that it is done.
class stream_guard {
public:
    explicit stream_guard(bool streaming) : streaming_(streaming) {}
    stream_guard(const stream_guard&) = default;
    stream_guard& operator=(const stream_guard&) = delete;

    ~stream_guard() {
#if defined(PARSCAN_X86_VECTORS)
        if (streaming_) __builtin_ia32_sfence();
#endif
    }

    [[nodiscard]] bool streaming() const { return streaming_; }

private:
    bool streaming_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
