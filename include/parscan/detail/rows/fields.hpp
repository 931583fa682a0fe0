#pragma once

// Cuts a value into fields, which are numbers of up to 8 bytes. A compiler makes vector code of an
// operator only if each member of its operands is loaded with its own size and type. Every byte is
// in some field, so a wrong guess at a layout costs speed and nothing else.

#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/members.hpp>
#include <parscan/detail/support/number.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

enum class field_kind : std::uint8_t { bits, signed_bits, floating, boolean };

// The size and kind of the field that starts at each byte of a value; a size of zero where none
// does.
template <std::size_t Bytes>
struct field_table {
    operands<std::size_t, Bytes> sizes{};
    operands<field_kind, Bytes> kinds{};
    std::size_t end = 0;
    bool flag = false; // what each `bool` of a sample is set to

    constexpr void add(std::size_t size, field_kind kind) {
        if (end + size <= Bytes && end % size == 0) {
            sizes[end] = size;
            kinds[end] = kind;
        }
        end += size;
    }

    // Makes fields of the bytes that are in none, each as wide as it can be up to `most`.
    constexpr void fill_gaps(std::size_t most) {
        for (std::size_t at = 0; at < Bytes; at += sizes[at]) {
            if (sizes[at] != 0) continue;
            std::size_t gap = 1;
            while (at + gap < Bytes && sizes[at + gap] == 0) ++gap;
            for (sizes[at] = most; sizes[at] > gap || at % sizes[at] != 0;) sizes[at] /= 2;
        }
    }
};

template <class T>
constexpr field_kind kind_of_field() {
    if constexpr (std::is_enum_v<T>)
        return kind_of_field<std::underlying_type_t<T>>();
    else if constexpr (std::same_as<T, float> || std::same_as<T, double>)
        return field_kind::floating;
    else
        return signed_integer<T> ? field_kind::signed_bits : field_kind::bits;
}

template <class T, class Table>
constexpr T sample_of(Table& table);

template <class Table>
struct field_probe {
    Table* table;

    template <class Member>
    constexpr operator Member() && { // NOLINT(*-explicit-*)
        return sample_of<Member>(*table);
    }
};

#if defined(PARSCAN_GNU)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wconversion"
#endif

template <class T, class Table, std::size_t... Member>
constexpr T sample_of_members(Table& table, std::index_sequence<Member...> /*members*/) {
    const std::size_t start = table.end;
    const T sample{std::enable_if_t<Member == Member, field_probe<Table>>{&table}...};
    table.end = start + (std::is_empty_v<T> ? 0 : sizeof(T));
    return sample;
}

#if defined(PARSCAN_GNU)
#pragma GCC diagnostic pop
#endif

// Makes a `T` at compile time, and adds its members to the table where their alignment puts them.
template <class T, class Table>
constexpr T sample_of(Table& table) {
    table.end = divide_up(table.end, alignof(T)) * alignof(T);
    if constexpr (std::same_as<T, bool>) {
        table.add(1, field_kind::boolean);
        return table.flag;
    } else if constexpr (std::is_aggregate_v<T> && !std::is_union_v<T>) {
        constexpr std::size_t count = count_members<T, field_probe<Table>>();
        return sample_of_members<T>(table,
                                    std::make_index_sequence<count <= most_members ? count : 0>{});
    } else if constexpr (is_pair_or_tuple<T> && requires { typename T::first_type; }) {
        return sample_of_members<T>(table, std::make_index_sequence<2>{});
    } else {
        constexpr std::size_t size = smaller(alignof(T), 8);
        for (std::size_t left = sizeof(T); left != 0; left -= size)
            table.add(size, size == sizeof(scalar_of<T>) ? kind_of_field<scalar_of<T>>()
                                                         : field_kind::bits);
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>)
            return static_cast<T>(1);
        else if constexpr (std::default_initializable<T>)
            return T();
        else
            fail<std::logic_error>("parscan: only called at compile time");
    }
}

template <class T>
constexpr field_table<sizeof(T)> probed_fields() {
    field_table<sizeof(T)> table;
    sample_of<T>(table);
    return table;
}

// A byte is loaded as a `bool` only if it is seen to follow the `bool`s of a sample.
template <class T, bool Flag>
constexpr bool flags_are_in_place() {
    field_table<sizeof(T)> table{.flag = Flag};
    const auto bytes =
        __builtin_bit_cast(std::array<unsigned char, sizeof(T)>, sample_of<T>(table));
    for (std::size_t at = 0; at < sizeof(T); ++at) {
        if (table.kinds[at] == field_kind::boolean && bytes[at] != (Flag ? 1 : 0)) return false;
    }
    return true;
}

template <class T>
concept has_plain_flags =
    std::is_trivially_copyable_v<T> &&
    std::bool_constant<flags_are_in_place<T, true>() && flags_are_in_place<T, false>()>::value;

template <class T>
constexpr field_table<sizeof(T)> find_fields() {
    field_table<sizeof(T)> table;
    if constexpr (requires { typename std::bool_constant<probed_fields<T>().flag>; }) {
        table = probed_fields<T>();
    }
    for (field_kind& kind : table.kinds) {
        if (kind == field_kind::boolean && !has_plain_flags<T>) kind = field_kind::bits;
    }
    table.fill_gaps(smaller(alignof(T), 8));
    return table;
}

template <class T>
inline constexpr field_table<sizeof(T)> fields_of = find_fields<T>();

template <std::size_t Size, field_kind Kind>
using field_type = std::conditional_t<
    Kind == field_kind::floating, std::conditional_t<Size == sizeof(float), float, double>,
    std::conditional_t<
        Kind == field_kind::signed_bits, std::make_signed_t<unsigned_of_size<Size>>,
        std::conditional_t<Kind == field_kind::boolean, bool, unsigned_of_size<Size>>>>;

// Calls `visit(type_identity<Field>{}, address)` for each field of `value`.
template <std::size_t At = 0, class T, class Visit>
PARSCAN_INLINE void for_each_field(T& value, const Visit& visit) {
    if constexpr (is_pair_or_tuple<T>) {
        if constexpr (At < std::tuple_size_v<T>) {
            detail::for_each_field(std::get<At>(value), visit);
            detail::for_each_field<At + 1>(value, visit);
        }
    } else if constexpr (At != sizeof(T) && !std::is_empty_v<T>) {
        constexpr std::size_t size = fields_of<T>.sizes[At];
        visit(std::type_identity<field_type<size, fields_of<T>.kinds[At]>>{},
              &reinterpret_cast<unsigned char&>(value) + At);
        detail::for_each_field<At + size>(value, visit);
    }
}

// The width of the words in which a value is moved, each of which holds whole fields.
template <class T>
constexpr std::size_t word_bytes_of() {
    std::size_t widest = 1;
    if constexpr (is_pair_or_tuple<T>) {
        widest = smaller(alignof(T), 8);
    } else {
        for (const std::size_t size : fields_of<T>.sizes) widest = larger(widest, size);
    }
    return widest;
}

template <class... Values>
constexpr std::size_t narrowest_field() {
    std::size_t narrowest = 8;
    const auto see = [&]<class T>(std::type_identity<T>) {
        if constexpr (is_pair_or_tuple<T>) {
            [&]<std::size_t... Index>(std::index_sequence<Index...>) {
                narrowest =
                    smaller(narrowest, narrowest_field<std::tuple_element_t<Index, T>...>());
            }(std::make_index_sequence<std::tuple_size_v<T>>{});
        } else if constexpr (!std::is_empty_v<T>) {
            for (const std::size_t size : fields_of<T>.sizes)
                narrowest = size == 0 ? narrowest : smaller(narrowest, size);
        }
    };
    (see(std::type_identity<Values>{}), ...);
    return narrowest;
}

// A value that is no more than its bytes.
template <class T>
constexpr bool is_plain_data() {
    if constexpr (is_pair_or_tuple<T>) {
        return std::is_trivially_copy_constructible_v<T> &&
               all_members(std::type_identity<T>{}, []<class Member>(std::type_identity<Member>) {
                   return is_plain_data<Member>();
               });
    } else {
        return std::is_object_v<T> && std::same_as<T, std::remove_cv_t<T>> &&
               (std::is_trivially_copyable_v<T> || std::is_aggregate_v<T>) &&
               std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
