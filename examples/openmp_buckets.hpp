#pragma once

// What `bucket_by_key` does, as one writes it with OpenMP: count, scan and scatter.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <thread>
#include <utility>
#include <vector>

using numbers = std::vector<std::uint32_t>;

// Values in buckets. Those of key k are from offsets[k] to offsets[k + 1].
struct buckets {
    numbers offsets;
    numbers values;

    bool operator==(const buckets&) const = default;
};

inline void openmp_buckets(const std::uint32_t* keys, const std::uint32_t* values, std::size_t size,
                           buckets& result) {
    const std::size_t count = result.offsets.size() - 1;
    std::uint32_t* const offsets = result.offsets.data();
    std::uint32_t* const out = result.values.data();
    const std::size_t shares = std::max(std::thread::hardware_concurrency(), 1U);
    std::vector<numbers> tables(shares);
#pragma omp parallel
    {
#pragma omp for
        for (std::size_t share = 0; share < shares; ++share) {
            numbers own(count);
            const std::size_t end = size * (share + 1) / shares;
            for (std::size_t index = size * share / shares; index < end; ++index)
                ++own[keys[index]];
            tables[share].swap(own);
        }
#pragma omp for
        for (std::size_t key = 0; key < count; ++key) {
            std::uint32_t total = 0;
            for (numbers& table : tables) total += std::exchange(table[key], total);
            offsets[key] = total;
        }
#pragma omp single
        std::exclusive_scan(offsets, offsets + count + 1, offsets, 0U);
#pragma omp for
        for (std::size_t share = 0; share < shares; ++share) {
            std::uint32_t* const own = tables[share].data();
            for (std::size_t key = 0; key < count; ++key) own[key] += offsets[key];
            const std::size_t end = size * (share + 1) / shares;
            for (std::size_t index = size * share / shares; index < end; ++index)
                out[own[keys[index]]++] = values[index];
        }
    }
}
