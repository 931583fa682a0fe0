#pragma once

// The scan of a tile, or of a piece of one, with a vector operator.

#include <parscan/detail/io/source.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/scan/register_scan.hpp>
#include <parscan/detail/scan/watch.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/lanes.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/simd/processor.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <bit>
#include <concepts>
#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

struct no_carry {};
struct no_output {
    static constexpr no_output after(std::size_t /*count*/) { return {}; }
    template <class Group>
    static constexpr void write(std::size_t /*first*/, const Group& /*group*/) {}
};

// A vector scan applies its operator several times for each register, which few lanes do not repay
// where the instruction set lacks that operator.
template <class Op, class T, std::size_t Bytes>
constexpr bool scalars_scan_faster() {
    if (!exact<Op, T>) return false;
    if (x86_vectors && Bytes == 16 && std::integral<T> && sizeof(T) == 4) return !Op::cheap;
    return std::integral<T> && sizeof(T) == 8 && (Bytes == 16 || (Bytes == 32 && !Op::cheap));
}

// Continues a tile's scan from `running`, combines `carry` on the left of each value written, and
// returns the new `running`. Elements after the last whole group are groups of one.
template <class Op, mode Mode>
struct scan_kernel {
    template <std::size_t Bytes, class Source, class Out, class T, class Carry>
    PARSCAN_KERNEL_STEP static constexpr T run(Source in, std::size_t count, Out out, T running,
                                               Carry carry) {
        constexpr std::size_t lanes =
            scalars_scan_faster<Op, T, Bytes>() ? 1 : lanes_for<Op, T, Bytes>;
        index_range left{0, count};
        if constexpr (!exact<Op, T>) {
            constexpr std::size_t group = std::bit_floor(tuning::group_bytes / sizeof(T));
            group_scan<Op, T, lanes, group / lanes> scan(running);
            if constexpr (Bytes >= 32 && lanes > 1)
                scan_groups<lanes, 4>(scan, in, left, out, carry);
            scan_groups<lanes, group / lanes>(scan, in, left, out, carry);
            running = scan.total();
        } else if constexpr (lanes == 1 && std::integral<T> && !Op::cheap) {
            // In pairs, only every other element waits for the one before.
            group_scan<Op, T, 1, 2> scan(running);
            scan_groups<1, 4>(scan, in, left, out, carry);
            running = scan.total();
        } else {
            window_scan<Op, T, lanes> scan(running);
            scan_groups<lanes, Bytes == 64 ? 8 : 4>(scan, in, left, out, carry);
            if constexpr (lanes > 1) scan_groups<lanes, 1>(scan, in, left, out, carry);
            running = scan.total();
        }
        window_scan<Op, T, 1> scan(running);
        scan_groups<1, 1>(scan, in, left, out, carry);
        return scan.total();
    }

private:
    template <class T, std::size_t Lanes, class Carry>
    PARSCAN_INLINE static constexpr pack<T, Lanes> carried(const Carry& carry,
                                                           const pack<T, Lanes>& local) {
        if constexpr (std::same_as<Carry, no_carry>) {
            return local;
        } else {
            return Op::combine(splat<Lanes>(carry), local);
        }
    }

    template <std::size_t Lanes, std::size_t Registers, class Scan, class Source, class Out,
              class Carry>
    PARSCAN_KERNEL_STEP static constexpr void
    scan_groups(Scan& scan, const Source& in, index_range& left, Out out, const Carry& carry) {
        using T = decltype(scan.total());
        constexpr std::size_t size = Lanes * Registers;
        pack<T, Lanes> previous = carried(carry, scan.last());
        const std::size_t end = left.end - left.size() % size;
        watch<Out, Lanes> values_made;
        for (std::size_t first = left.begin; first != end; first += size) {
            registers<T, Lanes, Registers> group;
            read_group(in, first, group);
            if constexpr (std::same_as<Source, array_source<T>> &&
                          requires { scan(group, in.data); })
                scan(group, in.data + first);
            else
                scan(group);
            values_made.see(group);
            if constexpr (!std::derived_from<Out, no_output>) {
                PARSCAN_UNROLL
                for (pack<T, Lanes>& values : group) {
                    const pack<T, Lanes> sums = carried(carry, values);
                    values = Mode == mode::inclusive ? sums : shift_in<1>(previous, sums);
                    previous = sums;
                }
                out.write(first, group);
            }
        }
        if (left.begin != end) values_made.report(out);
        left.begin = end;
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
