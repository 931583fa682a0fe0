#pragma once

// The scan of a piece in which segments end, with a built-in operator.

#include <parscan/kernel/arithmetic.hpp>
#include <parscan/kernel/lanes.hpp>
#include <parscan/kernel/marks.hpp>
#include <parscan/kernel/mode.hpp>
#include <parscan/kernel/pack.hpp>
#include <parscan/kernel/register_scan.hpp>
#include <parscan/kernel/source.hpp>
#include <parscan/kernel/stream.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/tuning.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

// Which joins of the Sklansky network stay within one segment, for a word's worth of groups.
template <std::size_t Group>
struct segment_masks {
    static constexpr auto levels = static_cast<std::size_t>(std::countr_zero(Group));

    std::array<std::uint64_t, levels + 1> joins{}; // the last is that with the group before

    PARSCAN_INLINE explicit segment_masks(std::uint64_t tails) {
        if constexpr (Group > 1) {
            fill<0>(tails << 1 & ~block_starts<Group>);
        } else {
            joins[0] = UINT64_MAX;
        }
    }

    PARSCAN_INLINE void next_group() {
        PARSCAN_UNROLL
        for (std::uint64_t& mask : joins) mask >>= Group;
    }

private:
    template <std::size_t Block>
    static constexpr std::uint64_t block_starts = UINT64_MAX / ~(UINT64_MAX << Block);

    // `cut` has the places at or before which a segment starts within their block of 2^Level.
    template <std::size_t Level>
    PARSCAN_INLINE void fill(std::uint64_t cut) {
        if constexpr (Level == levels) {
            joins[Level] = ~cut;
        } else {
            constexpr std::size_t half = std::size_t{1} << Level;
            joins[Level] = right_halves<half> & ~cut;
            const std::uint64_t cut_on_left = cut >> (half - 1) & block_starts<2 * half>;
            fill<Level + 1>(cut | cut_on_left * (~(UINT64_MAX << half) << half));
        }
    }
};

// Groups values as `scan_kernel` does for operators that round, leaving out each join across the
// end of a segment. Each value written is `base` + its scan until a segment has ended, and `init` +
// its scan from then on. Returns the running sum of the segment left open.
template <builtin Op, mode Mode>
struct segment_kernel {
    template <std::size_t Bytes, class Source, class T>
    PARSCAN_INLINE static T run(Source in, std::size_t count, const marks* tails, array_sink<T> out,
                                T running, T base, T init) {
        constexpr std::size_t lanes = lanes_for<Op, T, Bytes>;
        constexpr std::size_t group =
            exact<Op, T> ? lanes : std::bit_floor(tuning::group_bytes / sizeof(T));
        chunk left{0, count};
        if constexpr (group > 1) {
            running = scan_groups<lanes, group / lanes>(in, left, *tails, out, running, base, init);
        }
        return scan_groups<1, 1>(in, left, *tails, out, running, base, init);
    }

private:
    template <class T, std::size_t Lanes, std::size_t Registers>
    struct network {
        registers<T, Lanes, Registers>& group;
        const segment_masks<Lanes * Registers>& masks;

        template <std::size_t Half>
        PARSCAN_INLINE void at(std::size_t index) {
            constexpr auto level = static_cast<std::size_t>(std::countr_zero(Half));
            group[index] = select(masks.joins[level] >> index * Lanes,
                                  apply<Op>(left_total<Half>(group, index), group[index]), group[index]);
        }
    };

    template <std::size_t Lanes, std::size_t Registers, class Source, class T>
    PARSCAN_INLINE static T scan_groups(const Source& in, chunk& left, const marks& marked,
                                        array_sink<T> out, T start, T& base, T init) {
        constexpr std::size_t size = Lanes * Registers;
        const pack<T, Lanes> neutral = splat<Lanes>(identity<Op, T>());
        const pack<T, Lanes> inits = splat<Lanes>(init);
        pack<T, Lanes> bases = splat<Lanes>(base);
        pack<T, Lanes> running = splat<Lanes>(start);
        pack<T, Lanes> previous = running;
        while (left.size() >= size) {
            const std::size_t skipped = left.begin % marks::word_bits;
            const chunk word = left.take(smaller(marks::word_bits - skipped, left.size() / size * size));
            std::uint64_t tails = marked.words[word.begin / marks::word_bits] >> skipped;
            segment_masks<size> masks(tails);
            for (std::size_t first = word.begin; first != word.end; first += size) {
                auto group = read_group<T, Lanes, Registers>(in, first);
                network<T, Lanes, Registers> joins{group, masks};
                for_sklansky_joins<Lanes, Registers>(joins);
                const auto open = spread_last(select(tails >> (size - Lanes), neutral, group.back()));
                const std::uint64_t continued = masks.joins.back();

                PARSCAN_UNROLL
                for (std::size_t index = 0; index < Registers; ++index) {
                    const std::size_t bit = index * Lanes;
                    auto sums = select(continued >> bit, apply<Op>(running, group[index]), group[index]);
                    if constexpr (Mode == mode::exclusive) {
                        const auto next = select(tails >> bit, neutral, sums);
                        sums = shift_in<1>(previous, next);
                        previous = next;
                    }
                    group[index] = apply<Op>(select(continued >> bit, bases, inits), sums);
                }
                out.write(first, group);

                const std::uint64_t unbroken = (tails & ~(UINT64_MAX << size)) == 0 ? UINT64_MAX : 0;
                running = select(unbroken, apply<Op>(running, open), open);
                bases = select(unbroken, bases, inits);
                tails >>= size;
                masks.next_group();
            }
        }
        base = lane_at<0>(bases);
        return lane_at<0>(running);
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
