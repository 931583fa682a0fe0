#pragma once

#include <parscan/detail/io/source.hpp>
#include <parscan/detail/reduce/kernel.hpp>
#include <parscan/detail/scan/bounded.hpp>
#include <parscan/detail/scan/kernel.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/maybe.hpp>

#include <cstddef>
#include <cstdint>

namespace parscan::detail::inline PARSCAN_TARGET {

// The running value of a tile, under any vector operator but a floating product. Where grouping
// shows, the carry is kept apart, and each result is the carry combined with the tile's own sum.
template <class Op, arithmetic T>
class running_sum {
public:
    using aggregate = T;

    PARSCAN_INLINE explicit constexpr running_sum(const maybe<T>& carry = {}) {
        if (!carry) return;
        if constexpr (exact<Op, T>)
            own_ = *carry;
        else
            carry_ = carry;
    }

    PARSCAN_INLINE static constexpr T combine(T left, T right) {
        return arithmetic_operator<Op, T>{}(left, right);
    }

    static constexpr bool usable(T total)
        requires(!exact<Op, T>)
    {
        return is_finite(total);
    }

    [[nodiscard]] PARSCAN_INLINE constexpr T total() const {
        return !exact<Op, T> && carry_ ? combine(*carry_, own_) : own_;
    }

    template <mode Mode, class Source, class Sink>
    PARSCAN_INLINE constexpr void scan(Source in, std::size_t count, Sink out) {
        if constexpr (!exact<Op, T>) {
            if (carry_) {
                own_ = dispatch<scan_kernel<Op, Mode>>(in, count, out, own_, *carry_);
                return;
            }
        } else if constexpr (std::same_as<Sink, array_sink<T>>) {
            // Grouping does not show, so the vectors may start where no store crosses a cache line.
            if (!std::is_constant_evaluated() && count >= tuning::least_aligned_bytes / sizeof(T)) {
                const std::size_t head = (0 - reinterpret_cast<std::uintptr_t>(out.data)) %
                                         tuning::cache_line / sizeof(T);
                own_ = dispatch<scan_kernel<Op, Mode>>(in, head, out, own_, no_carry{});
                in = in.after(head);
                out = out.after(head);
                count -= head;
            }
        }
        own_ = dispatch<scan_kernel<Op, Mode>>(in, count, out, own_, no_carry{});
    }

    // A floating sum that regrouping has taken to an infinity or a NaN is made again in order.
    template <class Source>
    constexpr void reduce(Source in, std::size_t count) {
        const running_sum before = *this;
        take_in<false>(in, count);
        if constexpr (!exact<Op, T>) {
            if (!is_finite(own_)) [[unlikely]]
                *this = running_sum(in_order(before.total(), own_, in, count));
        }
    }

    // Makes an aggregate, without a carry: the very value that `scan` or else `reduce` would end
    // on.
    template <bool AsScan, class Source>
    PARSCAN_INLINE constexpr void take_in(Source in, std::size_t count) {
        if constexpr (AsScan && !exact<Op, T>) {
            own_ = dispatch<scan_kernel<Op, mode::inclusive>>(in, count, no_output{}, own_,
                                                              no_carry{});
        } else {
            own_ =
                combine(own_, dispatch<reduce_kernel<Op>>(in, count, Op::template identity<T>()));
        }
    }

    [[nodiscard]] T carry() const { return carry_ ? *carry_ : Op::template identity<T>(); }
    [[nodiscard]] T own() const { return own_; }

    // The value of a segment that began with `init` and has summed to `own`.
    static running_sum within(T init, T own) {
        running_sum sum(exact<Op, T> ? combine(init, own) : init);
        if constexpr (!exact<Op, T>) sum.own_ = own;
        return sum;
    }

private:
    template <class Source>
    PARSCAN_NOINLINE static constexpr T in_order(T running, T regrouped, Source in,
                                                 std::size_t count) {
        // A NaN stays, and so does an infinity that met only its like.
        // NOLINTNEXTLINE(misc-redundant-expression)
        if (!is_finite(running) && (running != running || running == regrouped)) return running;
        for (std::size_t index = 0; index < count; ++index)
            running = combine(running, read_one<T>(in, index));
        return running;
    }

    maybe<T> carry_;
    T own_ = Op::template identity<T>();
};

} // namespace parscan::detail::inline PARSCAN_TARGET
