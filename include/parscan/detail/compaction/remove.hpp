#pragma once

// remove_if. A chunk's elements go to places that earlier chunks may not have read yet. So `reduce`
// moves the kept elements aside: once a chunk has its carry, all earlier ones have been read.

#include <parscan/detail/call/path.hpp>
#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/compaction/compress.hpp>
#include <parscan/detail/compaction/count.hpp>
#include <parscan/detail/compaction/job.hpp>
#include <parscan/detail/compaction/predicate_mask.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Predicate, class In>
struct remove_job {
    using aggregate = std::size_t;
    using element = value_of<In>;
    using memo = std::vector<element>;

    static constexpr bool vectors = std::is_pointer_v<In> &&
                                    compressible<std::remove_pointer_t<In>> &&
                                    std::copy_constructible<element>;

    Predicate predicate;
    In first;
    std::size_t size;

    [[nodiscard]] workload load() const {
        return compaction_job<false, Predicate, In, In, discard>::load_of(size);
    }

    static std::size_t combine(std::size_t left, std::size_t right) { return left + right; }

    std::size_t reduce(index_range range, memo& kept) {
        if constexpr (vectors) {
            const std::size_t room = larger(kept.size(), range.size());
            // Zeros are the quickest to fill in, but a user's constructor must not run.
            if constexpr (std::is_trivially_default_constructible_v<element>)
                kept.resize(room);
            else
                kept.resize(room, first[range.begin]);
            return move_kept(range, kept.data());
        } else {
            kept.clear();
            kept.reserve(range.size());
            return for_pieces(range, [&](In from, const bitmask& chosen) {
                chosen.for_each([&](std::size_t index) {
                    kept.push_back(std::ranges::iter_move(detail::advanced(from, index)));
                });
            });
        }
    }

    void finish(index_range /*range*/, const maybe<std::size_t>& carry, std::size_t prefix,
                memo& kept) {
        std::move(kept.begin(), detail::advanced(kept.begin(), prefix - *carry),
                  detail::advanced(first, *carry));
    }

    std::size_t scan(index_range range, const maybe<std::size_t>& carry) {
        return *carry + move_kept(range, detail::advanced(first, *carry));
    }

private:
    // Both of these return the number of elements kept. `out` may lie in the range.
    std::size_t move_kept(index_range range, In out) {
        return for_pieces(range, [&out](In from, const bitmask& kept) {
            if (from == out && kept.count == bitmask::capacity) {
                detail::advance(out, kept.count);
            } else if constexpr (vectors) {
                dispatch<compress_kernel>(static_cast<const element*>(from), &kept,
                                          std::exchange(out, out + kept.count));
            } else {
                kept.for_each([&](std::size_t index) {
                    const In next = detail::advanced(from, index);
                    if (next != out) *out = std::ranges::iter_move(next);
                    ++out;
                });
            }
        });
    }

    template <class Use>
    std::size_t for_pieces(index_range range, Use use) {
        std::size_t count = 0;
        for (bitmask kept; !range.empty(); count += kept.count) {
            const index_range piece = range.take(bitmask::capacity);
            evaluate_predicate<false>(predicate, piece, size, kept);
            use(detail::advanced(first, piece.begin), kept);
        }
        return count;
    }
};

// Returns the end of the elements that are kept.
template <class Policy, class In, class Last, class Predicate>
constexpr In remove_all(const Policy& policy, In first, const Last& last, Predicate& predicate) {
    constexpr bool movable = requires { *first = std::ranges::iter_move(first); };
    static_assert(movable, "parscan: the elements cannot be moved within the range (it is const)");
    In out = first;
    if constexpr (movable && check_predicate<Predicate, In>()) {
        if constexpr (divisible<decltype(detail::transformed(predicate, first)), Last> &&
                      splittable_output<In> && std::move_constructible<value_of<In>>) {
            const std::size_t size = detail::length(first, last);
            if (!std::is_constant_evaluated() &&
                !takes_plain_loop(detail::native(policy), size, tuning::plain_loop_limit)) {
                auto tested = detail::transformed(predicate, first).unwrapped();
                remove_job<decltype(tested), decltype(detail::unwrapped(first))> work{
                    std::move(tested), detail::unwrapped(first), size};
                return detail::advanced(
                    first, *detail::run_job(detail::native(policy), work, maybe<std::size_t>(0)));
            }
        }
        for (; first != last; ++first) {
            if (detail::call_as<bool>(predicate, *first)) continue;
            if (first != out) *out = std::ranges::iter_move(first);
            ++out;
        }
    }
    return out;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
