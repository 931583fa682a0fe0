// Built without exceptions, and with the macros that <windows.h> defines.

// NOLINTBEGIN(*-macro-parentheses, readability-identifier-naming)
#include <algorithm>
#include <barrier>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <ranges>
#include <span>
#include <thread>
#include <vector>

#define min(a, b) not_this_min
#define max(a, b) not_this_max
// NOLINTEND(*-macro-parentheses, readability-identifier-naming)

#include "scan_ones.hpp"

int main(int count, char** /*arguments*/) {
    std::signal(SIGABRT, [](int) { std::_Exit(EXIT_FAILURE); });
    const auto how = parscan::par.grain(count > 1 ? 0 : 1000);
    return scans_work() && scan_ones<double>(how) ? EXIT_SUCCESS : EXIT_FAILURE;
}
