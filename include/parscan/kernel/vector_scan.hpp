#pragma once

// The scan of one stretch of a tile with a built-in operator.

#include <parscan/kernel/arithmetic.hpp>
#include <parscan/kernel/instruction_set.hpp>
#include <parscan/kernel/mode.hpp>
#include <parscan/kernel/pack.hpp>
#include <parscan/kernel/register_scan.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/tuning.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

struct no_carry {};
struct no_output {};

// Output i is carry + (running + the scan within i's group), where `running` is the sum of the
// tile's earlier groups; the new `running` is returned. Elements after the last whole group are
// groups of one. Only one operation a group waits for the group before.
template <builtin Op, mode Mode>
struct scan_kernel {
    template <std::size_t Bytes, class Source, class Out, class T, class Carry>
    PARSCAN_INLINE static constexpr T run(Source in, std::size_t count, Out out, T running,
                                          Carry carry) {
        constexpr std::size_t lanes = lanes_for<Op, T, Bytes>;
        constexpr std::size_t group = std::bit_floor(tuning::group_bytes / sizeof(T));
        chunk left{0, count};
        if constexpr (lanes > 1 || !exact<Op, T>) {
            running = scan_groups<lanes, group / lanes>(in, left, out, running, carry);
        }
        if constexpr (lanes > 1 && exact<Op, T> && sizeof(T) < 8) {
            running = scan_groups<lanes_in<T, 16>, 1>(in, left, out, running, carry);
        }
        return scan_groups<1, 1>(in, left, out, running, carry);
    }

private:
    template <class T, std::size_t Lanes, class Carry>
    PARSCAN_INLINE static constexpr pack<T, Lanes> carried(const Carry& carry,
                                                           const pack<T, Lanes>& local) {
        if constexpr (std::same_as<Carry, no_carry>) {
            return local;
        } else {
            return apply<Op>(splat<Lanes>(carry), local);
        }
    }

    template <std::size_t Lanes, std::size_t Registers, class Source, class Out, class T,
              class Carry>
    PARSCAN_INLINE static constexpr T scan_groups(const Source& in, chunk& left, Out out, T start,
                                                  const Carry& carry) {
        constexpr std::size_t size = Lanes * Registers;
        if (left.size() < size) return start;
        pack<T, Lanes> running = splat<Lanes>(start);
        pack<T, Lanes> previous = carried(carry, running);
        const std::size_t end = left.end - left.size() % size;
        for (std::size_t first = left.begin; first != end; first += size) {
            if constexpr (size * sizeof(T) >= tuning::cache_line) in.read_ahead(first);
            std::array<pack<T, Lanes>, Registers> group; // NOLINT(*-member-init): set just below
            PARSCAN_UNROLL
            for (std::size_t index = 0; index < Registers; ++index) {
                group[index] = scan_register<Op>(in.template read<T, Lanes>(first + index * Lanes));
            }
            scan_across<Op>(group);
            if constexpr (!std::same_as<Out, no_output>) {
                PARSCAN_UNROLL
                for (std::size_t index = 0; index < Registers; ++index) {
                    const pack<T, Lanes> sums = carried(carry, apply<Op>(running, group[index]));
                    store(out + first + index * Lanes,
                          Mode == mode::inclusive ? sums : shift_in(previous, sums));
                    previous = sums;
                }
            }
            running = apply<Op>(running, spread_last(group[Registers - 1]));
        }
        left.begin = end;
        return first_lane(running);
    }
};

// Scans `count` values that follow `running` in their tile, and returns the new running sum.
template <builtin Op, mode Mode, class Source, arithmetic T>
PARSCAN_INLINE constexpr T scan_piece(Source in, std::size_t count, T* out, T running,
                                      const T* carry) {
    using kernel = scan_kernel<Op, Mode>;
    if constexpr (!exact<Op, T>) {
        if (carry != nullptr) return dispatch<kernel>(in, count, out, running, *carry);
    }
    return dispatch<kernel>(in, count, out, running, no_carry{});
}

// out[i] = carry + local[i], which finishes a stretch that was scanned without its carry.
template <builtin Op>
struct carry_kernel {
    template <std::size_t Bytes, class T>
    PARSCAN_INLINE static constexpr void run(T carry, const T* local, std::size_t count, T* out) {
        constexpr std::size_t lanes = lanes_for<Op, T, Bytes>;
        const pack<T, lanes> carries = splat<lanes>(carry);
        std::size_t index = 0;
        for (; index + 4 * lanes <= count; index += 4 * lanes) {
            PARSCAN_UNROLL
            for (std::size_t step = 0; step < 4 * lanes; step += lanes) {
                store(out + index + step, apply<Op>(carries, load<T, lanes>(local + index + step)));
            }
        }
        for (; index < count; ++index) {
            store(out + index, apply<Op>(splat<1>(carry), load<T, 1>(local + index)));
        }
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
