#pragma once

#include <parscan/detail/rows/tile.hpp>
#include <parscan/detail/rows/trial.hpp>
#include <parscan/detail/segmented/job.hpp>
#include <parscan/detail/segmented/results.hpp>
#include <parscan/detail/segmented/row_tails.hpp>
#include <parscan/detail/segmented/values.hpp>

#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Value, class Results>
struct row_results {
    static constexpr std::size_t group = 1;

    row_results(const Results& /*results*/, std::size_t /*size*/, bool /*apart*/) {}
};

template <class Value, mode Mode, class Out>
struct row_results<Value, running_values<Mode, Out>> : row_writer<Value, Out> {
    static constexpr std::size_t group = sink_of<Value, Out>::group;

    row_results(const running_values<Mode, Out>& results, std::size_t size, bool apart)
        : row_writer<Value, Out>(results.out, size, apart) {}
};

// A segmented job on small values with any operator. What fills no rows is left to its base.
template <bool HasInit, class Segments, class Value, class Input, class Op, class Results>
class segmented_rows_job
    : segmented_job<Segments, generic_segment_values<Value, Input, Op>, Results> {
    using base = segmented_job<Segments, generic_segment_values<Value, Input, Op>, Results>;
    using base::segments_;
    using base::values_;
    using rows = row_tile<Value, group_of<source_of<Value, Input>, row_results<Value, Results>>>;

public:
    using typename base::aggregate;

    struct memo : rows {
        memo() {} // NOLINT(*-member-init, *-use-equals-default): must not be zeroed

        row_tails<Value, rows::longest> tails;
        row_segments<Value> segments;
        segment_range whole;
        segment_range rest; // after the rows
        std::size_t ended_before;
        std::size_t ended_in_rows;
    };

    static constexpr std::size_t passes = Results::reduces ? 1 : 2;

    segmented_rows_job(const base& folding, bool apart)
        : base(folding), out_(this->results_, this->size_, apart) {}

    [[nodiscard]] workload load() const { return rows::load(this->size_); }

    PARSCAN_NOINLINE void start(index_range range, memo& tile) {
        tile.rest = tile.whole = segments_.locate(range);
        tile.shape = rows::shape_for(tile.whole.elements, this->size_);
        tile.ended_in_rows = 0;
        for (bitmask* tails = tile.tails.pieces; tile.rest.elements.begin != tile.shape.end();
             ++tails) {
            const index_range next = tile.rest.elements.take(
                smaller(bitmask::capacity, tile.shape.end() - tile.rest.elements.begin));
            segments_.find_tails(next, tile.rest, true, *tails = {});
            tile.ended_in_rows += tails->count;
        }
        tile.rejected =
            tile.ended_in_rows + 1 >= tile.shape.size(); // there may be nothing to combine
        if (tile.rejected) return;
        tile.tails.find_rows(tile.shape.length, tile.ended_in_rows);
        tile.segments.tails = tile.tails.steps;
        tile.segments.busy_steps = tile.tails.busy_steps;
        std::size_t neighbours = 0;
        while (tile.tails[neighbours]) ++neighbours;
        set_spare(tile, element(tile.shape.first + neighbours),
                  element(tile.shape.first + neighbours + 1));
        row_buffer buffer;
        tile.scan_rows(source_rows<Value>(values_.elements(), tile.shape, buffer.values),
                       values_.op(), &tile.segments);
    }

    aggregate chain(index_range /*range*/, const aggregate& carry, memo& tile) {
        const maybe<Value> open =
            tile.rejected ? maybe<Value>() : find_carries(maybe_as<Value>(carry.open), tile);
        tile.ended_before = carry.ended;
        if (tile.rejected) return in_order(tile.whole, carry);
        return in_order(
            tile.rest, {maybe_as<partial_of<Value>>(open), true, carry.ended + tile.ended_in_rows});
    }

    void finish(index_range /*range*/, memo& tile, [[maybe_unused]] bool owns_next) {
        if (tile.rejected) return;
        if constexpr (Results::reduces) {
            write_totals(tile);
        } else {
            tile.template write<Results::scan_mode, HasInit>(out_, owns_next, values_.op(),
                                                             &tile.segments);
        }
    }

    PARSCAN_NOINLINE void trial(index_range range, bool in_rows) {
        memo tile;
        if (in_rows) return start(range, tile);
        auto now = values_.open({}, false);
        unused_totals totals;
        bitmask tails;
        for (segment_range rest = segments_.locate(range); !rest.elements.empty();) {
            const piece next{rest.elements.take(bitmask::capacity)};
            segments_.find_tails({next.begin, next.end}, rest, true, tails);
            values_.reduce(now, next, tails, totals);
        }
        keep(&now);
    }

private:
    struct unused_totals {
        static void put(const Value* totals, std::size_t /*count*/) { keep(totals); }
    };

    // What the sinks of a reduction take their totals from.
    struct tile_totals {
        using value = Value;
        using state = std::size_t; // the row that has been reached

        const memo& tile;
        const maybe<Value>& init;
        Op& op;

        template <class Totals>
        void reduce(state& row, piece range, const bitmask& tails, Totals& totals) {
            scratch<unsigned char, tuning::piece_bytes> buffer;
            auto* const kept = reinterpret_cast<Value*>(buffer.values);
            std::size_t count = 0;
            tails.for_each([&](std::size_t tail) {
                const std::size_t index = range.begin - tile.shape.first + tail;
                while (index >= (row + 1) * tile.shape.length) ++row;
                kept[count++] = total_at(row, index - row * tile.shape.length);
                if (count == tuning::piece_bytes / sizeof(Value))
                    totals.put(kept, std::exchange(count, 0));
            });
            if (count != 0) totals.put(kept, count);
        }

        Value total_at(std::size_t row, std::size_t step) {
            const bool carried =
                step == tile.tails.first[row] && tile.segments.without_carry.lanes[row] == 0;
            if (!carried && !HasInit) return tile.columns[step][row];
            Value left = carried ? tile.carries[row] : *init;
            return detail::combined(op, left, tile.columns[step][row]);
        }
    };

    Value element(std::size_t index) {
        return detail::cast<Value>(*values_.elements().from(index));
    }

    static void set_spare(memo& tile, const Value& left, const Value& right) {
        for (std::size_t row = 0; row < row_count; ++row) {
            tile.segments.spare_left.set(row, left);
            tile.segments.spare_right.set(row, right);
        }
    }

    // Returns the value of the segment that is open after the last row.
    maybe<Value> find_carries(maybe<Value> running, memo& tile) {
        const std::size_t length = tile.shape.length;
        std::size_t longest = 0; // the row that needs its carry for most steps
        tile.segments.steps_with_carry = 0;
        for (std::size_t row = 0; row < row_count; ++row) {
            const Value total = tile.total_of(row);
            tile.carries.set(row, running ? *running : total);
            tile.segments.without_carry.lanes[row] = running ? 0 : 1;
            if (running && tile.tails.first[row] >= tile.segments.steps_with_carry) {
                tile.segments.steps_with_carry = tile.tails.first[row] + 1;
                longest = row;
            }
            if (tile.tails.first[row] != length) running = values_.init();
            if (tile.tails[(row + 1) * length - 1]) continue;
            if (running)
                tile.take_total(*running, row, values_.op());
            else
                running = total;
        }
        if (!Results::reduces)
            set_spare(tile, HasInit ? *values_.init() : tile.carries[longest],
                      tile.columns[0][longest]);
        return running;
    }

    PARSCAN_NOINLINE aggregate in_order(const segment_range& place, const aggregate& carry) {
        return place.elements.empty() && place.segments.empty()
                   ? carry
                   : this->write_results(place, carry, true, false);
    }

    PARSCAN_NOINLINE void write_totals(const memo& tile) {
        segment_range rest{{tile.shape.first, tile.shape.end()},
                           {tile.whole.segments.begin, tile.rest.segments.begin}};
        typename Results::template sink<tile_totals> sink(this->results_, rest, tile.ended_before);
        tile_totals totals{tile, values_.init(), values_.op()};
        std::size_t row = 0;
        for (const bitmask* tails = tile.tails.pieces; !rest.elements.empty(); ++tails)
            sink.take(totals, row, {rest.elements.take(bitmask::capacity)}, *tails);
        sink.close();
    }

    row_results<Value, Results> out_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
