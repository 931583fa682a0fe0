#pragma once

#include <compare>
#include <cstddef>
#include <iterator>

namespace parscan::detail {

// The moves of a random-access iterator that is a `start` and an index. `Derived` has `operator*`.
template <class Derived>
class indexed_position {
public:
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;
    using pointer = void;

    constexpr decltype(auto) operator[](difference_type count) const { return *(self() + count); }
    constexpr Derived& operator+=(difference_type count) {
        index += count;
        return static_cast<Derived&>(*this);
    }
    constexpr Derived& operator-=(difference_type count) { return *this += -count; }
    constexpr Derived& operator++() { return *this += 1; }
    constexpr Derived& operator--() { return *this -= 1; }
    constexpr Derived operator++(int) { return ++*this - 1; }
    constexpr Derived operator--(int) { return --*this + 1; }
    friend constexpr Derived operator+(Derived position, difference_type count) {
        return position += count;
    }
    friend constexpr Derived operator+(difference_type count, Derived position) {
        return position += count;
    }
    friend constexpr Derived operator-(Derived position, difference_type count) {
        return position -= count;
    }
    friend constexpr difference_type operator-(const Derived& last, const Derived& first) {
        return last.index - first.index;
    }
    friend constexpr bool operator==(const Derived& one, const Derived& other) {
        return one.index == other.index;
    }
    friend constexpr auto operator<=>(const Derived& one, const Derived& other) {
        return one.index <=> other.index;
    }

    difference_type index = 0;

protected:
    template <class Iterator>
    [[nodiscard]] constexpr Iterator moved(const Iterator& start) const {
        return start + static_cast<std::iter_difference_t<Iterator>>(index);
    }

private:
    friend Derived;
    indexed_position() = default;

    [[nodiscard]] constexpr const Derived& self() const {
        return static_cast<const Derived&>(*this);
    }
};

} // namespace parscan::detail
