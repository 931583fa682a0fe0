#pragma once

// What `bucket_by_key` does, as one writes it with OpenMP: count, scan and scatter.

#include <omp.h>

#include <cstddef>
#include <cstdint>
#include <numeric>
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
    std::vector<numbers> tables(static_cast<std::size_t>(omp_get_max_threads()), numbers(count));
#pragma omp parallel
    {
        std::uint32_t* const own = tables[static_cast<std::size_t>(omp_get_thread_num())].data();
#pragma omp for schedule(static)
        for (std::size_t index = 0; index < size; ++index) ++own[keys[index]];
#pragma omp for
        for (std::size_t key = 0; key < count; ++key) {
            offsets[key] = 0;
            for (numbers& table : tables) offsets[key] += std::exchange(table[key], offsets[key]);
        }
#pragma omp single
        std::exclusive_scan(offsets, offsets + count + 1, offsets, 0U);
        for (std::size_t key = 0; key < count; ++key) own[key] += offsets[key];
#pragma omp for schedule(static)
        for (std::size_t index = 0; index < size; ++index) out[own[keys[index]]++] = values[index];
    }
}
