#pragma once

#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/heap_array.hpp>
#include <parscan/detail/support/target.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

// Hands out the chunks of a single pass in order. If they are `by_worker`, each worker may first
// take the chunk of its own number, which the call before has left in its cache.
class chunk_claims {
public:
    static constexpr std::size_t none = SIZE_MAX;

    chunk_claims(std::size_t chunks, bool by_worker) {
        if (by_worker) taken_.reset(chunks);
    }

    [[nodiscard]] bool by_worker() const { return taken_.size() != 0; }

    bool take(std::size_t chunk) {
        return chunk < taken_.size() && taken_[chunk].load(std::memory_order_relaxed) == 0 &&
               taken_[chunk].exchange(1, std::memory_order_relaxed) == 0;
    }

    // The first chunk before `end` that nobody has taken.
    PARSCAN_NOINLINE std::size_t take_first(std::size_t end) {
        std::size_t chunk = by_worker() ? 0 : next_.fetch_add(1, std::memory_order_relaxed);
        while (by_worker() && chunk < end && !take(chunk)) ++chunk;
        return chunk < end ? chunk : none;
    }

private:
    alignas(tuning::cache_line) std::atomic<std::size_t> next_{0};
    alignas(tuning::cache_line) heap_array<std::atomic<int>> taken_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
