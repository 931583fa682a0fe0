#pragma once

// Views that let a call read from several arrays, and store only a part of its results.

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/io/zip_iterator.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/strided.hpp> // IWYU pragma: export

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

// A random-access range that has a size, or no end.
template <class Range>
concept zippable_range =
    std::ranges::viewable_range<Range> && std::ranges::random_access_range<Range> &&
    (std::ranges::sized_range<Range> ||
     std::same_as<std::ranges::sentinel_t<Range>, std::unreachable_sentinel_t>);

template <zippable_range... Views>
class zip_view : public std::ranges::view_interface<zip_view<Views...>> {
public:
    explicit constexpr zip_view(Views... views) : views_(std::move(views)...) {}

    [[nodiscard]] constexpr auto begin() const {
        return std::apply(
            [](auto&... views) {
                return detail::zip_iterator<decltype(detail::start_of(views))...>(
                    detail::start_of(views)...);
            },
            views_);
    }

    [[nodiscard]] constexpr auto end() const {
        return begin() + static_cast<std::ptrdiff_t>(size());
    }

    [[nodiscard]] constexpr std::size_t size() const {
        std::size_t least = SIZE_MAX;
        const auto limit = [&]<class View>(View& view) {
            if constexpr (std::ranges::sized_range<View>)
                least = detail::smaller(least, detail::size_of(view));
        };
        std::apply([&](auto&... views) { (limit(views), ...); }, views_);
        return least;
    }

private:
    std::tuple<Views...> views_;
};

template <indexed_range View, function_object Function>
class transform_output_view {
public:
    constexpr transform_output_view(View out, Function function)
        : out_(std::move(out)), function_(std::move(function)) {}

    [[nodiscard]] constexpr auto begin() const {
        using position =
            detail::transform_output_iterator<Function, decltype(detail::start_of(out_))>;
        // An iterator may outlive the view if the function has no state.
        if constexpr (std::is_empty_v<Function> &&
                      std::is_trivially_default_constructible_v<Function>)
            return position(detail::stateless<Function>, detail::start_of(out_));
        else
            return position(function_, detail::start_of(out_));
    }

    [[nodiscard]] constexpr auto end() const {
        return begin() + static_cast<std::ptrdiff_t>(size());
    }
    [[nodiscard]] constexpr std::size_t size() const { return detail::size_of(out_); }

private:
    View out_;
    Function function_;
};

// A range of std::tuples with an element of each range, as long as the shortest. It can be an input
// or an output.
inline constexpr struct zip_call {
    template <zippable_range... Ranges>
        requires(std::ranges::sized_range<Ranges> || ...)
    constexpr auto operator()(Ranges&&... all) const {
        return zip_view<std::views::all_t<Ranges>...>(
            std::views::all(std::forward<Ranges>(all))...);
    }
} zip;

// An output range that stores function(value) in `out`. The function is called as const, from
// several threads.
inline constexpr struct transform_output_call {
    template <indexed_range Out, function_object Function>
        requires std::ranges::viewable_range<Out>
    constexpr auto operator()(Out&& out, Function function) const {
        return transform_output_view<std::views::all_t<Out>, Function>(
            std::views::all(std::forward<Out>(out)), std::move(function));
    }
} transform_output;

} // namespace parscan

template <class... Views>
inline constexpr bool std::ranges::enable_borrowed_range<parscan::zip_view<Views...>> =
    (std::ranges::borrowed_range<Views> && ...);
