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

// Each worker counts in a table of narrow counters, which stays in a nearer cache than the counts
// would, and lists each bin whose counter wraps round. Neighbouring keys use different `Copies` of
// a counter, so that equal keys need not wait for each other.
template <class Counter, std::size_t Copies>
class narrow_histogram {
public:
    narrow_histogram(std::size_t tables, std::size_t bins, std::size_t size)
        : size_(size), bins_(bins), pitch_(bins * Copies + 2 * tuning::cache_line),
          counters_(tables * pitch_), wrapped_bins_(size / wrap + 1), wrapped_(tables) {}

    template <class Keys>
    PARSCAN_NOINLINE void count(std::size_t table, Keys keys, index_range chunk) {
        Counter* const counters = counters_.data() + table * pitch_;
        std::memset(counters, 0, pitch_ * sizeof(Counter));
        std::size_t* const list = wrapped_bins_.data();
        std::size_t end = wrapped_[table].begin = chunk.begin / wrap;
        const records<Keys, no_values> data{keys, {}};
        const checked_key by{bins_};
        while (!chunk.empty()) {
            index_range piece = chunk.take(bitmask::capacity);
            prefetch_elements(keys, ahead_of<value_of<Keys>>(piece, size_));
            // Ordered keys are counted a run at a time.
            const std::size_t probe = piece.begin + smaller(piece.size() - 1, 8);
            if (data.key(piece.begin) == data.key(probe) &&
                data.key(probe) == data.key((piece.begin + probe) / 2)) {
                const bitmask tails = find_tails(keys, piece, 0);
                if (tails.count <= tuning::few_runs) {
                    tails.for_each([&, first = piece.begin](std::size_t tail) {
                        const std::size_t bin = by.of(data.key(piece.begin));
                        std::size_t total = counters[bin * Copies] +
                                            piece.take(first + tail + 1 - piece.begin).size();
                        counters[bin * Copies] = static_cast<Counter>(total);
                        for (; total >= wrap; total -= wrap) list[end++] = bin;
                    });
                }
            }
            for_digits(
                data, piece, by, [counters, list, &end](std::size_t /*first*/, const auto& bins) {
                    PARSCAN_UNROLL
                    for (std::size_t next = 0; next < bins.size(); ++next) {
                        if (++counters[bins[next] * Copies + next % Copies] == 0) [[unlikely]]
                            list[end++] = bins[next];
                    }
                });
        }
        wrapped_[table].end = end;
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
    static constexpr std::size_t wrap = std::size_t{1} << (8 * sizeof(Counter));

    void add_tables(index_range bins, std::uint32_t* sums) const {
        std::memset(sums, 0, bins.size() * sizeof *sums);
        for (std::size_t table = 0; table < wrapped_.size(); ++table) {
            const Counter* next = counters_.data() + table * pitch_ + bins.begin * Copies;
            visit_buffer(sums, bins.size(), [next](std::uint32_t& sum) mutable {
                PARSCAN_UNROLL
                for (std::size_t copy = 0; copy < Copies; ++copy) sum += *next++;
            });
        }
    }

    std::size_t size_;
    std::size_t bins_;
    std::size_t pitch_; // its gap keeps workers out of each other's cache lines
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
    const auto count = [&]<class Histogram>(std::type_identity<Histogram>, std::size_t bin_bytes) {
        // The tables together are no larger than the keys, unless there is only one.
        const sort_tasks counting = tasks.on_at_most(
            size * sizeof(value_of<decltype(detail::start_of(keys))>) / (bins * bin_bytes + 1));
        Histogram tables(counting.chunks(), bins, size);
        counting.for_chunks({0, size}, [&](std::size_t table, index_range chunk) {
            tables.count(table, first, chunk);
        });
        const std::size_t writers =
            splittable_output<decltype(out)> ? bins / tuning::histogram_keys_per_worker : 1;
        tables.write(tasks.on_at_most(writers), out, size > most_in<value_of<decltype(out)>>);
    };
    if (bins <= tuning::most_copied_bins) {
        count(std::type_identity<narrow_histogram<std::uint16_t, 4>>{}, 8);
    } else {
        count(std::type_identity<narrow_histogram<std::uint8_t, 1>>{}, 1);
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
