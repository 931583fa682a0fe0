#pragma once

#include <parscan/kernel/arithmetic.hpp>
#include <parscan/kernel/mode.hpp>
#include <parscan/kernel/radix.hpp>
#include <parscan/kernel/staging.hpp>
#include <parscan/kernel/vector_scan.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/maybe.hpp>
#include <parscan/support/tuning.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

// The user's arrays and the spare ones. A stretch of records is in one or the other.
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

    void bring_home(chunk part, bool at_home) const {
        if (!at_home) move_records(spare, part, home);
    }
};

// Sorts by the given bits of each measure, lowest digit first, and returns whether the records end
// at home.
template <class Arrays, class Key>
PARSCAN_NOINLINE bool sort_by_digits(const Arrays& arrays, chunk part, bool at_home,
                                     const ruler<Key>& scale, std::uint64_t bits, int digit_bits) {
    scratch<std::uint32_t, most_buckets * sizeof(std::uint32_t)> table;
    std::uint32_t* const places = table.values;
    while (bits != 0) {
        const digit<Key> by{scale, std::countr_zero(bits), digit_bits};
        arrays.with(at_home, [&](auto from, auto to) {
            count_digits(from, part, by, places);
            scan_tile<builtin::plus, mode::exclusive>(places, by.buckets(), places,
                                                      maybe<std::uint32_t>(0));
            distribute<true>(from, part, by, to, part.begin, places);
        });
        at_home = !at_home;
        bits &= ~((by.buckets() - 1) << by.shift);
    }
    return at_home;
}

template <class Arrays>
void sort_in_cache(const Arrays& arrays, chunk part, bool at_home);

// Only as many leading bits are sorted by as it takes to tell nearly all the keys apart; ties are
// then sorted in turn.
template <class Arrays, class Key>
void sort_in_cache(const Arrays& arrays, chunk part, bool at_home, const ruler<Key>& scale) {
    const auto size_bits = static_cast<std::size_t>(bit_length(part.size()));
    const auto top = static_cast<std::size_t>(bit_length(scale.varying()));
    const std::size_t span = top - static_cast<std::size_t>(std::countr_zero(scale.varying()));
    const std::size_t widest = smaller(size_bits + 1, most_digit_bits);
    const std::size_t passes =
        divide_up(smaller(span, size_bits + tuning::spare_sort_bits), widest);
    const std::size_t sorted = smaller(span, passes * widest);
    const std::size_t low = top - sorted;
    at_home = sort_by_digits(arrays, part, at_home, scale, scale.varying() >> low << low,
                             static_cast<int>(divide_up(sorted, passes)));
    arrays.bring_home(part, at_home);
    if (sorted == span && !scale.linear()) return;

    const auto home = arrays.home;
    for (std::size_t next = part.begin + 1;
         (next = first_fall(home.keys, {next, part.end})) != part.end;) {
        const auto leading = [&](std::size_t index) { return scale(home.key(index)) >> low; };
        const auto tied = leading(next);
        chunk run{next - 1, next + 1};
        while (run.begin > part.begin && leading(run.begin - 1) == tied) --run.begin;
        while (run.end < part.end && leading(run.end) == tied) ++run.end;
        sort_in_cache(arrays, run, true);
        next = run.end;
    }
}

// Sorts a stretch that fits in cache, on one thread, and leaves it at home.
template <class Arrays>
void sort_in_cache(const Arrays& arrays, chunk part, bool at_home) {
    if (part.size() <= tuning::insertion_sort_limit) {
        arrays.bring_home(part, at_home);
        return insertion_sort(arrays.home, part);
    }
    const auto keys = arrays.with(at_home, [&](auto from, auto /*to*/) {
        return survey_keys(from.keys, {part.begin + 1, part.end});
    });
    if (keys.falls == 0) return arrays.bring_home(part, at_home);
    sort_in_cache(arrays, part, at_home, ruler<value_of<decltype(arrays.home.keys)>>(keys));
}

} // namespace parscan::detail::inline PARSCAN_TARGET
