#pragma once

#include <parscan/detail/io/indexed_position.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <cstddef>
#include <functional>
#include <iterator>
#include <tuple>
#include <type_traits>
#include <utility>

namespace parscan::detail {

// A tuple of references. Before C++23, std::tuple cannot be what an iterator of a range gives.
template <class... References>
struct zip_reference : std::tuple<References...> {
    using std::tuple<References...>::tuple;

    // Assigns through the references.
    template <class Values>
        requires std::is_assignable_v<std::tuple<References...>&, Values>
    // NOLINTNEXTLINE(*-unconventional-assign-operator): as for any proxy
    constexpr const zip_reference& operator=(Values&& values) const {
        std::tuple<References...> places = *this;
        places = std::forward<Values>(values);
        return *this;
    }
};

template <class... Iterators>
class zip_iterator : public indexed_position<zip_iterator<Iterators...>> {
public:
    using value_type = std::tuple<std::iter_value_t<Iterators>...>;
    using reference = zip_reference<std::iter_reference_t<Iterators>...>;

    zip_iterator() = default;
    explicit constexpr zip_iterator(Iterators... starts) : starts_(std::move(starts)...) {}

    PARSCAN_INLINE constexpr reference operator*() const {
        return std::apply(
            [this](const auto&... starts) { return reference(*this->moved(starts)...); }, starts_);
    }

    // Named as in Boost and Thrust, so that overlaps are found in one way.
    [[nodiscard]] constexpr std::tuple<Iterators...> get_iterator_tuple() const {
        return std::apply(
            [this](const auto&... starts) {
                return std::tuple<Iterators...>(this->moved(starts)...);
            },
            starts_);
    }

private:
    std::tuple<Iterators...> starts_;
};

// Stores a function of each value that is assigned to it.
template <class Function, class Base>
struct transform_output_reference {
    const Function* function;
    Base place;

    template <class Value>
        requires std::invocable<const Function&, Value>
    // NOLINTNEXTLINE(*-unconventional-assign-operator): as for any proxy
    constexpr const transform_output_reference& operator=(Value&& value) const {
        Base to = place;
        detail::write(to, std::invoke(*function, std::forward<Value>(value)));
        return *this;
    }
};

// It has the shape that `transforming_output` looks for.
template <class Function, class Base>
class transform_output_iterator
    : public indexed_position<transform_output_iterator<Function, Base>> {
public:
    using base_type = Base;
    using value_type = void;
    using reference = transform_output_reference<Function, Base>;

    transform_output_iterator() = default;
    constexpr transform_output_iterator(const Function& function, Base start)
        : function_(std::addressof(function)), start_(std::move(start)) {}

    constexpr reference operator*() const { return {function_, base()}; }

    [[nodiscard]] constexpr Base base() const { return this->moved(start_); }
    [[nodiscard]] constexpr const Function& function() const { return *function_; }

private:
    const Function* function_ = nullptr;
    Base start_;
};

inline namespace PARSCAN_TARGET {

template <class... References>
inline constexpr bool separate_objects<zip_reference<References...>> =
    separate_objects<std::tuple<References...>>;

} // namespace PARSCAN_TARGET

} // namespace parscan::detail

template <class... References>
struct std::tuple_size<parscan::detail::zip_reference<References...>>
    : std::tuple_size<std::tuple<References...>> {};

template <std::size_t Index, class... References>
struct std::tuple_element<Index, parscan::detail::zip_reference<References...>>
    : std::tuple_element<Index, std::tuple<References...>> {};

// An element and a tuple of values have the values in common.
template <class... References, class... Values, template <class> class Left,
          template <class> class Right>
struct std::basic_common_reference<parscan::detail::zip_reference<References...>,
                                   std::tuple<Values...>, Left, Right> {
    using type = std::tuple<Values...>;
};

template <class... References, class... Values, template <class> class Left,
          template <class> class Right>
struct std::basic_common_reference<std::tuple<Values...>,
                                   parscan::detail::zip_reference<References...>, Left, Right> {
    using type = std::tuple<Values...>;
};
