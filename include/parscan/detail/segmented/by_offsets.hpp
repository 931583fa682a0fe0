#pragma once

// The calls over segments that a table of offsets gives.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/io/indexable.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/reduce/entry.hpp>
#include <parscan/detail/scan/mode.hpp>
#include <parscan/detail/segmented/boundaries.hpp>
#include <parscan/detail/segmented/entry.hpp>
#include <parscan/detail/segmented/results.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <ranges>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Policy, class Offsets>
auto checked_table(const Policy& policy, Offsets& offsets, std::size_t elements) {
    using offset = std::ranges::range_value_t<Offsets>;
    if (size_of(offsets) == 0) {
        fail<std::invalid_argument>("parscan: offsets is empty, but n segments need n + 1");
    }
    const std::size_t segments = size_of(offsets) - 1;
    const auto first = detail::start_of(offsets);
    const offset_table table(first, segments);
    if (std::cmp_less(+offset{*first}, 0)) {
        fail<std::invalid_argument>("parscan: offsets starts below 0");
    }
    using flag = unsigned_of_size<sizeof(offset)>; // as wide as an offset, so that it vectorises
    auto falls = [](offset before, offset after) { return static_cast<flag>(after < before); };
    std::bit_or<> any;
    if (detail::any_reduce(policy, detail::transformed(falls, first, detail::advanced(first, 1)),
                           detail::advanced(first, segments), any, flag{0}) != 0) {
        fail<std::invalid_argument>("parscan: offsets decreases");
    }
    if (table[segments] > elements) {
        fail<std::invalid_argument>("parscan: offsets passes the end of in");
    }
    return table;
}

template <mode Mode, class Policy, class In, class Offsets, class Out, class Op, class Init>
void scan_table(const Policy& policy, In& in, Offsets& offsets, Out& out, Op& op, Init init) {
    const auto table = detail::checked_table(policy, offsets, size_of(in));
    const index_range used{table[0], table[size_of(offsets) - 1]};
    detail::require_size(out, used.end, "parscan: out ends before the last offset");
    const decltype(detail::start_of(in)) from = detail::start_of(in);
    indexable to(detail::start_of(out));
    const decltype(to.begin()) first_result = detail::advanced(to.begin(), used.begin);
    detail::require_apart(first_result, used.size(), detail::start_of(offsets), size_of(offsets),
                          "parscan: out overlaps offsets");
    detail::scan_segments<Mode, random_access<decltype(detail::start_of(out))>>(
        policy, table, used.end, from, to.begin(), op, std::move(init),
        detail::checked_overlap(used.size(), first_result, detail::advanced(from, used.begin)));
}

template <class Policy, class In, class Offsets, class Out, class Op, class Init>
void reduce_table(const Policy& policy, In& in, Offsets& offsets, Out& out, Op& op, Init init) {
    const auto table = detail::checked_table(policy, offsets, size_of(in));
    const std::size_t segments = size_of(offsets) - 1;
    detail::require_size(out, segments, "parscan: out is shorter than the number of segments");
    using source = decltype(detail::start_of(in));
    const source from = detail::start_of(in);
    const auto bounds = detail::start_of(offsets);
    indexable to(detail::start_of(out));
    detail::require_apart(to.begin(), segments, bounds, segments + 1,
                          "parscan: out overlaps offsets");
    detail::require_apart(to.begin(), segments, detail::advanced(from, table[0]),
                          table[segments] - table[0], "parscan: out overlaps in");
    using target = decltype(to.begin());
    if constexpr (check_segmented<Init, source, Op, target>()) {
        using call = segmented_call<source, target, Op, Init>;
        const auto seed = call::seed(init);
        using results =
            segment_totals<decltype(detail::start_of(offsets)), target, typename call::value>;
        call::template run<random_access<decltype(detail::start_of(out))>>(
            policy, table, from, op, seed, results{bounds, to.begin(), std::addressof(*seed)},
            overlap::none);
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
