#pragma once

// The macros that make the OpenCL kernels those of one type and operator.

#include <parscan/detail/scan/running_value.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// How OpenCL C combines `a` and `b`; empty if the kernels do not have the operator.
template <class Op, class T>
constexpr std::string_view opencl_expression() {
    constexpr bool floating = std::floating_point<T>;
    if (std::same_as<Op, vector_plus>) return "a + b";
    if (std::same_as<Op, vector_multiplies>) return "a * b";
    if (std::same_as<Op, vector_bit_and>) return "a & b";
    if (std::same_as<Op, vector_bit_or>) return "a | b";
    if (std::same_as<Op, vector_bit_xor>) return "a ^ b";
    if (std::same_as<Op, vector_minimum>) {
        return floating ? "EXTREME(a, b, <, (WORD)0, real, word)" : "min(a, b)";
    }
    if (std::same_as<Op, vector_maximum>) {
        return floating ? "EXTREME(a, b, >, ~(~(WORD)0 >> 1), real, word)" : "max(a, b)";
    }
    return {};
}

// The bits of the value that leaves any other unchanged. They are written out because a host
// compiler with -ffinite-math-only or -ffast-math has no infinity or -0.0, but the device has.
template <class Op, class T>
constexpr unsigned_of_size<sizeof(T)> opencl_identity() {
    using word = unsigned_of_size<sizeof(T)>;
    constexpr bool floating = std::floating_point<T>;
    constexpr word ones = ~word{0};
    constexpr word sign = std::is_signed_v<T> ? ~(ones >> 1) : 0;
    constexpr word infinity = infinity_bits<std::conditional_t<sizeof(T) == 4, float, double>>;
    if (std::same_as<Op, vector_plus>) return floating ? sign : 0;
    if (std::same_as<Op, vector_multiplies>) return __builtin_bit_cast(word, T{1});
    if (std::same_as<Op, vector_minimum>) return floating ? infinity : ones ^ sign;
    if (std::same_as<Op, vector_maximum>) return floating ? infinity | sign : sign;
    return std::same_as<Op, vector_bit_and> ? ones : 0;
}

template <class Op, class T>
concept floating_sum = std::same_as<Op, vector_plus> && std::floating_point<T>;

// WORD is the unsigned type of the size of T.
template <class Op, class T>
std::string opencl_definitions() {
    constexpr bool extreme = std::same_as<Op, vector_minimum> || std::same_as<Op, vector_maximum>;
    const std::string word = sizeof(T) == 4 ? "uint" : "ulong";
    // Integers that are added or multiplied have no sign, so that they wrap.
    const std::string type = std::floating_point<T> ? (sizeof(T) == 4 ? "float" : "double")
                             : std::is_signed_v<T> && extreme ? word.substr(1)
                                                              : word;
    const std::string bits = std::to_string(opencl_identity<Op, T>());

    std::string text =
        std::same_as<T, double> ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    text += "#define T " + type + "\n#define WORD " + word + '\n';
    text += "#define IDENTITY as_" + type + "((WORD)" + bits + "UL)\n";
    text += "#define COMBINE(a, b, real, word) (" + std::string(opencl_expression<Op, T>()) + ")\n";
    text += "#define LANES_IN_16_BYTES " + std::to_string(16 / sizeof(T)) + '\n';
    if (floating_sum<Op, T>) text += "#define FLOATING_SUM 1\n";
    if (floating_product<Op, T>) text += "#define FLOATING_PRODUCT 1\n";
    return text;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
