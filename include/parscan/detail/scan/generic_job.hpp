#pragma once

// Reductions and scans for any type and operator.

#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/input.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/scan/bounded.hpp>
#include <parscan/detail/scan/loop.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/members.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Value, class Input, class Op>
class generic_reduce_job {
public:
    using aggregate = partial_of<Value>;

    static constexpr bool folds_from_carry = may_round<Value> || row_value<Value>;

    generic_reduce_job(Input in, std::size_t size, Op op)
        : in_(std::move(in)), size_(size), op_(std::move(op)) {}

    [[nodiscard]] workload load() const {
        workload work = user_code_load<Value>(size_);
        work.fixed_grouping = may_round<Value>;
        return work;
    }

    static bool usable(const aggregate& total)
        requires floating<Value>
    {
        return total.in_range();
    }

    aggregate reduce(index_range range) {
        auto&& op = on_partials<Value>(op_);
        return fold({range.begin + 1, range.end}, static_cast<aggregate>(*in_.from(range.begin)),
                    op);
    }

    aggregate scan(index_range range, maybe<aggregate> carry) {
        if (!carry) return reduce(range);
        return aggregate(fold(range, static_cast<Value>(std::move(*carry)), op_));
    }

    aggregate combine(aggregate left, aggregate right) {
        auto&& op = on_partials<Value>(op_);
        return detail::combined(op, left, std::move(right));
    }

protected:
    // Inlined into a larger function, a loop's running value is apt to be kept in memory.
    template <class Running, class Function>
    PARSCAN_NOINLINE Running fold(index_range range, Running start, Function& op) {
        return detail::fold(in_.from(range.begin), in_.stop_at(range.end), std::move(start), op);
    }

    Input in_;
    std::size_t size_;
    Op op_;
};

// Whether local scans can wait in the output for their carry.
template <class Out, class Value>
concept keeps_values = std::same_as<reference_of<Out>, Value&>;

// Most chunks are reduced and later scanned from their carry, which writes least. Others are
// scanned alone, and each value is later combined with the carry. That reads each element once, and
// keeps a floating sum from falling at the chunk's edge.
template <mode Mode, class Value, class Input, class Out, class Op>
class generic_scan_job : public generic_reduce_job<Value, Input, Op> {
    using base = generic_reduce_job<Value, Input, Op>;
    using base::in_;
    using base::op_;

    static constexpr bool scans_alone = std::floating_point<Value> || !Input::readable_twice;

public:
    using typename base::aggregate;

    // A floating chunk that is rejected is scanned again, so it must not overwrite its input first.
    generic_scan_job(Input in, std::size_t size, Out out, Op op, bool in_place)
        : base(std::move(in), size, std::move(op)), out_(std::move(out)),
          waits_in_output_(!in_place || !Input::readable_twice) {}

    aggregate reduce(index_range range) {
        if constexpr (scans_alone && keeps_values<Out, Value>) {
            if (waits_in_output_) {
                maybe<aggregate> first;
                if constexpr (Mode == mode::exclusive)
                    first.emplace(static_cast<aggregate>(*in_.from(range.begin++)));
                auto&& op = on_partials<Value>(op_);
                return *scan_from(range, std::move(first), op);
            }
        }
        return base::reduce(range);
    }

    aggregate scan(index_range range, maybe<aggregate> carry) {
        return aggregate(std::move(*scan_from(range, maybe_as<Value>(std::move(carry)), op_)));
    }

    // The last value is not combined again: at grain 1, the network's own results are the output.
    void finish(index_range range, const maybe<aggregate>& carry, const aggregate& prefix) {
        Out last = detail::advanced(out_, range.end - 1);
        if constexpr (scans_alone && keeps_values<Out, Value>) {
            if (waits_in_output_) {
                if (carry) combine_on_left(*carry, range);
                if constexpr (Mode == mode::inclusive) *last = Value(prefix);
                return;
            }
        }
        maybe<Value> before_last = scan_after(maybe_as<Value>(carry), {range.begin, range.end - 1});
        detail::write(last, Mode == mode::inclusive ? Value(prefix) : std::move(*before_last));
    }

private:
    template <class Running, class Function>
    PARSCAN_NOINLINE maybe<Running> scan_from(index_range range, maybe<Running> carry,
                                              Function& op) {
        return detail::scan_loop<Mode>(in_.from(range.begin), in_.stop_at(range.end),
                                       detail::advanced(out_, range.begin), std::move(carry), op)
            .total;
    }

    maybe<Value> scan_after(maybe<Value> carry, index_range range) {
        if constexpr (std::floating_point<Value>) {
            if (carry && !range.empty()) {
                maybe<Value> alone;
                auto in = in_.from(range.begin);
                for (Out out = detail::advanced(out_, range.begin); !range.take(1).empty();
                     ++in, static_cast<void>(++out)) {
                    detail::step_after_carry<Mode>(*carry, alone, in, out, op_);
                }
                return Mode == mode::inclusive ? carry : detail::combined(op_, *carry, *alone);
            }
        }
        return scan_from(range, std::move(carry), op_);
    }

    void combine_on_left(const Value& carry, index_range range) {
        Out out = detail::advanced(out_, range.begin);
        if constexpr (Mode == mode::exclusive) {
            *out = carry;
            ++out;
        }
        for (std::size_t left = range.size() - 1; left > 0; --left, static_cast<void>(++out)) {
            Value operand = carry;
            *out = detail::combined(op_, operand, std::move(*out));
        }
    }

    Out out_;
    bool waits_in_output_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
