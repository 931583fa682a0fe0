#pragma once

#include <parscan/detail/support/compiler.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

// By value, and for mixed kinds of integer constant, which std::min and std::max are not.
constexpr std::size_t smaller(std::size_t a, std::size_t b) { return b < a ? b : a; }
constexpr std::size_t larger(std::size_t a, std::size_t b) { return a < b ? b : a; }

constexpr std::size_t divide_up(std::size_t amount, std::size_t unit) {
    return amount == 0 ? 0 : (amount - 1) / unit + 1;
}

constexpr std::ptrdiff_t as_signed(std::size_t count) { return static_cast<std::ptrdiff_t>(count); }

constexpr std::size_t distance_of(std::ptrdiff_t offset) {
    return offset < 0 ? 0 - static_cast<std::size_t>(offset) : static_cast<std::size_t>(offset);
}

// The indices [begin, end).
struct index_range {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] constexpr std::size_t size() const { return end - begin; }
    [[nodiscard]] constexpr bool empty() const { return begin == end; }

    // Cuts off and returns up to `count` indices from the front.
    constexpr index_range take(std::size_t count) {
        const std::size_t first = begin;
        begin += smaller(count, size());
        return {first, begin};
    }
};

// The first index for which `holds` is false, if it is true for all before that.
template <class Predicate>
std::size_t first_not(index_range among, Predicate holds) {
    while (!among.empty()) {
        const std::size_t middle = among.begin + among.size() / 2;
        among =
            holds(middle) ? index_range{middle + 1, among.end} : index_range{among.begin, middle};
    }
    return among.begin;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
