#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <iterator>
#include <list>
#include <memory>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using std::vector;

// Short, long or skewed lengths, of at least `least`.
vector<int> random_lengths(std::mt19937_64& random, int least) {
    const std::uint64_t longest = 2U << random() % 13;
    const bool skewed = random() % 2 == 0;
    vector<int> lengths;
    for (auto left = std::int64_t(random_size(random)); left > 0; left -= lengths.back() + 1) {
        lengths.push_back(least + int(random() % longest >> (skewed ? random() % 13 : 0)));
    }
    return lengths;
}

} // namespace

TEST_CASE("run_length_encode finds the runs that were laid out", "[property]") {
    for_each_seed(300, [](std::mt19937_64& random) {
        const vector<int> lengths = random_lengths(random, 1);
        vector<int> heads;
        vector<int> in;
        for (const int length : lengths) {
            heads.push_back(int(random() % 3 * 2 + heads.size() % 2));
            in.insert(in.end(), std::size_t(length), heads.back());
        }
        const setup way = random_setup(random, in.size());
        const bool in_place = random() % 4 == 0;
        const vector<int> blank(random() % 2 == 0 ? in.size() : heads.size());
        CAPTURE(way, in.size(), in_place, blank.size());
        const fenced<int> apart(blank, 1, -1);
        const fenced<int> counts(blank, 2, -1);
        const std::span<int> values =
            in_place ? std::span(in) : std::span(apart.begin(), apart.end());
        const std::size_t runs =
            way([&](auto how) { return parscan::run_length_encode(how, in, values, counts); });
        require_same(values.first(runs), heads);
        require_same(std::span(counts.begin(), runs), lengths);
        REQUIRE((apart.intact() && counts.intact()));
    });
}

TEST_CASE("run_length_encode takes any ranges, and names misuse", "[runs]") {
    const auto how = setup{.grain = 2}.applied_to(parscan::par);
    vector<std::string> words;
    std::list<long> lengths;
    REQUIRE(parscan::run_length_encode(how, std::list<std::string>{"a", "a", "b", "a"},
                                       std::back_inserter(words),
                                       std::back_inserter(lengths)) == 3);
    REQUIRE((words == vector<std::string>{"a", "b", "a"} && lengths == std::list<long>{2, 1, 1}));

    std::deque<double> reals{-0.0, 0.0, NAN, NAN};
    vector<std::uint8_t> bytes(3);
    REQUIRE(parscan::run_length_encode(how, reals, reals, bytes) == 3);
    REQUIRE((std::signbit(reals[0]) && bytes == vector<std::uint8_t>{2, 1, 1}));
    for (const std::size_t first : {0U, 9U, 44U}) {
        reals.assign(300, 1);
        std::fill_n(reals.begin() + std::ptrdiff_t(first), 256, 2);
        require_error_naming<std::overflow_error>(
            "run", [&] { parscan::run_length_encode(reals, reals, bytes); });
    }

    vector in{1, 2, 3, 3};
    vector two{7, 7};
    vector four{7, 7, 7, 7};
    const auto encode = [&](std::span<int> values, std::span<int> counts) {
        return [=, &in] { parscan::run_length_encode(how, in, values, counts); };
    };
    require_error_naming<std::length_error>("runs", encode(two, four));
    require_error_naming<std::length_error>("runs", encode(four, two));
    require_error_naming<std::invalid_argument>("overlaps", encode(four, in));
    require_error_naming<std::invalid_argument>("overlaps", encode(four, four));
    require_error_naming<std::invalid_argument>("overlaps", encode(std::span(in).last(3), four));
    REQUIRE((in == vector{1, 2, 3, 3} && two[0] == 7 && four[0] == 7));
}

TEST_CASE("expand calls its function once for each place", "[property]") {
    for_each_seed(300, [](std::mt19937_64& random) {
        const vector<int> offsets =
            plain_prefixes<std::plus<>>(random_lengths(random, 0), int(random() % 3));
        const auto label = [](std::size_t segment, std::size_t rank) {
            return int(segment * 9001 + rank);
        };
        vector<int> wanted(static_cast<std::size_t>(offsets[0]), 7);
        for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
            for (std::size_t rank = 0; std::ssize(wanted) < offsets[segment + 1]; ++rank)
                wanted.push_back(label(segment, rank));
        }
        const setup way = random_setup(random, wanted.size() + offsets.size());
        CAPTURE(way, wanted.size(), offsets.size());
        const fenced<int> out(vector<int>(wanted.size(), 7), 1, -1);
        parscan::expand(way.applied_to(parscan::par), offsets, out, label);
        require_same(out, wanted);
        REQUIRE(out.intact());

        std::deque<int> scattered(wanted.size(), 7);
        std::atomic<int> calls = 0;
        parscan::expand(way.applied_to(parscan::par), offsets, scattered,
                        [&](std::size_t segment, std::size_t rank) {
                            ++calls;
                            return label(segment, rank);
                        });
        require_same(scattered, wanted);
        REQUIRE(calls == offsets.back() - offsets.front());
    });
}

TEST_CASE("expand takes any output, and names misuse", "[runs]") {
    const auto how = setup{.grain = 1}.applied_to(parscan::par);
    vector<std::unique_ptr<std::size_t>> boxes;
    parscan::expand(
        how, vector{0, 1, 1, 3}, std::back_inserter(boxes),
        [](std::size_t segment, std::size_t) { return std::make_unique<std::size_t>(segment); });
    REQUIRE((boxes.size() == 3 && *boxes[0] == 0 && *boxes[2] == 2));

    vector out{0, 1, 3};
    const auto expand = [&](std::span<const int> offsets) {
        parscan::expand(how, offsets, out,
                        [](std::size_t, std::size_t) -> int { throw std::range_error("thrown"); });
    };
    require_error_naming<std::invalid_argument>("empty", [&] { expand(vector<int>()); });
    require_error_naming<std::invalid_argument>("below", [&] { expand(vector{-1, 2}); });
    require_error_naming<std::invalid_argument>("decreases", [&] { expand(vector{0, 2, 1}); });
    require_error_naming<std::invalid_argument>("overlaps", [&] { expand(out); });
    require_error_naming<std::length_error>("out", [&] { expand(vector{0, 4}); });
    REQUIRE(message_of<std::range_error>([&] { expand(vector{0, 3}); }) == "thrown");
}
