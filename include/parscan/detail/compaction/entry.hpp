#pragma once

// Takes a compaction from its arguments to a job or a plain loop.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/call/path.hpp>
#include <parscan/detail/call/range_arguments.hpp>
#include <parscan/detail/compaction/count.hpp>
#include <parscan/detail/compaction/job.hpp>
#include <parscan/detail/compaction/loop.hpp>
#include <parscan/detail/compaction/room.hpp>
#include <parscan/detail/compaction/rounds.hpp>
#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/function_ref.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/policy.hpp>

#include <concepts>
#include <cstddef>
#include <ranges>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <std::same_as<discard> Out, class In>
consteval bool check_copy() {
    return true;
}

template <class Out, class In>
consteval bool check_copy() {
    constexpr bool sound = writable<Out, reference_of<In>>;
    static_assert(sound, "parscan: the elements cannot be written to the output (it is const, or "
                         "of another type)");
    return sound;
}

template <class Out>
concept splittable_or_none = std::same_as<Out, discard> || splittable_output<Out>;

template <class In, class Last, class... Outs>
concept compactable = random_access<In> && (splittable_or_none<Outs> && ...) &&
                      requires(In first, Last last) { last - first; };

// This depends on the size alone.
template <execution_policy Policy>
bool compacts_in_chunks(const Policy& policy, std::size_t size) {
    return choose_path(policy,
                       {.size = size, .element_bytes = 1, .grain = size, .per_worker = 1}) !=
           path::plain_loop;
}

// Copies the elements for which the predicate returns `Wanted` to `kept`, and the others to
// `rejected`. Unless `counted` is empty, it is called with the number of kept elements before any
// is written.
template <bool Wanted, class Policy, class Predicate, class In, class Kept, class Rejected>
compaction_progress compact_in_rounds(const Policy& policy, Predicate predicate, In first,
                                      std::size_t size, Kept kept, Rejected rejected,
                                      const compaction_layout& layout,
                                      function_ref<void(std::size_t)> counted) {
    compaction_job<Wanted, Predicate, In, Kept, Rejected> work(std::move(predicate), first, size,
                                                               kept, rejected);
    const auto run_round = [&](const compaction_round& next) {
        work.start(next);
        return *detail::run_job(policy, work, next.kept_before, next.shared);
    };
    const workload load = work.load_of(size);
    const std::size_t grain = policy.fixed_grain() != 0 ? policy.fixed_grain() : load.per_worker;
    compaction_rounds rounds({.size = size,
                              .least_shared = larger(2 * smaller(grain, size), load.least_size),
                              .partitions = !std::same_as<Rejected, discard>,
                              .can_stop = Wanted,
                              .parallel = choose_path(policy, load) == path::workers,
                              .streaming = worth_streaming(size * sizeof(value_of<In>) / 2)},
                             layout, run_round);
    if (counted) counted(rounds.count_ahead(size));
    return rounds.run();
}

// Moves all the iterators past what it has done, and returns whether that is everything.
template <class Policy, class In, class Stencil, class Kept, class Rejected, class Predicate,
          class Room>
bool compact_in_chunks(const Policy& policy, In& first, std::size_t size, Stencil& stencil,
                       Kept& kept, Rejected& rejected, Predicate& predicate, const Room& room) {
    if (!detail::compacts_in_chunks(policy, size)) return false;
    constexpr bool has_stencil = !std::same_as<Stencil, no_stencil>;
    const auto read = detail::footprints_of(first, size);
    const auto stencil_read = detail::footprints_of(stencil, size);
    const output_fields<Kept> kept_fields(kept);
    const output_fields<Rejected> rejected_fields(rejected);
    const compaction_layout layout{read, stencil_read, kept_fields.output(),
                                   rejected_fields.output()};

    const auto check = [&]([[maybe_unused]] std::size_t count) {
        if constexpr (std::same_as<Room, output_room>) {
            detail::check_count(room, count, has_stencil ? layout.stencil : layout.elements, kept,
                                rejected);
        }
    };
    function_ref<void(std::size_t)> counted;
    if constexpr (std::same_as<Room, output_room>) {
        if (room.needs_count()) counted = check;
    }
    const compaction_progress done = detail::compact_in_rounds<true>(
        policy, detail::transformed(predicate, detail::tested(first, stencil)).unwrapped(),
        detail::unwrapped(first), size, detail::unwrapped(kept), detail::unwrapped(rejected),
        layout, counted);

    detail::advance(first, done.read);
    if constexpr (has_stencil) detail::advance(stencil, done.read);
    detail::advance(kept, done.kept);
    if constexpr (!std::same_as<Rejected, discard>) {
        detail::advance(rejected, done.read - done.kept);
    }
    return done.read == size;
}

// copy_if and partition_copy. Returns the ends of both outputs.
template <class Policy, class In, class Last, class Stencil, class Kept, class Rejected,
          class Predicate, class Room = enough_room>
constexpr std::pair<Kept, Rejected> compact(const Policy& policy, In first, const Last& last,
                                            Stencil stencil, Kept kept, Rejected rejected,
                                            Predicate& predicate, const Room& room = {}) {
    auto& tested = detail::tested(first, stencil);
    if constexpr (check_predicate<Predicate, std::remove_reference_t<decltype(tested)>>() &&
                  check_copy<Kept, In>() && check_copy<Rejected, In>()) {
        if constexpr (compactable<In, Last, Kept, Rejected> &&
                      decltype(detail::transformed(predicate, std::move(tested)))::splittable) {
            if (!std::is_constant_evaluated() &&
                detail::compact_in_chunks(detail::native(policy), first,
                                          detail::length(first, last), stencil, kept, rejected,
                                          predicate, room)) {
                return {std::move(kept), std::move(rejected)};
            }
        }
        if constexpr (std::same_as<Room, output_room>) {
            if (room.needs_count()) {
                In element = first;
                auto& next = detail::tested(element, stencil);
                detail::count_then_copy(first, last, next, kept, rejected, room, [&] {
                    const bool keeps = detail::call_as<bool>(predicate, *next);
                    ++next;
                    return keeps;
                });
                return {std::move(kept), std::move(rejected)};
            }
        }
        detail::compact_loop(std::move(first), last, std::move(stencil), kept, rejected, predicate);
    }
    return {std::move(kept), std::move(rejected)};
}

// Keeps the first element, and each that differs from the one before it. Returns false, having
// done nothing, where the plain loop is the better way.
template <class Policy, class In, class Out, class Same, class Room>
bool unique_in_chunks(const Policy& policy, const In& first, std::size_t size, Out& out, Same& same,
                      const Room& room) {
    if (size == 0 || !detail::compacts_in_chunks(policy, size - 1)) return false;
    bool count_first = false;
    if constexpr (std::same_as<Room, output_room>) {
        if (room.kept == 0) fail<std::length_error>(too_many_copied);
        count_first = room.needs_count();
    }
    // Comparing neighbours agrees with the serial loop only while the output stays behind the
    // input. An array of wider elements that starts before the input is taken to end before it.
    const auto needs_loop = [size](const footprint& in, const footprint& to) {
        const overlap shared = overlap_of(in, {0, size}, to, {0, size});
        const bool arrays = in.stride != 0 && to.stride != 0;
        const bool wider = to.element_bytes() > in.element_bytes();
        return arrays && (shared != overlap::partial || wider) ? overlap::none : shared;
    };
    const auto read = detail::footprints_of(first, size);
    if (worst_of(read, detail::footprints_of(out, 1), needs_loop) != overlap::none) return false;

    const auto write_first = [&]([[maybe_unused]] std::size_t others) {
        if constexpr (std::same_as<Room, output_room>) {
            if (count_first) detail::check_count(room, others + 1, read, out, discard{});
        }
        detail::write(out, *first);
    };
    function_ref<void(std::size_t)> counted;
    if (count_first) {
        counted = write_first;
    } else {
        write_first(0);
    }
    const In second = detail::advanced(first, 1);
    const Out rest = detail::advanced(out, 1);
    const output_fields<Out> rest_fields(rest);
    const compaction_progress done = detail::compact_in_rounds<false>(
        policy, detail::transformed(same, first, second).unwrapped(), detail::unwrapped(second),
        size - 1, detail::unwrapped(rest), discard{},
        {detail::footprints_of(second, size - 1), {}, rest_fields.output(), {}}, counted);
    detail::advance(out, 1 + done.kept);
    return true;
}

// unique_copy. Returns the end of the output.
template <class Policy, class In, class Last, class Out, class Same, class Room = enough_room>
constexpr Out compact_runs(const Policy& policy, In first, const Last& last, Out out, Same& same,
                           const Room& room = {}) {
    // Moving one element out would spoil its comparison with the next.
    if constexpr (compactable<In, Last, Out> && input<no_transform, In>::readable_twice &&
                  std::copy_constructible<Same> && check_copy<Out, In>()) {
        if (!std::is_constant_evaluated() &&
            detail::unique_in_chunks(detail::native(policy), first, detail::length(first, last),
                                     out, same, room)) {
            return out;
        }
    }
    if constexpr (std::same_as<Room, output_room>) {
        if (room.needs_count()) {
            discard repeats;
            const auto starts_run = [&same, &first, previous = first, next = first]() mutable {
                const bool is_first = next == first;
                const bool starts = is_first || !detail::call_as<bool>(same, *previous, *next);
                if (!is_first) ++previous;
                ++next;
                return starts;
            };
            detail::count_then_copy(first, last, first, out, repeats, room, starts_run);
            return out;
        }
    }
    detail::unique_loop(std::move(first), last, out, same);
    return out;
}

template <class Policy, class In, class Stencil, class Kept, class Rejected, class Predicate>
constexpr auto compact_range(const Policy& policy, In& in, Stencil stencil, Kept&& kept,
                             Rejected&& rejected, Predicate& predicate) {
    const auto room = detail::room_for(in, kept, rejected);
    const auto last = detail::end_of(in);
    auto ends = detail::compact(
        policy, std::ranges::begin(in), last, std::move(stencil),
        detail::position_in<countable_range<In>>(std::forward<Kept>(kept), too_many_copied),
        detail::position_in<countable_range<In>>(std::forward<Rejected>(rejected), too_many_copied),
        predicate, room);
    return std::pair(detail::returned_position<Kept>(std::move(ends.first)),
                     detail::returned_position<Rejected>(std::move(ends.second)));
}

template <class Policy, class In, class Out, class Same>
constexpr auto compact_runs_of_range(const Policy& policy, In& in, Out&& out, Same& same) {
    discard repeats;
    const auto room = detail::room_for(in, out, repeats);
    const auto last = detail::end_of(in);
    return detail::returned_position<Out>(detail::compact_runs(
        policy, std::ranges::begin(in), last,
        detail::position_in<countable_range<In>>(std::forward<Out>(out), too_many_copied), same,
        room));
}

} // namespace parscan::detail::inline PARSCAN_TARGET
