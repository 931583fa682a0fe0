// A shared library that scans, also while it is being loaded and unloaded.

#include "scan_ones.hpp"

#include <cstdlib>

namespace {

struct scans_at_both_ends {
    scans_at_both_ends() noexcept { check(); }
    ~scans_at_both_ends() { check(); }

    static void check() {
        if (!scans_work()) std::abort();
    }
} const watcher;

} // namespace

extern "C" [[gnu::visibility("default")]] const void* PLUGIN_ENTRY() {
    return scans_work() ? &parscan::default_pool() : nullptr;
}
