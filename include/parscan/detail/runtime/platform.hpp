#pragma once

// Which operating system this is, and its simplest services. Every user's file compiles this
// folder, so it prefers the system's C interface to <thread> and <chrono>, which are slow to parse.

#include <parscan/detail/support/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>

#if defined(__unix__) || defined(__APPLE__)
#define PARSCAN_POSIX
#include <ctime>
#include <sched.h>
#include <unistd.h>
#else
#include <chrono>
#include <thread>
#endif

namespace parscan::detail::inline PARSCAN_TARGET {

#if defined(PARSCAN_POSIX)

inline std::int64_t steady_nanoseconds() noexcept {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return std::int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

// For less than a second.
inline void sleep_microseconds(int count) noexcept {
    timespec pause{};
    pause.tv_nsec = count * 1000L;
    nanosleep(&pause, nullptr);
}

inline void yield_processor() noexcept { sched_yield(); }

// Differs in a forked child, which has none of its parent's threads.
inline long process_id() noexcept { return getpid(); }

#else

inline std::int64_t steady_nanoseconds() noexcept {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

inline void sleep_microseconds(int count) noexcept {
    std::this_thread::sleep_for(std::chrono::microseconds(count));
}

inline void yield_processor() noexcept { std::this_thread::yield(); }

inline long process_id() noexcept { return 0; }

#endif

// The CPU that the calling thread is on just now; negative if that is not known.
inline int current_cpu() noexcept {
#if defined(__linux__)
    return sched_getcpu();
#else
    return -1;
#endif
}

// Reads the start of a file into `text`, which is left empty if the file cannot be read.
PARSCAN_RARE inline void read_file(const char* path, char* text, std::size_t capacity) noexcept {
    text[0] = '\0';
    if (std::FILE* const file = std::fopen(path, "r"); file != nullptr) {
        text[std::fread(text, 1, capacity - 1, file)] = '\0';
        std::fclose(file);
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
