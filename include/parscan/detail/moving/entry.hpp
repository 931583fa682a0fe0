#pragma once

// moving_reduce, after van Herk, and Gil and Werman. The results come in blocks shorter than the
// window. Each is a suffix of the elements before its block, from a backward scan, combined with a
// prefix of its block, from a forward scan. Nothing is subtracted.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/regrouping.hpp>
#include <parscan/detail/call/tables.hpp>
#include <parscan/detail/elementwise/entry.hpp>
#include <parscan/detail/io/indexable.hpp>
#include <parscan/detail/moving/vector_windows.hpp>
#include <parscan/detail/scan/loop.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace parscan::detail::inline PARSCAN_TARGET {

// Windows under any operator. One that cannot combine totals folds each window from the left.
template <class Value, class Input, class Op, bool Regroups>
class generic_windows {
public:
    template <class Out>
    struct output {
        Out position;

        output(Out first, bool /*streaming*/, buffering /*when*/) : position(std::move(first)) {}
    };

    generic_windows(Input in, std::size_t size, std::size_t window, Op op)
        : in_(std::move(in)), size_(size), window_(window), op_(std::move(op)) {}

    [[nodiscard]] workload load() const { return user_code_load<Value>(size_); }
    [[nodiscard]] std::size_t block() const { return window_ - 1; }

    template <class Out>
    void write_prefixes(index_range range, output<Out>& out) {
        detail::scan_loop<mode::inclusive>(in_.from(range.begin), in_.stop_at(range.end),
                                           out.position, maybe<Value>(), op_);
        detail::advance(out.position, range.size());
    }

    template <class Out>
    void write_block(index_range range, output<Out>& out) {
        const std::size_t oldest = range.begin - (window_ - 1);
        if constexpr (Regroups) {
            suffixes_.clear();
            Value running = element(range.begin - 1);
            for (std::size_t index = range.begin - 1;;) {
                if (index < oldest + range.size()) suffixes_.push_back(running);
                if (index == oldest) break;
                Value left = element(--index);
                running = detail::combined(op_, left, std::move(running));
            }
            running = element(range.begin);
            for (std::size_t index = range.begin;;) {
                Value suffix = std::move(suffixes_[range.end - 1 - index]);
                detail::write(out.position, detail::combined(op_, suffix, std::as_const(running)));
                ++out.position;
                if (++index == range.end) break;
                detail::accumulate(op_, running, *in_.from(index));
            }
        } else {
            for (std::size_t first = oldest; first < oldest + range.size();
                 ++first, static_cast<void>(++out.position)) {
                detail::write(out.position,
                              detail::fold(in_.from(first + 1), in_.stop_at(first + window_),
                                           element(first), op_));
            }
        }
    }

private:
    Value element(std::size_t index) { return detail::cast<Value>(*in_.from(index)); }

    Input in_;
    std::size_t size_;
    std::size_t window_;
    Op op_;
    std::vector<std::conditional_t<Regroups, Value, char>> suffixes_;
};

// A worker takes the blocks that start in its range, so no result depends on the workers.
template <class Windows, class Out>
struct moving_job {
    Windows windows;
    std::size_t partial = 0; // the windows that are not full yet
    Out out;
    stream_guard stores;

    [[nodiscard]] workload load() const { return windows.load(); }

    void operator()(index_range range) {
        const auto block_from = [this](std::size_t index) {
            if (index <= partial) return index == 0 ? 0 : partial;
            return smaller(partial + divide_up(index - partial, windows.block()) * windows.block(),
                           load().size);
        };
        range = {block_from(range.begin), block_from(range.end)};
        if (range.empty()) return;
        typename Windows::template output<Out> to(detail::advanced(out, range.begin),
                                                  stores.streaming(), buffering::to_stream);
        if (range.begin == 0) windows.write_prefixes(range.take(partial), to);
        for (const std::size_t block = windows.block(); !range.empty();)
            windows.write_block(range.take(block), to);
    }
};

template <class Policy, class In, class Out, class Op>
void reduce_windows(const Policy& given, In&& in, std::size_t window, Out& out, Op& op) {
    const std::size_t size = detail::size_of(in);
    const auto elements = detail::elements(detail::start_of(in));
    indexable to(detail::start_of(out));
    using input_type = std::remove_const_t<decltype(elements)>;
    using target = decltype(to.begin());
    if constexpr (check_operator<no_init, input_type, Op>()) {
        using types = call_types<no_init, input_type, Op, value_of<target>>;
        using value = typename types::value;
        using prepared = decltype(types::prepare(op));
        if constexpr (check_output<target, value>()) {
            detail::require_size(out, size, output_too_short);
            detail::require_apart(to.begin(), size, elements.position(), size,
                                  "parscan: out overlaps in");
            if (size == 0) return;
            constexpr bool regroups = regroupable<prepared, value, input_type>;
            const auto& policy =
                detail::policy_if<(regroups && splittable_output<decltype(detail::start_of(out))>)>(
                    given);
            const auto run = [&]<class Windows>(Windows windows, bool streaming) {
                detail::run_independent(policy, moving_job<Windows, target>{
                                                    std::move(windows), smaller(window - 1, size),
                                                    to.begin(), stream_guard(streaming)});
            };
            if (window == 1) {
                auto widened = [](typename input_type::reference element) {
                    return detail::cast<value>(std::forward<decltype(element)>(element));
                };
                detail::copy_all(policy, detail::transformed(widened, elements.position()),
                                 elements.stop_at(size), to.begin());
            } else if constexpr (has_kernel<prepared, value, typename input_type::value> &&
                                 vector_element<value>) {
                run(vector_windows<typename prepared::kind, value, input_type>(elements, size,
                                                                               window),
                    should_stream<value, target>(size, overlap::none));
            } else if constexpr (regroups) {
                auto held = detail::for_workers<value, input_type>(types::prepare(op));
                run(generic_windows<value, input_type, decltype(held), true>(elements, size, window,
                                                                             std::move(held)),
                    false);
            } else {
                run(generic_windows<value, input_type, prepared, false>(elements, size, window,
                                                                        types::prepare(op)),
                    false);
            }
        }
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
