#pragma once

#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/io/reader.hpp>
#include <parscan/detail/io/source.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/io/writer.hpp>
#include <parscan/detail/scan/kernel.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace parscan::detail::inline PARSCAN_TARGET {

// Totals the windows that start at each of `count` elements, by doubling: a window is two windows
// of half its length, and perhaps one more element. It needs room for two rows of totals.
template <class Op>
struct doubling_kernel {
    template <std::size_t Bytes, class T>
    PARSCAN_KERNEL_STEP static void run(const T* in, std::size_t count, std::size_t window, T* rows,
                                        std::size_t pitch, T* out) {
        constexpr std::size_t lanes = lanes_for<Op, T, Bytes>;
        const T* halves = in;
        for (auto level = static_cast<std::size_t>(std::countr_zero(std::bit_floor(window)));
             level-- != 0;) {
            const std::size_t length = window >> level;
            const std::size_t size = count + window - length;
            T* const to = level == 0 ? out : rows + level % 2 * pitch;
            const auto pass = [&]<std::size_t Lanes, bool Odd>() PARSCAN_INLINE_LAMBDA {
                const auto step = [&](std::size_t index) PARSCAN_INLINE_LAMBDA {
                    auto total = Op::combine(load<T, Lanes>(halves + index),
                                             load<T, Lanes>(halves + length / 2 + index));
                    if constexpr (Odd)
                        total = Op::combine(total, load<T, Lanes>(in + length - 1 + index));
                    store(to + index, total);
                };
                for (std::size_t index = 0; index + Lanes < size; index += Lanes) step(index);
                step(size - Lanes);
            };
            if (size < lanes) {
                length % 2 != 0 ? pass.template operator()<1, true>()
                                : pass.template operator()<1, false>();
            } else {
                length % 2 != 0 ? pass.template operator()<lanes, true>()
                                : pass.template operator()<lanes, false>();
            }
            halves = to;
        }
    }
};

// Stores each prefix combined with the suffix that completes its window.
template <class Op, class T>
struct window_sink {
    const T* suffixes;
    T* data;

    template <std::size_t Lanes, std::size_t Registers>
    PARSCAN_KERNEL_STEP void write(std::size_t first,
                                   const registers<T, Lanes, Registers>& group) const {
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < Registers; ++index, first += Lanes)
            store(data + first, Op::combine(load<T, Lanes>(suffixes + first), group[index]));
    }
};

// Windows of numbers under a vector operator.
template <class Op, vector_element T, class Input>
class vector_windows {
public:
    template <class Out>
    using output = writer<T, Out>;

    vector_windows(Input in, std::size_t size, std::size_t window)
        : in_(std::move(in)), size_(size), window_(window), ahead_(prefetch_distance<T>(size)) {}

    [[nodiscard]] workload load() const {
        return {size_, sizeof(T), tuning::tile_of<T>, tuning::staged_bytes_per_worker / sizeof(T)};
    }

    // Whole groups, which leave the scans no scalar steps.
    [[nodiscard]] std::size_t block() const {
        return doubles() ? piece_size : (window_ - 1) / group * group;
    }

    template <class Out>
    void write_prefixes(index_range range, output<Out>& out) {
        scan_forwards(read(range), range.size(), Op::template identity<T>(), out,
                      [](std::size_t, T* to) { return array_sink<T>{to}; });
    }

    template <class Out>
    void write_block(index_range range, output<Out>& out) {
        const std::size_t count = range.size();
        const T* const oldest = read({range.begin - (window_ - 1), range.end});
        if (doubles()) {
            prefetch_elements(oldest,
                              piece{{window_, window_ + count}, direct ? ahead_ : 0}.later());
            constexpr std::size_t pitch =
                (tuning::piece_bytes + tuning::doubled_window_bytes) / sizeof(T);
            scratch<T, 2 * pitch * sizeof(T)> rows;
            dispatch<doubling_kernel<Op>>(oldest, count, window_, +rows.values, pitch,
                                          out.place().data);
            return out.commit(count);
        }
        // Every window has the elements between the last to leave and the first to enter. A long
        // block goes in tiles, and the windows of a tile also have all that leaves in later ones.
        const std::size_t tiles = divide_up(count, tile);
        T* const suffixes = room_in(suffixes_, smaller(count, tile) + tiles);
        T* const shared = suffixes + smaller(count, tile);
        shared[tiles - 1] = total_of(oldest + count, window_ - 1 - count);
        for (std::size_t index = tiles - 1; index != 0; --index) {
            const T own = total_of(oldest + index * tile, smaller(count - index * tile, tile));
            shared[index - 1] = arithmetic_operator<Op, T>{}(own, shared[index]);
        }
        T running = Op::template identity<T>();
        for (index_range rest{0, count}; !rest.empty();) {
            const index_range next = rest.take(tile);
            dispatch<scan>(
                reversed_source<T>{oldest + next.end, tiles > 1 ? ahead_ * sizeof(T) : 0},
                next.size(), reversed_sink<T>{suffixes + next.size()}, shared[next.begin / tile],
                no_carry{});
            running = scan_forwards(oldest + window_ - 1 + next.begin, next.size(), running, out,
                                    [suffixes](std::size_t first, T* to) {
                                        return window_sink<Op, T>{suffixes + first, to};
                                    });
        }
    }

private:
    using scan = scan_kernel<Op, mode::inclusive>;

    static constexpr bool direct = is_array<Input> && std::same_as<typename Input::value, T>;
    static constexpr std::size_t group = tuning::group_bytes / sizeof(T);
    static constexpr std::size_t tile = 4 * tuning::tile_of<T>;
    static constexpr std::size_t piece_size = tuning::piece_bytes / sizeof(T);

    // The blocks of a short window would cost more to start than to scan.
    [[nodiscard]] bool doubles() const {
        return window_ <= tuning::doubled_window_bytes / sizeof(T);
    }

    // Places that start at a cache line.
    static T* room_in(std::vector<T>& storage, std::size_t count) {
        if (storage.size() < count + group) storage.resize(count + group);
        return storage.data() + (0 - reinterpret_cast<std::uintptr_t>(storage.data())) %
                                    tuning::group_bytes / sizeof(T);
    }

    const T* read(index_range range) {
        if constexpr (direct) {
            return in_.position() + range.begin;
        } else {
            T* const staged = room_in(staged_, range.size());
            fill_buffer(in_.from(range.begin), range.size(), staged);
            return staged;
        }
    }

    // By a scan, as a reduction would combine distant elements, and those could overflow.
    T total_of(const T* in, std::size_t count) const {
        return dispatch<scan>(array_source<T>{in, ahead_ * sizeof(T)}, count, no_output{},
                              Op::template identity<T>(), no_carry{});
    }

    template <class Out, class Sink>
    T scan_forwards(const T* in, std::size_t count, T running, output<Out>& out, Sink sink) const {
        for (index_range rest{0, count}; !rest.empty();) {
            const index_range next = rest.take(piece_size);
            running =
                dispatch<scan>(array_source<T>{in + next.begin, ahead_ * sizeof(T)}, next.size(),
                               sink(next.begin, out.place().data), running, no_carry{});
            out.commit(next.size());
        }
        return running;
    }

    Input in_;
    std::size_t size_;
    std::size_t window_;
    std::size_t ahead_;
    std::vector<T> suffixes_;
    std::vector<T> staged_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
