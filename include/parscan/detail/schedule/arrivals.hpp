#pragma once

#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <atomic>
#include <climits>

namespace parscan::detail::inline PARSCAN_TARGET {

// Whether the first worker of a call is alone. It only chooses between ways to the same values,
// so it needs no ordering.
class arrivals {
public:
    // Turns away a worker that is on the first one's CPU, where the two could only take turns.
    bool admit() {
        const int cpu = current_cpu();
        int first = nobody;
        if (first_cpu_.compare_exchange_strong(first, cpu, std::memory_order_relaxed)) return true;
        if (cpu >= 0 && cpu == first) return false;
        helped_.store(true, std::memory_order_relaxed);
        return true;
    }

    [[nodiscard]] bool alone() const { return !helped_.load(std::memory_order_relaxed); }

private:
    static constexpr int nobody = INT_MIN;

    std::atomic<int> first_cpu_{nobody};
    std::atomic<bool> helped_{false};
};

} // namespace parscan::detail::inline PARSCAN_TARGET
