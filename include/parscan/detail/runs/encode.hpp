#pragma once

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/compaction/compress.hpp>
#include <parscan/detail/compaction/count.hpp>
#include <parscan/detail/compaction/entry.hpp>
#include <parscan/detail/compaction/masked_copier.hpp>
#include <parscan/detail/compaction/predicate_mask.hpp>
#include <parscan/detail/io/indexable.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// It looks back from as far as a run may reach, so among short runs it reads few elements.
template <class Count, class In>
void require_runs_fit(In first, std::size_t size) {
    const auto repeats = [&](std::size_t index) -> bool {
        return *detail::advanced(first, index - 1) == *detail::advanced(first, index);
    };
    for (std::size_t head = 0; size - head > most_in<Count>;) {
        std::size_t last = head + most_in<Count>;
        while (last != head && repeats(last)) --last;
        if (last == head)
            fail<std::overflow_error>("parscan: a run is too long for the type of counts");
        head = last;
    }
}

// The runs that have begun, and the first element of the latest.
struct runs_so_far {
    std::size_t count = 0;
    std::size_t head = 0;
};

// The places of a piece, for a bitmask to pick from.
struct piece_places {
    constexpr piece_places() {
        for (std::uint32_t place = 0; place < bitmask::capacity; ++place) of[place] = place;
    }

    std::uint32_t of[bitmask::capacity]{}; // NOLINT(*-c-arrays)
};

// Index i compares element i with the next. Where they differ, it writes the length of the run that
// ends and the value of the run that begins.
template <class In, class Values, class Counts>
struct encode_job {
    using aggregate = runs_so_far;

    input<std::equal_to<>, In, In> repeats;
    std::size_t size;
    Values values;
    Counts counts;

    [[nodiscard]] workload load() const {
        workload work = user_code_load<value_of<In>>(size);
        work.grain = 2 * work.per_worker;
        work.reduce_percent = tuning::reducing_percent;
        return work;
    }

    static aggregate combine(aggregate left, aggregate right) {
        return {left.count + right.count, right.count != 0 ? right.head : left.head};
    }

    aggregate reduce(index_range range) {
        return for_heads(range, {}, [](std::size_t, const bitmask&, const aggregate&) {});
    }

    aggregate scan(index_range range, const maybe<aggregate>& carry) {
        masked_copier<In, Values> heads_out(detail::advanced(values, (*carry).count), false);
        return for_heads(range, *carry,
                         [&](std::size_t first, const bitmask& heads, const aggregate& before) {
                             write_lengths(first, heads, before);
                             heads_out.append(detail::advanced(repeats.position(), first), heads);
                         });
    }

private:
    template <class Use>
    aggregate for_heads(index_range range, aggregate runs, Use use) {
        for (bitmask heads; !range.empty();) {
            const index_range piece = range.take(bitmask::capacity);
            evaluate_predicate<false>(repeats, piece, size, heads);
            if (heads.count == 0) continue;
            use(piece.begin + 1, heads, runs);
            runs = {runs.count + heads.count, piece.begin + heads.end()};
        }
        return runs;
    }

    void write_lengths(std::size_t first, const bitmask& heads, const aggregate& before) const {
        static constexpr piece_places places;
        scratch<std::uint32_t, sizeof places> starts;
        dispatch<compress_kernel>(+places.of, &heads, +starts.values);
        Counts out = detail::advanced(counts, before.count - 1);
        detail::write(out, first + starts.values[0] - before.head);
        visit_buffer(starts.values, heads.count - 1, [out](const std::uint32_t& start) mutable {
            detail::write(++out, (&start)[1] - start);
        });
    }
};

// Returns the number of runs.
template <class Policy, class InRange, class ValueRange, class CountRange>
std::size_t encode_runs(const Policy& given, InRange&& in, ValueRange& values, CountRange& counts) {
    const std::size_t size = detail::size_of(in);
    if (size == 0) return 0;
    auto first = detail::start_of(in);
    const input<std::equal_to<>, decltype(first), decltype(first)> repeats(
        {}, first, detail::advanced(first, 1));
    indexable value_out(detail::start_of(values));
    indexable count_out(detail::start_of(counts));
    auto heads = value_out.begin();
    auto lengths = count_out.begin();

    // `values` may follow the input. The runs are counted first only where their number matters.
    std::size_t runs = size;
    const auto against = [&runs](const auto& out, const auto& other, std::size_t count,
                                 std::size_t existing) {
        return worst_of(detail::footprints_of(other, existing), detail::footprints_of(out, 1),
                        [&](const footprint& one, const footprint& to) {
                            return overlap_of(one, {0, count}, to, {0, runs});
                        });
    };
    const auto clashes = [&] {
        return against(heads, first, size, size) == overlap::partial ||
               worse(against(lengths, first, size, size), against(lengths, heads, runs, 1)) !=
                   overlap::none;
    };
    const std::size_t room = detail::room_in(counts, detail::room_in(values, size));
    if (room < size || clashes()) {
        if (size > 1)
            runs -= detail::count_in_chunks<value_of<decltype(first)>>(detail::native(given),
                                                                       repeats, size - 1);
        if (room < runs)
            fail<std::length_error>("parscan: an output is shorter than the number of runs");
        if (clashes())
            fail<std::invalid_argument>("parscan: an output overlaps in or the other output");
    }
    const overlap shared =
        against(heads, first, size, size) == overlap::none ? overlap::none : overlap::trailing;

    if constexpr (check_copy<decltype(heads), decltype(first)>() &&
                  check_output<decltype(lengths), std::size_t>()) {
        detail::require_runs_fit<value_of<decltype(lengths)>>(first, size);
        detail::write(heads, *first);
        encode_job<decltype(first), decltype(heads), decltype(lengths)> work{repeats, size - 1,
                                                                             heads, lengths};
        constexpr bool splittable = splittable_output<decltype(detail::start_of(values))> &&
                                    splittable_output<decltype(detail::start_of(counts))>;
        const runs_so_far all = *detail::run_job(detail::policy_if<splittable>(given), work,
                                                 maybe<runs_so_far>({1, 0}), shared);

        detail::advance(lengths, all.count - 1);
        detail::write(lengths, size - all.head);
        runs = all.count;
    }
    return runs;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
