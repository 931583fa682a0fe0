#pragma once

#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/rows/kernel.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

// The tails among the rows of a tile: in the order of the elements, and as the kernels read them.
template <class Value, std::size_t Longest>
struct row_tails {
    using word = word_of<Value>;

    static constexpr std::size_t word_bits = row_segments<Value>::word_bits;

    row_tails() {} // NOLINT(*-member-init, *-use-equals-default): must not be zeroed

    // Fills in the other members from `pieces`, which have `count` tails.
    void find_rows(std::size_t length, std::size_t count) {
        if (count <= length / tuning::steps_per_sparse_tail) return place_each_tail(length);
        // Among many tails, a branch on each step would be mispredicted.
        for (word& bits : busy_steps) bits = static_cast<word>(UINT64_MAX);
        for (std::size_t row = 0; row < row_count; ++row) {
            first[row] = length;
            for (std::size_t index = divide_up(length, word_bits); index-- > 0;) {
                const std::size_t step = index * word_bits;
                const std::uint64_t bits =
                    bits_from(row * length + step, smaller(word_bits, length - step));
                steps[index].lanes[row] = static_cast<word>(bits);
                if (bits != 0) first[row] = step + static_cast<std::size_t>(std::countr_zero(bits));
            }
        }
    }

    [[nodiscard]] bool operator[](std::size_t index) const {
        return pieces[index / bitmask::capacity][index % bitmask::capacity];
    }

    operands<bitmask, Longest * row_count / bitmask::capacity + 2> pieces;
    operands<word_lanes<word>, divide_up(Longest, word_bits)> steps;
    operands<word, divide_up(Longest, word_bits)> busy_steps;
    operands<std::size_t, row_count>
        first; // the step of each row's first tail; its length if it has none

private:
    void place_each_tail(std::size_t length) {
        for (word_lanes<word>& bits : steps) bits = {};
        for (word& bits : busy_steps) bits = 0;
        for (std::size_t& step : first) step = length;
        for (std::size_t start = 0; start < length * row_count; start += bitmask::capacity) {
            pieces[start / bitmask::capacity].for_each([&](std::size_t tail) {
                const std::size_t row = (start + tail) / length;
                const std::size_t step = (start + tail) % length;
                const auto bit = static_cast<word>(word{1} << step % word_bits);
                steps[step / word_bits].lanes[row] |= bit;
                busy_steps[step / word_bits] |= bit;
                first[row] = smaller(first[row], step);
            });
        }
    }

    [[nodiscard]] std::uint64_t bits_from(std::size_t index, std::size_t count) const {
        const auto word_at = [this](std::size_t at) {
            return pieces[at / bitmask::capacity].words[at % bitmask::capacity / 64];
        };
        const std::uint64_t bits = word_at(index) >> index % 64 | word_at(index + 64)
                                                                      << 1 << (63 - index % 64);
        return bits & UINT64_MAX >> (64 - count);
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
