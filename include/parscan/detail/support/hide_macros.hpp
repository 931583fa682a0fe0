// Sets aside the macros of Windows and Qt that break our headers, the standard's or oneTBB's.
// restore_macros.hpp brings them back. Both are meant to be included many times.

#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("slots")
#pragma push_macro("emit")
#undef min
#undef max
#undef slots
#undef emit

// nvcc warns of the pragmas that it only passes on to the host's compiler, and of code that is dead
// in some instances of a template.
#if defined(__NVCC__)
#pragma nv_diagnostic push
#pragma nv_diag_suppress 128, 1675, 3060
#endif
