#pragma once

// The arithmetic of a segmented job, with vectors and without.

#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/compaction/compress.hpp>
#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/io/reader.hpp>
#include <parscan/detail/io/source.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/io/writer.hpp>
#include <parscan/detail/reduce/kernel.hpp>
#include <parscan/detail/scan/bounded.hpp>
#include <parscan/detail/scan/kernel.hpp>
#include <parscan/detail/scan/loop.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/scan/running_value.hpp>
#include <parscan/detail/scan/watch.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/segmented/kernel.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/members.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Op, arithmetic T, class Input>
class vector_segment_values {
public:
    using value = T;
    using state = running_value<Op, T>;
    using reduction = state;
    using partial = typename state::aggregate;
    template <class Out>
    using output = writer<T, Out>;

    static constexpr bool rounds = !exact<Op, T>;
    static constexpr bool folds_from_carry = false;
    template <bool Reduces>
    static constexpr bool checked = floating_product<Op, T> || (Reduces && rounds);
    static constexpr std::size_t piece_size = tuning::piece_bytes / sizeof(T);

    vector_segment_values(Input in, maybe<T> init)
        : in_(std::move(in)), init_(init ? *init : Op::template identity<T>()) {}

    static workload load(std::size_t size) {
        return {.size = size,
                .element_bytes = sizeof(T),
                .grain = tuning::tile_of<T>,
                .per_worker = tuning::staged_bytes_per_worker / sizeof(T),
                .reduce_percent = tuning::reducing_percent};
    }

    static partial combine(const partial& left, const partial& right) {
        return state::combine(left, right);
    }
    static bool usable(const partial& total) { return state::usable(total); }
    static state open(const maybe<partial>& carry, bool /*apart*/) { return state(carry); }
    static maybe<partial> close(const state& now) { return now.total(); }

    template <mode Mode, class Out>
    void scan(state& now, piece range, const bitmask& tails, output<Out>& out) {
        staging staged;
        const auto source = in_.source(range, staged.values);
        if (tails.count == 0) {
            now.template scan<Mode>(source, range.size(), out.place());
        } else {
            scan_segments<Mode>(now, source, range.size(), tails, out.place());
        }
        out.commit(range.size());
    }

    template <class Totals>
    void reduce(state& now, piece range, const bitmask& tails, Totals& totals) {
        staging staged;
        const auto source = in_.source(range, staged.values);
        buffer kept;
        if (tails.count <= tuning::few_tails) {
            std::size_t done = 0;
            tails.for_each([&, next = +kept.values](std::size_t tail) mutable {
                now.reduce(source.after(done), tail + 1 - done);
                *next++ = std::exchange(now, running_from<Op, T>(init_)).total();
                done = tail + 1;
            });
            now.reduce(source.after(done), range.size() - done);
        } else {
            reduce_segments(now, source, range.size(), tails, kept.values);
        }
        if (tails.count != 0) totals.put(kept.values, tails.count);
    }

    template <bool Reduces>
    void take_in(state& now, piece range, const bitmask& tails) {
        const bool whole = rounds && tails.count > (Reduces ? tuning::few_tails : 0);
        if (!whole && tails.count != 0) {
            now = running_from<Op, T>(init_);
            range.begin += tails.end();
        }
        staging staged;
        const auto source = in_.source(range, staged.values);
        if (whole) {
            buffer unused;
            scan_segments<mode::inclusive>(now, source, range.size(), tails, {unused.values});
        } else {
            now.template take_in<!Reduces>(source, range.size());
        }
    }

private:
    using buffer = scratch<T, tuning::piece_bytes>;
    using staging = scratch<T, tuning::piece_bytes, !reader<T, Input>::direct>;

    // For a piece in which a segment ends. The state after it must not depend on the state before.
    template <mode Mode, class Source>
    void scan_segments(state& now, Source in, std::size_t count, const bitmask& tails,
                       array_sink<T> out) {
        using kernel = segment_kernel<Op, Mode>;
        if constexpr (floating_product<Op, T>) {
            magnitude_range<T> sizes;
            const T one = 1;
            const T last = dispatch<segment_kernel<Op, mode::inclusive>>(
                in, count, &tails, watched<no_output, T>{{}, &sizes}, one, one, one);
            const partial bounds = state::extended(partial(one), last, sizes);
            const partial from_init = combine(partial(init_), bounds);
            const T before = now.total();
            if (usable(from_init) && usable(combine(partial(before), bounds))) {
                dispatch<kernel>(in, count, &tails, out, one, before, init_);
            } else {
                now = running_from<Op, T>(in_order<Mode>(before, in, count, tails, out));
            }
            if (usable(from_init)) now = state(from_init);
        } else {
            now = state::within(
                init_, dispatch<kernel>(in, count, &tails, out, now.own(), now.carry(), init_));
        }
    }

    template <class Source>
    void reduce_segments(state& now, Source in, std::size_t count, const bitmask& tails,
                         T* totals) {
        buffer sums;
        const T* const all = sums.values;
        [[maybe_unused]] const T before = now.total();
        scan_segments<mode::inclusive>(now, in, count, tails, {sums.values});
        dispatch<compress_kernel>(all, &tails, totals);
        if constexpr (rounds && !floating_product<Op, T>) {
            if (is_finite(
                    dispatch<reduce_kernel<Op>>(array_source<T>{totals}, tails.count, now.own())))
                return;
            const T last = in_order<mode::inclusive>(before, in, count, tails, {sums.values});
            if (!is_finite(now.own())) now = state(last);
            dispatch<compress_kernel>(all, &tails, totals);
        }
    }

    // The left fold of each segment. Returns that of the one left open.
    template <mode Mode, class Source>
    T in_order(T running, Source in, std::size_t count, const bitmask& tails, array_sink<T> out) {
        for (std::size_t index = 0; index < count; ++index) {
            const T next = arithmetic_operator<Op, T>{}(running, read_one<T>(in, index));
            out.data[index] = Mode == mode::inclusive ? next : running;
            running = tails[index] ? init_ : next;
        }
        return running;
    }

    reader<T, Input> in_;
    T init_;
};

template <class Value, class Input, class Op>
class generic_segment_values {
public:
    using value = Value;
    using partial = partial_of<Value>;
    using reduction = maybe<partial>;

    struct state {
        maybe<Value> running;
        maybe<Value> carry; // if it is kept apart
    };

    template <class Out>
    struct output {
        Out position;

        output(Out first, bool /*streaming*/) : position(std::move(first)) {}
    };

    static constexpr bool rounds = false;
    static constexpr bool folds_from_carry = may_round<Value>;
    template <bool Reduces>
    static constexpr bool checked = floating<Value>;
    static constexpr std::size_t piece_size = bitmask::capacity;

    generic_segment_values(Input in, maybe<Value> init, Op op)
        : in_(std::move(in)), init_(std::move(init)), op_(std::move(op)) {}

    static workload load(std::size_t size) { return user_code_load<Value>(size); }

    partial combine(partial left, partial right) {
        auto&& op = on_partials<Value>(op_);
        return detail::combined(op, left, std::move(right));
    }
    static bool usable(const partial& total) { return total.in_range(); }

    static state open(const maybe<partial>& carry, bool apart) {
        if (std::floating_point<Value> && apart) return {{}, maybe_as<Value>(carry)};
        return {maybe_as<Value>(carry), {}};
    }
    static maybe<partial> close(state& now) { return maybe_as<partial>(std::move(now.running)); }
    static maybe<partial> close(reduction& now) { return std::move(now); }

    template <mode Mode, class Out>
    void scan(state& now, piece range, const bitmask& tails, output<Out>& out) {
        if constexpr (std::floating_point<Value>) {
            if (now.carry) {
                for (auto in = in_.from(range.begin); !range.take(1).empty();
                     ++in, static_cast<void>(++out.position))
                    detail::step_after_carry<Mode>(*now.carry, now.running, in, out.position, op_);
                return;
            }
        }
        const auto scan_part = [&, first = out.position](index_range part,
                                                         maybe<Value> start) PARSCAN_INLINE_LAMBDA {
            return std::move(
                *detail::scan_loop<Mode>(in_.from(part.begin), in_.stop_at(part.end),
                                         detail::advanced(first, part.begin - range.begin),
                                         std::move(start), op_)
                     .total);
        };
        for_each_part(now.running, range, tails, scan_part, [](const Value& /*total*/) {});
        detail::advance(out.position, range.size());
    }

    template <class Totals>
    void reduce(state& now, piece range, const bitmask& tails, Totals& totals) {
        const auto fold_part = [&](index_range part, maybe<Value> start) PARSCAN_INLINE_LAMBDA {
            auto in = in_.from(part.begin);
            detail::take_in(start, in, op_);
            return detail::fold(std::move(++in), in_.stop_at(part.end), std::move(*start), op_);
        };
        for_each_part(now.running, range, tails, fold_part,
                      [&](const Value& total) { totals.put(std::addressof(total), 1); });
    }

    template <bool Reduces>
    void take_in(reduction& now, piece range, const bitmask& tails) {
        if (tails.count != 0) now = maybe_as<partial>(init_);
        range.begin += tails.end();
        auto&& op = on_partials<Value>(op_);
        for (auto in = in_.from(range.begin); !range.take(1).empty(); ++in)
            detail::take_in(now, in, op);
    }

    Input& elements() { return in_; }
    Op& op() { return op_; }
    [[nodiscard]] const maybe<Value>& init() const { return init_; }

private:
    // `fold(part, start)` returns the value after each segment's part of a piece. `ended` is given
    // that, unless the segment goes on.
    template <class Fold, class Ended>
    PARSCAN_NOINLINE void for_each_part(maybe<Value>& open, piece range, bitmask tails, Fold fold,
                                        Ended ended) {
        const bool goes_on = !tails[range.size() - 1];
        if (goes_on) tails.add(range.size() - 1);
        maybe<Value> running = std::move(open);
        tails.for_each([&, first = range.begin](std::size_t tail) PARSCAN_INLINE_LAMBDA {
            Value total = fold(range.take(first + tail + 1 - range.begin), std::move(running));
            if (goes_on && range.empty()) {
                running = std::move(total);
            } else {
                ended(total);
                running = init_;
            }
        });
        open = std::move(running);
    }

    Input in_;
    maybe<Value> init_;
    Op op_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
