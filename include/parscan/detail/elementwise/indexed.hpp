#pragma once

// The sequence that gather reads, or scatter writes, at places given by indices.

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/elementwise/jobs.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/io/source.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/reduce/kernel.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>
#include <parscan/policy.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

inline constexpr std::size_t unknown_extent = SIZE_MAX;

struct index_bounds {
    std::ptrdiff_t lowest;
    std::ptrdiff_t highest;
};

template <class Indices>
struct index_bounds_job {
    // Narrow indices are compared in their own type, which vectorises better.
    using index = std::conditional_t<std::integral<value_of<Indices>> &&
                                         sizeof(value_of<Indices>) < sizeof(std::ptrdiff_t),
                                     value_of<Indices>, std::ptrdiff_t>;

    Indices first;
    std::size_t size;
    std::atomic<std::ptrdiff_t>* lowest;
    std::atomic<std::ptrdiff_t>* highest;

    [[nodiscard]] workload load() const { return elementwise_load<index>(size); }

    void operator()(index_range range) const {
        Indices next = detail::advanced(first, range.begin);
        auto low = static_cast<index>(*next);
        index high = low;
        const auto see = [&](index value) {
            low = value < low ? value : low;
            high = value > high ? value : high;
        };
        if constexpr (std::is_pointer_v<Indices> && vector_element<value_of<Indices>>) {
            for (piece rest{range, prefetch_distance<index>(size)}; !rest.empty();) {
                const index_range part = rest.take(4 * tuning::piece_bytes / sizeof(index));
                const array_source<value_of<Indices>> indices{first + part.begin,
                                                              rest.ahead * sizeof *first};
                see(dispatch<reduce_kernel<vector_minimum>>(indices, part.size(), low));
                see(dispatch<reduce_kernel<vector_maximum>>(indices, part.size(), high));
            }
        } else {
            for (; !range.take(1).empty(); ++next) see(static_cast<index>(*next));
        }
        for (auto seen = lowest->load(); low < seen && !lowest->compare_exchange_weak(seen, low);) {
        }
        for (auto seen = highest->load();
             high > seen && !highest->compare_exchange_weak(seen, high);) {
        }
    }
};

// The least and the greatest of `size` indices, of which there is at least one.
template <class Policy, random_access Indices>
index_bounds bounds_of(const Policy& policy, const Indices& first, std::size_t size) {
    std::atomic<std::ptrdiff_t> lowest{PTRDIFF_MAX};
    std::atomic<std::ptrdiff_t> highest{PTRDIFF_MIN};
    detail::run_independent(policy, index_bounds_job<Indices>{first, size, &lowest, &highest});
    return {lowest.load(), highest.load()};
}

template <random_access Iterator>
struct indexed_sequence {
    Iterator first;
    std::size_t extent = unknown_extent;

    // Whether the elements at `size` indices may lie in any of `others`. Between arrays it takes a
    // pass over the indices to rule that out, unless the extent does, and without
    // `may_read_indices` the answer is then yes.
    template <class Policy, class Indices>
    [[nodiscard]] bool may_meet(const Policy& policy, Indices indices, std::size_t size,
                                bool may_read_indices, footprints others) const {
        // Only an index that is not negative proves that the first element exists.
        const bool starts = static_cast<std::ptrdiff_t>(*indices) >= 0;
        const auto fields = detail::footprints_of(first, starts ? 1 : 0);
        const auto meets = [&](index_bounds used) {
            return worst_of(others, fields, [&](const footprint& other, const footprint& own) {
                       if (own.stride == 0 && !starts) return overlap::partial;
                       return own.stride != 0 && other.stride != 0
                                  ? overlap_of(other, own.slice(used.lowest, used.highest))
                                  : overlap_of(other, footprint{own.first});
                   }) != overlap::none;
        };
        const auto has_array = [](footprints all) {
            bool found = false;
            for (const footprint& one : all) found = found || one.stride != 0;
            return found;
        };
        if (!has_array(fields) || !has_array(others)) return meets({0, 0});
        if (extent != unknown_extent && !meets({0, static_cast<std::ptrdiff_t>(extent) - 1}))
            return false;
        if constexpr (!one_thread<Policy>) {
            if (may_read_indices) return meets(detail::bounds_of(policy, indices, size));
        }
        return true;
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
