// A program and its libraries share one pool, which static destructors and exit() leave usable.

#include "scan_ones.hpp"

#include <atomic>
#include <cstdlib>
#include <thread>

extern "C" const void* scan_in_library();

namespace {

struct scans_when_destroyed {
    ~scans_when_destroyed() {
        if (!scans_work()) std::abort();
    }
} const destroyed_after_the_pool_stops;

std::atomic<int> calls = 0;

} // namespace

int main() {
    if (scan_in_library() != &parscan::default_pool()) return EXIT_FAILURE;
    std::thread([] {
        while (scans_work()) ++calls;
        std::abort();
    }).detach();
    while (calls < 3) std::this_thread::yield();
}
