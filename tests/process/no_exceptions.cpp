// Built without exceptions, and with the macros that <windows.h> defines.

#include <csignal>
#include <cstdlib>

#define min(a, b) (a)
#define max(a, b) (b)

#include "scan_ones.hpp"

static_assert(min(2, 1) == 2 && max(2, 1) == 1, "the macros are still the program's own");

int main(int count, char** /*arguments*/) {
    std::signal(SIGABRT, [](int) { std::_Exit(EXIT_FAILURE); });
    const auto how = parscan::par.grain(count > 1 ? 0 : 1000);
    return scans_work() && scan_ones<double>(how) ? EXIT_SUCCESS : EXIT_FAILURE;
}
