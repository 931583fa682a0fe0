#pragma once

#include <parscan/detail/support/compiler.hpp>

namespace parscan::detail {

// A thread's scheduling policy and nice value. A new thread inherits both, and without privileges
// it can lower its priority but not raise it.
struct thread_priority {
    static constexpr long unknown = -1;

    long policy = unknown;
    int rank = 0; // of the policy: negative in the background, and positive in real time
    int nice = 0;
};

// That of the main thread when the program was loaded.
PARSCAN_PROCESS_WIDE inline constinit thread_priority process_priority{};

inline namespace PARSCAN_TARGET {

inline bool is_below(const thread_priority& a, const thread_priority& b) noexcept {
    return a.rank < b.rank || a.nice > b.nice;
}

} // namespace PARSCAN_TARGET
} // namespace parscan::detail
