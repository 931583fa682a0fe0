#pragma once

// Stores that bypass the cache, and so spare the read of each line that they overwrite.

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/runtime/cache.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/lanes.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/simd/processor.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// They pay only if the output would not have stayed in the cache anyway.
inline bool worth_streaming(std::size_t output_bytes) {
    return x86_vectors && output_bytes >= tuning::least_streamed_bytes &&
           output_bytes >= shared_cache_share() && vector_width() != 0;
}

// What a streamed store must be aligned to. It is all that std::vector guarantees, and the
// processor gathers such stores into whole lines.
inline constexpr std::size_t stream_alignment = 16;

// An ordinary store for anything narrower than that.
template <class T, std::size_t Lanes>
PARSCAN_INLINE constexpr void stream(T* to, const pack<T, Lanes>& x) {
    if constexpr (!x86_vectors || Lanes == 1 || sizeof x < stream_alignment) {
        store(to, x);
    } else if constexpr (sizeof x == stream_alignment) {
        store_past_cache(to, x);
    } else {
        stream(to, half<0>(x));
        stream(to + Lanes / 2, half<1>(x));
    }
}

// Where the vector kernels write.
template <class T>
struct array_sink {
    using value = T;

    T* data;
    bool streamed = false;

    [[nodiscard]] array_sink after(std::size_t count) const { return {data + count, streamed}; }

    template <std::size_t Lanes, std::size_t Registers>
    PARSCAN_KERNEL_STEP constexpr void write(std::size_t first,
                                             const registers<T, Lanes, Registers>& group) const {
        if (Lanes > 1 && streamed) [[unlikely]] {
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < Registers; ++index) {
                stream(data + first + index * Lanes, group[index]);
            }
        } else {
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < Registers; ++index) {
                store(data + first + index * Lanes, group[index]);
            }
        }
    }
};

// An array, from its end.
template <class T>
struct reversed_sink {
    using value = T;

    T* end;

    [[nodiscard]] reversed_sink after(std::size_t count) const { return {end - count}; }

    template <std::size_t Lanes, std::size_t Registers>
    PARSCAN_KERNEL_STEP void write(std::size_t first,
                                   const registers<T, Lanes, Registers>& group) const {
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < Registers; ++index) {
            store(end - first - (index + 1) * Lanes, reversed(group[index]));
        }
    }
};

// Streams a whole number of cache lines to an aligned address.
struct stream_kernel {
    template <std::size_t Bytes>
    PARSCAN_KERNEL_STEP static void run(const unsigned char* from, std::size_t bytes,
                                        unsigned char* to) {
        constexpr std::size_t lanes = Bytes == 0 ? 1 : Bytes;
        for (std::size_t index = 0; index < bytes; index += lanes) {
            stream(to + index, load<unsigned char, lanes>(from + index));
        }
    }
};

// Copies as far as the last end of a cache line, streaming the whole lines. Returns how many bytes
// are left over.
inline std::size_t copy_to_line_end(const unsigned char* from, std::size_t bytes,
                                    unsigned char* to) {
    const std::size_t head =
        smaller((0 - reinterpret_cast<std::uintptr_t>(to)) % tuning::cache_line, bytes);
    if (head != 0) std::memcpy(to, from, head);
    const std::size_t left_over = (bytes - head) % tuning::cache_line;
    dispatch<stream_kernel>(from + head, bytes - head - left_over, to + head);
    return left_over;
}

// A memcpy that may stream its whole lines.
inline void copy_bytes(const void* from, std::size_t bytes, void* to, bool streaming) {
    const auto* const source = static_cast<const unsigned char*>(from);
    auto* const target = static_cast<unsigned char*>(to);
    const std::size_t rest = streaming ? copy_to_line_end(source, bytes, target) : bytes;
    std::memcpy(target + bytes - rest, source + bytes - rest, rest);
}

// Whether an output is an array of `T` that is too large for the cache, and is not also an input.
template <class T, class Out>
bool should_stream([[maybe_unused]] std::size_t size, [[maybe_unused]] overlap shared) {
    if constexpr (std::same_as<Out, T*> || std::same_as<Out, std::reverse_iterator<T*>>) {
        return shared == overlap::none && worth_streaming(size * sizeof(T));
    } else {
        return false;
    }
}

// Streamed stores are not ordered by releasing an atomic. A worker holds one of these while it
// streams, so that its stores are visible before it reports that it is done.
class stream_guard {
public:
    explicit stream_guard(bool streaming = false) : streaming_(streaming) {}
    stream_guard(const stream_guard&) = default;
    stream_guard& operator=(const stream_guard&) = delete;

    ~stream_guard() {
        if (streaming_) fence_stores_past_cache();
    }

    [[nodiscard]] bool streaming() const { return streaming_; }

private:
    bool streaming_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
