#pragma once

#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/compaction/masked_copier.hpp>
#include <parscan/detail/compaction/predicate_mask.hpp>
#include <parscan/detail/compaction/rounds.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/scan/generic_job.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/heap_array.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/maybe.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// The place for elements that are not kept, when there is none.
struct discard {};

// Copies the elements for which the predicate returns `Wanted` to `Kept`, and the others to
// `Rejected`. An aggregate is a number of kept elements. The predicate is called once for each
// element, so a chunk keeps its bitmasks from `reduce` until `finish`.
template <bool Wanted, class Predicate, class In, class Kept, class Rejected>
class compaction_job {
    static constexpr bool partitions = !std::same_as<Rejected, discard>;
    static constexpr std::size_t piece_size =
        smaller(masked_copier<In, Kept>::capacity, masked_copier<In, Rejected>::capacity);

public:
    using aggregate = std::size_t;
    using memo = heap_array<bitmask>;

    compaction_job(Predicate predicate, In in, std::size_t size, Kept kept, Rejected rejected)
        : predicate_(std::move(predicate)), in_(std::move(in)), size_(size), kept_(std::move(kept)),
          rejected_(std::move(rejected)) {}

    static constexpr workload load_of(std::size_t size) {
        workload elements = user_code_load<value_of<In>>(size);
        if constexpr (tests_bits<Predicate>) elements.per_worker *= tuning::bits_for_a_call;
        elements.grain = elements.per_worker;
        elements.least_size = tuning::plain_loop_limit;
        elements.large_memos = true;
        return elements;
    }

    // The indices that a schedule passes count from the start of this round.
    void start(const compaction_round& next) { round_ = next; }

    [[nodiscard]] workload load() const { return load_of(round_.range.size()); }

    static std::size_t combine(std::size_t left, std::size_t right) { return left + right; }

    std::size_t reduce(index_range chunk, memo& bitmasks) {
        index_range range = in_input(chunk);
        const std::size_t pieces = divide_up(range.size(), piece_size);
        if (bitmasks.size() < pieces) bitmasks.reset(pieces);
        std::size_t count = 0;
        for (std::size_t index = 0; index < pieces; ++index)
            count += select(range.take(piece_size), bitmasks[index]).count;
        return count;
    }

    void finish(index_range chunk, const maybe<std::size_t>& carry, std::size_t /*prefix*/,
                memo& bitmasks) {
        copy(in_input(chunk), *carry, &bitmasks[0]);
    }

    std::size_t scan(index_range chunk, const maybe<std::size_t>& carry) {
        return copy(in_input(chunk), *carry, nullptr);
    }

private:
    [[nodiscard]] index_range in_input(index_range chunk) const {
        return {round_.range.begin + chunk.begin, round_.range.begin + chunk.end};
    }

    const bitmask& select(index_range piece, bitmask& kept) {
        if (round_.read_from != nullptr) {
            round_.read_from->load(piece, kept);
        } else {
            evaluate_predicate<Wanted>(predicate_, piece, size_, kept);
        }
        return kept;
    }

    // `known` is null, or has a bitmask for each piece.
    PARSCAN_NOINLINE std::size_t copy(index_range range, std::size_t count, const bitmask* known) {
        const stream_guard stores(round_.streaming);
        masked_copier<In, Kept> kept(detail::advanced(kept_, count), round_.streaming);
        [[maybe_unused]] auto rejected = [&] {
            if constexpr (partitions) {
                return masked_copier<In, Rejected>(detail::advanced(rejected_, range.begin - count),
                                                   round_.streaming);
            } else {
                return discard{};
            }
        }();
        for (bitmask latest; !range.empty();) {
            const index_range piece = range.take(piece_size);
            const bitmask& chosen = known != nullptr ? *known++ : select(piece, latest);
            count += chosen.count;
            if (round_.save_to != nullptr) {
                round_.save_to->store(piece, chosen);
                continue;
            }
            const In first = detail::advanced(in_, piece.begin);
            // Nothing has read the elements yet, and scattered ones would each wait for memory.
            if (tests_bits<Predicate> && chosen.count >= tuning::least_prefetched_bits)
                prefetch_elements(in_, ahead_of<value_of<In>>(piece, size_));
            kept.append(first, chosen);
            if constexpr (partitions) rejected.append(first, chosen.inverted(piece.size()));
        }
        return count;
    }

    Predicate predicate_;
    In in_;
    std::size_t size_;
    Kept kept_;
    Rejected rejected_;
    compaction_round round_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
