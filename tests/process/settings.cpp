// Prints the workers and instruction set that the environment leads to. With an argument, the
// process first confines itself to one CPU.

#include "scan_ones.hpp"

#include <sched.h>

#include <cstddef>
#include <cstdlib>
#include <iostream>

int main(int count, char** /*arguments*/) {
    if (count > 1) {
        cpu_set_t one{};
        CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    if (!scans_work()) return EXIT_FAILURE;
    std::cout << "workers=" << parscan::default_pool().concurrency()
              << " simd=" << parscan::instruction_set() << '\n';
}
