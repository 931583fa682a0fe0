#pragma once

// Includes the one file that calls this operating system: for its clock, threads, semaphores, CPUs,
// caches and pages. Every user's file compiles them, so they prefer the system's C interface to
// <thread> and <chrono>, which are slow to parse.

// IWYU pragma: begin_exports
#if defined(_WIN32)
#include <parscan/detail/runtime/windows.hpp>
#elif defined(__linux__)
#include <parscan/detail/runtime/linux.hpp>
#else
#include <parscan/detail/runtime/macos.hpp>
#endif
// IWYU pragma: end_exports
