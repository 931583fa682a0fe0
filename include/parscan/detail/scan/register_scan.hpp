#pragma once

// The two ways to scan values that are in registers.

#include <parscan/detail/simd/lanes.hpp>
#include <parscan/detail/simd/opaque.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/simd/sklansky.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// For operators that round: the Sklansky network within each group of 64 bytes, then the running
// sum of earlier groups. Every step is "total of what is to the left + local value", which never
// lets a sum fall, and the network splits over narrower registers without changing its grouping.
template <class Op, class T, std::size_t Lanes, std::size_t Registers>
class group_scan {
public:
    PARSCAN_INLINE explicit constexpr group_scan(T start) : running_(splat<Lanes>(start)) {}

    // Several groups at once hide each other's latency.
    template <std::size_t Count>
    PARSCAN_KERNEL_STEP constexpr void operator()(registers<T, Lanes, Count>& groups) {
        sklansky_scan<Op, Lanes, Registers>(groups);
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < Count; ++index) {
            if constexpr (std::integral<T>) make_opaque(groups[index].lanes);
            const pack<T, Lanes> local = groups[index];
            groups[index] = Op::combine(running_, local);
            // This addition is the only dependency between groups, so it sets the loop's latency.
            if ((index + 1) % Registers == 0) running_ = Op::combine(running_, spread_last(local));
        }
    }

    [[nodiscard]] PARSCAN_INLINE constexpr pack<T, Lanes> last() const { return running_; }
    [[nodiscard]] PARSCAN_INLINE constexpr T total() const { return lane_at<0>(running_); }

private:
    pack<T, Lanes> running_;
};

// For exact operators, with fewer instructions: doubling makes the total of the last `Lanes`
// elements at every place, and a scan's value is that combined with the value `Lanes` places back.
template <class Op, class T, std::size_t Lanes>
class window_scan {
public:
    PARSCAN_INLINE explicit constexpr window_scan(T start) : running_(mirror(splat<Lanes>(start))) {
        PARSCAN_UNROLL
        for (pack<T, Lanes>& window : earlier_) window = splat<Lanes>(op::template identity<T>());
    }

    // `origin` is where the group was read from, if that is an array of `T`.
    template <std::size_t Registers, class Origin = std::nullptr_t>
    PARSCAN_KERNEL_STEP constexpr void operator()(registers<T, Lanes, Registers>& group,
                                                  Origin origin = {}) {
        PARSCAN_UNROLL
        for (pack<T, Lanes>& values : group) values = mirror(values);
        double_windows<0>(group, origin);
        PARSCAN_UNROLL
        for (pack<T, Lanes>& values : group) {
            values = mirror(running_ = op::combine(running_, values));
        }
    }

    [[nodiscard]] PARSCAN_INLINE constexpr pack<T, Lanes> last() const { return mirror(running_); }
    [[nodiscard]] PARSCAN_INLINE constexpr T total() const { return lane_at<Lanes - 1>(last()); }

private:
    static constexpr auto doublings = static_cast<std::size_t>(std::countr_zero(Lanes));

    // Short of AVX-512, a floating maximum takes twice as long as the minimum of the negatives.
    static constexpr bool mirrored = std::same_as<Op, vector_maximum> && std::floating_point<T> &&
                                     Lanes > 1 && Lanes * sizeof(T) < 64;
    using op = std::conditional_t<mirrored, vector_minimum, Op>;

    PARSCAN_INLINE static constexpr pack<T, Lanes> mirror(const pack<T, Lanes>& x) {
        if constexpr (mirrored) return {-x.lanes};
        return x;
    }

    template <std::size_t Level, std::size_t Registers, class Origin>
    PARSCAN_KERNEL_STEP constexpr void double_windows(registers<T, Lanes, Registers>& group,
                                                      [[maybe_unused]] Origin origin) {
        if constexpr (Level < doublings) {
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < Registers; ++index) {
                pack<T, Lanes>& values = group[index];
                auto before = shift_in<std::size_t{1} << Level>(earlier_[Level], values);
                // On AVX2 a load is quicker than that shift. The element before the group may be
                // overwritten by now.
                if constexpr (std::is_pointer_v<Origin> && sizeof values == 32) {
                    if (index != 0) before = mirror(load<T, Lanes>(origin + index * Lanes - 1));
                }
                earlier_[Level] = values;
                values = op::combine(before, values);
                if constexpr (Level + 1 == doublings) make_opaque(values.lanes); // from `running_`
            }
            double_windows<Level + 1>(group, nullptr);
        }
    }

    pack<T, Lanes> running_;
    registers<T, Lanes, doublings + 1> earlier_; // the last register seen at each level
};

} // namespace parscan::detail::inline PARSCAN_TARGET
