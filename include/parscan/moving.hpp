#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/function_object.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/moving/entry.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/operators.hpp> // IWYU pragma: export
#include <parscan/policy.hpp>    // IWYU pragma: export

#include <concepts>
#include <cstddef>
#include <functional>
#include <ranges>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan::inline PARSCAN_TARGET {

// out[i] combines the last `window` elements up to in[i], or as many as there are, at a cost that
// does not depend on `window`. A `window` below 1, or an `out` that overlaps `in`, is a
// std::invalid_argument.
inline constexpr struct moving_reduce_call : detail::call_on_ranges<moving_reduce_call> {
    PARSCAN_USAGE("moving_reduce(in, window, out[, op]), on ranges")

    template <execution_policy Policy, std::ranges::input_range In, std::integral Window,
              destination Out, function_object Op = std::plus<>>
    static void run(const Policy& policy, In&& in, Window window, Out&& out, Op op = {}) {
        if (window < 1) detail::fail<std::invalid_argument>("parscan: window must be at least 1");
        detail::reduce_windows(policy, detail::indexed(in), static_cast<std::size_t>(window), out,
                               op);
    }
} moving_reduce;

} // namespace parscan::inline PARSCAN_TARGET
