#pragma once

// Lets every call take the policies of <execution>. The parallel ones mean `parscan::par`, and the
// others their namesakes.

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/parscan.hpp> // IWYU pragma: export

#include <concepts>
#include <execution> // IWYU pragma: export

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan::detail {

template <class Policy>
    requires std::is_execution_policy_v<Policy>
struct policy_traits<Policy> {
    static constexpr const auto& native(const Policy& /*given*/) {
        if constexpr (std::same_as<Policy, std::execution::parallel_policy> ||
                      std::same_as<Policy, std::execution::parallel_unsequenced_policy>) {
            return par;
        } else if constexpr (std::same_as<Policy, std::execution::sequenced_policy>) {
            return seq;
        } else {
            return unseq;
        }
    }
};

} // namespace parscan::detail
