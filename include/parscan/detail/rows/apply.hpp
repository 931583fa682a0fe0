#pragma once

// The one loop that calls user code on each row of a column. The compiler makes vector code of it.

#include <parscan/detail/io/function.hpp>
#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

PARSCAN_BEGIN_CONVERSIONS

// As `call_as`, but inlined however large the function is. Each argument is the caller's own copy.
template <class Result, class Function, class... Arguments>
PARSCAN_INLINE Result call_inlined(Function& function, Arguments... arguments) {
    if constexpr (is_borrowed<std::remove_const_t<Function>>) {
        return detail::call_inlined<Result>(*function.function, arguments...);
    } else if constexpr (std::is_class_v<Function> && std::invocable<Function&, Arguments...>) {
        // A class is made in place: GCC cannot always see through another copy of it.
        if constexpr (real<Result>) {
            PARSCAN_INLINE_CALL return detail::cast<Result>(function(std::move(arguments)...));
        } else {
            PARSCAN_INLINE_CALL return static_cast<Result>(function(std::move(arguments)...));
        }
    } else if constexpr (sizeof...(Arguments) == 2) {
        return detail::combined<Result>(function, arguments...);
    } else {
        return detail::call_as<Result>(function, std::move(arguments)...);
    }
}

PARSCAN_END_CONVERSIONS

// With debug information, Clang reports a loop without vectors here and not at the kernel.
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

// to[row] = function(from[row]...). The loop stores only to a local, so that the compiler need not
// ask what its stores could alias.
template <class T, std::size_t Bytes, class Function, bool Interleaved, class... Operands>
PARSCAN_KERNEL_STEP void apply(column_registers<T, Bytes>& to, Function& function,
                               const column<Operands, Interleaved>&... from) {
    // GCC keeps values in registers only if each loop is a single step of vectors, which takes as
    // many rows as a register has of the narrowest field.
    constexpr std::size_t rows = Bytes >= 32 && !PARSCAN_BIT(__clang__)
                                     ? smaller(Bytes / narrowest_field<T, Operands...>(), row_count)
                                     : row_count;
    column<T, Interleaved> results; // NOLINT(*-member-init)
    PARSCAN_UNROLL
    for (std::size_t first = 0; first < row_count; first += rows) {
        PARSCAN_VECTOR_LOOP
        for (std::size_t row = 0; row < rows; ++row)
            results.set(first + row, detail::call_inlined<T>(function, from[first + row]...));
    }
    to.read_at(&results);
}

#if defined(__clang__)
#pragma clang diagnostic pop
#endif

// running = op(running, right)
template <class T, std::size_t Bytes, class Op>
PARSCAN_KERNEL_STEP void combine_rows(column_registers<T, Bytes>& running, const column<T>& right,
                                      Op& op) {
    column<T> left; // NOLINT(*-member-init)
    running.write(left);
    detail::apply(running, op, left, right);
}

} // namespace parscan::detail::inline PARSCAN_TARGET
