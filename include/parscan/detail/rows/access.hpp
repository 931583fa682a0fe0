#pragma once

// How the kernels read and write rows. Each kind moves a `group` of columns at a time, or a
// multiple.

#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/rows/apply.hpp>
#include <parscan/detail/rows/column.hpp>
#include <parscan/detail/rows/transpose.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// Rows that are arrays, `stride` elements apart.
template <class Element>
struct array_rows {
    using value = std::remove_const_t<Element>;
    using word = word_of<value>;

    static constexpr std::size_t group = words_in_unit<word>;

    Element* data;
    std::size_t stride;
    std::size_t
        ahead; // how many elements further on the next rows begin; zero not to prefetch them

    template <std::size_t Bytes, std::size_t Group>
    PARSCAN_KERNEL_STEP void read(std::size_t step, column<value>* to) const {
        read_ahead<Group>(step);
        const auto* const from = reinterpret_cast<const unsigned char*>(data + step);
        for (std::size_t unit = 0; unit < Group * sizeof(value) / unit_bytes; ++unit) {
            rows_to_columns<Bytes>(from + unit * unit_bytes, as_signed(stride * sizeof(value)),
                                   reinterpret_cast<word_lanes<word>*>(to) + unit * group);
        }
    }

    template <std::size_t Bytes, std::size_t Group>
    PARSCAN_KERNEL_STEP void write(std::size_t step, const column<value>* from) const {
        read_ahead<Group>(step);
        auto* const to = reinterpret_cast<unsigned char*>(data + step);
        for (std::size_t unit = 0; unit < Group * sizeof(value) / unit_bytes; ++unit) {
            columns_to_rows<Bytes>(reinterpret_cast<const word_lanes<word>*>(from) + unit * group,
                                   to + unit * unit_bytes, as_signed(stride * sizeof(value)));
        }
    }

private:
    // The processor's own prefetcher does not follow so many short rows.
    template <std::size_t Group>
    PARSCAN_INLINE void read_ahead(std::size_t step) const {
        if (ahead == 0) return;
        for (std::size_t byte = 0; byte < Group * row_count * sizeof(value);
             byte += tuning::cache_line)
            prefetch(data, (ahead + step * row_count) * sizeof(value) + byte);
    }
};

template <class... Rows>
inline constexpr std::size_t group_of = [] {
    std::size_t group = 1;
    ((group = larger(group, Rows::group)), ...);
    return group;
}();

// Gives a function of the values of other rows.
template <class Value, class Function, class... Sources>
struct mapped_source {
    using value = Value;

    static constexpr std::size_t group = group_of<Sources...>;

    Function* function;
    std::tuple<Sources...> sources;

    // Each call reads the columns of one more source.
    template <std::size_t Bytes, std::size_t Group, class... Read>
    PARSCAN_KERNEL_STEP void read(std::size_t step, column<value>* to,
                                  const column<Read>*... operands) const {
        if constexpr (sizeof...(Read) < sizeof...(Sources)) {
            const auto& source = std::get<sizeof...(Read)>(sources);
            using operand = typename std::remove_cvref_t<decltype(source)>::value;
            detail::operands<column<operand>, Group> next;
            source.template read<Bytes, Group>(step, next);
            read<Bytes, Group>(step, to, operands..., +next);
        } else {
            for (std::size_t index = 0; index < Group; ++index) {
                column_registers<value, Bytes> results; // NOLINT(*-member-init)
                detail::apply(results, *function, operands[index]...);
                results.write(to[index]);
            }
        }
    }
};

// Stores a function of each value in other rows.
template <class Function, class Sink>
struct mapped_sink {
    static constexpr std::size_t group = Sink::group;

    Function* function;
    Sink sink;

    template <std::size_t Bytes, std::size_t Group, class Value>
    PARSCAN_KERNEL_STEP void write(std::size_t step, const column<Value>* from) const {
        operands<column<typename Sink::value>, Group> stored;
        for (std::size_t index = 0; index < Group; ++index) {
            column_registers<typename Sink::value, Bytes> results; // NOLINT(*-member-init)
            detail::apply(results, *function, from[index]);
            results.write(stored[index]);
        }
        sink.template write<Bytes, Group>(step, stored);
    }
};

// Gives each value to several sinks.
template <class Value, class... Sinks>
struct zipped_sink {
    using value = Value;

    static constexpr std::size_t group = group_of<Sinks...>;

    std::tuple<Sinks...> sinks;

    template <std::size_t Bytes, std::size_t Group, std::size_t Index = 0>
    PARSCAN_KERNEL_STEP void write(std::size_t step, const column<Value>* from) const {
        std::get<Index>(sinks).template write<Bytes, Group>(step, from);
        if constexpr (Index + 1 < sizeof...(Sinks)) write<Bytes, Group, Index + 1>(step, from);
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
