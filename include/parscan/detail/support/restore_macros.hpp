// Undoes hide_macros.hpp.

#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("slots")
#pragma pop_macro("emit")

#if defined(__NVCC__)
#pragma nv_diagnostic pop
#endif
