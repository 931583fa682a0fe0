// The library compiles after the macros that other libraries give to common words, and leaves them
// as they were.

#include <cstddef> // libstdc++ removes `min` and `max` when it is first included

#include <termios.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
// Windows
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define pascal __stdcall
#define cdecl
#define small char
#define hyper long long
#define interface struct
#define IN
#define OUT
// Qt
#define slots
#define signals public
#define emit
#define foreach(variable, container) for (variable : container)
#define forever for (;;)
// X11
#define Bool int
#define Status int
#define True 1
#define False 0
#define None 0L
#define Success 0
#define Always 2
#define Above 0
#define Below 1
#define Complex 0
#define Convex 2
#define Unsorted 0
// NOLINTEND(bugprone-macro-parentheses)

// A header hides some macros from those that it includes, so each comes before any that includes
// it.
// clang-format off
#include <parscan/backend.hpp>
#include <parscan/thread_pool.hpp>
#include <parscan/policy.hpp>
#include <parscan/operators.hpp>
#include <parscan/views.hpp>
#include <parscan/bits.hpp>
#include <parscan/strided.hpp>
#include <parscan/scan.hpp>
#include <parscan/reduce.hpp>
#include <parscan/axis.hpp>
#include <parscan/buckets.hpp>
#include <parscan/by_key.hpp>
#include <parscan/compaction.hpp>
#include <parscan/elementwise.hpp>
#include <parscan/extremes.hpp>
#include <parscan/moving.hpp>
#include <parscan/offsets.hpp>
#include <parscan/recurrence.hpp>
#include <parscan/runs.hpp>
#include <parscan/segmented.hpp>
#include <parscan/sort.hpp>
#include <parscan/parscan.hpp>
// clang-format on

#if defined(PARSCAN_TEST_TBB)
#include <parscan/tbb.hpp>
#endif
#if defined(_OPENMP)
#include <parscan/openmp.hpp>
#endif

#if !defined(min) || !defined(max) || !defined(slots) || !defined(emit)
#error "a macro has not been restored"
#endif

static_assert(max(1, 2) == 2 && min(1, 2) == 1);
