#pragma once

// Floating-point calls on iterators that cannot be split still group their values as arrays do:
// they copy a tile at a time to a buffer and use the same kernels.

#include <parscan/detail/io/input.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/source.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/scan/loop.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/scan/running_value.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// An overflow is an error in a constant expression, so a product there is a left fold.
template <class Op, class T>
constexpr bool may_regroup() {
    return !floating_product<Op, T> || !std::is_constant_evaluated();
}

template <arithmetic T>
struct buffered_tile : scratch<T, tuning::tile_bytes> {
    std::size_t count = 0;

    // False at the end of the input.
    template <class Input, class Last>
    constexpr bool refill(Input& in, const Last& last) {
        std::size_t filled = 0;
        for (; filled < this->size && in.position() != last; ++in)
            this->values[filled++] = detail::cast<T>(*in);
        count = filled;
        return count != 0;
    }

    [[nodiscard]] constexpr auto elements() const {
        return input<no_transform, const T*>({}, this->values);
    }
    [[nodiscard]] constexpr const T* end() const { return this->values + count; }
};

template <class Op, mode Mode, arithmetic T, class Input, class Last, class Out>
PARSCAN_NOINLINE constexpr scan_end<Out, T> scan_buffered(Input in, const Last& last, Out out,
                                                          maybe<T> carry) {
    const arithmetic_operator<Op, T> op;
    buffered_tile<T> tile;
    tile.refill(in, last);
    if (tile.count < tuning::plain_loop_limit) {
        return detail::scan_loop<Mode>(tile.elements(), tile.end(), std::move(out), carry, op);
    }
    do {
        carry = scan_tile<Op, Mode>(tile.values, tile.count, tile.values, carry);
        for (std::size_t index = 0; index < tile.count; ++index, static_cast<void>(++out)) {
            detail::write(out, tile.values[index]);
        }
    } while (tile.refill(in, last));
    return {std::move(out), carry};
}

template <class Op, arithmetic T, class Input, class Last>
PARSCAN_NOINLINE constexpr T reduce_buffered(Input in, const Last& last, T carry) {
    const arithmetic_operator<Op, T> op;
    buffered_tile<T> tile;
    tile.refill(in, last);
    if (tile.count < tuning::plain_loop_limit) {
        return detail::fold(tile.elements(), tile.end(), carry, op);
    }
    do {
        auto running = running_from<Op, T>(carry);
        running.reduce(array_source<T>{tile.values}, tile.count);
        carry = running.total();
    } while (tile.refill(in, last));
    return carry;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
