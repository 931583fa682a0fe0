#pragma once

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/elementwise/entry.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/sort/cached_sort.hpp>
#include <parscan/detail/sort/counting_sort.hpp>
#include <parscan/detail/sort/key_order.hpp>
#include <parscan/detail/sort/key_scale.hpp>
#include <parscan/detail/sort/passes.hpp>
#include <parscan/detail/sort/sorter.hpp>
#include <parscan/detail/sort/spare_array.hpp>
#include <parscan/detail/sort/tasks.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>
#include <parscan/policy.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <functional>
#include <ranges>

namespace parscan::detail::inline PARSCAN_TARGET {

struct ascending_t {};

// The type of a projection's results; void if it cannot be called.
template <class Projection, class Record>
using projected_key =
    std::remove_cvref_t<typename std::conditional_t<std::invocable<Projection&, Record&>,
                                                    std::invoke_result<Projection&, Record&>,
                                                    std::type_identity<void>>::type>;

// Chooses how to sort, and takes all the memory that this needs before any record moves.
template <class Keys, class Values>
void sort_ascending(const sort_tasks& tasks, records<Keys, Values> home, std::size_t size) {
    const index_range all{0, size};
    if (size <= tuning::insertion_sort_limit) return insertion_sort(home, all);

    using key = value_of<Keys>;
    constexpr bool has_values = records<Keys, Values>::has_values;
    using value = value_of<std::conditional_t<has_values, Values, Keys>>;
    radix_sorter<key> sorter(tasks, size, sizeof(key) + (has_values ? sizeof(value) : 0));
    const statistics_of<key> keys = sorter.statistics(home.keys, all);
    if (keys.falls == 0) return;
    if constexpr (!has_values) {
        if (counting_sort(tasks, home.keys, size, keys.spread())) return;
    }
    const spare_array<key> spare_keys(size);
    const auto sort = [&]<class Spare>(Spare values) {
        sorter.sort(
            two_arrays<records<Keys, Values>, records<key*, Spare>>{home,
                                                                    {spare_keys.data(), values}},
            all, true, key_scale<key>(keys, home.keys, size));
    };
    if constexpr (has_values) {
        sort(spare_array<value>(home.values, size).data());
    } else {
        sort(no_values{});
    }
}

// The two zeros have one rank. Keys without values have always had -0.0 first.
template <class Keys>
void order_zeros(Keys first, Keys last) {
    using key = value_of<Keys>;
    constexpr auto zero = rank_of(key{0});
    first = std::partition_point(first, last, [](key one) { return rank_of(one) < zero; });
    last = std::partition_point(first, last, [](key one) { return rank_of(one) == zero; });
    Keys negatives_end = first;
    for (; first != last; ++first) {
        if (__builtin_bit_cast(decltype(zero), *first) == 0) continue;
        *first = 0;
        *negatives_end++ = mirrored(key{0});
    }
}

// Calls `step(index)` for each index below `size`.
template <class Step>
void for_indices(const sort_tasks& tasks, std::size_t size, Step step) {
    tasks.for_chunks({0, size}, [&](std::size_t /*index*/, index_range chunk) {
        repeat(chunk.size(), [=](std::size_t index) { step(chunk.begin + index); });
    });
}

// Mirroring the keys before and after makes the order descending, and keeps it stable.
template <bool Descending, class Keys, class Values>
void sort_numbers(const sort_tasks& tasks, Keys keys, Values values, std::size_t size) {
    if constexpr (Descending) {
        const auto mirror = [keys](std::size_t index) {
            *detail::advanced(keys, index) = mirrored(*detail::advanced(keys, index));
        };
        for_indices(tasks, size, mirror);
        const std::exception_ptr error =
            attempt([&] { detail::sort_numbers<false>(tasks, keys, values, size); });
        for_indices(tasks, size, mirror);
        if (error) std::rethrow_exception(error);
    } else {
        detail::sort_ascending(tasks, records<Keys, Values>{keys, values}, size);
        if constexpr (std::floating_point<value_of<Keys>> && std::same_as<Values, no_values>) {
            detail::order_zeros(keys, detail::advanced(keys, size));
        }
    }
}

// The numbers in the keys that a projection finds in a range; mirrored, for a descending order.
template <class Key, bool Descending>
class key_copy : public spare_array<number_in<Key>> {
    using number = number_in<Key>;

public:
    template <class Policy, class Range, class Projection>
    key_copy(const Policy& policy, Range& range, std::size_t size, Projection& projection)
        : spare_array<number>(size) {
        using reference = std::ranges::range_reference_t<Range>;
        auto held = detail::hold<reference&>(projection);
        auto number_of = [held](reference element) mutable -> number {
            return oriented(__builtin_bit_cast(number, detail::call_as<Key>(held, element)));
        };
        detail::copy_all(detail::policy_if<is_shared<decltype(held)>>(policy),
                         detail::transformed(number_of, std::ranges::begin(range)),
                         detail::end_of(range), this->data());
    }

    PARSCAN_INLINE static number oriented(number key) { return Descending ? mirrored(key) : key; }
};

template <bool Descending, class Policy, class Keys, class Values>
void sort_keys(const Policy& given, Keys& keys, Values values) {
    using key = std::ranges::range_value_t<Keys>;
    const auto first = detail::start_of(keys);
    const std::size_t size = detail::size_of(keys);
    constexpr bool alone = std::same_as<Values, no_values>;
    if constexpr (!alone)
        detail::require_apart(values, size, first, size, "parscan: values overlaps keys");
    const auto& policy = detail::policy_if<(alone || splittable_output<Values>)>(given);
    const sort_tasks tasks(policy, size);
    if constexpr (vector_element<key>) {
        detail::sort_numbers<Descending>(tasks, first, values, size);
    } else {
        const std::identity itself;
        const key_copy<key, Descending> copy(policy, keys, size, itself);
        detail::sort_numbers<false>(tasks, copy.data(), values, size);
        for_indices(tasks, size, [first, numbers = copy.data()](std::size_t index) {
            *detail::advanced(first, index) =
                __builtin_bit_cast(key, key_copy<key, Descending>::oriented(numbers[index]));
        });
    }
}

template <class Number, class Indices>
void sort_into_indices(const sort_tasks& tasks, Number* keys, Indices indices, std::size_t size) {
    for_indices(tasks, size, [indices](std::size_t index) {
        *detail::advanced(indices, index) = static_cast<value_of<Indices>>(index);
    });
    detail::sort_numbers<false>(tasks, keys, indices, size);
}

// Nothing has moved if the projection throws.
template <bool Descending, class Key, class Policy, class Records, class Projection>
void sort_by_projection(const Policy& given, Records& range, Projection& projection) {
    const auto first = detail::start_of(range);
    const std::size_t size = detail::size_of(range);
    const auto& policy =
        detail::policy_if<splittable_output<decltype(detail::start_of(range))>>(given);
    const key_copy<Key, Descending> keys(policy, range, size, projection);
    const sort_tasks tasks(policy, size);
    using record = std::ranges::range_value_t<Records>;
    if constexpr (sizeof(record) <= tuning::most_sorted_record_bytes) {
        detail::sort_numbers<false>(tasks, keys.data(), first, size);
    } else if (size > 1 && !are_ordered(tasks, keys.data(), size)) {
        // The sort would move each large record several times. This moves it twice.
        const spare_array<std::size_t> order(size);
        detail::sort_into_indices(tasks, keys.data(), order.data(), size);
        const spare_array<record> spare(first, size);
        for_indices(tasks, size, [first, to = spare.data()](std::size_t index) {
            to[index] = std::ranges::iter_move(detail::advanced(first, index));
        });
        for_indices(tasks, size,
                    [first, size, places = order.data(), from = spare.data()](std::size_t index) {
                        const record* const later = from + places[smaller(index + 16, size - 1)];
                        prefetch(later, 0);
                        prefetch(later, sizeof(record) - 1);
                        *detail::advanced(first, index) = std::move(from[places[index]]);
                    });
    }
}

template <bool Descending, class Policy, class Keys, class Indices>
void sort_indices(const Policy& policy, Keys& keys, Indices& indices) {
    const std::size_t size = detail::size_of(keys);
    detail::require_size(indices, size, "parscan: indices is shorter than keys");
    const auto first = detail::start_of(indices);
    using index_type = value_of<decltype(detail::start_of(indices))>;
    require_fit<index_type>(size - (size != 0 ? 1 : 0),
                            "parscan: the type of indices is too narrow");
    detail::require_apart(first, size, detail::start_of(keys), size,
                          "parscan: indices overlaps keys");
    const std::identity itself;
    const key_copy<std::ranges::range_value_t<Keys>, Descending> copy(policy, keys, size, itself);
    const sort_tasks tasks(
        detail::policy_if<splittable_output<decltype(detail::start_of(indices))>>(policy), size);
    detail::sort_into_indices(tasks, copy.data(), first, size);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
