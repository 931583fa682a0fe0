#pragma once

// The ways to say where segments end. Each can
//   size()                      count its units of work,
//   locate(part)                turn a chunk of those into elements and segments,
//   skip_to_last(rest, piece)   drop whole pieces that come before the last end, and
//   mark(...)                   mark the elements of a piece that are the last of their segment.

#include <parscan/kernel/input.hpp>
#include <parscan/kernel/iterators.hpp>
#include <parscan/kernel/marks.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>

#include <cstddef>
#include <cstring>
#include <iterator>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Elements, and the segments that end among them where those are known by number.
struct territory {
    chunk elements;
    chunk segments;
};

// Segments are the runs of equal keys. `Input` gives whether each key equals the next.
template <class Input>
class key_runs {
public:
    key_runs(Input same_as_next, std::size_t size) : same_(std::move(same_as_next)), size_(size) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    static territory locate(chunk part) { return {part, {}}; }
    static void skip_to_last(territory& /*rest*/, std::size_t /*piece_size*/) {}

    // Without `peek` the key after the piece is not read: the next chunk may be overwriting it.
    void mark(chunk piece, territory& /*rest*/, bool peek, marks& tails) {
        const std::size_t compared = piece.size() - (peek && piece.end < size_ ? 0 : 1);
        flags bytes;
        bytes.values[piece.size() - 1] = flags::set;
        flag_verdicts<false>(same_.from(piece.begin), compared, bytes);
        pack_flags(bytes, piece.size(), tails);
    }

private:
    Input same_;
    std::size_t size_;
};

// Segment k is [offsets[k], offsets[k + 1]). An element and the end of a segment are each a unit of
// work, so neither one giant segment nor a million empty ones fall to a single worker.
template <class Offsets>
class offset_table {
public:
    offset_table(Offsets offsets, std::size_t segments)
        : offsets_(std::move(offsets)), segments_(segments) {}

    [[nodiscard]] std::size_t operator[](std::size_t index) const {
        return static_cast<std::size_t>(*detail::advanced(offsets_, index));
    }

    [[nodiscard]] std::size_t size() const { return (*this)[segments_] - (*this)[0] + segments_; }

    [[nodiscard]] territory locate(chunk part) const {
        const auto [first_element, first_segment] = boundary(part.begin);
        const auto [last_element, last_segment] = boundary(part.end);
        return {{first_element, last_element}, {first_segment, last_segment}};
    }

    void skip_to_last(territory& rest, std::size_t piece_size) const {
        if (rest.segments.empty() || (*this)[rest.segments.end] == rest.elements.begin) return;
        const std::size_t last_tail = (*this)[rest.segments.end] - 1;
        rest.elements.begin = last_tail - (last_tail - rest.elements.begin) % piece_size;
        rest.segments.begin = first_not(rest.segments, [&](std::size_t segment) {
            return (*this)[segment + 1] <= rest.elements.begin;
        });
    }

    void mark(chunk piece, territory& rest, bool /*peek*/, marks& tails) const {
        std::size_t next = rest.segments.begin;
        const std::size_t end = rest.segments.end;
        while (next < end && (*this)[next + 1] <= piece.begin) ++next;
        if (next == end || (*this)[next + 1] > piece.end) {
            tails = {};
        } else {
            flags bytes;
            std::memset(bytes.values, 0, marks::capacity);
            const offset_table table = *this; // which a store of a byte is not assumed to change
            for (; next < end && table[next + 1] <= piece.end; ++next) {
                bytes.values[table[next + 1] - 1 - piece.begin] = flags::set;
            }
            pack_flags(bytes, piece.size(), tails);
        }
        rest.segments.begin = next;
    }

private:
    template <class Predicate>
    static std::size_t first_not(chunk among, Predicate holds) {
        while (!among.empty()) {
            const std::size_t middle = among.begin + among.size() / 2;
            among = holds(middle) ? chunk{middle + 1, among.end} : chunk{among.begin, middle};
        }
        return among.begin;
    }

    // The element and the segment that follow so many units. A segment's end stays with its last
    // element.
    [[nodiscard]] std::pair<std::size_t, std::size_t> boundary(std::size_t units) const {
        const std::size_t reach = (*this)[0] + units;
        const std::size_t ended = first_not({0, segments_}, [&](std::size_t segment) {
            return (*this)[segment + 1] + segment < reach;
        });
        const std::size_t element = reach - ended;
        const bool just_ended =
            ended < segments_ && (*this)[ended + 1] == element && (*this)[ended] < element;
        return {element, ended + (just_ended ? 1 : 0)};
    }

    Offsets offsets_;
    std::size_t segments_;
};

// The offsets of segments that all have one length.
struct even_offsets {
    using iterator_category = std::random_access_iterator_tag;
    using value_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using reference = std::size_t;
    using pointer = void;

    std::size_t length;
    std::size_t index = 0;

    std::size_t operator*() const { return index * length; }
    even_offsets& operator+=(difference_type count) {
        index += static_cast<std::size_t>(count);
        return *this;
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
