#pragma once

#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/io/reader.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/segmented/boundaries.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// A way to say where segments end. Its work comes in units, which `locate` turns into elements and
// segments. `find_tails` sets the bits of the tails in a piece: the elements that end a segment.
// `find_last_tails` does so for the last piece that has any, and drops the pieces before it.
template <class Segments>
concept segment_boundaries = requires(Segments& segments, index_range range, segment_range& rest,
                                      bitmask& tails, std::size_t piece_size, bool peek) {
    { segments.size() } -> std::same_as<std::size_t>;
    { segments.most_segments() } -> std::same_as<std::size_t>;
    { segments.locate(range) } -> std::same_as<segment_range>;
    segments.find_tails(range, rest, peek, tails);
    segments.find_last_tails(rest, piece_size, tails);
};

// The arithmetic on the pieces. A `state` is opened from a carry, and the job's results scan or
// reduce with it. A `reduction` has no carry, and keeps only the segment that is open at the end.
template <class Values>
concept segment_values =
    requires(Values& values, typename Values::partial total, typename Values::state& now,
             typename Values::reduction& alone, piece range, const bitmask& tails, bool apart) {
        { values.combine(total, total) } -> std::same_as<typename Values::partial>;
        { values.open(total, apart) } -> std::same_as<typename Values::state>;
        { values.close(now) } -> std::same_as<maybe<typename Values::partial>>;
        values.template take_in<true>(alone, range, tails);
        values.close(alone);
    };

template <class Value>
struct segment_aggregate {
    maybe<Value> open;      // the value of the segment that is open at the end
    bool restarted = false; // whether that segment began within
    std::size_t ended = 0;  // the segments that ended; exact only where `counts_runs`
};

// Every scan and reduction over segments: a way to find them, their arithmetic, and their results.
// It must be run with a seed.
template <segment_boundaries Segments, segment_values Values, class Results>
class segmented_job {
public:
    using aggregate = segment_aggregate<typename Values::partial>;

    static constexpr bool folds_from_carry = Values::folds_from_carry;

    // With `regroups`, a left fold is grouped as it would be on any number of workers.
    segmented_job(Segments segments, Values values, Results results, bool regroups)
        : segments_(std::move(segments)), values_(std::move(values)), results_(std::move(results)),
          size_(segments_.size()), regroups_(regroups) {}

    [[nodiscard]] workload load() const {
        workload work = Values::load(size_);
        work.fixed_grouping = Values::rounds || (folds_from_carry && regroups_);
        // There is little to interleave, but reducing is so quick that no chunk should wait for its
        // carry.
        work.defers_finish = true;
        if (segments_.most_segments() >= tuning::many_segments) {
            work.reduce_percent =
                Results::counts_runs ? tuning::counting_runs_percent : tuning::last_segment_percent;
        }
        return work;
    }

    aggregate combine(aggregate left, aggregate right) {
        right.ended += left.ended;
        if (right.restarted) return right;
        right.restarted = left.restarted;
        if (left.open && right.open) {
            right.open = values_.combine(std::move(*left.open), std::move(*right.open));
        } else if (left.open) {
            right.open = std::move(left.open);
        }
        return right;
    }

    static bool usable(const aggregate& total)
        requires(Values::template checked<Results::reduces>)
    {
        return !total.open || Values::usable(*total.open);
    }

    // No value before the piece with the last tail can matter.
    aggregate reduce(index_range range) {
        segment_range rest = segments_.locate(range);
        bitmask tails;
        segments_.find_last_tails(rest, Values::piece_size, tails);
        aggregate total{{}, tails.count != 0, tails.count};
        if constexpr (Results::counts_runs) {
            bitmask earlier;
            for (index_range before{range.begin, rest.elements.begin}; !before.empty();
                 total.ended += earlier.count) {
                segments_.find_tails(before.take(Values::piece_size), rest, true, earlier);
            }
        }
        typename Values::reduction now;
        for (; !rest.elements.empty(); tails = {}) {
            values_.template take_in<Results::reduces>(now, next_piece(rest.elements), tails);
        }
        total.open = values_.close(now);
        return total;
    }

    aggregate scan(index_range range, const maybe<aggregate>& carry) {
        return write_results(segments_.locate(range), *carry, true, false);
    }

    // If no segment ends in the range, its last result has to be its carry combined with its
    // aggregate.
    void finish(index_range range, const maybe<aggregate>& carry, const aggregate& prefix) {
        write_results(segments_.locate(range), *carry, Results::reduces,
                      prefix.ended == (*carry).ended);
    }

protected:
    piece next_piece(index_range& elements) const {
        return {elements.take(Values::piece_size),
                prefetch_distance<typename Values::value>(size_)};
    }

    // The prefix that this returns is right only with `peek`, which finds the last element's tail.
    aggregate write_results(segment_range rest, const aggregate& carry, bool peek, bool apart) {
        typename Results::template sink<Values> sink(results_, rest, carry.ended);
        auto now = values_.open(carry.open, apart);
        std::size_t ended = carry.ended;
        for (bitmask tails; !rest.elements.empty(); ended += tails.count) {
            const piece elements = next_piece(rest.elements);
            segments_.find_tails({elements.begin, elements.end}, rest,
                                 peek || !rest.elements.empty(), tails);
            sink.take(values_, now, elements, tails);
        }
        sink.close();
        return {values_.close(now), true, ended};
    }

    Segments segments_;
    Values values_;
    Results results_;
    std::size_t size_;
    bool regroups_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
