#pragma once

// For a system on which threads keep the CPUs and the priority that it gives them, and large pages
// are not asked for. linux.hpp says what each service does.

#include <parscan/detail/runtime/affinity.hpp>
#include <parscan/detail/runtime/priority.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

inline int current_cpu() noexcept { return -1; }
inline void read_affinity(affinity& /*cpus*/) noexcept {}
inline affinity process_affinity() noexcept { return {}; }
inline void read_priority(thread_priority& /*priority*/) noexcept {}
inline void adopt_process_priority() noexcept {}
inline void* map_large_pages(std::size_t /*bytes*/) noexcept { return nullptr; }
inline void unmap_large_pages(void* /*block*/, std::size_t /*bytes*/) noexcept {}

} // namespace parscan::detail::inline PARSCAN_TARGET
