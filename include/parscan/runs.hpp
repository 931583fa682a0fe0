#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/function_object.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/runs/encode.hpp>
#include <parscan/detail/runs/expand.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/policy.hpp> // IWYU pragma: export

#include <concepts>
#include <cstddef>
#include <functional>
#include <ranges>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan::inline PARSCAN_TARGET {

// Writes the first element and the length of each run of equal elements, and returns the number of
// runs. An output needs a place only for each run, and `values` may be `in`. A length that does not
// fit its type is a std::overflow_error.
inline constexpr struct run_length_encode_call : detail::call_on_ranges<run_length_encode_call> {
    PARSCAN_USAGE("run_length_encode(in, values, counts), on ranges")

    template <execution_policy Policy, std::ranges::input_range In, destination Values,
              destination Counts>
    static std::size_t run(const Policy& policy, In&& in, Values&& values, Counts&& counts) {
        using element = std::ranges::range_reference_t<In>;
        constexpr bool comparable = std::invocable<std::equal_to<>, element, element>;
        static_assert(comparable, "parscan: the input's elements cannot be compared with ==");
        if constexpr (comparable)
            return detail::encode_runs(policy, detail::indexed(in), values, counts);
        return 0;
    }
} run_length_encode;

// out[offsets[k] + r] = function(k, r), for each place r of each segment k; both are std::size_t.
// The offsets are checked as those of `segmented_reduce` are.
inline constexpr struct expand_call : detail::call_on_ranges<expand_call> {
    PARSCAN_USAGE("expand(offsets, out, function), on ranges")

    template <execution_policy Policy, integer_range Offsets, destination Out,
              function_object Function>
    static void run(const Policy& policy, Offsets&& offsets, Out&& out, Function function) {
        detail::expand_segments(policy, detail::indexed(offsets), out, function);
    }
} expand;

} // namespace parscan::inline PARSCAN_TARGET
