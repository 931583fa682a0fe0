#pragma once

// The vocabulary of the vector kernels, over the vector extensions of GCC and Clang. A pack of one
// lane is a plain scalar, so the same kernels are also the portable and the constexpr ones.

#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/number.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class T>
concept vector_element =
    (std::integral<T> && !std::same_as<T, bool> && !std::is_volatile_v<T> && sizeof(T) <= 8) ||
    std::same_as<T, float> || std::same_as<T, double>;

template <class T, std::size_t Bytes>
inline constexpr std::size_t lanes_in = Bytes == 0 || !vector_element<T> ? 1 : Bytes / sizeof(T);

template <class T, std::size_t Lanes>
struct pack;

template <class T>
struct pack<T, 1> {
    using vector = T;
    T lanes;
};

// Each size of std::array would bring several functions to compile.
template <class Operand, std::size_t Count>
using operands = Operand[Count]; // NOLINT(*-c-arrays)

template <class T, std::size_t Lanes, std::size_t Registers>
using registers = operands<pack<T, Lanes>, Registers>;

// The operands of an operator whose values have two fields. Pairs may nest.
template <class First, class Second>
struct pack_pair {
    First first;
    Second second;
};

template <std::size_t Bytes>
using unsigned_of_size = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

template <class T, std::size_t Lanes, class Element>
PARSCAN_INLINE constexpr pack<T, 1> load(const Element* from)
    requires(Lanes == 1)
{
    return {static_cast<T>(*from)};
}

template <class T>
PARSCAN_INLINE constexpr void store(T* to, const pack<T, 1>& x) {
    *to = x.lanes;
}

template <std::size_t Lanes, class T>
PARSCAN_INLINE constexpr pack<T, 1> splat(T value)
    requires(Lanes == 1)
{
    return {value};
}

template <class To, class T>
PARSCAN_INLINE constexpr pack<To, 1> convert(const pack<T, 1>& x) {
    return {static_cast<To>(x.lanes)};
}

template <class To, class T>
PARSCAN_INLINE constexpr pack<To, 1> bits_as(const pack<T, 1>& x) {
    return {__builtin_bit_cast(To, x.lanes)};
}

template <std::size_t Index, class T>
PARSCAN_INLINE constexpr T lane_at(const pack<T, 1>& x) {
    return x.lanes;
}

#if defined(PARSCAN_VECTORS)

template <class T, std::size_t Lanes>
struct pack {
    using vector [[gnu::vector_size(sizeof(T) * Lanes)]] = T;
    vector lanes;
};

// A vector at any address. GCC splits a memcpy of one into narrow moves.
template <class T, std::size_t Lanes>
struct [[gnu::packed, gnu::may_alias]] unaligned_pack {
    typename pack<T, Lanes>::vector lanes;
};

// Lane i is `values[i]`. GCC makes one widening instruction of this, and not of convertvector.
template <class T, class Values, std::size_t... Lane>
PARSCAN_INLINE pack<T, sizeof...(Lane)> from_lanes(const Values& values,
                                                   std::index_sequence<Lane...> /*lanes*/) {
    return {typename pack<T, sizeof...(Lane)>::vector{static_cast<T>(values[Lane])...}};
}

template <class T, std::size_t Lanes, class Element>
PARSCAN_INLINE pack<T, Lanes> load(const Element* from)
    requires(Lanes > 1)
{
    constexpr bool same_bits =
        sizeof(T) == sizeof(Element) && std::integral<T> == std::integral<Element>;
    if constexpr (same_bits) {
        return {reinterpret_cast<const unaligned_pack<T, Lanes>*>(from)->lanes};
    } else {
        return from_lanes<T>(from, std::make_index_sequence<Lanes>{});
    }
}

template <class T, std::size_t Lanes>
PARSCAN_INLINE void store(T* to, const pack<T, Lanes>& x) {
    reinterpret_cast<unaligned_pack<T, Lanes>*>(to)->lanes = x.lanes;
}

template <std::size_t Index, class T, std::size_t Lanes>
PARSCAN_INLINE T lane_at(const pack<T, Lanes>& x) {
    return x.lanes[Index];
}

// The same bytes, seen as lanes of another type.
template <class To, class T, std::size_t Lanes>
    requires(Lanes > 1)
PARSCAN_INLINE auto bits_as(const pack<T, Lanes>& x) {
    using result = pack<To, Lanes * sizeof(T) / sizeof(To)>;
    return result{reinterpret_cast<typename result::vector>(x.lanes)};
}

template <class To, class T, std::size_t Lanes>
PARSCAN_INLINE pack<To, Lanes> convert(const pack<T, Lanes>& x) {
    return {__builtin_convertvector(x.lanes, typename pack<To, Lanes>::vector)};
}

template <class Pick, class T, std::size_t Lanes, std::size_t... Lane>
PARSCAN_INLINE pack<T, sizeof...(Lane)> pick_lanes(const pack<T, Lanes>& a, const pack<T, Lanes>& b,
                                                   std::index_sequence<Lane...> /*lanes*/) {
    if constexpr (sizeof...(Lane) == 1) {
        return {a.lanes[Pick{}(0)]};
#if !defined(__NVCC__)
    } else {
        return {__builtin_shufflevector(a.lanes, b.lanes, Pick{}(Lane)...)};
#else // nvcc loses the dots of a pack expansion in that builtin
#if !defined(__clang__)
    } else if constexpr (sizeof...(Lane) == Lanes) {
        using index = unsigned_of_size<sizeof(T)>;
        constexpr typename pack<index, Lanes>::vector picks{static_cast<index>(Pick{}(Lane))...};
        return {__builtin_shuffle(a.lanes, b.lanes, picks)};
#endif
    } else {
        using vector = typename pack<T, sizeof...(Lane)>::vector;
        return {vector{(Pick{}(Lane) < Lanes ? a : b).lanes[Pick{}(Lane) % Lanes]...}};
#endif
    }
}

// Lane i of the result is lane `pick(i)` of `a` followed by `b`.
template <class T, std::size_t Lanes, class Pick>
PARSCAN_INLINE pack<T, Lanes> shuffle(const pack<T, Lanes>& a, const pack<T, Lanes>& b,
                                      Pick /*pick*/) {
    return pick_lanes<Pick>(a, b, std::make_index_sequence<Lanes>{});
}

template <class T, std::size_t Lanes, class Pick>
PARSCAN_INLINE pack<T, Lanes> shuffle(const pack<T, Lanes>& x, Pick pick) {
    return shuffle(x, x, pick);
}

// The lower half for 0, the upper for 1.
template <std::size_t Which, class T, std::size_t Lanes>
PARSCAN_INLINE pack<T, Lanes / 2> half(const pack<T, Lanes>& x) {
    const auto pick = [](std::size_t lane) { return Which * Lanes / 2 + lane; };
    return pick_lanes<decltype(pick)>(x, x, std::make_index_sequence<Lanes / 2>{});
}

template <std::size_t Which, class First, class Second>
PARSCAN_INLINE auto half(const pack_pair<First, Second>& x) {
    return pack_pair<decltype(half<Which>(x.first)), decltype(half<Which>(x.second))>{
        half<Which>(x.first), half<Which>(x.second)};
}

template <std::size_t Lanes, class T>
PARSCAN_INLINE pack<T, Lanes> splat(T value)
    requires(Lanes > 1)
{
    // A shuffle, because GCC builds a wide vector of scalars one lane at a time here.
    pack<T, Lanes> x{};
    x.lanes[0] = value;
    return shuffle(x, [](std::size_t /*lane*/) { return 0; });
}

#endif

} // namespace parscan::detail::inline PARSCAN_TARGET
