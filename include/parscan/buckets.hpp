#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/buckets/bucket.hpp>
#include <parscan/detail/buckets/histogram.hpp>
#include <parscan/detail/call/function_object.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/policy.hpp> // IWYU pragma: export

#include <concepts>
#include <ranges>
#include <type_traits>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

// Integers of up to 64 bits, or enums.
template <class Range, class Key = std::ranges::range_value_t<Range>>
concept bucket_key_range = std::ranges::input_range<Range> &&
                           (std::integral<Key> || std::is_enum_v<Key>) && sizeof(Key) <= 8;

// A key that has no place in `counts` or `offsets` is a std::out_of_range, and an output that
// overlaps another argument a std::invalid_argument. Nothing has been written then.
inline namespace PARSCAN_TARGET {

// counts[k] becomes the number of keys equal to k. A count that does not fit its type is a
// std::overflow_error.
inline constexpr struct histogram_call : detail::call_on_ranges<histogram_call> {
    PARSCAN_USAGE("histogram(keys, counts), on ranges")

    template <execution_policy Policy, bucket_key_range Keys, indexed_range Counts>
        requires detail::vector_element<std::ranges::range_value_t<Counts>>
    static void run(const Policy& policy, Keys&& keys, Counts&& counts) {
        if constexpr (detail::check_output<std::ranges::iterator_t<Counts>, std::size_t>())
            detail::count_bins(detail::native(policy), detail::indexed(keys), counts);
    }
} histogram;

// Copies the values of key k, in their order, to [offsets[k], offsets[k + 1]) of `out`, and writes
// all the offsets. Offsets whose type cannot hold the number of keys are a std::overflow_error.
inline constexpr struct bucket_by_key_call : detail::call_on_ranges<bucket_by_key_call> {
    PARSCAN_USAGE("bucket_by_key(keys, values, offsets, out), on ranges")

    template <execution_policy Policy, bucket_key_range Keys, std::ranges::input_range Values,
              indexed_range Offsets, indexed_destination Out>
        requires integer_table<Offsets>
    static void run(const Policy& policy, Keys&& keys, Values&& values, Offsets&& offsets,
                    Out&& out) {
        auto&& all_keys = detail::indexed(keys);
        detail::fill_all_buckets(policy, all_keys,
                                 detail::indexed<false>(values, detail::size_of(all_keys)), offsets,
                                 out);
    }
} bucket_by_key;

} // namespace PARSCAN_TARGET
} // namespace parscan
