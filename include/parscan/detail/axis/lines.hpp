#pragma once

// Runs each line alone, as a call of one dimension.

#include <parscan/detail/axis/line_space.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/io/indexed_position.hpp>
#include <parscan/detail/io/iterators.hpp>

#include <cstddef>
#include <iterator>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Iterator>
class stride_iterator : public indexed_position<stride_iterator<Iterator>> {
public:
    using value_type = value_of<Iterator>;
    using reference = reference_of<Iterator>;

    stride_iterator() = default;
    stride_iterator(Iterator first, std::ptrdiff_t stride)
        : first_(std::move(first)), stride_(stride) {}

    PARSCAN_INLINE reference operator*() const { return *offset_by(first_, this->index * stride_); }

private:
    Iterator first_;
    std::ptrdiff_t stride_ = 0;
};

template <class Iterator>
inline constexpr bool writes_separate_objects<stride_iterator<Iterator>> =
    writes_separate_objects<Iterator>;

// An array's iterator, and its place in a list of offsets.
template <std::size_t Array, class Iterator>
struct line_of {
    Iterator first;
};

// Calls `use` with an iterator along the line in each array. Each kind of iterator is a call to
// compile, so all are pointers, or else none is.
template <bool Backwards, class Use, std::size_t... Array, class... Iterators>
decltype(auto) along_line(const dimension& axis, const offsets& start, Use use,
                          const line_of<Array, Iterators>&... lines) {
    if constexpr ((std::is_pointer_v<Iterators> && ...)) {
        if (((axis.strides[Array] == 1) && ...)) return use((lines.first + start[Array])...);
        if constexpr (Backwards) {
            if (((axis.strides[Array] == -1) && ...))
                return use(std::reverse_iterator(lines.first + start[Array] + 1)...);
        }
    }
    return use(stride_iterator(offset_by(lines.first, start[Array]), axis.strides[Array])...);
}

template <class Policy, class Line>
struct lines_job {
    const line_space* space = nullptr;
    workload each{};
    Policy policy;
    Line line;

    [[nodiscard]] workload load() const { return in_units(each, space->lines, space->axis.extent); }

    void operator()(index_range lines) {
        for (; !lines.empty(); ++lines.begin) line(policy, space->locate(lines.begin));
    }
};

// Calls `line(policy, start)` for each line. Workers take whole lines, or else share each in turn;
// the values are the same.
template <class Policy, class Line>
void for_each_line(const Policy& policy, const line_space& space, workload each, Line line) {
    each.size = space.axis.extent;
    const std::size_t within = workers_for(policy, each);
    if (within > 1 && space.lines < 4 * within)
        return lines_job<Policy, Line>{&space, each, policy, std::move(line)}({0, space.lines});
    detail::run_independent(
        policy, lines_job<Policy, Line>{&space, each, policy.threads(1), std::move(line)});
}

} // namespace parscan::detail::inline PARSCAN_TARGET
