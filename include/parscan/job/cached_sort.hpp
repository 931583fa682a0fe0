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

constexpr int bit_length(std::uint64_t value) { return 64 - std::countl_zero(value); }

// Sorts by the given bits, lowest digit first, and returns whether the records end at home.
template <class Arrays>
PARSCAN_NOINLINE bool sort_by_digits(const Arrays& arrays, chunk part, bool at_home,
                                     std::uint64_t bits, int digit_bits) {
    scratch<std::uint32_t, digit::most_buckets * sizeof(std::uint32_t)> table;
    std::uint32_t* const places = table.values;
    while (bits != 0) {
        const digit by{std::countr_zero(bits), digit_bits};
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

// Sorts a stretch that fits in cache, on one thread, and leaves it at home. Only as many leading
// bits are sorted by as it takes to tell nearly all the keys apart; ties are then sorted in turn.
template <class Arrays>
void sort_in_cache(const Arrays& arrays, chunk part, bool at_home) {
    if (part.size() <= tuning::insertion_sort_limit) {
        arrays.bring_home(part, at_home);
        return insertion_sort(arrays.home, part);
    }
    const survey keys = arrays.with(at_home, [&](auto from, auto /*to*/) {
        return survey_keys(from, {part.begin + 1, part.end});
    });
    if (!keys.falls) return arrays.bring_home(part, at_home);

    const auto size_bits = static_cast<std::size_t>(bit_length(part.size()));
    const auto top = static_cast<std::size_t>(bit_length(keys.varying));
    const std::size_t span = top - static_cast<std::size_t>(std::countr_zero(keys.varying));
    const std::size_t widest = smaller(size_bits + 1, digit::most_bits);
    const std::size_t passes =
        divide_up(smaller(span, size_bits + tuning::spare_sort_bits), widest);
    const std::size_t sorted = smaller(span, passes * widest);
    const std::size_t low = top - sorted;
    at_home = sort_by_digits(arrays, part, at_home, keys.varying >> low << low,
                             static_cast<int>(divide_up(sorted, passes)));
    arrays.bring_home(part, at_home);
    if (sorted == span) return;

    const auto home = arrays.home;
    for (std::size_t next = part.begin + 1;
         (next = first_fall(home, {next, part.end})) != part.end;) {
        const auto ties = [&](std::size_t index) {
            return home.rank(index) >> low == home.rank(next) >> low;
        };
        chunk run{next - 1, next + 1};
        while (run.begin > part.begin && ties(run.begin - 1)) --run.begin;
        while (run.end < part.end && ties(run.end)) ++run.end;
        sort_in_cache(arrays, run, true);
        next = run.end;
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
