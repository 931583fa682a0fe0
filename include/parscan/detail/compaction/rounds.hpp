#pragma once

// A compaction does not know how long its outputs are until it is over, so it cannot tell whether
// one that starts near the input will reach it. It therefore runs in rounds, each so short that it
// cannot write to a place that it also uses in another way. That gives the serial result in either
// case. Where the arrays are far apart, one round takes all the elements.

#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/compaction/saved_bitmask.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/function_ref.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

// One run of a compaction job.
struct compaction_round {
    index_range range;
    std::size_t kept_before = 0;
    overlap shared = overlap::none;
    bool streaming = false;
    saved_bitmask* save_to = nullptr;   // if set, the round copies nothing
    saved_bitmask* read_from = nullptr; // if set, the round does not call the predicate
};

// An output that is not an array shows its addresses only when it is dereferenced, and that has to
// wait until elements are known to go there.
struct compaction_output {
    footprints fields;
    // Fills in `fields`, given a number of places that exist. It is empty once they are known.
    function_ref<void(std::size_t)> find_addresses;
};

// Holds what a `compaction_output` refers to.
template <class Out>
class output_fields {
public:
    explicit output_fields(const Out& out) : out_(&out), fields_(detail::footprints_of(out, 0)) {}

    void operator()(std::size_t places) const { fields_ = detail::footprints_of(*out_, places); }

    [[nodiscard]] compaction_output output() const {
        for (const footprint& field : fields_) {
            if (field.stride == 0) return {fields_, *this};
        }
        return {fields_, {}};
    }

private:
    const Out* out_;
    mutable decltype(detail::footprints_of(*out_, 0)) fields_;
};

// The memory that a compaction uses.
struct compaction_layout {
    footprints elements;
    footprints stencil;
    compaction_output kept;
    compaction_output rejected;
};

// The numbers of elements that have been read and kept.
struct compaction_progress {
    std::size_t read = 0;
    std::size_t kept = 0;
};

class compaction_rounds {
public:
    struct settings {
        std::size_t size;
        std::size_t least_shared; // the shortest round that several workers would share
        bool partitions;
        bool can_stop; // the caller has a plain loop that can take over
        bool parallel;
        bool streaming;
    };

    // `run_round` returns the number of elements kept up to the end of its round.
    compaction_rounds(const settings& call, const compaction_layout& layout,
                      function_ref<std::size_t(const compaction_round&)> run_round)
        : call_(call), layout_(layout), run_round_(run_round) {}

    // Evaluates the predicate on the next `count` elements without copying any, and returns how
    // many of them are kept.
    std::size_t count_ahead(std::size_t count) {
        const index_range range{done_.read, done_.read + count};
        saved_.reset(range);
        const std::size_t kept =
            run_round_({.range = range, .kept_before = done_.kept, .save_to = &saved_}) -
            done_.kept;
        locate(layout_.kept, done_.kept + kept);
        locate(layout_.rejected, range.end - done_.kept - kept);
        return kept;
    }

    // After an overlap that is not between arrays, only rounds of one element are safe. It then
    // stops early if it can, and the caller's plain loop does the rest.
    PARSCAN_NOINLINE compaction_progress run() {
        std::size_t window = 1; // the first result may replace the second element
        for (std::size_t longest = call_.size; call_.size > done_.read;) {
            const std::size_t rest = call_.size - done_.read;
            if (!counted() && !needs_loop_ &&
                (layout_.kept.find_addresses || layout_.rejected.find_addresses)) {
                // An output that runs back from the end of the input cannot reach its first half.
                count_ahead(smaller(window, divide_up(rest, 2)));
                window = call_.parallel && window > 1 ? smaller(8 * window, largest_window)
                                                      : bitmask::capacity;
            }
            compaction_round next =
                safe_round(smaller(longest, counted() ? saved_.end() - done_.read : rest));
            if (needs_loop_ && call_.can_stop && !counted()) break;
            if (counted()) next.read_from = &saved_;
            longest = next.shared == overlap::none ? call_.size : 4 * next.range.size();
            done_ = {next.range.end, run_round_(next)};
        }
        return done_;
    }

private:
    // This bounds the memory for bits while an output has had fewer than two elements.
    static constexpr std::size_t largest_window = tuning::kib * tuning::kib;

    static void locate(compaction_output& out, std::size_t elements) {
        if (out.find_addresses) out.find_addresses(smaller(elements, 2));
        if (elements >= 2) out.find_addresses = {};
    }

    [[nodiscard]] bool counted() const { return done_.read < saved_.end(); }

    // Halves a round until it has no overlap. One thread can do a short round whose output stays
    // behind its input, and a round of one element is the serial loop.
    compaction_round safe_round(std::size_t count) {
        overlap shared = overlap_in(count);
        while (shared != overlap::none &&
               count > (shared == overlap::partial ? 1 : call_.least_shared)) {
            count = divide_up(count, 2);
            shared = overlap_in(count);
        }
        if (shared != overlap::none) call_.streaming = false;
        return {.range = {done_.read, done_.read + count},
                .kept_before = done_.kept,
                .shared = shared == overlap::none ? shared : overlap::trailing,
                .streaming = call_.streaming && count > bitmask::capacity};
    }

    // The worst that can happen among the next `count` elements, wherever each of them goes.
    overlap overlap_in(std::size_t count) {
        const index_range read{done_.read, done_.read + count};
        const index_range kept{done_.kept, done_.kept + count};
        const index_range rejected{read.begin - kept.begin, read.end - kept.begin};
        const auto with_inputs = [&](footprints out, index_range written) {
            return worse(compare(layout_.elements, read, out, written),
                         compare(layout_.stencil, read, out, written));
        };
        overlap worst = with_inputs(layout_.kept.fields, kept);
        if (!call_.partitions) return worst;
        // A partition goes over each piece twice, so even an output behind the input is unsafe.
        worst = worse(worst, with_inputs(layout_.rejected.fields, rejected));
        worst = worse(worst, compare(layout_.kept.fields, kept, layout_.rejected.fields, rejected));
        return worst == overlap::none ? worst : overlap::partial;
    }

    PARSCAN_NOINLINE overlap compare(footprints inputs, index_range read, footprints outputs,
                                     index_range written) {
        return worst_of(inputs, outputs, [&](const footprint& in, const footprint& out) {
            const overlap found = overlap_of(in, read, out, written);
            if (found == overlap::none || (in.stride != 0 && out.stride != 0)) return found;
            needs_loop_ = true;
            return overlap::partial;
        });
    }

    settings call_;
    compaction_layout layout_;
    function_ref<std::size_t(const compaction_round&)> run_round_;
    compaction_progress done_;
    saved_bitmask saved_;
    bool needs_loop_ = false;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
