#pragma once

// The positions of the least and the greatest element.

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/io/source.hpp>
#include <parscan/detail/reduce/kernel.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/opaque.hpp>
#include <parscan/detail/simd/operators.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Which element to find. The standard's minmax_element finds the last of the greatest.
enum class extremes : std::uint8_t { least, greatest, both };

template <class Position>
struct extreme_positions {
    Position least;
    Position greatest;
};

// Compares the projections of two elements.
template <class Compare, class Projection>
struct projected_less {
    Compare compare;
    [[no_unique_address]] Projection projection;

    template <class Left, class Right>
    constexpr bool operator()(Left&& left, Right&& right) {
        return std::invoke(compare, std::invoke(projection, std::forward<Left>(left)),
                           std::invoke(projection, std::forward<Right>(right)));
    }
};

// Keeps the choice a branch, which is seldom taken. After a conditional move, each comparison would
// wait for the one before, and then for a load.
template <class In>
PARSCAN_INLINE constexpr void replace_best(In& best, const In& better) {
    if (!std::is_constant_evaluated()) keep_branch();
    best = better;
}

// Takes into `best` a candidate for each extreme that lies after it.
template <extremes Wanted, class In, class Less>
PARSCAN_INLINE constexpr void take_extremes(extreme_positions<In>& best, const In& least,
                                            const In& greatest, Less& less) {
    if (Wanted != extremes::greatest && less(*least, *best.least))
        detail::replace_best(best.least, least);
    if (Wanted == extremes::greatest && less(*best.greatest, *greatest))
        detail::replace_best(best.greatest, greatest);
    if (Wanted == extremes::both && !less(*greatest, *best.greatest))
        detail::replace_best(best.greatest, greatest);
}

template <extremes Wanted, class In, class Last, class Less>
constexpr extreme_positions<In> extremes_loop(extreme_positions<In> best, In first,
                                              const Last& last, Less& less) {
    for (; first != last; ++first) detail::take_extremes<Wanted>(best, first, first, less);
    return best;
}

// With any comparison.
template <extremes Wanted, class In, class Less>
class extremes_job {
public:
    using aggregate = extreme_positions<In>;

    extremes_job(In first, std::size_t size, Less less)
        : first_(std::move(first)), size_(size), less_(std::move(less)) {}

    [[nodiscard]] workload load() const { return user_code_load<value_of<In>>(size_); }

    // A NaN is never found less or greater, so it hides the rest of a chunk only if it starts one.
    aggregate reduce(index_range range) {
        if constexpr (std::floating_point<value_of<In>>) {
            while (range.size() > 1 && is_nan(value_of<In>(*at(range.begin)))) ++range.begin;
        }
        return scan({range.begin + 1, range.end}, aggregate{at(range.begin), at(range.begin)});
    }

    aggregate scan(index_range range, const maybe<aggregate>& carry) {
        return detail::extremes_loop<Wanted>(*carry, at(range.begin), at(range.end), less_);
    }

    aggregate combine(aggregate left, const aggregate& right) {
        detail::take_extremes<Wanted>(left, right.least, right.greatest, less_);
        return left;
    }

private:
    [[nodiscard]] In at(std::size_t index) const { return detail::advanced(first_, index); }

    In first_;
    std::size_t size_;
    Less less_;
};

// Passes over NaNs, as the serial loop does.
template <bool Greater>
struct vector_strict_extreme : vector_extreme<Greater> {
    template <class Pack>
    PARSCAN_INLINE static constexpr Pack combine(const Pack& best, const Pack& next) {
        return vector_extreme<Greater>::pick(next, best);
    }
};

// For an array of numbers: finds the extremes of each tile with vectors, and then looks for the
// element in one tile only. With `Reversed` the comparison is std::greater.
template <extremes Wanted, bool Reversed, vector_element T>
class vector_extremes_job {
public:
    struct found {
        T value;
        index_range among;
    };

    using aggregate = extreme_positions<found>;

    vector_extremes_job(const T* data, std::size_t size) : data_(data), size_(size) {}

    [[nodiscard]] workload load() const {
        return {.size = size_,
                .element_bytes = sizeof(T),
                .grain = tuning::tile_of<T>,
                .per_worker = tuning::reduce_bytes_per_worker / sizeof(T) /
                              (Wanted == extremes::both ? 2 : 1),
                .predictable = true};
    }

    [[nodiscard]] aggregate reduce(index_range range) const {
        aggregate best{{T{}, range}, {T{}, range}};
        if (Wanted != extremes::greatest)
            best.least.value = extreme_in<Reversed>(range, prefetch_distance<T>(size_));
        if (Wanted != extremes::least)
            best.greatest.value = extreme_in<!Reversed>(range, prefetch_distance<T>(size_));
        return best;
    }

    [[nodiscard]] aggregate scan(index_range range, const maybe<aggregate>& carry) const {
        return combine(*carry, reduce(range));
    }

    static aggregate combine(aggregate left, const aggregate& right) {
        if (less(right.least.value, left.least.value)) left.least = right.least;
        if (Wanted == extremes::both ? !less(right.greatest.value, left.greatest.value)
                                     : less(left.greatest.value, right.greatest.value))
            left.greatest = right.greatest;
        return left;
    }

    template <class Policy>
    extreme_positions<std::size_t> run(const Policy& policy) {
        if (is_nan(*data_)) return {};
        const found first{*data_, {0, 1}};
        const aggregate best =
            *detail::run_job<goal::reduction>(policy, *this, aggregate{first, first});
        return {Wanted == extremes::greatest ? 0 : index_of<Reversed, false>(best.least),
                Wanted == extremes::least ? 0 : index_of < !Reversed,
                Wanted == extremes::both > (best.greatest)};
    }

private:
    static bool less(T left, T right) { return Reversed ? right < left : left < right; }

    template <bool Greater>
    [[nodiscard]] T extreme_in(index_range range, std::size_t ahead) const {
        return dispatch<reduce_kernel<vector_strict_extreme<Greater>>>(
            array_source<T>{data_ + range.begin, ahead * sizeof(T)}, range.size(),
            vector_extreme<Greater>::template identity<T>());
    }

    // Halves the range while that pays. A range of NaNs seems to hold an infinity, so the search by
    // elements is not bounded by it.
    template <bool Greater, bool Last>
    [[nodiscard]] std::size_t index_of(found best) const {
        index_range range = best.among;
        while (range.size() > tuning::plain_loop_limit) {
            const index_range front = range.take(divide_up(range.size() / 2, 16) * 16);
            if ((extreme_in<Greater>(Last ? range : front, 0) == best.value) != Last) range = front;
        }
        std::size_t index = Last ? range.end - 1 : range.begin;
        while (data_[index] != best.value) index = Last ? index - 1 : index + 1;
        return index;
    }

    const T* data_;
    std::size_t size_;
};

template <class Compare, class T>
concept is_less = std::same_as<Compare, std::less<>> || std::same_as<Compare, std::less<T>> ||
                  std::same_as<Compare, std::ranges::less>;

template <class Compare, class T>
concept is_greater =
    std::same_as<Compare, std::greater<>> || std::same_as<Compare, std::greater<T>> ||
    std::same_as<Compare, std::ranges::greater>;

template <extremes Wanted, class Policy, class In, class Compare, class Projection>
PARSCAN_NOINLINE extreme_positions<In>
extremes_in_chunks(const Policy& policy, In first, std::size_t size,
                   projected_less<Compare, Projection>& less) {
    using value = value_of<In>;
    if constexpr (contiguous<In> && vector_element<value> &&
                  std::same_as<Projection, std::identity> &&
                  (is_less<Compare, value> || is_greater<Compare, value>)) {
        const auto best = vector_extremes_job<Wanted, is_greater<Compare, value>, value>(
                              std::to_address(first), size)
                              .run(policy);
        return {detail::advanced(first, best.least), detail::advanced(first, best.greatest)};
    } else if constexpr (std::copy_constructible<Compare> && std::copy_constructible<Projection>) {
        extremes_job<Wanted, In, projected_less<Compare, Projection>> work(first, size, less);
        return *detail::run_job<goal::reduction>(policy, work, extreme_positions<In>{first, first});
    } else {
        return detail::extremes_loop<Wanted>({first, first}, first, detail::advanced(first, size),
                                             less);
    }
}

// Both positions are `first` for no elements.
template <extremes Wanted, execution_policy Policy, class In, class Last, class Compare,
          class Projection = std::identity>
constexpr extreme_positions<In> find_extremes(const Policy& policy, In first, const Last& last,
                                              Compare compare, Projection projection = {}) {
    projected_less<Compare, Projection> less{std::move(compare), std::move(projection)};
    if (first == last) return {first, first};
    if constexpr (random_access<In> && requires { last - first; }) {
        const auto& how = detail::native(policy);
        const std::size_t size = detail::length(first, last);
        if (!takes_plain_loop(how, size, 2 * tuning::plain_loop_limit) &&
            !std::is_constant_evaluated())
            return detail::extremes_in_chunks<Wanted>(how, first, size, less);
    }
    In second = first;
    return detail::extremes_loop<Wanted>({first, first}, ++second, last, less);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
