#pragma once

// The two passes over the rows of a tile. The first scans each row alone, and the second combines
// each value with its row's carry.

#include <parscan/detail/rows/access.hpp>
#include <parscan/detail/rows/apply.hpp>
#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <cstddef>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

struct no_segments {};

// Where segments end within rows. The operator must not see values of two segments, yet has to be
// called in every lane. So a row that has nothing to combine repeats a call that another makes.
template <class T>
struct row_segments {
    static constexpr std::size_t word_bits = 8 * sizeof(word_of<T>);

    const word_lanes<word_of<T>>* tails; // a bit for each step
    const word_of<T>* busy_steps; // a bit for each step, clear only if no row has a tail there
    column<T> spare_left;         // or `init` in the second pass, if there is one
    column<T> spare_right;
    word_lanes<word_of<T>> without_carry;
    std::size_t steps_with_carry; // after these, no row has a carry

    template <std::size_t Bytes>
    PARSCAN_KERNEL_STEP static void read_bit(const word_lanes<word_of<T>>& bits, std::size_t bit,
                                             row_mask<T, Bytes>& mask) {
        constexpr std::size_t lanes = row_lanes<word_of<T>, Bytes>;
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < row_count / lanes; ++index) {
            const auto words = load<word_of<T>, lanes>(bits.lanes + index * lanes).lanes;
            mask[index].lanes = static_cast<decltype(mask[index].lanes)>(
                0 - (words >> static_cast<word_of<T>>(bit) & 1));
        }
    }

    template <std::size_t Bytes>
    PARSCAN_KERNEL_STEP void read_tails(std::size_t step, row_mask<T, Bytes>& mask) const {
        read_bit<Bytes>(tails[step / word_bits], step % word_bits, mask);
    }

    // running = op(running, right), except that the rows of `skipped` get `right` itself.
    template <std::size_t Bytes, class Op>
    PARSCAN_KERNEL_STEP void combine_unless(const row_mask<T, Bytes>& skipped,
                                            column_registers<T, Bytes>& running,
                                            const column<T>& right, Op& op) const {
        // NOLINTBEGIN(*-member-init)
        column_registers<T, Bytes> own;
        column_registers<T, Bytes> spare;
        column<T> operand;
        // NOLINTEND(*-member-init)
        spare.read(spare_left);
        running.merge(skipped, spare);
        own.read(right);
        spare.read(spare_right);
        own.merge(skipped, spare);
        own.write(operand);
        combine_rows(running, operand, op);
        own.read(right);
        running.merge(skipped, own);
    }
};

PARSCAN_INLINE bool may_end_at(const no_segments* /*none*/, std::size_t /*step*/) { return false; }

template <class T>
PARSCAN_INLINE bool may_end_at(const row_segments<T>* segments, std::size_t step) {
    constexpr std::size_t word_bits = row_segments<T>::word_bits;
    return (segments->busy_steps[step / word_bits] >> step % word_bits & 1) != 0;
}

// Leaves each row's own scan in `columns`. Without `keep` they are only `Group`, and end with the
// totals.
template <std::size_t Group>
struct scan_rows_kernel {
    template <std::size_t Bytes, class Source, class T, class Op, class Segments>
    PARSCAN_KERNEL_STEP static void run(Source in, std::size_t length, column<T>* columns,
                                        bool keep, Op* op, const Segments* segments) {
        column_registers<T, Bytes> running{};
        for (std::size_t step = 0; step < length; step += Group, columns += keep ? Group : 0) {
            in.template read<Bytes, Group>(step, columns);
            for (std::size_t index = 0; index < Group; ++index) {
                if (index == 0 && step == 0) {
                    running.read(columns[0]);
                } else if (!may_end_at(segments, step + index - 1)) {
                    combine_rows(running, columns[index], *op);
                } else if constexpr (!std::same_as<Segments, no_segments>) {
                    row_mask<T, Bytes> heads;
                    segments->template read_tails<Bytes>(step + index - 1, heads);
                    segments->combine_unless(heads, running, columns[index], *op);
                }
                running.write(columns[index]);
            }
        }
    }
};

// Writes the results. It may overwrite `columns` on the way.
template <std::size_t Group, mode Mode, bool HasInit = false>
struct finish_rows_kernel {
    template <std::size_t Bytes, class Sink, class T, class Op, class Segments>
    PARSCAN_KERNEL_STEP static void run(Sink out, std::size_t length, column<T>* columns,
                                        const column<T>* carries, Op* op,
                                        [[maybe_unused]] const Segments* segments) {
        constexpr bool segmented = !std::same_as<Segments, no_segments>;
        column_registers<T, Bytes> carry; // NOLINT(*-member-init)
        carry.read(*carries);
        column_registers<T, Bytes> previous = carry;
        [[maybe_unused]] row_mask<T, Bytes> without_carry{};
        if constexpr (segmented)
            segments->template read_bit<Bytes>(segments->without_carry, 0, without_carry);
        // The compiler can drop the stores to a few columns of its own.
        constexpr bool few = Group * sizeof(column<T>) <= tuning::piece_bytes;
        for (std::size_t step = 0; step < length; step += Group, columns += Group) {
            operands<column<T>, few ? Group : 1> own;
            column<T>* const results = few ? own : columns;
            for (std::size_t index = 0; index < Group; ++index) {
                column_registers<T, Bytes> result = carry;
                if constexpr (segmented && !HasInit) {
                    if (step + index < segments->steps_with_carry)
                        segments->combine_unless(without_carry, result, columns[index], *op);
                    else
                        result.read(columns[index]);
                } else {
                    combine_rows(result, columns[index], *op);
                }
                (Mode == mode::inclusive ? result : previous).write(results[index]);
                previous = result;
                if constexpr (segmented) {
                    if (!may_end_at(segments, step + index)) continue;
                    row_mask<T, Bytes> tails;
                    segments->template read_tails<Bytes>(step + index, tails);
                    if constexpr (HasInit) {
                        result.read(segments->spare_left);
                        carry.merge(tails, result);
                        previous.merge(tails, result);
                    } else {
                        for (std::size_t part = 0; part < std::size(tails); ++part)
                            without_carry[part].lanes |= tails[part].lanes;
                    }
                }
            }
            out.template write<Bytes, Group>(step, results);
        }
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
