#pragma once

// The ways to say where segments end: by keys or by offsets.

#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/compaction/predicate_mask.hpp>
#include <parscan/detail/io/input.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Elements, and the segments that end among them where those are known by number.
struct segment_range {
    index_range elements;
    index_range segments;

    // Drops the whole pieces before the one that has `element`.
    void skip_to(std::size_t element, std::size_t piece_size) {
        elements.begin = element - (element - elements.begin) % piece_size;
    }
};

// Segments are the runs of equal keys. `Input` gives whether each key equals the next.
template <class Input>
class key_runs {
public:
    key_runs(Input same_as_next, std::size_t size) : same_(std::move(same_as_next)), size_(size) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t most_segments() const { return size_; }
    static segment_range locate(index_range range) { return {range, {}}; }

    void find_last_tails(segment_range& rest, std::size_t piece_size, bitmask& tails) {
        for (segment_range searched = rest; !searched.elements.empty() && tails.count == 0;) {
            searched.skip_to(searched.elements.end - 1, piece_size);
            find_tails<true>(searched.elements, rest, true, tails);
            if (tails.count != 0) rest.elements.begin = searched.elements.begin;
            searched.elements = {rest.elements.begin, searched.elements.begin};
        }
    }

    // Without `peek` the key after the piece is not read: the next chunk may be overwriting it.
    template <bool Backwards = false>
    void find_tails(index_range piece, segment_range& /*rest*/, bool peek, bitmask& tails) {
        const std::size_t compared = piece.size() - (peek && piece.end < size_ ? 0 : 1);
        evaluate_predicate<false, Backwards>(same_, {piece.begin, piece.begin + compared}, size_,
                                             tails);
        if (compared < piece.size()) tails.add(compared);
    }

private:
    Input same_;
    std::size_t size_;
};

// Segment k is [offsets[k], offsets[k + 1]). An element and the end of a segment are each a unit of
// work, as in a merge path, so neither one giant segment nor a million empty ones fall to a single
// worker.
template <class Offsets>
class offset_table {
public:
    offset_table(Offsets offsets, std::size_t segments)
        : offsets_(std::move(offsets)), segments_(segments) {}

    [[nodiscard]] std::size_t operator[](std::size_t index) const {
        return static_cast<std::size_t>(*detail::advanced(offsets_, index));
    }

    [[nodiscard]] std::size_t size() const { return (*this)[segments_] - (*this)[0] + segments_; }
    [[nodiscard]] std::size_t most_segments() const { return segments_; }

    // A search of a large table is slow, and a worker mostly goes on from where it was: in one
    // place, or by turns in two.
    [[nodiscard]] segment_range locate(index_range range) {
        if (recent_[0].units != range.begin) std::swap(recent_[0], recent_[1]);
        const boundary first = find(range.begin, recent_[0]);
        prefetch_elements(offsets_, {first.segment, first.segment + expected_segments_});
        recent_[0] = find(range.end, first);
        expected_segments_ =
            smaller(recent_[0].segment - first.segment, tuning::prefetch_bytes / 4);
        return {{first.element, recent_[0].element}, {first.segment, recent_[0].segment}};
    }

    void find_last_tails(segment_range& rest, std::size_t piece_size, bitmask& tails) const {
        if (rest.segments.empty() || (*this)[rest.segments.end] == rest.elements.begin) return;
        rest.skip_to((*this)[rest.segments.end] - 1, piece_size);
        rest.segments.begin = first_not(rest.segments, [&](std::size_t segment) {
            return (*this)[segment + 1] <= rest.elements.begin;
        });
        find_tails(index_range(rest.elements).take(piece_size), rest, true, tails);
    }

    void find_tails(index_range piece, segment_range& rest, bool /*peek*/, bitmask& tails) const {
        std::size_t next = rest.segments.begin;
        const std::size_t end = rest.segments.end;
        while (next < end && (*this)[next + 1] <= piece.begin) ++next;
        tails = {};
        std::size_t count = 0;
        std::size_t last = SIZE_MAX;
        std::uint64_t word = 0; // in a register: each bit would otherwise wait for the one before
        for (Offsets offset = detail::advanced(offsets_, next + 1); next < end;
             ++next, static_cast<void>(++offset)) {
            const std::size_t tail = static_cast<std::size_t>(*offset) - 1 - piece.begin;
            if (tail >= piece.size()) break;
            word &= (tail ^ last) < bitmask::word_bits ? UINT64_MAX : 0;
            word |= std::uint64_t{1} << tail % bitmask::word_bits;
            tails.words[tail / bitmask::word_bits] = word;
            count += tail != last ? 1 : 0;
            last = tail;
        }
        tails.count = count;
        rest.segments.begin = next;
    }

private:
    // The element and the segment that follow so many units.
    struct boundary {
        std::size_t units;
        std::size_t element;
        std::size_t segment;
    };

    // No more segments than units can lie between `known` and the result. A segment's end stays
    // with its last element.
    [[nodiscard]] boundary find(std::size_t units, const boundary& known) const {
        const std::size_t reach = (*this)[0] + units;
        const std::size_t apart = larger(units, known.units) - smaller(units, known.units) + 1;
        const index_range among{known.segment -
                                    smaller(known.segment, units < known.units ? apart : 1),
                                smaller(known.segment + apart, segments_)};
        const std::size_t ended = first_not(
            among, [&](std::size_t segment) { return (*this)[segment + 1] + segment < reach; });
        const std::size_t element = reach - ended;
        const bool just_ended =
            ended < segments_ && (*this)[ended + 1] == element && (*this)[ended] < element;
        return {units, element, ended + (just_ended ? 1 : 0)};
    }

    Offsets offsets_;
    std::size_t segments_;
    std::array<boundary, 2> recent_{};
    std::size_t expected_segments_ = 0;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
