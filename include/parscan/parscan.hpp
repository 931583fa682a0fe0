#pragma once

// Everything that needs only the standard library.

#include <parscan/support/hide_macros.hpp>

// IWYU pragma: begin_exports
#include <parscan/algorithm/axis.hpp>
#include <parscan/algorithm/by_key.hpp>
#include <parscan/algorithm/compaction.hpp>
#include <parscan/algorithm/elementwise.hpp>
#include <parscan/algorithm/offsets.hpp>
#include <parscan/algorithm/radix_sort.hpp>
#include <parscan/algorithm/ranges.hpp>
#include <parscan/algorithm/recurrence.hpp>
#include <parscan/algorithm/reduce.hpp>
#include <parscan/algorithm/scan.hpp>
#include <parscan/algorithm/segmented.hpp>
#include <parscan/backend/backend.hpp>
#include <parscan/backend/thread_pool.hpp>
#include <parscan/kernel/instruction_set.hpp>
#include <parscan/operators.hpp>
#include <parscan/policy.hpp>
#include <parscan/version.hpp>
// IWYU pragma: end_exports

#include <parscan/support/restore_macros.hpp>
