#pragma once

// What makes each public call a function object with an optional policy. `Call` has overloads of a
// static `run`, which take a policy, and a PARSCAN_USAGE.

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/policy.hpp>

#include <functional>
#include <ranges>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Call, class... Arguments>
concept accepted_by = requires { Call::run(std::declval<Arguments>()...); };

template <class Call, class... Arguments>
concept accepted_without_policy = accepted_by<Call, decltype(seq)&, Arguments...>;

template <class Call, class... Arguments>
concept refused_by =
    !accepted_by<Call, Arguments...> && !accepted_without_policy<Call, Arguments...>;

// The result of a call whose misuse has been named, so that no second error follows.
struct misused_call {
    template <class Any>
    operator Any() const; // NOLINT(*-explicit-*)
};

// `first` and `last` are parameters of their own, so that `last` may be written as `{}`.
template <class Call>
struct call_on_iterators { // NOLINT(bugprone-crtp-constructor-accessibility): an aggregate
    template <execution_policy Policy, iterator In, class... Rest>
        requires accepted_by<Call, const Policy&, In, In, Rest...>
    PARSCAN_INLINE constexpr auto operator()(const Policy& policy, In first, In last,
                                             Rest&&... rest) const {
        return Call::run(policy, std::move(first), std::move(last), std::forward<Rest>(rest)...);
    }

    template <iterator In, class... Rest>
        requires accepted_without_policy<Call, In, In, Rest...>
    PARSCAN_INLINE constexpr auto operator()(In first, In last, Rest&&... rest) const {
        return Call::run(seq, std::move(first), std::move(last), std::forward<Rest>(rest)...);
    }

    template <class... Arguments>
        requires((std::ranges::range<Arguments> || ...) && refused_by<Call, Arguments...>)
    constexpr auto operator()(Arguments&&... /*arguments*/) const {
        return Call::template usage<sizeof...(Arguments) == 0>();
    }
};

template <class Call>
struct call_on_ranges { // NOLINT(bugprone-crtp-constructor-accessibility): an aggregate
    template <execution_policy Policy, class... Arguments>
        requires accepted_by<Call, const Policy&, Arguments...>
    PARSCAN_INLINE constexpr auto operator()(const Policy& policy, Arguments&&... arguments) const {
        return Call::run(policy, std::forward<Arguments>(arguments)...);
    }

    template <class... Arguments>
        requires accepted_without_policy<Call, Arguments...>
    PARSCAN_INLINE constexpr auto operator()(Arguments&&... arguments) const {
        return Call::run(seq, std::forward<Arguments>(arguments)...);
    }

    template <class... Arguments>
        requires((iterator<std::remove_cvref_t<Arguments>> || ...) &&
                 refused_by<Call, Arguments...>)
    constexpr auto operator()(Arguments&&... /*arguments*/) const {
        return Call::template usage<sizeof...(Arguments) == 0>();
    }
};

// Lets the comparison before a projection be written as `{}`, as std::ranges does.
template <class Call>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): an aggregate
struct call_with_projection : call_on_ranges<Call> {
    using call_on_ranges<Call>::operator();

    template <execution_policy Policy, std::ranges::forward_range In,
              std::move_constructible Projection = std::identity>
    constexpr auto operator()(const Policy& policy, In&& in, std::ranges::less less,
                              Projection projection = {}) const {
        return Call::run(policy, std::forward<In>(in), less, std::move(projection));
    }

    template <std::ranges::forward_range In, std::move_constructible Projection = std::identity>
    constexpr auto operator()(In&& in, std::ranges::less less, Projection projection = {}) const {
        return Call::run(seq, std::forward<In>(in), less, std::move(projection));
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET

// The error for a call that mixes up iterators and ranges. Its text has to be a literal.
#define PARSCAN_USAGE(forms)                                                                       \
    template <bool Right>                                                                          \
    static constexpr auto usage() {                                                                \
        static_assert(Right, "parscan: these arguments do not fit the call, which is " forms);     \
        return detail::misused_call{};                                                             \
    }
