#pragma once

#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

struct no_transform {};

template <class Transform, class... Iterators>
struct element_types {
    using result = std::invoke_result_t<Transform&, reference_of<Iterators>...>;
    using value = std::decay_t<result>;
    using reference = lasting<result>;
};

template <class Iterator>
struct element_types<no_transform, Iterator> {
    using reference = reference_of<Iterator>;
    using value = std::conditional_t<std::is_void_v<value_of<Iterator>>, std::decay_t<reference>,
                                     value_of<Iterator>>;
};

// The one or two iterators of an input.
template <class First, class... Second>
struct positions {
    First first;
};

template <class First, class Second>
struct positions<First, Second> {
    First first;
    Second second;
};

// The elements that a call sees: one or two iterators in step, read through a transform.
// It is what makes a transform scan the plain scan.
template <class Transform, class... Iterators>
class input {
public:
    using value = typename element_types<Transform, Iterators...>::value;
    using reference = typename element_types<Transform, Iterators...>::reference;

    static constexpr std::size_t arity = sizeof...(Iterators);
    static constexpr bool splittable = is_shared<Transform> && (random_access<Iterators> && ...);
    // Reading an element through a move iterator may empty it.
    static constexpr bool readable_twice =
        ((!std::is_rvalue_reference_v<reference_of<Iterators>> ||
          std::is_trivially_copyable_v<std::remove_cvref_t<reference_of<Iterators>>>) &&
         ...);

    PARSCAN_INLINE explicit constexpr input(Transform function, Iterators... first)
        : transform_(std::move(function)), at_{std::move(first)...} {}

    PARSCAN_INLINE constexpr reference operator*() {
        if constexpr (std::same_as<Transform, no_transform>) {
            return *at_.first;
        } else if constexpr (arity == 1) {
            return detail::call_as<reference>(transform_, *at_.first);
        } else {
            return detail::call_as<reference>(transform_, *at_.first, *at_.second);
        }
    }

    PARSCAN_INLINE constexpr input& operator++() {
        ++at_.first;
        if constexpr (arity == 2) ++at_.second;
        return *this;
    }

    template <std::size_t Which = 0>
    [[nodiscard]] PARSCAN_INLINE constexpr const auto& position() const {
        if constexpr (Which == 0)
            return at_.first;
        else
            return at_.second;
    }

    [[nodiscard]] constexpr Transform& function() { return transform_; }

    // The input from `index` on. It calls this object's transform, which may have state.
    PARSCAN_INLINE constexpr auto from(std::size_t index) {
        if constexpr (std::is_empty_v<Transform> && cheap_to_copy<Transform>)
            return from(index, transform_);
        else
            return from(index, borrowed<Transform>{std::addressof(transform_)});
    }

    // Asks for the memory behind `indices`, where the iterators say which that is.
    PARSCAN_INLINE void prefetch(index_range indices) const {
        prefetch_elements(detail::underlying(at_.first), indices);
        if constexpr (arity == 2) prefetch_elements(detail::underlying(at_.second), indices);
    }

    // How `size` results written from `out` on would lie against as many of these elements.
    template <class Out>
    [[nodiscard]] PARSCAN_INLINE overlap overlap_with(const Out& out, std::size_t size) const {
        if constexpr (arity == 1)
            return detail::overlap_of(size, out, at_.first);
        else
            return detail::overlap_of(size, out, at_.first, at_.second);
    }

    // The position that ends a loop before `index`.
    [[nodiscard]] PARSCAN_INLINE constexpr auto stop_at(std::size_t index) const {
        return detail::advanced(at_.first, index);
    }

    // The same elements through pointers, where the iterators allow it.
    [[nodiscard]] PARSCAN_INLINE constexpr auto unwrapped() const {
        using result =
            input<Transform, decltype(detail::unwrapped(std::declval<const Iterators&>()))...>;
        if constexpr (arity == 1)
            return result(transform_, detail::unwrapped(at_.first));
        else
            return result(transform_, detail::unwrapped(at_.first), detail::unwrapped(at_.second));
    }

private:
    template <class Function>
    [[nodiscard]] PARSCAN_INLINE constexpr auto from(std::size_t index, Function function) const {
        using result = input<Function, Iterators...>;
        if constexpr (arity == 1)
            return result(function, detail::advanced(at_.first, index));
        else
            return result(function, detail::advanced(at_.first, index),
                          detail::advanced(at_.second, index));
    }

    [[no_unique_address]] Transform transform_;
    positions<Iterators...> at_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
