#pragma once

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/reader.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/io/writer.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// A scanner takes one piece of a tile at a time, with vectors. Its `state` is made from a carry,
// and knows how to combine aggregates.
template <class Scanner, class State = typename Scanner::state>
concept scanner = requires(Scanner& work, piece range, State& running,
                           array_sink<typename Scanner::value> out,
                           const maybe<typename State::aggregate>& carry) {
    State(carry);
    { State::combine(running.total(), running.total()) } -> std::same_as<typename State::aggregate>;
    work.reduce(range, running);
    work.scan(range, running, out);
    Scanner::reduce_percent;
    Scanner::direct;           // its kernels read the user's memory, in pieces of any length
    Scanner::rounds;           // grouping shows in the results
    Scanner::checked;          // the state may reject an aggregate
    Scanner::ends_with_prefix; // a tile's last output should be the prefix that the schedule found
};

template <scanner Scanner, class Out>
class tile_job {
    using state = typename Scanner::state;
    using value = typename Scanner::value;
    using output = either_way_writer<value, Out>;

public:
    using aggregate = typename state::aggregate;

    tile_job(Scanner scanner, std::size_t size, Out out, bool streaming)
        : scanner_(std::move(scanner)), size_(size), out_(std::move(out)), stores_(streaming) {}

    [[nodiscard]] workload load() const {
        constexpr std::size_t bytes =
            Scanner::direct ? tuning::scan_bytes_per_worker : tuning::staged_bytes_per_worker;
        // Such a job gains more from the chunks that need no reducing than from overlapping its
        // reads and writes.
        const bool limited_by_arithmetic = Scanner::rounds && vector_width() < 64;
        return {.size = size_,
                .element_bytes = sizeof(value),
                .grain = tuning::tile_of<value>,
                .per_worker = bytes / sizeof(value),
                .reduce_percent = Scanner::reduce_percent,
                .predictable = Scanner::direct,
                .fixed_grouping = Scanner::rounds,
                .defers_finish = Scanner::direct && !limited_by_arithmetic};
    }

    static aggregate combine(const aggregate& left, const aggregate& right) {
        return state::combine(left, right);
    }

    static bool usable(const aggregate& total)
        requires Scanner::checked
    {
        return state::usable(total);
    }

    aggregate reduce(index_range range) {
        state running;
        while (!range.empty())
            scanner_.reduce({range.take(Scanner::direct ? size_ : output::capacity), ahead()},
                            running);
        return running.total();
    }

    aggregate scan(index_range range, const maybe<aggregate>& carry) {
        state running(carry);
        output out(detail::advanced(out_, range.begin), stores_.streaming());
        const std::size_t most = Scanner::direct && !out.buffered() ? size_ : output::capacity;
        while (!range.empty()) scan_piece({range.take(most), ahead()}, running, out);
        return running.total();
    }

    void finish(index_range range, const maybe<aggregate>& carry,
                [[maybe_unused]] const aggregate& prefix) {
        scan(range, carry);
        if constexpr (Scanner::ends_with_prefix) {
            // A network groups the prefix in its own way, and that is the value to show.
            Out last = detail::advanced(out_, range.end - 1);
            detail::write(last, static_cast<value>(prefix));
        }
    }

    aggregate finish_and_reduce(index_range done, const maybe<aggregate>& carry, index_range next)
        requires Scanner::direct
    {
        output out(detail::advanced(out_, done.begin), stores_.streaming());
        state running(carry);
        state next_total;
        // The stores are spread among the prefetches of `next`, so reducing it finds it in cache.
        const std::size_t lead = (next.empty() ? 0 : next.begin - done.begin) + ahead() * 3 / 2;
        while (!done.empty() || !next.empty()) {
            if (!done.empty()) scan_piece({done.take(output::capacity), lead}, running, out);
            if (!next.empty()) scanner_.reduce({next.take(output::capacity), ahead()}, next_total);
        }
        return next_total.total();
    }

private:
    [[nodiscard]] std::size_t ahead() const {
        return prefetch_distance<value, Scanner::direct>(size_);
    }

    void scan_piece(piece range, state& running, output& out) {
        scanner_.scan(range, running, out.place());
        out.commit(range.size());
    }

    Scanner scanner_;
    std::size_t size_;
    Out out_;
    stream_guard stores_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
