#pragma once

// What the compiler offers.

#include <parscan/detail/support/target.hpp> // IWYU pragma: export

// clang-cl has GCC's extensions, but does not define __GNUC__.
#if defined(__GNUC__) || defined(__clang__)
#define PARSCAN_GNU
#endif

#if defined(PARSCAN_GNU)
#define PARSCAN_INLINE [[gnu::always_inline]] inline
#define PARSCAN_INLINE_LAMBDA __attribute__((always_inline))
#define PARSCAN_NOINLINE [[gnu::noinline]]
// For code that runs rarely: it is compiled once, and for size.
#define PARSCAN_RARE [[gnu::cold, gnu::noinline]]
#define PARSCAN_UNROLL _Pragma("GCC unroll 32")
// Around the few places where a user's function or iterator converts a value as the user meant it
// to.
#define PARSCAN_BEGIN_CONVERSIONS                                                                  \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wconversion\"")              \
        _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")                                    \
            _Pragma("GCC diagnostic ignored \"-Wfloat-conversion\"")
#define PARSCAN_END_CONVERSIONS _Pragma("GCC diagnostic pop")
#else
#define PARSCAN_BEGIN_CONVERSIONS
#define PARSCAN_END_CONVERSIONS
#define PARSCAN_INLINE inline
#define PARSCAN_INLINE_LAMBDA
#define PARSCAN_NOINLINE
#define PARSCAN_RARE
#define PARSCAN_UNROLL
#endif

// For a variable of which a process has one, however its libraries are built. Each DLL has its own.
#if defined(PARSCAN_GNU) && !defined(_WIN32)
#define PARSCAN_PROCESS_WIDE [[gnu::visibility("default")]]
#else
#define PARSCAN_PROCESS_WIDE
#endif

// A kernel is one function for each instruction set, into which all its steps are inlined. Were
// each step forced into its caller, GCC would optimise the innermost again at every level.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__NO_INLINE__)
#define PARSCAN_KERNEL [[gnu::noinline, gnu::flatten]]
#define PARSCAN_KERNEL_STEP inline
#else
#define PARSCAN_KERNEL PARSCAN_NOINLINE
#define PARSCAN_KERNEL_STEP PARSCAN_INLINE
#endif

// For a kernel whose loops call user code, which the compiler is to make vector code of. GCC needs
// -O3 to unroll that code's own loops first. It may not fuse what the user's flags would not, nor
// turn a loop that copies into a memcpy, whose narrow stores would stall the loads after them.
#if defined(__clang__)
#define PARSCAN_USER_KERNEL PARSCAN_KERNEL
#define PARSCAN_VECTOR_LOOP                                                                        \
    _Pragma("clang loop unroll(disable) vectorize_width(16) interleave_count(1)")
#define PARSCAN_INLINE_CALL [[clang::always_inline]]
#elif defined(__GNUC__) && !defined(__NO_INLINE__)
#define PARSCAN_USER_KERNEL                                                                        \
    PARSCAN_KERNEL [[gnu::optimize("O3", "fp-contract=off", "no-tree-loop-distribute-patterns")]]
#define PARSCAN_VECTOR_LOOP _Pragma("GCC unroll 1")
#define PARSCAN_INLINE_CALL
#else
#define PARSCAN_USER_KERNEL PARSCAN_KERNEL
#define PARSCAN_VECTOR_LOOP
#define PARSCAN_INLINE_CALL
#endif

// For a function whose loops are to have vectors. At -O2, GCC would give none to a loop whose
// length it does not know, or that reads one member of each struct.
#if defined(__GNUC__) && !defined(__clang__)
#define PARSCAN_VECTORISED [[gnu::optimize("vect-cost-model=dynamic")]]
#else
#define PARSCAN_VECTORISED
#endif

#if defined(PARSCAN_GNU) && (defined(__x86_64__) || defined(__AARCH64EL__)) &&                     \
    !defined(PARSCAN_NO_SIMD)
#define PARSCAN_VECTORS
#endif
