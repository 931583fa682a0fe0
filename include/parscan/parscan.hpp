#pragma once

// Everything that needs only the standard library.

#include <parscan/detail/support/hide_macros.hpp>

// IWYU pragma: begin_exports
#include <parscan/axis.hpp>
#include <parscan/backend.hpp>
#include <parscan/bits.hpp>
#include <parscan/buckets.hpp>
#include <parscan/by_key.hpp>
#include <parscan/compaction.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/elementwise.hpp>
#include <parscan/extremes.hpp>
#include <parscan/moving.hpp>
#include <parscan/offsets.hpp>
#include <parscan/operators.hpp>
#include <parscan/policy.hpp>
#include <parscan/recurrence.hpp>
#include <parscan/reduce.hpp>
#include <parscan/runs.hpp>
#include <parscan/scan.hpp>
#include <parscan/segmented.hpp>
#include <parscan/sort.hpp>
#include <parscan/thread_pool.hpp>
#include <parscan/version.hpp>
#include <parscan/views.hpp>
// IWYU pragma: end_exports

#include <parscan/detail/support/restore_macros.hpp>
