#pragma once

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/compaction/predicate_mask.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Counts the elements for which a predicate is true. `Element` is what it is given.
template <class Element, class Predicate>
struct count_job {
    using aggregate = std::size_t;

    Predicate predicate;
    std::size_t size;

    [[nodiscard]] workload load() const {
        workload work = user_code_load<Element>(size);
        if constexpr (tests_bits<Predicate>) work.per_worker = 8 * tuning::scan_bytes_per_worker;
        work.grain = work.per_worker;
        work.least_size = tuning::plain_loop_limit;
        return work;
    }

    static std::size_t combine(std::size_t left, std::size_t right) { return left + right; }
    std::size_t scan(index_range range, const maybe<std::size_t>& carry) {
        return (carry ? *carry : 0) + reduce(range);
    }

    std::size_t reduce(index_range range) {
        std::size_t count = 0;
        if constexpr (tests_bits<Predicate> || compares_numbers<Predicate>) {
            for (bitmask found; !range.empty(); count += found.count)
                evaluate_predicate<true>(predicate, range.take(bitmask::capacity), size, found);
        } else {
            while (!range.empty()) count += count_in_lanes(range);
        }
        return count;
    }

private:
    // Each of a row of counters is as wide as an element, which compilers vectorise best. This
    // takes from `range` as many rows as the narrowest counter can count.
    std::size_t count_in_lanes(index_range& range) {
        using counter = unsigned_of_size<arithmetic<Element> ? sizeof(Element) : 4>;
        constexpr std::size_t row = 64;
        const piece some{range.take(UINT8_MAX * row), prefetch_distance<Element, false>(size)};
        std::uint32_t total = 0;
        run_on_buffer(
            &total, some.size(),
            [from = predicate.from(some.begin),
             ahead = some.ahead](std::uint32_t* sum, std::size_t count) PARSCAN_INLINE_LAMBDA {
                auto next = from;
                std::array<counter, row> counters{};
                for_blocks<row>(count, [&](std::size_t /*first*/, auto used) PARSCAN_INLINE_LAMBDA {
                    if (ahead != 0) next.prefetch({ahead, ahead + row});
                    const std::size_t lanes = used;
                    PARSCAN_UNROLL
                    for (std::size_t lane = 0; lane < lanes; ++lane, ++next)
                        counters[lane] = static_cast<counter>(counters[lane] +
                                                              (static_cast<bool>(*next) ? 1U : 0U));
                });
                for (const counter one : counters) *sum += static_cast<std::uint32_t>(one);
            });
        return total;
    }
};

template <class Element, class Policy, class Predicate>
std::size_t count_in_chunks(const Policy& policy, Predicate predicate, std::size_t size) {
    count_job<Element, Predicate> work{std::move(predicate), size};
    return *detail::run_job<goal::reduction>(policy, work, maybe<std::size_t>(0));
}

template <class Predicate, class In>
consteval bool check_predicate() {
    constexpr bool callable = std::invocable<Predicate&, reference_of<In>>;
    static_assert(callable, "parscan: the predicate cannot be called with the input's elements");
    return callable;
}

template <class Policy, class In, class Last, class Predicate>
constexpr auto count_all(const Policy& policy, In first, const Last& last, Predicate& predicate) {
    std::iter_difference_t<In> count = 0;
    if constexpr (check_predicate<Predicate, In>()) {
        if constexpr (divisible<decltype(detail::transformed(predicate, std::move(first))), Last>) {
            const std::size_t size = detail::length(first, last);
            if (!std::is_constant_evaluated() &&
                !takes_plain_loop(detail::native(policy), size, tuning::plain_loop_limit)) {
                return static_cast<decltype(count)>(detail::count_in_chunks<value_of<In>>(
                    detail::native(policy), detail::transformed(predicate, first).unwrapped(),
                    size));
            }
        }
        for (; first != last; ++first) {
            if (detail::call_as<bool>(predicate, *first)) ++count;
        }
    }
    return count;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
