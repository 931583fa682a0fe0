#pragma once

// Stable copies of some of the elements. The predicate is called once for each, and an output of
// exactly the right size is enough. An output may overlap an input, with the result of the serial
// loop, if both are arrays or if their first elements have the same address.

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/function_object.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/compaction/count.hpp>
#include <parscan/detail/compaction/entry.hpp>
#include <parscan/detail/compaction/remove.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/policy.hpp> // IWYU pragma: export

#include <functional>
#include <ranges>
#include <utility>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {
inline namespace PARSCAN_TARGET {

// Copies the elements that satisfy `predicate`, and returns the end of the output.
inline constexpr struct copy_if_call : detail::call_on_iterators<copy_if_call> {
    PARSCAN_USAGE("copy_if(first, last[, mask], out, predicate), or ranges::copy_if on ranges")

    template <execution_policy Policy, iterator In, iterator Out, function_object Predicate>
    static constexpr Out run(const Policy& policy, In first, In last, Out out,
                             Predicate predicate) {
        return detail::compact(policy, std::move(first), last, detail::no_stencil{}, std::move(out),
                               detail::discard{}, predicate)
            .first;
    }

    // Copies element i if predicate(mask[i]), as Thrust does with a stencil.
    template <execution_policy Policy, iterator In, iterator Mask, iterator Out,
              function_object Predicate>
    static constexpr Out run(const Policy& policy, In first, In last, Mask mask, Out out,
                             Predicate predicate) {
        return detail::compact(policy, std::move(first), last, std::move(mask), std::move(out),
                               detail::discard{}, predicate)
            .first;
    }
} copy_if;

// Copies each element to one of two outputs, and returns the ends of both.
inline constexpr struct partition_copy_call : detail::call_on_iterators<partition_copy_call> {
    PARSCAN_USAGE("partition_copy(first, last, out_true, out_false, predicate), or "
                  "ranges::partition_copy on ranges")

    template <execution_policy Policy, iterator In, iterator OutTrue, iterator OutFalse,
              function_object Predicate>
    static constexpr std::pair<OutTrue, OutFalse> run(const Policy& policy, In first, In last,
                                                      OutTrue out_true, OutFalse out_false,
                                                      Predicate predicate) {
        return detail::compact(policy, std::move(first), last, detail::no_stencil{},
                               std::move(out_true), std::move(out_false), predicate);
    }
} partition_copy;

// Copies the first of each run of elements that `same`, an equivalence, finds equal.
inline constexpr struct unique_copy_call : detail::call_on_iterators<unique_copy_call> {
    PARSCAN_USAGE("unique_copy(first, last, out[, same]), or ranges::unique_copy on ranges")

    template <execution_policy Policy, iterator In, iterator Out,
              function_object Same = std::equal_to<>>
    static constexpr Out run(const Policy& policy, In first, In last, Out out, Same same = {}) {
        return detail::compact_runs(policy, std::move(first), last, std::move(out), same);
    }
} unique_copy;

// Moves the elements that do not satisfy `predicate` to the front, and returns their end.
inline constexpr struct remove_if_call : detail::call_on_iterators<remove_if_call> {
    PARSCAN_USAGE("remove_if(first, last, predicate), or ranges::remove_if on a range")

    template <execution_policy Policy, multipass_iterator In, function_object Predicate>
    static constexpr In run(const Policy& policy, In first, In last, Predicate predicate) {
        return detail::remove_all(policy, std::move(first), last, predicate);
    }
} remove_if;

// Returns the number of elements that satisfy `predicate`.
inline constexpr struct count_if_call : detail::call_on_iterators<count_if_call> {
    PARSCAN_USAGE("count_if(first, last, predicate), or ranges::count_if on a range")

    template <execution_policy Policy, iterator In, function_object Predicate>
    static constexpr auto run(const Policy& policy, In first, In last, Predicate predicate) {
        return detail::count_all(policy, std::move(first), last, predicate);
    }
} count_if;

} // namespace PARSCAN_TARGET

// The same calls on ranges. An output is a range or an iterator. A range may be shorter than `in`:
// the elements are then counted before any is written, and std::length_error is thrown if they do
// not fit, or std::invalid_argument if they would overwrite elements that are still to be tested.
namespace ranges::inline PARSCAN_TARGET {

inline constexpr struct copy_if_call : detail::call_on_ranges<copy_if_call> {
    PARSCAN_USAGE("ranges::copy_if(in[, mask], out, predicate), or copy_if on iterators")

    template <execution_policy Policy, std::ranges::input_range In, destination Out,
              function_object Predicate>
    static constexpr auto run(const Policy& policy, In&& in, Out&& out, Predicate predicate) {
        return detail::compact_range(policy, in, detail::no_stencil{}, std::forward<Out>(out),
                                     detail::discard{}, predicate)
            .first;
    }

    template <execution_policy Policy, std::ranges::input_range In, std::ranges::input_range Mask,
              destination Out, function_object Predicate>
    static constexpr auto run(const Policy& policy, In&& in, Mask&& mask, Out&& out,
                              Predicate predicate) {
        return detail::compact_range(
                   policy, in,
                   detail::position_beside(in, mask, "parscan: mask is shorter than in"),
                   std::forward<Out>(out), detail::discard{}, predicate)
            .first;
    }
} copy_if;

inline constexpr struct partition_copy_call : detail::call_on_ranges<partition_copy_call> {
    PARSCAN_USAGE("ranges::partition_copy(in, out_true, out_false, predicate), or partition_copy "
                  "on iterators")

    template <execution_policy Policy, std::ranges::input_range In, destination OutTrue,
              destination OutFalse, function_object Predicate>
    static constexpr auto run(const Policy& policy, In&& in, OutTrue&& out_true,
                              OutFalse&& out_false, Predicate predicate) {
        return detail::compact_range(policy, in, detail::no_stencil{},
                                     std::forward<OutTrue>(out_true),
                                     std::forward<OutFalse>(out_false), predicate);
    }
} partition_copy;

inline constexpr struct unique_copy_call : detail::call_on_ranges<unique_copy_call> {
    PARSCAN_USAGE("ranges::unique_copy(in, out[, same]), or unique_copy on iterators")

    template <execution_policy Policy, std::ranges::input_range In, destination Out,
              function_object Same = std::equal_to<>>
    static constexpr auto run(const Policy& policy, In&& in, Out&& out, Same same = {}) {
        return detail::compact_runs_of_range(policy, in, std::forward<Out>(out), same);
    }
} unique_copy;

inline constexpr struct remove_if_call : detail::call_on_ranges<remove_if_call> {
    PARSCAN_USAGE("ranges::remove_if(range, predicate), or remove_if on iterators")

    template <execution_policy Policy, std::ranges::forward_range Range, function_object Predicate>
    static constexpr std::ranges::borrowed_iterator_t<Range>
    run(const Policy& policy, Range&& range, Predicate predicate) {
        return detail::remove_all(policy, std::ranges::begin(range), detail::end_of(range),
                                  predicate);
    }
} remove_if;

inline constexpr struct count_if_call : detail::call_on_ranges<count_if_call> {
    PARSCAN_USAGE("ranges::count_if(in, predicate), or count_if on iterators")

    template <execution_policy Policy, std::ranges::input_range In, function_object Predicate>
    static constexpr auto run(const Policy& policy, In&& in, Predicate predicate) {
        const auto last = detail::end_of(in);
        return detail::count_all(policy, std::ranges::begin(in), last, predicate);
    }
} count_if;

} // namespace ranges::inline PARSCAN_TARGET
} // namespace parscan
