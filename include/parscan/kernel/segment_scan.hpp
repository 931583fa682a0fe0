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

// Which joins of the Sklansky network stay within one segment, as a bit for each element.
template <std::size_t Group>
struct segment_masks {
    static constexpr auto levels = static_cast<std::size_t>(std::countr_zero(Group));

    std::array<marks::bit_array, levels> joins;
    marks::bit_array continued; // no segment starts within the group up to here
    marks::bit_array unbroken;  // no segment ends anywhere in the group

    PARSCAN_INLINE segment_masks(const marks& tails, chunk part) { // NOLINT(*-member-init): in part
        for (std::size_t word = part.begin / marks::word_bits; word * marks::word_bits < part.end;
             ++word) {
            const std::uint64_t cut = fill<0>(word, tails.words[word] << 1 & ~block_starts<Group>);
            const std::uint64_t broken =
                (cut | tails.words[word]) >> (Group - 1) & block_starts<Group>;
            continued[word] = ~cut;
            unbroken[word] = ~((broken << Group) - broken);
        }
    }

private:
    template <std::size_t Block>
    static constexpr std::uint64_t block_starts = UINT64_MAX / ~(UINT64_MAX << Block);

    // `cut` has the places at or before which a segment starts within their block of 2^Level.
    template <std::size_t Level>
    PARSCAN_INLINE std::uint64_t fill(std::size_t word, std::uint64_t cut) {
#if defined(PARSCAN_X86_VECTORS)
        asm("" : "+r"(cut)); // or GCC moves it to a mask register and back for every other step
#endif
        if constexpr (Level == levels) {
            return cut;
        } else {
            constexpr std::size_t half = std::size_t{1} << Level;
            joins[Level][word] = right_halves<half> & ~cut;
            const std::uint64_t cut_on_left = cut >> (half - 1) & block_starts<2 * half>;
            return fill<Level + 1>(word, cut | ((cut_on_left << 2 * half) - (cut_on_left << half)));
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
        std::size_t first;

        template <std::size_t Half>
        PARSCAN_INLINE void at(std::size_t index) {
            constexpr auto level = static_cast<std::size_t>(std::countr_zero(Half));
            group[index] =
                select(bits_at<Lanes>(masks.joins[level], first + index * Lanes),
                       apply<Op>(left_total<Half>(group, index), group[index]), group[index]);
        }
    };

    template <std::size_t Lanes, std::size_t Registers, class Source, class T>
    PARSCAN_INLINE static T scan_groups(const Source& in, chunk& left, const marks& tails,
                                        array_sink<T> out, T start, T& base, T init) {
        constexpr std::size_t size = Lanes * Registers;
        if (left.size() < size) return start;
        const segment_masks<size> masks(tails, left);
        const pack<T, Lanes> neutral = splat<Lanes>(identity<Op, T>());
        const pack<T, Lanes> inits = splat<Lanes>(init);
        pack<T, Lanes> bases = splat<Lanes>(base);
        pack<T, Lanes> running = splat<Lanes>(start);
        pack<T, Lanes> previous = running;
        for (; left.size() >= size; left.begin += size) {
            auto group = read_group<T, Lanes, Registers>(in, left.begin);
            network<T, Lanes, Registers> joins{group, masks, left.begin};
            for_sklansky_joins<Lanes, Registers>(joins);
            const auto open = spread_last(select(
                bits_at<Lanes>(tails.words, left.begin + size - Lanes), neutral, group.back()));

            PARSCAN_UNROLL
            for (std::size_t index = 0; index < Registers; ++index) {
                const std::size_t first = left.begin + index * Lanes;
                const std::uint64_t continued = bits_at<Lanes>(masks.continued, first);
                auto sums = select(continued, apply<Op>(running, group[index]), group[index]);
                if constexpr (Mode == mode::exclusive) {
                    const auto next = select(bits_at<Lanes>(tails.words, first), neutral, sums);
                    sums = shift_in<1>(previous, next);
                    previous = next;
                }
                group[index] = apply<Op>(select(continued, bases, inits), sums);
            }
            out.write(left.begin, group);

            const std::uint64_t unbroken = bits_at<Lanes>(masks.unbroken, left.begin);
            running = select(unbroken, apply<Op>(running, open), open);
            bases = select(unbroken, bases, inits);
        }
        base = lane_at<0>(bases);
        return lane_at<0>(running);
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
