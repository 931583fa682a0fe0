#pragma once

// Regrouping can take floating values out of their range where the left fold stays in it. The
// processor's flags tell of that at no cost for each element.

#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/scan/bounded.hpp>
#include <parscan/detail/support/members.hpp>

#include <cfenv>
#include <cstddef>
#include <limits>

namespace parscan::detail::inline PARSCAN_TARGET {

#if defined(FE_OVERFLOW) && defined(FE_UNDERFLOW)
inline constexpr int overflow_flag = FE_OVERFLOW;
inline constexpr int underflow_flag = FE_UNDERFLOW;
#else
inline constexpr int overflow_flag = 0;
inline constexpr int underflow_flag = 0;
#endif

// Sees which flags are raised during its life. In a struct, the underflow of one field is common
// and seldom shows in the others, so only a number is watched for that.
template <class Value>
class range_flags {
public:
    range_flags() : earlier_(raised()) {
        if (earlier_ == 0) return;
        std::fegetexceptflag(&saved_, earlier_);
        std::feclearexcept(earlier_);
    }

    range_flags(const range_flags&) = delete;
    range_flags& operator=(const range_flags&) = delete;

    ~range_flags() {
        if (earlier_ != 0) std::fesetexceptflag(&saved_, earlier_);
    }

    static int raised() {
        return may_round<Value>
                   ? std::fetestexcept(overflow_flag | (floating<Value> ? underflow_flag : 0))
                   : 0;
    }

private:
    int earlier_;
    std::fexcept_t saved_{};
};

template <floating Value>
bool is_tiny(const Value& value) {
    return exponent_of(value) < bounded<Value>::limits::min_exponent - 1;
}

template <floating Value>
bool is_huge(const Value& value) {
    return exponent_of(value) >= bounded<Value>::limits::max_exponent;
}

// An operator that calls exp underflows without harm, so there the values decide.
template <class Value>
bool left_range(int flags, [[maybe_unused]] const column<Value>* columns,
                [[maybe_unused]] std::size_t count) {
    if constexpr (floating<Value>) {
        if (flags == underflow_flag) {
            for (std::size_t index = 0; index < count * row_count; ++index) {
                if (is_tiny(columns[index / row_count][index % row_count])) return true;
            }
            return false;
        }
    }
    return flags != 0;
}

// Whether a running value has left the normal numbers, or moves outside them. The left fold then
// has to say where that happens.
template <class Value>
PARSCAN_INLINE bool left_range([[maybe_unused]] const Value& before,
                               [[maybe_unused]] const Value& right,
                               [[maybe_unused]] const Value& after) {
    if constexpr (floating<Value>) {
        if (is_huge(after)) return complex_number<Value> || !is_huge(before);
        if (!is_tiny(after)) return false;
        if (exponent_of(after) != exponent_of_zero) return true;
        // A zero may be an underflow, if the product of its operands would be one.
        const int product = exponent_of(before) + exponent_of(right);
        return product > exponent_of_zero / 2 && product < bounded<Value>::limits::min_exponent;
    } else {
        return false;
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
