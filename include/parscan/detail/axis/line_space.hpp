#pragma once

#include <parscan/detail/axis/array.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/strided.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The arrays of a call, by their place in a list of `offsets`. The last has one element for each
// line.
inline constexpr std::size_t first_input = 0;
inline constexpr std::size_t second_input = 1;
inline constexpr std::size_t line_output = 2;
inline constexpr std::size_t line_state = 3;

struct offsets : std::array<std::ptrdiff_t, 4> {
    // These, `count` times `strides` further on.
    [[nodiscard]] offsets moved(const offsets& strides, std::size_t count) const {
        offsets there = *this;
        for (std::size_t index = 0; index < size(); ++index)
            there[index] += strides[index] * as_signed(count);
        return there;
    }
};

struct dimension {
    std::size_t extent;
    offsets strides;
};

// The lines of a call. The dimensions other than the axis are ordered by their strides in one
// leading array and merged where all arrays allow it, so that only strides tell layouts apart.
class line_space {
public:
    // An array that the call does not have is null.
    // NOLINTNEXTLINE(*-member-init): only the dimensions in use are set
    line_space(std::size_t which, const std::array<const array_layout*, 4>& arrays)
        : leading(arrays[line_output] != nullptr ? line_output : first_input) {
        const extent_list& shape = arrays[leading]->shape;
        for (std::size_t index = 0; index < shape.size(); ++index) {
            dimension next{distance_of(shape[index]), {}};
            for (std::size_t array = 0; array < arrays.size(); ++array) {
                if (arrays[array] == nullptr || next.extent <= 1 ||
                    (array == line_state && index == which))
                    continue;
                next.strides[array] =
                    arrays[array]
                        ->strides[array == line_state && index > which ? index - 1 : index];
            }
            if (index == which)
                axis = next;
            else
                add(next);
        }
        merge();
    }

    // Keeps the dimensions in order. Which way one runs does not matter, so it is made to go
    // forwards.
    void add(dimension next) {
        lines *= next.extent;
        if (next.extent <= 1) return;
        if (next.strides[leading] < 0) {
            origin = origin.moved(next.strides, next.extent - 1);
            for (std::ptrdiff_t& stride : next.strides) stride = -stride;
        }
        std::size_t place = rank_++;
        for (; place > 0 && dimensions_[place - 1].strides[leading] > next.strides[leading];
             --place)
            dimensions_[place] = dimensions_[place - 1];
        dimensions_[place] = next;
    }

    void merge() {
        std::size_t kept = 0;
        for (std::size_t index = 0; index < rank_; ++index) {
            const dimension next = dimensions_[index];
            if (kept != 0 && offsets{}.moved(dimensions_[kept - 1].strides,
                                             dimensions_[kept - 1].extent) == next.strides)
                dimensions_[kept - 1].extent *= next.extent;
            else
                dimensions_[kept++] = next;
        }
        rank_ = kept;
    }

    // Puts the states in an array of their own, in the order of the lines.
    void number_states() {
        origin[line_state] = 0;
        std::size_t stride = 1;
        for (std::size_t index = 0; index < rank_; stride *= dimensions_[index++].extent)
            dimensions_[index].strides[line_state] = as_signed(stride);
    }

    // The innermost is the first. Past the rank, each has an extent of one.
    [[nodiscard]] dimension operator[](std::size_t index) const {
        return index < rank_ ? dimensions_[index] : dimension{1, {}};
    }

    // Where a line starts, by its number among the dimensions from `first` on.
    [[nodiscard]] offsets locate(std::size_t number, std::size_t first = 0) const {
        offsets start = origin;
        for (; first + 1 < rank_; number /= dimensions_[first++].extent)
            start = start.moved(dimensions_[first].strides, number % dimensions_[first].extent);
        return start.moved((*this)[first].strides, number);
    }

    // Whether neighbouring lines are closer in an array than neighbouring steps.
    [[nodiscard]] bool across(std::size_t array) const {
        return rank_ != 0 && (axis.extent == 1 || distance_of(dimensions_[0].strides[array]) <
                                                      distance_of(axis.strides[array]));
    }

    std::size_t leading;
    dimension axis{};
    offsets origin{};
    std::size_t lines = 1;

private:
    std::size_t rank_ = 0;
    std::array<dimension, extent_list::capacity> dimensions_;
};

template <class Iterator>
Iterator offset_by(Iterator position, std::ptrdiff_t offset) {
    position += static_cast<std::iter_difference_t<Iterator>>(offset);
    return position;
}

// Counts a workload in units of `elements` each.
constexpr workload in_units(workload load, std::size_t units, std::size_t elements) {
    load.predictable = load.is_brief();
    load.size = units;
    load.grain = larger(load.grain / larger(elements, 1), 1);
    load.per_worker = larger(load.per_worker / larger(elements, 1), 1);
    load.least_size = 1;
    return load;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
