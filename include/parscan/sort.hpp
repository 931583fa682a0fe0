#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/call/function_object.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/sort/entry.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/policy.hpp> // IWYU pragma: export

#include <concepts>
#include <iterator>
#include <ranges>
#include <type_traits>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

// An integer of up to 64 bits, a float or a double; or an enum, duration or time point made of one.
template <class Key>
concept sort_key =
    detail::vector_element<detail::number_in<Key>> &&
    sizeof(Key) == sizeof(detail::number_in<Key>) && std::is_trivially_copyable_v<Key>;

// Keys that can be changed in place.
template <class Range>
concept key_range =
    indexed_range<Range> && sort_key<std::ranges::range_value_t<Range>> &&
    std::same_as<std::ranges::range_reference_t<Range>, std::ranges::range_value_t<Range>&>;

// A move that threw half-way through a sort would lose values.
template <class Range>
concept value_range = indexed_range<Range> && std::permutable<std::ranges::iterator_t<Range>> &&
                      std::is_nothrow_move_constructible_v<std::ranges::range_value_t<Range>> &&
                      std::is_nothrow_move_assignable_v<std::ranges::range_value_t<Range>>;

// The last argument of a sort that puts the largest key first.
inline constexpr struct descending_t {
} descending;

template <class Order>
concept sort_order = std::same_as<Order, descending_t> || std::same_as<Order, detail::ascending_t>;

// The sorts are stable in either order, and put NaNs last. They take their memory first: if it
// cannot be had, they throw std::bad_alloc and leave the input untouched.
inline namespace PARSCAN_TARGET {

inline constexpr struct radix_sort_call : detail::call_on_ranges<radix_sort_call> {
    PARSCAN_USAGE("radix_sort(keys[, values][, descending]), on ranges")

    // Sorts the keys, with -0.0 below 0.0.
    template <execution_policy Policy, key_range Keys, sort_order Order = detail::ascending_t>
    static void run(const Policy& policy, Keys&& keys, Order /*order*/ = {}) {
        detail::sort_keys<std::same_as<Order, descending_t>>(policy, keys, detail::no_values{});
    }

    // Moves each value with its key, and takes the two zeros for equal. Too few values are a
    // std::length_error, and values that overlap the keys a std::invalid_argument.
    template <execution_policy Policy, key_range Keys, value_range Values,
              sort_order Order = detail::ascending_t>
    static void run(const Policy& policy, Keys&& keys, Values&& values, Order /*order*/ = {}) {
        detail::require_size(values, detail::size_of(keys), "parscan: values is shorter than keys");
        detail::sort_keys<std::same_as<Order, descending_t>>(policy, keys,
                                                             detail::start_of(values));
    }
} radix_sort;

// Sorts records by the key that `projection`, a function or a pointer to a member, finds in each.
// It is called once for each record, before any has moved.
inline constexpr struct radix_sort_by_call : detail::call_on_ranges<radix_sort_by_call> {
    PARSCAN_USAGE("radix_sort_by(records, projection[, descending]), on a range")

    template <execution_policy Policy, indexed_range Records, function_object Projection,
              sort_order Order = detail::ascending_t>
    static void run(const Policy& policy, Records&& records, Projection projection,
                    Order /*order*/ = {}) {
        using key = detail::projected_key<Projection, std::ranges::range_reference_t<Records>>;
        static_assert(sort_key<key>, "parscan: the projection must turn a record into a number, an "
                                     "enum, a duration or a time point");
        static_assert(!sort_key<key> || value_range<Records>,
                      "parscan: the records must be writable, and must move without throwing");
        if constexpr (sort_key<key> && value_range<Records>) {
            detail::sort_by_projection<std::same_as<Order, descending_t>, key>(policy, records,
                                                                               projection);
        }
    }
} radix_sort_by;

// Writes the indices of the keys in their sorted order, and leaves the keys as they are. An index
// that does not fit its type is a std::overflow_error.
inline constexpr struct argsort_call : detail::call_on_ranges<argsort_call> {
    PARSCAN_USAGE("argsort(keys, indices[, descending]), on ranges")

    template <execution_policy Policy, std::ranges::forward_range Keys, integer_table Indices,
              sort_order Order = detail::ascending_t>
        requires sort_key<std::ranges::range_value_t<Keys>>
    static void run(const Policy& policy, Keys&& keys, Indices&& indices, Order /*order*/ = {}) {
        detail::sort_indices<std::same_as<Order, descending_t>>(policy, keys, indices);
    }
} argsort;

} // namespace PARSCAN_TARGET
} // namespace parscan
