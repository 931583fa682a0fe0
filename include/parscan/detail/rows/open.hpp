#pragma once

// Makes rows of a call's input and output. Arrays, zipped arrays and the functions that take their
// elements by value go straight to the kernels. Anything else goes through a buffer.

#include <parscan/detail/call/builtin.hpp>
#include <parscan/detail/io/input.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/io/zip_iterator.hpp>
#include <parscan/detail/rows/access.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <concepts>
#include <cstddef>
#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The elements of a tile that make its rows.
struct row_shape {
    std::size_t first = 0;
    std::size_t length = 0; // of a row
    std::size_t ahead = 0;

    [[nodiscard]] std::size_t size() const { return length * row_count; }
    [[nodiscard]] std::size_t end() const { return first + size(); }
};

using row_buffer = scratch<unsigned char, row_count * tuning::row_bytes>;

template <class Iterator>
concept row_array =
    std::is_pointer_v<Iterator> && row_value<std::remove_const_t<std::remove_pointer_t<Iterator>>>;

// Only such a function cannot tell that it is given a copy of an element.
template <class Result, class Function, class... Parameters>
std::bool_constant<(!std::is_reference_v<Parameters> && ...)>
parameters_are_values(Result (Function::*)(Parameters...) const);

template <class Function>
concept takes_values =
    own_operator<Function> || decltype(detail::parameters_are_values(&Function::operator()))::value;

// The function objects that put values together and take them apart.
template <class To>
struct make_value {
    template <class... From>
    PARSCAN_INLINE To operator()(const From&... from) const {
        if constexpr (is_instance<To, std::tuple>)
            return To(from...);
        else
            return detail::cast<To>(from...);
    }
};

template <std::size_t Index>
struct get_member {
    template <class Tuple>
    PARSCAN_INLINE auto operator()(const Tuple& members) const {
        return std::get<Index>(members);
    }
};

// Takes the elements of `in`, as `Value`s, to the front of `buffer`.
template <class Value, class Input>
array_rows<const Value> staged_rows(Input& in, const row_shape& shape, unsigned char*& buffer) {
    auto* const values =
        reinterpret_cast<Value*>(std::exchange(buffer, buffer + shape.size() * sizeof(Value)));
    for (index_range rest{0, shape.size()}; !rest.empty();) {
        const index_range next = rest.take(tuning::piece_bytes / 2 / sizeof(Value));
        if (shape.ahead != 0)
            in.prefetch(
                piece{{shape.first + next.begin, shape.first + next.end}, shape.ahead}.later());
        fill_buffer(in.from(shape.first + next.begin), next.size(), values + next.begin);
    }
    return {values, shape.length, 0};
}

template <class Value, class Function, class... Sources>
auto mapped(Function& function, Sources... sources) {
    return mapped_source<Value, Function, Sources...>{std::addressof(function), {sources...}};
}

template <class Iterator>
auto rows_at(const Iterator& first, const row_shape& shape, unsigned char*& buffer) {
    using value = value_of<Iterator>;
    if constexpr (row_array<Iterator>) {
        return array_rows<const value>{first + shape.first, shape.length, shape.ahead};
    } else if constexpr (is_instance<Iterator, zip_iterator>) {
        return std::apply(
            [&](const auto&... members) {
                return mapped<value>(stateless<make_value<value>>,
                                     detail::rows_at(members, shape, buffer)...);
            },
            first.get_iterator_tuple());
    } else {
        input<no_transform, Iterator> in({}, first);
        return staged_rows<value>(in, shape, buffer);
    }
}

template <class Iterator>
using rows_type =
    decltype(detail::rows_at(std::declval<Iterator>(), {}, std::declval<unsigned char*&>()));

// The bytes of each element that go through the buffer.
template <class Iterator>
inline constexpr std::size_t staged_bytes = row_array<Iterator> ? 0 : sizeof(value_of<Iterator>);

template <class... Iterators>
inline constexpr std::size_t staged_bytes<zip_iterator<Iterators...>> =
    (staged_bytes<Iterators> + ...);

template <class Value, class Transform, class... Iterators>
concept maps_rows =
    (row_value<value_of<Iterators>> && ...) &&
    (sizeof(value_of<Iterators>) + ...) <= 2 * sizeof(Value) &&
    (staged_bytes<Iterators> + ...) <= sizeof(Value) &&
    (std::same_as<Transform, no_transform> || takes_values<Transform>) &&
    ((std::same_as<Transform, no_transform> && (std::is_pointer_v<Iterators> && ...)) ||
     group_of<rows_type<Iterators>...> * sizeof(column<Value>) <=
         4 * tuning::piece_bytes); // on the stack

template <class Value, class Transform, class... Iterators>
auto source_rows(input<Transform, Iterators...>& in, const row_shape& shape,
                 unsigned char* buffer) {
    if constexpr (!maps_rows<Value, Transform, Iterators...>) {
        return staged_rows<Value>(in, shape, buffer);
    } else if constexpr (sizeof...(Iterators) == 2) {
        return mapped<Value>(in.function(), detail::rows_at(in.position(), shape, buffer),
                             detail::rows_at(in.template position<1>(), shape, buffer));
    } else if constexpr (!std::same_as<Transform, no_transform>) {
        return mapped<Value>(in.function(), detail::rows_at(in.position(), shape, buffer));
    } else if constexpr (!(std::same_as<value_of<Iterators>, Value> && ...)) {
        return mapped<Value>(stateless<make_value<Value>>,
                             detail::rows_at(in.position(), shape, buffer));
    } else {
        return detail::rows_at(in.position(), shape, buffer);
    }
}

// Whether the kernels can write `Value`s to an output themselves.
template <class Out, class Value>
inline constexpr bool takes_rows = false;

template <row_value Stored, class Value>
inline constexpr bool takes_rows<Stored*, Value> =
    std::same_as<Stored, Value> || (arithmetic<Stored> && arithmetic<Value>);

template <class... Outs, class... Members>
    requires(sizeof...(Outs) == sizeof...(Members))
inline constexpr bool takes_rows<zip_iterator<Outs...>, std::tuple<Members...>> =
    ((std::is_pointer_v<Outs> && takes_rows<Outs, Members>) && ...); // NOLINT(*-redundant-*)

template <class Function, class Base, class Value>
    requires std::invocable<const Function&, Value>
inline constexpr bool takes_rows<transform_output_iterator<Function, Base>, Value> =
    !is_instance<Base, transform_output_iterator> &&
    takes_rows<Base, std::decay_t<std::invoke_result_t<const Function&, Value>>> &&
    (std::is_pointer_v<Base> ||
     std::same_as<value_of<Base>, std::decay_t<std::invoke_result_t<const Function&, Value>>>);

template <class Function, class Sink>
mapped_sink<Function, Sink> through(Function& function, Sink sink) {
    return {std::addressof(function), sink};
}

// `place` turns a pointer into the rows to write in its stead.
template <class Value, class Out, class Place>
auto sink_rows(const Out& out, Place place) {
    if constexpr (std::same_as<Out, Value*>) {
        return place(out);
    } else if constexpr (std::is_pointer_v<Out>) {
        return through(stateless<make_value<value_of<Out>>>, place(out));
    } else if constexpr (is_instance<Out, transform_output_iterator>) {
        return through(out.function(),
                       sink_rows<value_of<typename Out::base_type>>(out.base(), place));
    } else {
        return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            const auto members = out.get_iterator_tuple();
            return zipped_sink<Value, decltype(through(stateless<get_member<Index>>,
                                                       place(std::get<Index>(members))))...>{
                {through(stateless<get_member<Index>>, place(std::get<Index>(members)))...}};
        }(std::make_index_sequence<std::tuple_size_v<Value>>{});
    }
}

// Sends the results of a tile to the output.
template <class Value, class Out>
class row_writer {
public:
    // `apart` says that the output is not also an input.
    row_writer(Out out, std::size_t size, bool apart)
        : out_(std::move(out)),
          stores_(may_stream && apart && worth_streaming(size * stored_bytes())) {}

    // Calls `use` with the rows to write.
    template <class Use>
    void write(const row_shape& shape, Use use) {
        row_buffer buffer;
        unsigned char* next = buffer.values;
        use(sink(shape, next));
        next = buffer.values;
        if constexpr (!takes_rows<Out, Value>) {
            drain_buffer(reinterpret_cast<const Value*>(next), shape.size(),
                         detail::advanced(out_, shape.first));
        } else if (stores_.streaming()) {
            sink_rows<Value>(
                out_, [&]<class Stored>(Stored* array) { return stream_out(array, shape, next); });
        }
    }

    auto sink(const row_shape& shape, unsigned char*& buffer) const {
        if constexpr (takes_rows<Out, Value>) {
            return sink_rows<Value>(out_, [&]<class Stored>(Stored* array) {
                return stores_.streaming()
                           ? in_buffer<Stored>(shape, buffer)
                           : array_rows<Stored>{array + shape.first, shape.length, shape.ahead};
            });
        } else {
            return in_buffer<Value>(shape, buffer);
        }
    }

    [[nodiscard]] const Out& position() const { return out_; }

private:
    static constexpr std::size_t stored_bytes() {
        if constexpr (!takes_rows<Out, Value>)
            return SIZE_MAX;
        else if constexpr (is_instance<Out, transform_output_iterator>)
            return sizeof(value_of<typename Out::base_type>);
        else
            return sizeof(value_of<Out>);
    }

    static constexpr bool may_stream = stored_bytes() <= sizeof(Value);

    template <class Stored>
    static array_rows<Stored> in_buffer(const row_shape& shape, unsigned char*& buffer) {
        return {reinterpret_cast<Stored*>(
                    std::exchange(buffer, buffer + shape.size() * sizeof(Stored))),
                shape.length, 0};
    }

    template <class Stored>
    static array_rows<Stored> stream_out(Stored* array, const row_shape& shape,
                                         unsigned char*& buffer) {
        copy_bytes(buffer, shape.size() * sizeof(Stored), array + shape.first, true);
        return in_buffer<Stored>(shape, buffer);
    }

    Out out_;
    stream_guard stores_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
