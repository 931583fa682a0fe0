#pragma once

// Watches and breaks the global allocator, which heap.cpp replaces.

#include <atomic>
#include <cstddef>
#include <cstdint>

// Counts down to one fault. Each site asks `strikes()`.
struct fuse {
    std::atomic<std::int64_t> left{-1};

    bool strikes() { return left.load() >= 0 && left.fetch_sub(1) == 0; }
    // Returns whether it had struck.
    bool disarm() { return left.exchange(-1) < 0; }
};

namespace heap {

inline fuse failure;
inline void (*on_failure)() = nullptr; // is called instead of throwing, if set
inline std::atomic<std::size_t> bytes_allocated{0};
inline std::atomic<std::int64_t> live_blocks{0};

} // namespace heap
