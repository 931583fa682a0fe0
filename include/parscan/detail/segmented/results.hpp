#pragma once

// Where the results of a segmented job go. Each kind has a `sink` for one chunk, made from the
// chunk's place and, if it `counts_runs`, the number of segments that ended before it.

#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/compaction/masked_copier.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/reader.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/segmented/boundaries.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

// A value for each element.
template <mode Mode, class Out>
struct running_values {
    static constexpr mode scan_mode = Mode;
    static constexpr bool reduces = false;
    static constexpr bool counts_runs = false;

    Out out;
    stream_guard stores;

    template <class Values>
    class sink {
    public:
        sink(const running_values& to, const segment_range& place, std::size_t /*ended*/)
            : out_(detail::advanced(to.out, place.elements.begin), to.stores.streaming()) {}

        void take(Values& values, typename Values::state& now, piece range, const bitmask& tails) {
            values.template scan<Mode, Out>(now, range, tails, out_);
        }
        static void close() {}

    private:
        typename Values::template output<Out> out_;
    };
};

// The first key and the total of each run of keys.
template <class Keys, class KeysOut, class Out>
struct key_totals {
    static constexpr bool reduces = true;
    static constexpr bool counts_runs = true;

    Keys keys;
    std::size_t size;
    KeysOut keys_out;
    Out out;

    template <class Values>
    class sink {
    public:
        // A run's first key follows the tail of the run before, and is copied when that is found.
        sink(const key_totals& to, const segment_range& place, std::size_t ended)
            : to_(&to), keys_out_(detail::advanced(to.keys_out, ended + 1), false),
              out_(detail::advanced(to.out, ended)) {
            if (place.elements.begin == 0) {
                KeysOut first = to.keys_out;
                detail::write(first, *to.keys);
            }
        }

        void take(Values& values, typename Values::state& now, piece range, const bitmask& tails) {
            values.reduce(now, range, tails, *this);
            bitmask heads = tails;
            if (range.end == to_->size) heads.clear(range.size() - 1);
            keys_out_.append(detail::advanced(to_->keys, range.begin + 1), heads);
        }

        void put(const typename Values::value* totals, std::size_t count) {
            if (count == 1) {
                detail::write(out_, *totals);
            } else {
                drain_buffer(totals, count, out_);
            }
            detail::advance(out_, count);
        }
        static void close() {}

    private:
        const key_totals* to_;
        masked_copier<Keys, KeysOut> keys_out_;
        Out out_;
    };
};

// A total for each segment of a table, `init` for those that are empty.
template <class Offsets, class Out, class Value>
struct segment_totals {
    static constexpr bool reduces = true;
    static constexpr bool counts_runs = false;

    Offsets offsets;
    Out out;
    const Value* init;

    template <class Values>
    class sink {
    public:
        sink(const segment_totals& to, const segment_range& place, std::size_t /*ended*/)
            : to_(to), left_(place.segments) {}

        void take(Values& values, typename Values::state& now, piece range, const bitmask& tails) {
            values.reduce(now, range, tails, *this);
        }

        // Without a branch, as empty segments may come at random.
        void put(const Value* totals, std::size_t count) {
            const segment_totals to = to_;
            std::size_t segment = left_.begin;
            for (const Value* const end = totals + count; totals != end; ++segment) {
                const bool filled = *detail::advanced(to.offsets, segment) !=
                                    *detail::advanced(to.offsets, segment + 1);
                Out place = detail::advanced(to.out, segment);
                detail::write(place, *(filled ? totals : to.init));
                totals += filled ? 1 : 0;
            }
            left_.begin = segment;
        }

        void close() {
            for (Out place = detail::advanced(to_.out, left_.begin); !left_.take(1).empty();
                 ++place) {
                detail::write(place, *to_.init);
            }
        }

    private:
        segment_totals to_;
        index_range left_;
    };
};

} // namespace parscan::detail::inline PARSCAN_TARGET
