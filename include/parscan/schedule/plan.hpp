#pragma once

// The chunking layer: how many chunks and how many workers a call gets.

#include <parscan/policy.hpp>
#include <parscan/schedule/job.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>

#include <concepts>
#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Policy, class... Algorithms>
concept names_one_of = (std::same_as<typename Policy::algorithm, Algorithms> || ...);

struct plan {
    std::size_t size;
    std::size_t grain;
    std::size_t workers;

    [[nodiscard]] std::size_t chunks() const { return divide_up(size, grain); }

    // Empty past the last chunk.
    [[nodiscard]] chunk operator[](std::size_t index) const {
        return chunk{smaller(index * grain, size), size}.take(grain);
    }

    // Shrinks the grain until the chunks come in whole sets of `count`.
    void even_out(std::size_t count) { grain = divide_up(size, divide_up(chunks(), count) * count); }
};

template <execution_policy Policy>
constexpr bool below_cut_off(const Policy& policy, const workload& load) {
    return load.size == 0 || (policy.fixed_grain() == 0 && load.size / 2 < load.per_worker);
}

template <execution_policy Policy>
plan make_plan(const Policy& policy, const workload& load) {
    const bool fixed = policy.fixed_grain() != 0;
    const std::size_t grain = smaller(fixed ? policy.fixed_grain() : load.grain, load.size);
    const std::size_t useful =
        smaller(divide_up(load.size, grain), fixed ? load.size : load.size / load.per_worker);
    const std::size_t allowed = smaller(policy.thread_limit(), policy.where().concurrency());
    return {load.size, grain, larger(smaller(useful, allowed), 1)};
}

} // namespace parscan::detail::inline PARSCAN_TARGET
