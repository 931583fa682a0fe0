#pragma once

#include <parscan/detail/support/compiler.hpp>

#include <bit>
#include <cstddef>

namespace parscan::detail {

// A bit for each CPU that a thread may run on. It is all zeros where they are not known.
struct affinity {
    static constexpr std::size_t capacity = 8192;
    static constexpr std::size_t word_bits = 8 * sizeof(unsigned long);

    unsigned long words[capacity / word_bits]; // NOLINT(*-c-arrays): as the system takes it
};

inline namespace PARSCAN_TARGET {

// A number that names no CPU changes nothing.
inline void set_cpu(affinity& cpus, int cpu, bool allowed) noexcept {
    const auto place = static_cast<std::size_t>(cpu);
    if (place >= affinity::capacity) return;
    const unsigned long bit = 1UL << place % affinity::word_bits;
    unsigned long& word = cpus.words[place / affinity::word_bits];
    word = allowed ? word | bit : word & ~bit;
}

inline void add_cpus(affinity& cpus, const affinity& more) noexcept {
    const unsigned long* next = more.words;
    for (unsigned long& word : cpus.words) word |= *next++;
}

inline int count_cpus(const affinity& cpus) noexcept {
    int count = 0;
    for (const unsigned long word : cpus.words) count += std::popcount(word);
    return count;
}

// True if they have a CPU in common, or if either is not known.
inline bool may_compete(affinity one, const affinity& other) noexcept {
    const int own = count_cpus(one);
    const int others = count_cpus(other);
    add_cpus(one, other);
    return own == 0 || others == 0 || count_cpus(one) < own + others;
}

} // namespace PARSCAN_TARGET
} // namespace parscan::detail
