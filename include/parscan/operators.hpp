#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/support/choose.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/log_add_exp.hpp>
#include <parscan/detail/support/number.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {
namespace detail {

template <class Left, class Right>
concept comparable = requires(const std::common_type_t<Left, Right>& value) {
    { value < value } -> std::convertible_to<bool>;
};

// The lesser or greater of two values; the left one where they are equivalent.
template <bool Greater, class T>
PARSCAN_INLINE constexpr T extreme(const T& left, const T& right) {
    if constexpr (std::floating_point<T>) {
        // Each branch is one that a scan seldom takes.
        if (Greater ? left < right : right < left) return right;
        if (right != right) return right; // NOLINT(misc-redundant-expression): a NaN
        if (left != 0 || right != 0) return left;
        const auto bits = __builtin_bit_cast(std::int64_t, static_cast<double>(left));
        return (bits < 0) == Greater ? right : left;
    } else if constexpr (half_precision<T>) {
        const auto wide = static_cast<float>(left);
        const float chosen = extreme<Greater>(wide, static_cast<float>(right));
        return __builtin_bit_cast(std::uint32_t, chosen) == __builtin_bit_cast(std::uint32_t, wide)
                   ? left
                   : right;
    } else {
        return (Greater ? left < right : right < left) ? right : left;
    }
}

template <bool Greater>
struct extreme_of {
    template <class Left, comparable<Left> Right, class Common = std::common_type_t<Left, Right>>
    PARSCAN_INLINE constexpr Common operator()(const Left& left, const Right& right) const {
        return extreme<Greater, Common>(static_cast<const Common&>(left),
                                        static_cast<const Common&>(right));
    }
};

template <class T>
concept value_and_index = std::tuple_size<T>::value == 2;

template <std::size_t Index, class Left, class Right>
using common_member =
    std::common_type_t<std::tuple_element_t<Index, Left>, std::tuple_element_t<Index, Right>>;

template <bool Greater>
struct arg_extreme {
    template <value_and_index Left, value_and_index Right>
    PARSCAN_INLINE constexpr auto operator()(const Left& left, const Right& right) const {
        using std::get;
        using value = common_member<0, Left, Right>;
        using index = common_member<1, Left, Right>;
        using result = std::conditional_t<requires { left.first; }, std::pair<value, index>,
                                          std::tuple<value, index>>;
        const value& kept = get<0>(left);
        const value& next = get<0>(right);
        // `&` and `|` leave no branch.
        const bool beaten =
            (int{!is_nan(kept)} &
             (int{is_nan(next)} | int{bool{Greater ? kept < next : next < kept}})) != 0;
        return result(choose(beaten, next, kept), choose(beaten, static_cast<index>(get<1>(right)),
                                                         static_cast<index>(get<1>(left))));
    }
};

} // namespace detail

// The lesser and the greater operand. As in IEEE 754, a NaN is passed on and -0.0 is below 0.0.
struct minimum : detail::extreme_of<false> {};
struct maximum : detail::extreme_of<true> {};

// The same on pairs or tuples of (value, index). The first of equal values wins, and so does the
// first NaN.
struct arg_minimum : detail::arg_extreme<false> {};
struct arg_maximum : detail::arg_extreme<true> {};

// The right operand.
struct last {
    template <class Left, class Right>
        requires std::constructible_from<std::decay_t<Right>, Right>
    PARSCAN_INLINE constexpr std::decay_t<Right> operator()(const Left& /*left*/,
                                                            Right&& right) const {
        return std::forward<Right>(right);
    }
};

// log(exp(a) + exp(b)), without overflow. Minus infinity is a weight of zero.
struct log_add_exp {
    template <detail::arithmetic Left, detail::arithmetic Right,
              class Common = std::common_type_t<Left, Right>,
              class Result = std::conditional_t<std::floating_point<Common>, Common, double>>
    PARSCAN_INLINE constexpr Result operator()(Left left, Right right) const {
        return detail::log_of_exp_sum(static_cast<Result>(left), static_cast<Result>(right));
    }
};

// `op`, except that a NaN operand yields the other operand. `op` never sees a NaN. With `last`, it
// fills gaps with the value before them.
template <std::move_constructible Op>
class skip_nan {
public:
    explicit constexpr skip_nan(Op op) : op_(std::move(op)) {}

    template <class Left, class Right, class Common = std::common_type_t<Left, Right>>
        requires std::invocable<const Op&, Common, Common>
    PARSCAN_INLINE constexpr auto operator()(const Left& left, const Right& right) const {
        using result = std::common_type_t<Common, std::invoke_result_t<const Op&, Common, Common>>;
        const auto a = static_cast<Common>(left);
        const auto b = static_cast<Common>(right);
        const auto other = static_cast<result>(detail::choose(detail::is_nan(a), b, a));
        const bool skipped = (int{detail::is_nan(a)} | int{detail::is_nan(b)}) != 0;
        if constexpr (detail::ieee_number<Common> && takes_any_operands) {
            return detail::choose(skipped, other, static_cast<result>(of_numbers(a, b)));
        } else {
            return skipped ? other : static_cast<result>(op_(Common(a), Common(b)));
        }
    }

private:
    static constexpr bool is_extreme = std::same_as<Op, minimum> || std::same_as<Op, maximum>;

    // These cannot tell that they were called in vain, so they need no branch.
    static constexpr bool takes_any_operands =
        is_extreme || std::same_as<Op, last> || std::same_as<Op, log_add_exp> ||
        std::same_as<Op, std::plus<>> || std::same_as<Op, std::multiplies<>> ||
        std::same_as<Op, std::plus<float>> || std::same_as<Op, std::plus<double>>;

    template <class T>
    [[nodiscard]] PARSCAN_INLINE constexpr auto of_numbers(T a, T b) const {
        if constexpr (is_extreme) {
            // Of two zeros, the lesser has the sign of either and the greater that of both.
            constexpr bool greater = std::same_as<Op, maximum>;
            const auto x = __builtin_bit_cast(detail::ieee_bits<T>, a);
            const auto y = __builtin_bit_cast(detail::ieee_bits<T>, b);
            return detail::choose(a == b, __builtin_bit_cast(T, greater ? x & y : x | y),
                                  detail::choose(greater ? a < b : b < a, b, a));
        } else {
            return op_(a, b);
        }
    }

    [[no_unique_address]] Op op_;
};

} // namespace parscan
