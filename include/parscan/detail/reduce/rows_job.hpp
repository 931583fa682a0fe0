#pragma once

#include <parscan/detail/rows/tile.hpp>
#include <parscan/detail/rows/trial.hpp>
#include <parscan/detail/scan/generic_job.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

// The reduction of small values with any operator.
template <class Value, class Input, class Op>
class rows_reduce_job : public generic_reduce_job<Value, Input, Op> {
    using base = generic_reduce_job<Value, Input, Op>;
    using base::in_;
    using base::op_;

    static constexpr std::size_t group = source_of<Value, Input>::group;

    using tile = row_tile<Value, group>;

public:
    using typename base::aggregate;

    static constexpr std::size_t passes = 1;

    using base::base;

    template <class Policy>
    void choose_way(const Policy& policy) {
        in_rows_ = rows_pay<Value>(policy, *this);
    }

    PARSCAN_NOINLINE void trial(index_range range, bool in_rows) {
        const aggregate total = in_rows ? reduce(range) : base::reduce(range);
        keep(&total);
    }

    [[nodiscard]] workload load() const {
        workload work = in_rows_ ? tile::load(this->size_) : base::load();
        work.fixed_grouping = work.fixed_grouping || in_rows_;
        return work;
    }

    aggregate reduce(index_range range) {
        const row_shape shape = tile::shape_for(range, this->size_);
        if (!in_rows_ || shape.length == 0) return base::reduce(range);
        const range_flags<Value> flags;
        const column<Value> totals = row_totals(shape);
        Value running = totals[0];
        for (std::size_t row = 1; row < row_count; ++row)
            detail::accumulate(op_, running, totals[row]);
        if (shape.end() != range.end) running = this->fold({shape.end(), range.end}, running, op_);
        return left_range(flags.raised(), totals, running) ? base::reduce(range)
                                                           : aggregate(running);
    }

private:
    PARSCAN_NOINLINE column<Value> row_totals(const row_shape& shape) {
        row_buffer buffer;
        operands<column<Value>, group> columns;
        dispatch_rows<scan_rows_kernel<group>>(
            source_rows<Value>(in_, shape, buffer.values), shape.length, +columns, false,
            operator_for_rows<Value>(op_), static_cast<const no_segments*>(nullptr));
        return columns[group - 1];
    }

    static bool left_range(int flags, const column<Value>& totals, const Value& total) {
        // The product of complex numbers in rows does not recover from infinities.
        if constexpr (complex_number<Value> && floating<Value>) {
            if (is_huge(total)) return true;
        }
        if (flags == 0) return false;
        operands<column<Value>, 2> all{totals, totals};
        all[1].set(0, total);
        return detail::left_range(flags, +all, 2);
    }

    bool in_rows_ = true; // or else each chunk is a left fold
};

} // namespace parscan::detail::inline PARSCAN_TARGET
