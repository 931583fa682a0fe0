#pragma once

// What can be learnt of the members of a type without reflection.

#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/number.hpp>
#include <parscan/detail/support/target.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class T>
inline constexpr bool is_pair_or_tuple = false;

template <class First, class Second>
inline constexpr bool is_pair_or_tuple<std::pair<First, Second>> = true;

template <class... Members>
inline constexpr bool is_pair_or_tuple<std::tuple<Members...>> = true;

// Whether `test(type_identity<Member>{})` holds for each member of a pair or tuple.
template <template <class...> class Tuple, class... Members, class Test>
constexpr bool all_members(std::type_identity<Tuple<Members...>> /*tuple*/, Test test) {
    return (test(std::type_identity<Members>{}) && ...);
}

inline constexpr std::size_t most_members = 64;

template <class Aggregate, class Probe, std::size_t... Index>
constexpr bool takes_initializers(std::index_sequence<Index...> /*members*/) {
    return requires { Aggregate{std::declval<std::enable_if_t<Index == Index, Probe>>()...}; };
}

// How many objects of a type that converts to any member an aggregate can be made of. Each element
// of a built-in array counts.
template <class Aggregate, class Probe, std::size_t Count = 0>
constexpr std::size_t count_members() {
    if constexpr (Count > most_members ||
                  (takes_initializers<Aggregate, Probe>(std::make_index_sequence<Count>{}) &&
                   !takes_initializers<Aggregate, Probe>(std::make_index_sequence<Count + 1>{}))) {
        return Count;
    } else {
        return count_members<Aggregate, Probe, Count + 1>();
    }
}

template <class T, int Depth>
constexpr bool has_no_floats();

// These leave nested aggregates to brace elision.
struct any_leaf {
    template <class Member>
        requires(!std::is_aggregate_v<Member>)
    operator Member() &&; // NOLINT(*-explicit-*)
};

template <int Depth>
struct exact_leaf {
    template <class Member>
        requires(!std::is_aggregate_v<Member> && has_no_floats<Member, Depth>())
    operator Member() &&; // NOLINT(*-explicit-*)
};

// False where it cannot tell. `Depth` ends the search in a type that contains itself.
template <class T, int Depth>
constexpr bool has_no_floats() {
    if constexpr (Depth > 4 || half_precision<T>) { // NOLINT(*-branch-clone)
        return false;
    } else if constexpr (integer<T> || std::has_unique_object_representations_v<T>) {
        return true;
    } else if constexpr (is_pair_or_tuple<T>) {
        return all_members(std::type_identity<T>{}, []<class Member>(std::type_identity<Member>) {
            return has_no_floats<std::remove_cvref_t<Member>, Depth>();
        });
    } else if constexpr (requires(T& all) {
                             typename T::value_type;
                             all.begin();
                         }) {
        return has_no_floats<typename T::value_type, Depth + 1>();
    } else if constexpr (std::is_aggregate_v<T> && !std::is_union_v<T>) {
        constexpr std::size_t count = count_members<T, any_leaf>();
        return count <= most_members &&
               takes_initializers<T, exact_leaf<Depth + 1>>(std::make_index_sequence<count>{});
    } else {
        return false;
    }
}

// Whether the grouping of an operator on a `T` can show in its results.
template <class T>
concept may_round = !has_no_floats<T, 0>();

} // namespace parscan::detail::inline PARSCAN_TARGET
