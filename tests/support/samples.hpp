#pragma once

// Inputs, and the plain loops that results are compared with.

#include "support/catch.hpp"

#include <parscan/operators.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <ostream>
#include <random>
#include <span>
#include <vector>

// The indices [first, last]. Joining anything but neighbours in order spoils the result, so one
// comparison finds operands that were swapped, lost, repeated or invented.
struct interval {
    int first;
    int last;

    interval(int from, int to) : first(from), last(to) {}
    friend bool operator==(interval, interval) = default;
    friend std::ostream& operator<<(std::ostream& out, interval span) {
        return out << '[' << span.first << ", " << span.last << ']';
    }
};

struct join_neighbours {
    interval operator()(interval left, interval right) const {
        return left.last + 1 == right.first ? interval(left.first, right.last) : interval(-9, -9);
    }
};

inline std::vector<interval> unit_intervals(std::size_t size) {
    std::vector<interval> all;
    all.reserve(size);
    for (int index = 0; all.size() < size; ++index) all.emplace_back(index, index);
    return all;
}

// Mostly short, but often enough past the serial cut-off.
inline std::size_t random_size(std::mt19937_64& random) {
    const std::uint64_t kind = random() % 8;
    return random() % (kind < 3 ? 100 : kind < 7 ? 3000 : 150'000);
}

// Values on which `Op` stays interesting over a long input, and on which floating results are
// exact in any grouping.
template <class T, class Op = std::plus<>>
std::vector<T> random_values(std::mt19937_64& random, std::size_t size) {
    std::vector<T> values(size);
    std::int64_t drift = 0;
    for (T& value : values) {
        const std::uint64_t bits = random();
        const std::uint64_t rare_bit = bits % 16 == 0 ? std::uint64_t{1} << (bits >> 58) : 0;
        if constexpr (std::same_as<Op, parscan::minimum> || std::same_as<Op, parscan::maximum>) {
            drift += static_cast<std::int64_t>(bits % 7) - 3;
            value = static_cast<T>(drift + 60);
        } else if constexpr (std::floating_point<T>) {
            const int small = static_cast<int>(bits % 9) - 4;
            value =
                static_cast<T>(std::same_as<Op, std::multiplies<>> ? small < 0 ? -1 : 1 : small);
        } else if constexpr (std::same_as<Op, std::bit_and<>>) {
            value = static_cast<T>(~rare_bit);
        } else if constexpr (std::same_as<Op, std::bit_or<>>) {
            value = static_cast<T>(rare_bit);
        } else {
            value = static_cast<T>(std::same_as<Op, std::multiplies<>> ? bits | 1 : bits);
        }
    }
    return values;
}

// `Op` as the tests mean it, written without the library: integers wrap.
template <class T, class Op>
T plain_apply(const T& left, const T& right) {
    if constexpr (std::same_as<Op, parscan::minimum>) {
        return std::min(left, right);
    } else if constexpr (std::same_as<Op, parscan::maximum>) {
        return std::max(left, right);
    } else if constexpr (std::integral<T>) {
        return static_cast<T>(
            Op{}(static_cast<std::uint64_t>(left), static_cast<std::uint64_t>(right)));
    } else {
        return Op{}(left, right);
    }
}

template <class Op, class T>
std::vector<T> plain_inclusive_scan(std::vector<T> values) {
    for (std::size_t index = 1; index < values.size(); ++index) {
        values[index] = plain_apply<T, Op>(values[index - 1], values[index]);
    }
    return values;
}

// `init`, then each prefix with it: the exclusive scan and its total.
template <class Op, class T>
std::vector<T> plain_prefixes(std::vector<T> values, const T& init) {
    values.insert(values.begin(), init);
    return plain_inclusive_scan<Op>(std::move(values));
}

// Tells zeros apart, and takes all NaNs for one.
template <class Left, class Right>
bool same_value(const Left& left, const Right& right) {
    if constexpr (std::floating_point<Left>) {
        return std::isnan(left) ? std::isnan(right)
                                : left == right && std::signbit(left) == std::signbit(right);
    } else {
        return left == right;
    }
}

template <class Got, class Wanted>
void require_same(const Got& got, const Wanted& wanted) {
    REQUIRE(std::size(got) == std::size(wanted));
    const auto [mine, theirs] =
        std::mismatch(std::begin(got), std::end(got), std::begin(wanted),
                      [](const auto& left, const auto& right) { return same_value(left, right); });
    if (mine == std::end(got)) return;
    INFO("first difference at " << std::distance(std::begin(got), mine) << " of "
                                << std::size(got));
    CAPTURE(*mine, *theirs);
    FAIL();
}

// An array at a chosen distance from a cache line, with guard values on both sides.
template <class T>
class fenced {
public:
    fenced(std::span<const T> values, std::size_t misalignment, const T& guard)
        : guard_(guard), storage_(values.size() + misalignment + 3 * margin, guard) {
        const auto address = reinterpret_cast<std::uintptr_t>(storage_.data());
        const std::size_t first = margin + (64 - address % 64) / sizeof(T) + misalignment;
        inside_ = std::span(storage_).subspan(first, values.size());
        std::ranges::copy(values, inside_.begin());
    }

    [[nodiscard]] T* begin() const { return inside_.data(); }
    [[nodiscard]] T* end() const { return begin() + size(); }
    [[nodiscard]] std::size_t size() const { return inside_.size(); }

    [[nodiscard]] bool intact() const {
        const auto is_guard = [this](const T& value) { return value == guard_; };
        return std::all_of(begin() - margin, begin(), is_guard) &&
               std::all_of(end(), end() + margin, is_guard);
    }

private:
    static constexpr std::size_t margin = 65;

    T guard_;
    std::vector<T> storage_;
    std::span<T> inside_;
};
