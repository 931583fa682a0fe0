#pragma once

// A tile of a scan with any operator. It is cut into rows of consecutive elements, which are
// scanned side by side. Each call of the operator has neighbouring operands in their order, so it
// needs no identity and need not commute.

#include <parscan/detail/call/builtin.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/io/function.hpp>
#include <parscan/detail/rows/dispatch.hpp>
#include <parscan/detail/rows/kernel.hpp>
#include <parscan/detail/rows/open.hpp>
#include <parscan/detail/rows/range_check.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/members.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The standard's product of complex numbers checks each result for NaNs, which rules out vectors.
// A tile in which this one makes any is done again in order.
struct complex_product {
    template <complex_number T>
    PARSCAN_INLINE T operator()(const T& a, const T& b) const {
        return {a.real() * b.real() - a.imag() * b.imag(),
                a.real() * b.imag() + a.imag() * b.real()};
    }
};

template <class Value, class Op>
auto* operator_for_rows(Op& op) {
    if constexpr (complex_number<Value> && floating<Value> &&
                  (std::same_as<Op, std::multiplies<>> ||
                   std::same_as<Op, std::multiplies<Value>>)) {
        return &stateless<complex_product>;
    } else {
        return std::addressof(op);
    }
}

template <class Value, class Input>
using source_of = decltype(source_rows<Value>(std::declval<Input&>(), row_shape{}, nullptr));

template <class Value, class Out>
using sink_of =
    decltype(std::declval<row_writer<Value, Out>&>().sink({}, std::declval<unsigned char*&>()));

// The length of each row is a multiple of `Group`.
template <row_value Value, std::size_t Group>
struct row_tile {
    static constexpr std::size_t longest = tuning::row_bytes / sizeof(Value) / Group * Group;
    static constexpr std::size_t capacity = longest * row_count;

    row_tile() {} // NOLINT(*-member-init, *-use-equals-default): must not be zeroed

    static workload load(std::size_t size) {
        workload work = user_code_load<Value>(size);
        work.grain = capacity;
        work.least_size = 1;
        return work;
    }

    // As many of the elements as make whole rows, in an input of `size`.
    static row_shape shape_for(index_range elements, std::size_t size) {
        const std::size_t length = elements.size() / row_count / Group * Group;
        return {elements.begin, length, size * sizeof(Value) >= own_cache.bytes() ? capacity : 0};
    }

    template <class Source, class Op, class Segments = no_segments>
    void scan_rows(const Source& in, Op& op, const Segments* segments = nullptr) {
        const range_flags<Value> flags;
        dispatch_rows<scan_rows_kernel<Group>>(in, shape.length, +columns, true,
                                               operator_for_rows<Value>(op), segments);
        rejected = left_range(flags.raised(), +columns, shape.length);
    }

    [[nodiscard]] Value total_of(std::size_t row) const { return columns[shape.length - 1][row]; }

    template <class Op>
    PARSCAN_INLINE void take_total(Value& running, std::size_t row, Op& op) {
        const Value before = running;
        detail::accumulate(op, running, total_of(row));
        if (left_range(before, total_of(row), running)) rejected = true;
    }

    // Gives each row its carry, and returns the value after the last. Each row thus ends on the
    // very value that the next starts from, so a floating sum never falls.
    template <class Op>
    Value find_carries(const Value& carry, Op& op) {
        Value running = carry;
        for (std::size_t row = 0; row < row_count && !rejected; ++row) {
            carries.set(row, running);
            take_total(running, row, op);
        }
        return running;
    }

    template <mode Mode, bool HasInit = false, class Out, class Op, class Segments = no_segments>
    PARSCAN_NOINLINE void write(row_writer<Value, Out>& out, bool owns_next, Op& op,
                                const Segments* segments = nullptr) {
        // Fetching another worker's places would take them from its cache.
        if (!owns_next) shape.ahead = 0;
        out.write(shape, [&](const auto& sink) {
            dispatch_rows<finish_rows_kernel<Group, Mode, HasInit>>(
                sink, shape.length, +columns, &std::as_const(carries), operator_for_rows<Value>(op),
                segments);
        });
    }

    operands<column<Value>, longest> columns;
    column<Value> carries;
    row_shape shape;
    bool rejected; // it has to be done in order
};

} // namespace parscan::detail::inline PARSCAN_TARGET
