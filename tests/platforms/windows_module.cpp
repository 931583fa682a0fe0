// Part of a Windows program or DLL that scans while it is being loaded and unloaded.

#include <cstdlib>

namespace {

bool all_pools_work();

// Made before the library's own static objects, and so destroyed after them.
struct scans_last {
    ~scans_last() {
        if (!all_pools_work()) std::abort();
    }
} const last;

} // namespace

#include "../process/scan_ones.hpp"

#if defined(_WIN32)
#include <windows.h> // its declarations must agree with the library's
#endif

namespace {

// `par` would not wake a pool for so little work.
bool all_pools_work() {
    parscan::thread_pool brief(3);
    return scan_ones<int>(parscan::three_phase) && scan_ones<int>(parscan::blelloch.on(brief));
}

struct scans_at_both_ends {
    scans_at_both_ends() { check(); }
    ~scans_at_both_ends() { check(); }

    void check() {
        if (!all_pools_work() || !scan_ones<int>(parscan::blelloch.on(pool))) std::abort();
    }

    parscan::thread_pool pool{3};
} watcher;

} // namespace

extern "C" parscan::thread_pool* scan_in_module() {
    watcher.check();
    return &parscan::default_pool();
}
