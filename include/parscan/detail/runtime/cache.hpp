#pragma once

// The cut-offs that follow from this processor's caches.

#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <atomic>
#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

// The size of a cache that one core can use.
class cache_size {
public:
    constexpr cache_size(int level, std::size_t assumed) : level_(level), assumed_(assumed) {}

    // There is no lock: a fork could leave it held for ever in the child.
    std::size_t bytes() noexcept {
        const std::size_t known = known_.load(std::memory_order_relaxed);
        return known != 0 ? known : read();
    }

private:
    PARSCAN_RARE std::size_t read() noexcept {
        const std::size_t found = cache_bytes(level_);
        const std::size_t size = found != 0 ? found : assumed_;
        known_.store(size, std::memory_order_relaxed);
        return size;
    }

    int level_;
    std::size_t assumed_;
    std::atomic<std::size_t> known_{0};
};

inline constinit cache_size own_cache{2, tuning::assumed_own_cache_bytes};
inline constinit cache_size shared_cache{3, tuning::assumed_shared_cache_bytes};

// A chunk of this size is still in a core's own cache when it is read again. The cache must also
// hold the chunks before and after it, and perhaps the output.
inline std::size_t own_cache_share() noexcept {
    return smaller(larger(own_cache.bytes() / 4, tuning::tile_bytes), tuning::largest_claim_bytes);
}

// An input of this size and its output no longer fit in the shared cache.
inline std::size_t shared_cache_share() noexcept {
    return larger(shared_cache.bytes() / 2, tuning::least_streamed_bytes);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
