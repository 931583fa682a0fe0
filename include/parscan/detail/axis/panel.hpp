#pragma once

// A panel is some steps of several lines, with the lines side by side so that each has a vector
// lane. An array that is laid out so is used in place. Any other is moved through a buffer.

#include <parscan/detail/axis/line_space.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/rows/dispatch.hpp>
#include <parscan/detail/rows/transpose.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// A panel has `groups` sets of lines. In a wide one, each set is `lanes` neighbouring lines.
// In any other, each of up to 16 `lanes` has `inner` lines of a set, which go to a column each.
struct panel_shape {
    bool wide;
    std::size_t groups;
    std::size_t steps;
    std::size_t inner;
    std::size_t lanes;
    std::size_t band = SIZE_MAX; // the steps that all lanes take before any goes on

    [[nodiscard]] std::size_t width() const { return wide ? lanes : inner * row_count; }
    [[nodiscard]] std::size_t pitch() const { return divide_up(width(), row_count) * row_count; }
};

// Where the elements of a panel are in one array.
struct panel_strides {
    std::ptrdiff_t origin;
    std::ptrdiff_t group;
    std::ptrdiff_t step;
    std::ptrdiff_t inner;
    std::ptrdiff_t lane;
    std::ptrdiff_t ahead; // to the panel to prefetch
};

// How results get to a panel.
enum class panel_use : std::uint8_t { none, stored, streamed };

// What the kernels see. Values are in columns, unless the panel is wide.
template <class T>
struct panel {
    T* data = nullptr;
    std::ptrdiff_t group = 0;
    std::ptrdiff_t step = 0;
    std::size_t prefetch_bytes = 0;
    panel_use use = panel_use::none;

    [[nodiscard]] PARSCAN_INLINE T* at(std::size_t set, std::size_t index, std::size_t lane) const {
        return data + (as_signed(set) * group + as_signed(index) * step + as_signed(lane));
    }

    PARSCAN_INLINE void read_ahead(std::size_t lanes) const {
        if (lanes * sizeof(T) < unit_bytes || prefetch_bytes == 0) return;
        for (std::size_t byte = 0; byte < lanes * sizeof(T); byte += tuning::cache_line)
            prefetch(data, prefetch_bytes + byte);
    }

    [[nodiscard]] PARSCAN_INLINE panel from(std::size_t set, std::size_t index,
                                            std::size_t lane) const {
        return {at(set, index, lane), group, step, prefetch_bytes, use};
    }
};

// Values are transposed as words. Only a vector may alias both types.
#if defined(PARSCAN_VECTORS)
inline constexpr bool transposes_values = true;
#else
inline constexpr bool transposes_values = false;
#endif

// Moves `words` of each of 16 rows to or from columns.
template <bool Reads>
struct transpose_kernel {
    template <std::size_t Bytes, class Word>
    PARSCAN_KERNEL_STEP static void run(unsigned char* rows, std::ptrdiff_t row_bytes,
                                        std::size_t words, word_lanes<Word>* columns,
                                        std::size_t pitch, std::size_t prefetch_bytes) {
        constexpr std::size_t unit = words_in_unit<Word>;
        constexpr std::size_t units_in_line = tuning::cache_line / unit_bytes;
        for (std::size_t index = 0; index * unit < words; ++index) {
            const std::size_t word = smaller(index * unit, words - unit); // the last may overlap
            for (std::size_t row = index % units_in_line; prefetch_bytes != 0 && row < row_count;
                 row += units_in_line)
                prefetch(rows + as_signed(row) * row_bytes, prefetch_bytes + word * sizeof(Word));
            if constexpr (Reads)
                rows_to_columns<Bytes>(rows + word * sizeof(Word), row_bytes,
                                       columns + word * pitch, pitch);
            else
                columns_to_rows<Bytes>(columns + word * pitch, rows + word * sizeof(Word),
                                       row_bytes, pitch);
        }
    }
};

// The same for any number of rows. The lanes without one repeat the first, as they do everywhere.
template <bool Reads, class Word>
PARSCAN_NOINLINE void
transpose_rows(unsigned char* rows, std::size_t count, std::ptrdiff_t row_bytes, std::size_t words,
               word_lanes<Word>* columns, std::size_t pitch, std::size_t prefetch_bytes) {
    if (count == row_count)
        return dispatch_rows<transpose_kernel<Reads>>(rows, row_bytes, words, columns, pitch,
                                                      prefetch_bytes);
    scratch<unsigned char, tuning::panel_bytes> padded;
    const std::size_t bytes = words * sizeof(Word);
    for (std::size_t row = 0; Reads && row < row_count; ++row)
        std::memcpy(padded.values + row * bytes,
                    rows + as_signed(row < count ? row : 0) * row_bytes, bytes);
    dispatch_rows<transpose_kernel<Reads>>(+padded.values, as_signed(bytes), words, columns, pitch,
                                           std::size_t{0});
    for (std::size_t row = 0; !Reads && row < count; ++row)
        std::memcpy(rows + as_signed(row) * row_bytes, padded.values + row * bytes, bytes);
}

// Gives the kernels a panel of `T`s for an array.
template <row_value T, class Iterator>
class panel_buffer {
public:
    static constexpr bool same_type =
        std::same_as<Iterator, T*> || std::same_as<Iterator, const T*>;

    explicit panel_buffer(Iterator first) : first_(std::move(first)) {}

    static bool can_use_in_place(std::ptrdiff_t lane_stride) {
        return same_type && lane_stride == 1;
    }

    // The buffer keeps the order of the array's strides, and has a broadcast element once.
    panel<T> place(const panel_shape& shape, const panel_strides& strides, bool in_place) {
        shape_ = shape;
        strides_ = strides;
        in_place_ = in_place;
        if constexpr (same_type) {
            if (in_place)
                return {const_cast<T*>(first_) + strides.origin, strides.group, strides.step,
                        static_cast<std::size_t>(strides.ahead) * sizeof(T)};
        }
        const bool flips =
            strides.step < 0 && !copies_steps(); // only a rising run can be transposed
        loop steps{strides.step == 0 ? 1 : shape.steps, flips ? -strides.step : strides.step,
                   shape.pitch()};
        loop groups{strides.group == 0 ? 1 : shape.groups, strides.group, shape.pitch()};
        const bool steps_first = distance_of(strides.step) <= distance_of(strides.group);
        (steps_first ? groups : steps).to *= (steps_first ? steps : groups).count;
        loops_ = {loop{shape.wide ? 1 : shape.inner, strides.inner, row_count},
                  steps_first ? steps : groups, steps_first ? groups : steps};
        panel<T> buffered{values(), groups.count == 1 ? 0 : as_signed(groups.to),
                          steps.count == 1 ? 0 : as_signed(steps.to)};
        if (flips) {
            strides_.origin += strides.step * as_signed(steps.count - 1);
            buffered.data += buffered.step * as_signed(steps.count - 1);
            buffered.step = -buffered.step;
        }
        return buffered;
    }

    // Fills the panel that was placed last, or stores it.
    template <bool Reads>
    PARSCAN_NOINLINE void move([[maybe_unused]] bool streaming = false) {
        if (in_place_) return;
        if (copies_steps()) return copy_steps<Reads>(streaming);
        // Loops that continue each other are merged, and one that is contiguous becomes the
        // innermost.
        for (std::size_t index = 0; index < 2; ++index) {
            loop& next = loops_[index + 1];
            const loop last = loops_[index];
            if (last.count == 1 || (next.from == last.from * as_signed(last.count) &&
                                    next.to == last.to * last.count)) {
                if (last.count != 1) next = {last.count * next.count, last.from, last.to};
                loops_[index].count = 1;
            }
        }
        for (loop& other : loops_) {
            if (other.count > 1 && (other.from == 1 || loops_[0].count == 1))
                std::swap(other, loops_[0]);
        }
        for (std::size_t lane = 0; lane < shape_.lanes; lane += row_count) {
            for_outer_loops([&](std::ptrdiff_t from, T* to) {
                move_run<Reads>(from + as_signed(lane) * strides_.lane,
                                smaller(shape_.lanes - lane, row_count), to + lane);
            });
        }
    }

    T* values() { return reinterpret_cast<T*>(storage_.values); }

private:
    // Strides in the array and in the buffer.
    struct loop {
        std::size_t count;
        std::ptrdiff_t from;
        std::size_t to;
    };

    [[nodiscard]] bool copies_steps() const {
        return shape_.wide && can_use_in_place(strides_.lane);
    }

    template <class Visit>
    PARSCAN_INLINE void for_outer_loops(Visit visit) {
        for (std::size_t outer = 0; outer < loops_[2].count; ++outer) {
            for (std::size_t middle = 0; middle < loops_[1].count; ++middle)
                visit(strides_.origin + as_signed(outer) * loops_[2].from +
                          as_signed(middle) * loops_[1].from,
                      values() + outer * loops_[2].to + middle * loops_[1].to);
        }
    }

    template <bool Reads>
    void copy_steps([[maybe_unused]] bool streaming) {
        if constexpr (same_type) {
            const std::size_t bytes = shape_.lanes * sizeof(T);
            for_outer_loops([&](std::ptrdiff_t at, T* lanes) {
                if constexpr (Reads) {
                    std::memcpy(static_cast<void*>(lanes), first_ + at, bytes);
                } else {
                    copy_bytes(lanes, bytes, first_ + at, streaming);
                }
            });
        }
    }

    template <bool Reads>
    void move_run(std::ptrdiff_t at, std::size_t rows, T* lanes) {
        const loop run = loops_[0];
        if constexpr (transposes_values && same_type) {
            if (run.from == 1 && run.count * sizeof(T) >= unit_bytes &&
                (words_in<T> == 1 || (run.to == row_count && !shape_.wide))) {
                return transpose_rows<Reads>(
                    reinterpret_cast<unsigned char*>(const_cast<T*>(first_) + at), rows,
                    strides_.lane * as_signed(sizeof(T)), run.count * words_in<T>,
                    reinterpret_cast<word_lanes<word_of<T>>*>(lanes), run.to / row_count,
                    static_cast<std::size_t>(strides_.ahead) * sizeof(T));
            }
        }
        const std::ptrdiff_t stride = strides_.lane;
        for (std::size_t index = 0; index < run.count; ++index, at += run.from, lanes += run.to) {
            if constexpr (Reads) {
                const auto first = detail::cast<T>(*offset_by(first_, at));
                for (std::size_t row = 0; row < row_count; ++row) set(lanes, row, first);
                for (std::size_t row = 1; row < rows && stride != 0; ++row)
                    set(lanes, row,
                        detail::cast<T>(*offset_by(first_, at + as_signed(row) * stride)));
            } else {
                for (std::size_t row = 0; row < rows; ++row) {
                    Iterator place = offset_by(first_, at + as_signed(row) * stride);
                    detail::write(place, words_in<T> == 1 || shape_.wide
                                             ? T(lanes[row])
                                             : (*reinterpret_cast<column<T>*>(lanes))[row]);
                }
            }
        }
    }

    PARSCAN_INLINE void set(T* lanes, std::size_t row, const T& value) const {
        if (words_in<T> == 1 || shape_.wide)
            lanes[row] = value;
        else
            reinterpret_cast<column<T>*>(lanes)->set(row, value);
    }

    Iterator first_;
    panel_shape shape_{};
    panel_strides strides_{};
    std::array<loop, 3> loops_{};
    bool in_place_ = false;
    scratch<unsigned char, tuning::panel_bytes> storage_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
