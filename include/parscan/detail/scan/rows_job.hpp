#pragma once

#include <parscan/detail/io/input.hpp>
#include <parscan/detail/rows/tile.hpp>
#include <parscan/detail/rows/trial.hpp>
#include <parscan/detail/scan/loop.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/support/maybe.hpp>

#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The scan of small values with any operator.
template <mode Mode, class Value, class Input, class Out, class Op>
class rows_scan_job {
public:
    static constexpr std::size_t group = group_of<source_of<Value, Input>, sink_of<Value, Out>>;

    using aggregate = Value;
    using memo = row_tile<Value, group>;

    rows_scan_job(Input in, std::size_t size, Out out, Op op, bool apart)
        : in_(std::move(in)), size_(size), out_(std::move(out), size, apart), op_(std::move(op)) {}

    // Without a seed, the first elements make one. They are a whole group, which keeps rows
    // aligned.
    Value first_carry(maybe<Value> seed) {
        if (seed) return *seed;
        first_ = group;
        return in_order({0, first_}, {});
    }

    [[nodiscard]] workload load() const { return memo::load(size_ - first_); }

    PARSCAN_NOINLINE void start(index_range range, memo& tile) {
        tile.shape = shape_for(range);
        tile.rejected = tile.shape.length == 0;
        row_buffer buffer;
        if (!tile.rejected) tile.scan_rows(source_rows<Value>(in_, tile.shape, buffer.values), op_);
    }

    Value chain(index_range range, const Value& carry, memo& tile) {
        const Value running = tile.find_carries(carry, op_);
        if (tile.rejected) return in_order({first_ + range.begin, first_ + range.end}, carry);
        return after_rows(range, running, tile);
    }

    void finish(index_range /*range*/, memo& tile, bool owns_next) {
        if (!tile.rejected) tile.template write<Mode>(out_, owns_next, op_);
    }

    static constexpr std::size_t passes = 2;

    PARSCAN_NOINLINE void trial(index_range range, bool in_rows) {
        memo tile;
        if (in_rows) return start(range, tile);
        auto* const results = reinterpret_cast<Value*>(tile.columns);
        detail::scan_loop<mode::inclusive>(in_.from(range.begin), in_.stop_at(range.end), results,
                                           maybe<Value>(), op_);
        keep(results);
    }

protected:
    [[nodiscard]] row_shape shape_for(index_range range) const {
        return memo::shape_for({first_ + range.begin, first_ + range.end}, size_);
    }

    // Elements that fill no rows are left only in the last tile, for which no other waits.
    Value after_rows(index_range range, const Value& running, const memo& tile) {
        if (tile.shape.size() == range.size()) return running;
        return in_order({tile.shape.end(), first_ + range.end}, running);
    }

    PARSCAN_NOINLINE Value in_order(index_range range, maybe<Value> carry) {
        return *detail::scan_loop<Mode>(in_.from(range.begin), in_.stop_at(range.end),
                                        detail::advanced(out_.position(), range.begin),
                                        std::move(carry), op_)
                    .total;
    }

    Input in_;
    std::size_t size_;
    row_writer<Value, Out> out_;
    Op op_;
    std::size_t first_ = 0;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
