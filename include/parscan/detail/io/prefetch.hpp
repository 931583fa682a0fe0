#pragma once

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/runtime/cache.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// Elements to read now, and how many places further on are those to prefetch meanwhile.
struct piece : index_range {
    std::size_t ahead = 0;

    [[nodiscard]] constexpr index_range later() const {
        return ahead == 0 ? index_range{} : index_range{begin + ahead, end + ahead};
    }
};

// How far ahead to prefetch in an input of `size`. A kernel that reads the input itself spreads its
// prefetches out. Other code issues a piece's worth at once, which pays only from memory.
template <class T, bool Spread = true>
std::size_t prefetch_distance(std::size_t size) {
    if (size < tuning::prefetch_limit_bytes / sizeof(T)) return 0;
    return Spread || size >= shared_cache_share() / 2 / sizeof(T)
               ? tuning::prefetch_bytes / sizeof(T)
               : 0;
}

// What to prefetch, all at once, before reading `range` of so many elements.
template <class T>
index_range ahead_of(index_range range, std::size_t size) {
    return piece{range, prefetch_distance<T, false>(size)}.later();
}

// A hint, which touches nothing and so may point past the end of the data.
PARSCAN_INLINE constexpr void prefetch([[maybe_unused]] const void* origin,
                                       [[maybe_unused]] std::size_t bytes_ahead) {
#if defined(PARSCAN_GNU)
    if (std::is_constant_evaluated()) return;
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(origin) + bytes_ahead;
    __builtin_prefetch(reinterpret_cast<const void*>(address)); // NOLINT(*-no-int-to-ptr)
#endif
}

// A pointer into the array that an iterator reads forwards, if it tells; else the iterator itself.
// It serves only as a guess at what memory is read.
template <class Iterator>
PARSCAN_INLINE auto underlying(const Iterator& position) {
    if constexpr (array_view<Iterator>) {
        return std::to_address(position.base());
    } else {
        return position;
    }
}

template <class Iterator>
PARSCAN_INLINE auto underlying(const std::reverse_iterator<Iterator>& position) {
    return position;
}

template <class Iterator>
PARSCAN_INLINE void prefetch_elements(const Iterator& /*first*/, index_range /*indices*/) {}

template <class T>
    requires(!std::is_volatile_v<T> && sizeof(T) <= tuning::cache_line)
PARSCAN_INLINE void prefetch_elements(T* const& first, index_range indices) {
    for (std::size_t byte = 0; byte < indices.size() * sizeof(T); byte += tuning::cache_line) {
        prefetch(first, indices.begin * sizeof(T) + byte);
    }
}

// Downwards, as the processor's own prefetcher goes.
template <contiguous Iterator>
PARSCAN_INLINE void prefetch_elements(const std::reverse_iterator<Iterator>& first,
                                      index_range indices) {
    constexpr std::size_t size = sizeof(value_of<Iterator>);
    for (std::size_t byte = 0; byte < indices.size() * size; byte += tuning::cache_line) {
        prefetch(std::to_address(first.base()), 0 - (indices.begin + 1) * size - byte);
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
