#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <stdexcept>
#include <type_traits>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

// Lets a shape be written in braces from integers of any types.
struct extent {
    template <std::integral Integer>
    constexpr extent(Integer count) : size(static_cast<long long>(count)) {} // NOLINT(*-explicit-*)

    long long size;
};

template <class Range>
concept shape_range = std::ranges::input_range<Range> &&
                      std::convertible_to<std::ranges::range_value_t<Range>, extent>;

// The extents or the strides of an array, from braces or from a range. There may be 32.
class extent_list {
public:
    static constexpr std::size_t capacity = 32;

    // NOLINTBEGIN(*-explicit-*, *-member-init, *-forwarding-reference-overload)
    extent_list(std::initializer_list<extent> all) { append(all); }

    template <shape_range Range>
    extent_list(Range&& all) {
        append(all);
    }

    // Only the extents in use are copied, which matters to a call on a small array.
    extent_list(const extent_list& other) { *this = other; }
    // NOLINTEND(*-explicit-*, *-member-init, *-forwarding-reference-overload)

    extent_list& operator=(const extent_list& other) { // NOLINT(*-self-assignment): it is safe
        const std::size_t count = other.size_;
        size_ = 0;
        while (size_ != count) push_back(other[size_]);
        return *this;
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::ptrdiff_t operator[](std::size_t index) const { return values_[index]; }
    std::ptrdiff_t& operator[](std::size_t index) { return values_[index]; }

    void push_back(extent next) {
        if (size_ == capacity)
            detail::fail<std::invalid_argument>("parscan: shape has more than 32 extents");
        if (next.size > PTRDIFF_MAX || next.size < -PTRDIFF_MAX)
            detail::fail<std::invalid_argument>(
                "parscan: shape or strides are too large for memory");
        values_[size_++] = static_cast<std::ptrdiff_t>(next.size);
    }

private:
    template <class Range>
    void append(Range& all) {
        for (const extent next : all) push_back(next);
    }

    std::size_t size_ = 0;
    std::array<std::ptrdiff_t, capacity> values_;
};

namespace detail {

// Checks a shape, and returns its number of elements.
inline std::size_t checked_size(const extent_list& shape) {
    std::size_t size = 1; // saturates
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] < 0) fail<std::invalid_argument>("parscan: shape has a negative extent");
        const auto count = static_cast<std::size_t>(shape[axis]);
        size = count != 0 && size > SIZE_MAX / count ? SIZE_MAX : size * count;
    }
    if (size > std::size_t{PTRDIFF_MAX})
        fail<std::invalid_argument>("parscan: shape has too many elements");
    return size;
}

inline extent_list row_major_strides(const extent_list& shape) {
    extent_list strides = shape;
    std::ptrdiff_t stride = checked_size(shape) == 0 ? 0 : 1;
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) strides[axis] = stride;
    return strides;
}

inline std::size_t checked_axis(long long axis, std::size_t rank) {
    if (axis < 0 || axis >= static_cast<long long>(rank))
        fail<std::invalid_argument>("parscan: axis is not one of shape's");
    return static_cast<std::size_t>(axis);
}

} // namespace detail

// An array of any rank that it does not own. Strides count elements, and may be negative or, in an
// input, zero. The array is row-major if they are left out. Its members are named as std::mdspan's.
template <class T>
    requires std::is_object_v<T>
class strided {
public:
    strided(T* data, const extent_list& shape)
        : strided(data, shape, detail::row_major_strides(shape)) {}

    strided(T* data, const extent_list& shape, const extent_list& strides)
        : data_(data), shape_(shape), strides_(strides) {
        if (strides.size() != shape.size())
            detail::fail<std::invalid_argument>("parscan: strides and shape differ in length");
        if (detail::checked_size(shape) == 0) return;
        if (data == nullptr)
            detail::fail<std::invalid_argument>("parscan: the pointer of an array is null");
        std::size_t room = PTRDIFF_MAX / sizeof(T) / 2;
        for (std::size_t axis = 0; axis < rank(); ++axis) {
            if (extent(axis) == 1) continue;
            if (detail::distance_of(stride(axis)) > room / (extent(axis) - 1))
                detail::fail<std::invalid_argument>(
                    "parscan: shape or strides are too large for memory");
            room -= detail::distance_of(stride(axis)) * (extent(axis) - 1);
        }
    }

    // The same elements, with one axis running backwards.
    template <std::integral Axis>
    [[nodiscard]] strided reversed(Axis axis) const {
        const std::size_t which = detail::checked_axis(static_cast<long long>(axis), rank());
        strided other = *this;
        if (size() != 0) other.data_ += (shape_[which] - 1) * stride(which);
        other.strides_[which] = -stride(which);
        return other;
    }

    [[nodiscard]] T* data_handle() const { return data_; }
    [[nodiscard]] std::size_t rank() const { return shape_.size(); }
    [[nodiscard]] std::size_t size() const { return detail::checked_size(shape_); }
    [[nodiscard]] std::size_t extent(std::size_t axis) const {
        return static_cast<std::size_t>(shape_[axis]);
    }
    [[nodiscard]] std::ptrdiff_t stride(std::size_t axis) const { return strides_[axis]; }

private:
    T* data_;
    extent_list shape_;
    extent_list strides_;
};

// A `strided`, a std::mdspan, or anything with their members whose elements are plain objects.
template <class Array, class Type = std::remove_cvref_t<Array>>
concept strided_array = requires(const Type& array) {
    requires std::is_pointer_v<std::remove_cvref_t<decltype(array.data_handle())>>;
    array.extent(array.rank());
    requires requires { requires Type::rank() == 0; } || requires { array.stride(0); };
    requires !requires { typename Type::reference; } ||
                 std::is_reference_v<typename Type::reference>;
    requires !requires { Type::is_always_strided(); } || Type::is_always_strided();
};

} // namespace parscan
