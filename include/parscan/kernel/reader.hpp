#pragma once

#include <parscan/kernel/arithmetic.hpp>
#include <parscan/kernel/input.hpp>
#include <parscan/kernel/prefetch.hpp>
#include <parscan/kernel/source.hpp>
#include <parscan/kernel/staging.hpp>
#include <parscan/support/compiler.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Input>
inline constexpr bool is_array = false;
template <arithmetic Element>
inline constexpr bool is_array<input<no_transform, Element*>> = !std::is_volatile_v<Element>;

template <class Input>
inline constexpr bool is_product = false;
template <vector_element Product, class Left, class Right>
inline constexpr bool
    is_product<input<arithmetic_operator<builtin::multiplies, Product>, Left*, Right*>> =
        vector_element<std::remove_const_t<Left>> && vector_element<std::remove_const_t<Right>>;

// Turns stretches of an input into sources for the vector kernels, which compute in `T`.
template <arithmetic T, class Input>
class reader {
public:
    // Whether the kernels read the user's memory themselves, and need no scratch buffer.
    static constexpr bool direct = is_array<Input> || is_product<Input>;

    explicit reader(Input in) : in_(std::move(in)) {}

    PARSCAN_INLINE auto source(piece stretch, [[maybe_unused]] T* scratch) {
        if constexpr (is_array<Input>) {
            return array<0>(stretch);
        } else if constexpr (is_product<Input>) {
            return product<typename Input::value>(array<0>(stretch), array<1>(stretch));
        } else {
            in_.prefetch(stretch.later());
            fill_buffer(in_.from(stretch.begin), stretch.size(), scratch);
            return array_source<T>{scratch};
        }
    }

private:
    template <std::size_t Which>
    [[nodiscard]] PARSCAN_INLINE auto array(piece stretch) const {
        const auto* const data = in_.template position<Which>() + stretch.begin;
        return array_source<std::remove_cvref_t<decltype(*data)>>{data,
                                                                  stretch.ahead * sizeof *data};
    }

    template <class Product, class Left, class Right>
    PARSCAN_INLINE static product_source<Product, Left, Right> product(array_source<Left> left,
                                                                       array_source<Right> right) {
        return {left, right};
    }

    Input in_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
