#pragma once

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/reader.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/io/writer.hpp>
#include <parscan/detail/recurrence/kernel.hpp>
#include <parscan/detail/reduce/kernel.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Reads like a `reader`, for one coefficient.
template <arithmetic T>
struct constant_reader {
    static constexpr bool direct = true;

    T value;

    constant_source<T> source(piece /*range*/, T* /*scratch*/) const { return {value}; }
};

template <arithmetic T>
bool composable(constant_source<T> a, std::size_t /*count*/, double most) {
    const double size = magnitude_of(static_cast<double>(a.value));
    return size == 0 || (size >= least_composable && size <= most);
}

template <template <arithmetic> class Source, arithmetic T>
bool composable(Source<T> a, std::size_t count, double most) {
    if constexpr (std::floating_point<T>) {
        using word = unsigned_of_size<sizeof(T)>;
        const word all = dispatch<reduce_kernel<vector_bit_or>>(
            uncomposable_source<T, Source<T>>{a, static_cast<T>(most)}, count, word{0});
        return all >> (8 * sizeof all - 1) == 0;
    } else {
        for (std::size_t index = 0; index < count; ++index) {
            if (!composable(constant_source<T>{read_one<T>(a, index)}, 1, most)) return false;
        }
        return true;
    }
}

// Which coefficients a job composes.
enum class coefficient_check : std::uint8_t {
    up_to_one,
    allows_growth, // those a little above 1 too
    none           // all, in pieces that have been checked already
};

// x = a * x + b, where `Common` is the type of that expression and `Result` that of x. Chunks are
// reduced to maps, as far as those can be trusted: the job stops at the first piece that is not
// composable, and leaves the rest untouched for `resume`.
template <class Common, class Result, class A, class B, class Out>
class recurrence_job {
    static constexpr bool rounds = std::floating_point<Common>;
    using wide = std::conditional_t<rounds, double, unsigned_of_size<larger(sizeof(Result), 4)>>;
    using output = either_way_writer<Result, Out>;
    using staging = scratch<Common, output::capacity * sizeof(Common)>;

public:
    static constexpr std::size_t piece_size = output::capacity;

    // x -> a * x + b, over the elements up to `end`.
    struct aggregate {
        coefficient_product<wide> a;
        wide b{};
        std::size_t end = 0;
        bool stopped = false;
    };

    recurrence_job(A a, B b, std::size_t size, Out out, bool streaming)
        : a_(std::move(a)), b_(std::move(b)), size_(size), out_(std::move(out)),
          stores_(streaming) {}

    template <arithmetic Number>
    static aggregate value_at(std::size_t index, Number x) {
        return {{0}, static_cast<wide>(x), index};
    }

    [[nodiscard]] workload load() const {
        return {.size = size_,
                .element_bytes = 2 * sizeof(Result),
                .grain = tuning::tile_of<Result>,
                .per_worker = tuning::staged_bytes_per_worker / sizeof(double)};
    }

    static aggregate combine(const aggregate& left, aggregate right) {
        if (left.stopped) return left;
        right.b += right.a.times(left.b);
        right.a.multiply(left.a);
        return right;
    }

    aggregate reduce(index_range range) {
        return compose(range, {{}, vector_plus::identity<wide>(), range.begin},
                       [](const piece&, auto run) { return run(no_output{}); });
    }

    aggregate scan(index_range range, const maybe<aggregate>& carry) {
        if ((*carry).stopped) return *carry;
        output out(detail::advanced(out_, range.begin), stores_.streaming());
        return compose(range, value_at(range.begin, (*carry).b), [&](const piece& next, auto run) {
            const wide x = run(out.place());
            out.commit(next.size());
            return x;
        });
    }

    // Runs the plain loop over `range`, and returns the last x.
    Common plain_loop(index_range range, Common x) {
        using times = arithmetic_operator<vector_multiplies, Common>;
        using plus = arithmetic_operator<vector_plus, Common>;
        staging staged_a;
        staging staged_b;
        while (!range.empty()) {
            const piece next{range.take(output::capacity)};
            const auto a = a_.source(next, staged_a.values);
            const auto b = b_.source(next, staged_b.values);
            Out out = detail::advanced(out_, next.begin);
            for (std::size_t index = 0; index < next.size(); ++index, static_cast<void>(++out)) {
                const auto result = static_cast<Result>(
                    plus{}(times{}(read_one<Common>(a, index), x), read_one<Common>(b, index)));
                detail::write(out, result);
                x = static_cast<Common>(result);
            }
        }
        return x;
    }

    // Goes on alone from where a run stopped, with the plain loop for each piece that needs it.
    // Returns the last x.
    Result resume(aggregate at) {
        while (at.end < size_) {
            const index_range in_order = index_range{at.end, size_}.take(output::capacity);
            // The plain loop would have rounded each x but the one that it was given.
            const auto x = at.end == 0 ? static_cast<Common>(at.b) : static_cast<Result>(at.b);
            at = scan({in_order.end, size_},
                      value_at(in_order.end, plain_loop(in_order, static_cast<Common>(x))));
        }
        return static_cast<Result>(at.b);
    }

    void set_check(coefficient_check check) { check_ = check; }

private:
    // `use(piece, run)` chooses where `run` writes, and returns its result.
    template <class Use>
    aggregate compose(index_range range, aggregate map, Use use) {
        staging staged_a;
        staging staged_b;
        for (; !range.empty(); map.end = range.begin) {
            const piece next{range.take(output::capacity), prefetch_distance<Result>(size_)};
            const auto a = a_.source(next, staged_a.values);
            if constexpr (rounds) {
                map.stopped =
                    check_ != coefficient_check::none &&
                    !composable(a, next.size(),
                                check_ == coefficient_check::allows_growth ? most_composable : 1);
                if (map.stopped) break;
            }
            const auto b = b_.source(next, staged_b.values);
            map.b = use(next, [&](auto out) {
                return dispatch<affine_kernel>(a, b, next.size(), out, map.b, &map.a);
            });
        }
        return map;
    }

    A a_;
    B b_;
    std::size_t size_;
    Out out_;
    stream_guard stores_;
    coefficient_check check_ = coefficient_check::up_to_one;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
