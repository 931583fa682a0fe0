#pragma once

#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/compaction/compress.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/writer.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Appends to an output the elements that a bitmask selects, one piece after another.
template <class In, class Out>
class masked_copier {
public:
    static constexpr std::size_t capacity = bitmask::capacity;

    masked_copier(Out out, bool /*streaming*/) : out_(std::move(out)) {}

    void append(const In& first, const bitmask& kept) {
        if constexpr (std::is_pointer_v<In> && std::same_as<Out, value_of<In>*> &&
                      compressible<std::remove_const_t<std::remove_pointer_t<In>>>) {
            if (kept.count > tuning::few_kept)
                return dispatch<compress_kernel>(static_cast<const value_of<In>*>(first), &kept,
                                                 std::exchange(out_, out_ + kept.count));
        }
        kept.for_each([&](std::size_t index) {
            detail::write(out_, *detail::advanced(first, index));
            ++out_;
        });
    }

private:
    Out out_;
};

template <class Element, class Out>
    requires vector_element<std::remove_const_t<Element>> && iterator<Out> &&
             arithmetic<value_of<Out>>
class masked_copier<Element*, Out> {
    using output = writer<std::remove_const_t<Element>, Out>;

public:
    static constexpr std::size_t capacity = smaller(bitmask::capacity, output::capacity);

    masked_copier(Out out, bool streaming)
        : out_(std::move(out), streaming, buffering::to_stream) {}

    void append(const Element* first, const bitmask& kept) {
        if (kept.count == 0) return;
        auto* place = out_.place().data;
        if (kept.count <= tuning::few_kept)
            kept.for_each([&](std::size_t index) { *place++ = first[index]; });
        else
            dispatch<compress_kernel>(first, &kept, place);
        out_.commit(kept.count);
    }

private:
    output out_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
