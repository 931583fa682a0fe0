#pragma once

#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/reduce/kernel.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/scan/running_value.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/sort/passes.hpp>
#include <parscan/detail/sort/transposition.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

// The user's arrays ("home") and the spare ones. A range of records is in one or the other.
template <class Home, class Spare>
struct two_arrays {
    Home home;
    Spare spare;

    // Calls `use(from, to)`, where `from` has the records.
    template <class Use>
    auto with( // NOLINT(modernize-use-nodiscard): not every use has a result
        bool at_home, Use use) const {
        return at_home ? use(home, spare) : use(spare, home);
    }

    void bring_home(index_range range, bool at_home) const {
        if (!at_home) move_records(spare, range, home);
    }
};

// One pass of a radix sort. Its counts stay valid if other passes reorder the records first.
template <class Arrays, class Key>
class digit_pass {
public:
    digit_pass(const Arrays& arrays, index_range range, bool at_home, const digit<Key>& by)
        : arrays_(&arrays), range_(range), by_(by) {
        arrays.with(at_home,
                    [&](auto from, auto /*to*/) { count_digits(from, range, by, +table_.values); });
    }

    [[nodiscard]] std::size_t fullest_bucket() const {
        return dispatch<reduce_kernel<vector_maximum>>(array_source<std::uint32_t>{table_.values},
                                                       by_.buckets(), std::uint32_t{0});
    }

    // Moves the records to the other arrays.
    void run(bool& at_home) {
        std::uint32_t* const places = table_.values;
        scan_tile<vector_plus, mode::exclusive>(places, by_.buckets(), places,
                                                maybe<std::uint32_t>(0));
        arrays_->with(at_home, [&](auto from, auto to) {
            distribute<true>(from, range_, by_, to, range_.begin, places);
        });
        at_home = !at_home;
    }

private:
    scratch<std::uint32_t, most_buckets * sizeof(std::uint32_t)> table_;
    const Arrays* arrays_;
    index_range range_;
    digit<Key> by_;
};

// What the transposition kernel can sort.
template <class Records>
inline constexpr bool bare_integers = false;
template <std::integral Key>
inline constexpr bool bare_integers<records<Key*, no_values>> = sizeof(Key) >= 4;

// Sorts by only as many leading bits as it takes to tell nearly all the keys apart, lowest digit
// first. Leaves the records at home, and returns the lowest of those bits.
template <class Arrays, class Key>
PARSCAN_NOINLINE int sort_by_leading_bits(const Arrays& arrays, index_range range, bool at_home,
                                          const key_scale<Key>& scale) {
    const int size_bits = bit_length(range.size());
    const int top = bit_length(scale.varying());
    const int span = top - std::countr_zero(scale.varying());
    const int widest = std::min(size_bits + 1, tuning::most_digit_bits);
    const int leading_bits = span <= widest ? span : std::min(size_bits - 2, widest);
    const int middle = top - leading_bits;
    digit_pass leading(arrays, range, at_home, digit<Key>{scale, middle, leading_bits});

    if constexpr (bare_integers<decltype(arrays.home)>) {
        // Keys that are spread evenly are near their places after one digit.
        if (span > widest && can_transpose<Key>() &&
            range.size() >> leading_bits <= transposition_rounds / 2 &&
            leading.fullest_bucket() <= 2 * transposition_rounds) {
            leading.run(at_home);
            const Key* const keys = at_home ? arrays.home.keys : arrays.spare.keys;
            dispatch<transposition_kernel>(keys + range.begin, range.size(),
                                           arrays.home.keys + range.begin);
            return middle;
        }
    }
    const int passes =
        (std::min(span, size_bits + tuning::spare_sort_bits) - leading_bits + widest - 1) / widest;
    const int low = std::max(top - span, middle - passes * widest);
    for (std::uint64_t bits = (scale.varying() & ~(UINT64_MAX << middle)) >> low << low;
         bits != 0;) {
        // Digits may overlap.
        const digit<Key> by{
            scale, std::countr_zero(bits),
            std::max((middle - low + passes - 1) / passes, tuning::least_cached_digit_bits)};
        digit_pass(arrays, range, at_home, by).run(at_home);
        bits &= ~((by.buckets() - 1) << by.shift);
    }
    leading.run(at_home);
    arrays.bring_home(range, at_home);
    return low;
}

template <class Arrays>
void sort_in_cache(const Arrays& arrays, index_range range, bool at_home);

// Sorts by the leading bits, and then sorts each run of records that are equal in those bits.
template <class Arrays, class Key>
PARSCAN_NOINLINE void sort_in_cache(const Arrays& arrays, index_range range, bool at_home,
                                    const key_scale<Key>& scale) {
    const int low = sort_by_leading_bits(arrays, range, at_home, scale);
    if (low == std::countr_zero(scale.varying()) && !scale.inexact()) return;

    const auto home = arrays.home;
    for (std::size_t next = range.begin + 1;
         (next = first_fall(home.keys, {next, range.end})) != range.end;) {
        const auto leading = [&](std::size_t index) { return scale(home.key(index)) >> low; };
        const auto tied = leading(next);
        index_range run{next - 1, next + 1};
        while (run.begin > range.begin && leading(run.begin - 1) == tied) --run.begin;
        while (run.end < range.end && leading(run.end) == tied) ++run.end;
        sort_in_cache(arrays, run, true);
        next = run.end;
    }
}

// Sorts a range that fits in cache, on one thread, and leaves it at home.
template <class Arrays>
void sort_in_cache(const Arrays& arrays, index_range range, bool at_home) {
    if (range.size() <= tuning::insertion_sort_limit) {
        arrays.bring_home(range, at_home);
        return insertion_sort(arrays.home, range);
    }
    const auto keys = arrays.with(at_home, [&](auto from, auto /*to*/) {
        return gather_statistics(from.keys, {range.begin + 1, range.end});
    });
    if (keys.falls == 0) return arrays.bring_home(range, at_home);
    sort_in_cache(arrays, range, at_home, key_scale<value_of<decltype(arrays.home.keys)>>(keys));
}

} // namespace parscan::detail::inline PARSCAN_TARGET
