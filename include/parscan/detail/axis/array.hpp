#pragma once

// The arrays of a call along an axis, and their checks.

#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/strided.hpp>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace parscan {

// Where a call keeps one value for each line: an array, or a range in row-major order.
template <class Out>
concept line_destination = strided_array<Out> || indexed_destination<Out>;

} // namespace parscan

namespace parscan::detail::inline PARSCAN_TARGET {

// These have constructors as GCC would first clear the whole of an aggregate.
struct array_layout {
    // NOLINTNEXTLINE(*-pass-by-value): moving copies
    array_layout(const extent_list& extents, const extent_list& steps)
        : shape(extents), strides(steps) {}

    extent_list shape;
    extent_list strides;
    std::uintptr_t address = 0; // zero if the iterator does not show it
    std::size_t element_bytes = 0;
};

template <class Iterator>
struct laid_out : array_layout {
    laid_out(Iterator start, const extent_list& extents, const extent_list& steps)
        : array_layout(extents, steps), first(std::move(start)) {
        if constexpr (std::is_pointer_v<Iterator>) {
            address = reinterpret_cast<std::uintptr_t>(first);
            element_bytes = sizeof *first;
        }
    }

    Iterator first;
};

// A range as a row-major array.
template <class Iterator>
laid_out<Iterator> dense_array(Iterator first, const extent_list& shape) {
    return {std::move(first), shape, row_major_strides(shape)};
}

template <class T>
laid_out<T*> array_of(const strided<T>& view) {
    laid_out<T*> array(view.data_handle(), {}, {});
    for (std::size_t axis = 0; axis < view.rank(); ++axis) {
        array.shape.push_back(view.extent(axis));
        array.strides.push_back(view.stride(axis));
    }
    return array;
}

template <strided_array Array>
auto array_of(const Array& view) {
    extent_list shape{};
    extent_list strides{};
    if constexpr (!requires { requires Array::rank() == 0; }) {
        for (decltype(view.rank()) axis = 0; axis < view.rank(); ++axis) {
            shape.push_back(view.extent(axis));
            strides.push_back(view.stride(axis));
        }
    }
    return detail::array_of(strided(view.data_handle(), shape, strides));
}

inline extent_list without(const extent_list& shape, std::size_t axis) {
    extent_list rest{};
    for (std::size_t index = 0; index < shape.size(); ++index) {
        if (index != axis) rest.push_back(shape[index]);
    }
    return rest;
}

inline void require_shape(const extent_list& shape, const extent_list& wanted,
                          const char* complaint) {
    bool same = shape.size() == wanted.size();
    for (std::size_t axis = 0; same && axis < shape.size(); ++axis)
        same = shape[axis] == wanted[axis];
    if (!same) fail<std::invalid_argument>(complaint);
}

// An array, a range or an iterator with a place for each line.
template <class Places>
auto line_places(Places& places, const extent_list& shape, const char* complaint) {
    if constexpr (strided_array<Places>) {
        auto array = detail::array_of(places);
        require_shape(array.shape, shape, complaint);
        return array;
    } else {
        detail::require_size(places, checked_size(shape), complaint);
        return detail::dense_array(detail::start_of(places), shape);
    }
}

// The bytes that an array takes within each `period`, if its strides from `least` on are multiples
// of that.
struct byte_span {
    std::uintptr_t begin;
    std::size_t size;

    byte_span(const array_layout& array, std::size_t least, std::size_t& period)
        : begin(array.address), size(array.element_bytes) {
        for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
            if (array.shape[axis] == 1) continue;
            const std::size_t stride = distance_of(array.strides[axis]) * array.element_bytes;
            const std::size_t reach = stride * distance_of(array.shape[axis] - 1);
            if (stride >= least)
                period = std::gcd(period, stride);
            else
                size += reach;
            if (array.strides[axis] < 0) begin -= reach;
        }
    }
};

// Arrays may interleave, as the channels or the halves of an image do.
inline bool are_apart(const array_layout& one, const array_layout& other) {
    if (one.address == 0 || other.address == 0 || checked_size(one.shape) == 0 ||
        checked_size(other.shape) == 0)
        return true;
    const auto apart_from = [&](std::size_t least) {
        std::size_t period = 0;
        const byte_span left(one, least, period);
        const byte_span right(other, least, period);
        if (period == 0)
            return left.begin + left.size <= right.begin || right.begin + right.size <= left.begin;
        const std::size_t gap = (right.begin % period + period - left.begin % period) % period;
        return left.size <= gap && right.size <= period - gap;
    };
    bool apart = apart_from(SIZE_MAX);
    for (std::size_t axis = 0; !apart && axis < one.shape.size(); ++axis)
        apart = apart_from(distance_of(one.strides[axis]) * one.element_bytes);
    for (std::size_t axis = 0; !apart && axis < other.shape.size(); ++axis)
        apart = apart_from(distance_of(other.strides[axis]) * other.element_bytes);
    return apart;
}

// Throws unless arrays of one shape are apart, or have each element in the same place.
inline overlap checked_array_overlap(const array_layout& in, const array_layout& out) {
    if (are_apart(in, out)) return overlap::none;
    bool same = in.address == out.address && in.element_bytes == out.element_bytes;
    for (std::size_t axis = 0; same && axis < in.shape.size(); ++axis)
        same = in.shape[axis] == 1 || in.strides[axis] == out.strides[axis];
    if (!same)
        fail<std::invalid_argument>(
            "parscan: out overlaps an input, other than element for element");
    return overlap::in_place;
}

// Each stride of an output has to step over all that the smaller ones reach.
inline void require_distinct_places(const array_layout& out) {
    if (checked_size(out.shape) == 0) return;
    for (std::size_t axis = 0; axis < out.shape.size(); ++axis) {
        std::size_t reach = 0;
        for (std::size_t other = 0; other < out.shape.size(); ++other) {
            if (other != axis && distance_of(out.strides[other]) <= distance_of(out.strides[axis]))
                reach += distance_of(out.strides[other]) * distance_of(out.shape[other] - 1);
        }
        if (out.shape[axis] > 1 && distance_of(out.strides[axis]) <= reach)
            fail<std::invalid_argument>(
                "parscan: an output has a zero stride, or strides that overlap");
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
