// Built with -mavx512f and linked into programs that must never run any of its code.

#include "scan_ones.hpp"

bool scans_work_with_avx512() { return scans_work(); } // NOLINT(misc-use-internal-linkage)
