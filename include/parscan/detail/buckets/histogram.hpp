#pragma once

#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/compaction/predicate_mask.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/sort/passes.hpp>
#include <parscan/detail/sort/spare_array.hpp>
#include <parscan/detail/sort/tasks.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/heap_array.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// A key as the number of its bucket. A negative key becomes a very large number.
struct checked_key {
    std::size_t limit;

    [[nodiscard]] std::size_t buckets() const { return limit; }

    template <class Key>
    [[nodiscard]] PARSCAN_INLINE std::size_t of(const Key& key) const {
        const auto number = static_cast<std::uint64_t>(key); // NOLINT(*-signed-char-misuse)
        if (number >= limit) fail<std::out_of_range>("parscan: a key is negative or too large");
        return static_cast<std::size_t>(number);
    }
};

// The keys of a piece that differ from the next, and its last key. It prefetches as for `size`
// keys.
template <class Keys>
bitmask find_tails(Keys keys, index_range piece, std::size_t size) {
    input same_as_next(std::equal_to<>{}, keys, detail::advanced(keys, 1));
    bitmask tails;
    evaluate_predicate<false>(same_as_next, {piece.begin, piece.end - 1}, size, tails);
    tails.add(piece.size() - 1);
    return tails;
}

// Each worker counts in a table of its own. A `Counter` of one byte keeps a large table in a nearer
// cache, and each bin whose counter wraps round is then listed. One of four bytes is quicker to
// update, and has to hold any count.
template <class Counter>
class counter_tables {
public:
    counter_tables(std::size_t tables, std::size_t bins, std::size_t size)
        : size_(size), bins_(bins), copies_(copies_for(bins)),
          row_(bins + 2 * tuning::cache_line / sizeof(Counter)), counters_(tables * copies_ * row_),
          wrapped_bins_(wraps ? size / wrap + 1 : 1), wrapped_(tables) {}

    static std::size_t copies_for(std::size_t bins) {
        return bins <= tuning::most_copied_bins ? most_copies : 1;
    }

    template <class Keys>
    PARSCAN_NOINLINE void count(std::size_t table, Keys keys, index_range chunk) {
        Counter* const counters = counters_.data() + table * copies_ * row_;
        std::memset(counters, 0, copies_ * row_ * sizeof(Counter));
        wrapped_[table].begin = wrapped_[table].end = wraps ? chunk.begin / wrap : 0;
        std::size_t* list = wrapped_bins_.data() + wrapped_[table].begin;
        while (!chunk.empty()) {
            list = count_runs(keys, chunk, counters, list);
            const index_range next = chunk.take(tuning::keys_between_run_searches);
            list = copies_ == 1 ? count_each<1>(keys, next, counters, list)
                                : count_each<most_copies>(keys, next, counters, list);
        }
        wrapped_[table].end = static_cast<std::size_t>(list - wrapped_bins_.data());
    }

    // With `checked`, a count may be too large for its type.
    template <class Counts>
    void write(const sort_tasks& tasks, Counts counts, bool checked) const {
        using count = value_of<Counts>;
        constexpr const char* too_narrow = "parscan: a count does not fit the type of counts";
        tasks.for_chunks({0, bins_}, [&](std::size_t /*index*/, index_range rest) {
            for (scratch<std::uint32_t, tuning::piece_bytes> sums; !rest.empty();) {
                const index_range bins = rest.take(decltype(sums)::size);
                add_tables(bins, sums.values);
                for (std::size_t bin = 0; checked && bin < bins.size(); ++bin)
                    require_fit<count>(sums.values[bin], too_narrow);
                drain_buffer(sums.values, bins.size(), detail::advanced(counts, bins.begin));
            }
        });
        for (std::size_t table = 0; table < wrapped_.size(); ++table) {
            for (std::size_t next = wrapped_[table].begin; next < wrapped_[table].end; ++next) {
                Counts place = detail::advanced(counts, wrapped_bins_.data()[next]);
                const std::size_t total = static_cast<std::size_t>(*place) + wrap;
                require_fit<count>(total, too_narrow);
                detail::write(place, total);
            }
        }
    }

private:
    static constexpr bool wraps = sizeof(Counter) == 1;
    static constexpr std::size_t wrap = 256;
    static constexpr std::size_t most_copies = wraps ? 1 : 4;

    // Takes pieces from `rest` for as long as they have few runs, as ordered keys do. This and
    // `count_each` return the new end of `list`.
    template <class Keys>
    PARSCAN_NOINLINE std::size_t* count_runs(Keys keys, index_range& rest, Counter* counters,
                                             std::size_t* list) const {
        const checked_key by{bins_};
        while (!rest.empty()) {
            const index_range piece = index_range(rest).take(bitmask::capacity);
            const bitmask tails = find_tails(keys, piece, size_);
            if (tails.count > tuning::few_runs) break;
            tails.for_each([&, head = std::size_t{0}](std::size_t tail) mutable {
                const std::size_t bin =
                    by.of(value_of<Keys>(*detail::advanced(keys, piece.begin + tail)));
                std::size_t total = counters[bin] + tail + 1 - head;
                head = tail + 1;
                counters[bin] = static_cast<Counter>(total);
                for (; wraps && total >= wrap; total -= wrap) *list++ = bin;
            });
            rest.begin = piece.end;
        }
        return list;
    }

    // Neighbouring keys use different copies of a small table, so that equal keys need not wait for
    // each other.
    template <std::size_t Copies, class Keys>
    PARSCAN_NOINLINE std::size_t* count_each(Keys keys, index_range range, Counter* counters,
                                             std::size_t* list) const {

        constexpr std::size_t ahead = tuning::prefetch_bytes / sizeof(value_of<Keys>);
        for_digits(records<Keys, no_values>{keys, {}}, range, checked_key{bins_},
                   [=, row = row_, &list](std::size_t first, const auto& bins) {
                       prefetch_elements(keys, {first + ahead, first + ahead + 1});
                       PARSCAN_UNROLL
                       for (std::size_t next = 0; next < bins.size(); ++next) {
                           Counter* const copy = counters + next % Copies * row;
                           if (++copy[bins[next]] == 0 && wraps) [[unlikely]]
                               *list++ = bins[next];
                       }
                   });
        return list;
    }

    void add_tables(index_range bins, std::uint32_t* sums) const {
        std::memset(sums, 0, bins.size() * sizeof *sums);
        for (std::size_t row = 0; row < wrapped_.size() * copies_; ++row) {
            visit_buffer(sums, bins.size(),
                         [next = counters_.data() + row * row_ +
                                 bins.begin](std::uint32_t& sum) mutable { sum += *next++; });
        }
    }

    std::size_t size_;
    std::size_t bins_;
    std::size_t copies_;
    std::size_t row_; // its gap keeps workers out of each other's cache lines
    spare_array<Counter> counters_;
    spare_array<std::size_t> wrapped_bins_;
    heap_array<index_range> wrapped_; // each table's part of that list
};

template <class Policy, class Keys, class Counts>
void count_bins(const Policy& policy, Keys&& keys, Counts& counts) {
    const std::size_t size = detail::size_of(keys);
    const std::size_t bins = detail::size_of(counts);
    const auto first = detail::start_of(keys);
    auto out = detail::start_of(counts);
    detail::require_apart(out, bins, first, size, "parscan: counts overlaps keys");
    const sort_tasks tasks(policy, size + bins / 8, tuning::histogram_keys_per_worker);
    const auto count = [&]<class Counter>(Counter /*zero*/) {
        // The tables together are no larger than the keys, unless there is only one.
        const sort_tasks counting = tasks.on_at_most(
            size * sizeof(value_of<decltype(detail::start_of(keys))>) /
            (bins * counter_tables<Counter>::copies_for(bins) * sizeof(Counter) + 1));
        counter_tables<Counter> tables(counting.chunks(), bins, size);
        counting.for_chunks({0, size}, [&](std::size_t table, index_range chunk) {
            tables.count(table, first, chunk);
        });
        const std::size_t writers =
            splittable_output<decltype(out)> ? bins / tuning::histogram_keys_per_worker : 1;
        tables.write(tasks.on_at_most(writers), out, size > most_in<value_of<decltype(out)>>);
    };
    // Wide counters take longer to clear and to add up, which many keys repay.
    const bool wide =
        size <= UINT32_MAX && bins <= own_cache.bytes() / sizeof(std::uint32_t) &&
        bins <= larger(size / tuning::keys_per_wide_counter, tuning::most_copied_bins);
    wide ? count(std::uint32_t{0}) : count(std::uint8_t{0});
}

} // namespace parscan::detail::inline PARSCAN_TARGET
