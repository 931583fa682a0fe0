// Elementwise calls whose outputs share storage with their inputs, or only lie close to them.

#include "support/backwards_backend.hpp"
#include "support/catch.hpp"
#include "support/overlaps.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/elementwise.hpp>

#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <iterator>
#include <list>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

// Three permutations of the numbers below `size`, so that any element can serve as an index.
template <class Storage>
Storage permutations(std::mt19937_64& random, std::ptrdiff_t size) {
    Storage values(static_cast<std::size_t>(3 * size));
    for (auto first = values.begin(); first != values.end(); first += size) {
        std::iota(first, first + size, 0);
        std::shuffle(first, first + size, random);
    }
    return values;
}

// The input and the output start at the given places of `start(storage)`. The indices are the
// middle permutation.
template <class Storage, class Start>
void check_elementwise(std::mt19937_64& random, std::ptrdiff_t size, std::ptrdiff_t in,
                       std::ptrdiff_t out, Start start) {
    CAPTURE(size, in, out);
    const auto storage = permutations<Storage>(random, size);
    const auto mix = [](int x, int y) { return x ^ (y / 2); };
    require_serial_result(
        random, storage,
        [&](auto how, Storage& s) {
            const auto at = start(s);
            return parscan::transform(how, at + in, at + in + size, at + size, at + out, mix) - at;
        },
        [&](Storage& s) {
            const auto at = start(s);
            for (std::ptrdiff_t i = 0; i < size; ++i) at[out + i] = mix(at[in + i], at[size + i]);
            return out + size;
        });
    require_serial_result(
        random, storage,
        [&](auto how, Storage& s) {
            const auto at = start(s);
            return parscan::gather(how, at + size, at + 2 * size, at + in, at + out) - at;
        },
        [&](Storage& s) {
            const auto at = start(s);
            for (std::ptrdiff_t i = 0; i < size; ++i) at[out + i] = at[in + at[size + i]];
            return out + size;
        });
    require_serial_result(
        random, storage,
        [&](auto how, Storage& s) {
            const auto at = start(s);
            parscan::scatter(how, at + in, at + in + size, at + size, at + out);
            return at[out];
        },
        [&](Storage& s) {
            const auto at = start(s);
            for (std::ptrdiff_t i = 0; i < size; ++i) at[out + at[size + i]] = at[in + i];
            return at[out];
        });
}

constexpr auto forwards = [](auto& storage) { return storage.begin(); };
constexpr auto backwards = [](auto& storage) { return storage.rbegin(); };

} // namespace

TEST_CASE("transform, gather and scatter within one container give the serial result",
          "[property]") {
    for_each_seed(80, [](std::mt19937_64& random) {
        const std::ptrdiff_t size = 1 + random_below(random, random() % 16 == 0 ? 40'000 : 2000);
        const auto place = [&] {
            return random() % 2 == 0 ? random_below(random, 2 * size + 1)
                                     : size * random_below(random, 3);
        };
        const std::ptrdiff_t in = place();
        const std::ptrdiff_t out = place();
        check_elementwise<std::vector<int>>(random, size, in, out, forwards);
        check_elementwise<std::vector<int>>(random, size, in, out, backwards);
        check_elementwise<std::deque<int>>(random, size, in / size * size, out / size * size,
                                           forwards);
    });
}

TEST_CASE("negative indices may reach an output that lies before the source", "[elementwise]") {
    std::vector<int> indices(3000);
    std::iota(indices.rbegin(), indices.rend(), -3000);
    std::vector<int> storage(3001);
    std::iota(storage.begin(), storage.end(), 0);
    std::mt19937_64 random(1);
    require_serial_result(
        random, storage,
        [&](auto how, std::vector<int>& s) {
            return parscan::gather(how, indices.begin(), indices.end(), s.begin() + 3000,
                                   s.begin()) -
                   s.begin();
        },
        [&](std::vector<int>& s) {
            for (std::size_t i = 0; i < 3000; ++i) s[i] = s[2999 - i];
            return 3000;
        });
}

TEST_CASE("gather and scatter between neighbouring arrays still get workers", "[elementwise]") {
    constexpr std::ptrdiff_t size = 50'000;
    std::mt19937_64 random(2);
    auto storage = permutations<std::vector<int>>(random, size);
    const auto values = storage.begin();
    const auto indices = values + size;
    const auto moved = indices + size;
    const std::vector<int> original(values, indices);
    std::size_t runs = 0;
    const auto how = parscan::par.on(backwards_backend{&runs});

    // Each runs twice: to find the bounds of the indices, and to copy.
    parscan::gather(how, indices, moved, values, moved);
    REQUIRE(runs == 2);
    std::fill(values, indices, 0);
    parscan::scatter(how, moved, storage.end(), indices, values);
    REQUIRE(runs == 4);
    require_same(std::vector(values, indices), original);
}

TEST_CASE("transform may shift a deque by one place", "[elementwise]") {
    std::mt19937_64 random(3);
    using queue = std::deque<int>;
    for (const int in : {0, 1}) {
        require_serial_result(
            random, permutations<queue>(random, 1000),
            [&](auto how, queue& s) {
                return parscan::transform(how, s.begin() + in, s.end() - 1 + in, s.begin() + 1 - in,
                                          std::negate<>{}) -
                       s.begin();
            },
            [&](queue& s) {
                return std::transform(s.begin() + in, s.end() - 1 + in, s.begin() + 1 - in,
                                      std::negate<>{}) -
                       s.begin();
            });
    }
}

TEMPLATE_TEST_CASE("adjacent_difference gives the serial result, in place too", "[property]",
                   std::vector<unsigned>, std::deque<unsigned>) {
    for_each_seed(100, [](std::mt19937_64& random) {
        const auto size = static_cast<std::ptrdiff_t>(random_size(random));
        const std::vector<unsigned> values = random_values<unsigned>(random, std::size_t(3 * size));
        // An overlap within a deque can be seen only at its start.
        const bool anywhere = std::ranges::contiguous_range<TestType> && random() % 2 == 0;
        const std::ptrdiff_t out =
            anywhere ? random_below(random, 2 * size + 1) : size * random_below(random, 2);
        CAPTURE(size, out);
        require_serial_result(
            random, TestType(values.begin(), values.end()),
            [&](auto how, TestType& all) {
                const auto in = all.begin() + size;
                return parscan::adjacent_difference(how, in, in + size, all.begin() + out) - in;
            },
            [&](TestType& all) {
                const auto in = all.begin() + size;
                return std::adjacent_difference(in, in + size, all.begin() + out) - in;
            });
    });
}

TEST_CASE("adjacent_difference takes any ranges, and does not overflow", "[elementwise]") {
    std::vector<std::string> words;
    parscan::ranges::adjacent_difference(parscan::par, std::list<std::string>{"a", "b", "c"},
                                         std::back_inserter(words), std::plus<>{});
    REQUIRE(words == std::vector<std::string>{"a", "ba", "cb"});
    STATIC_REQUIRE([] {
        std::array ends{INT_MAX, INT_MIN};
        std::array<std::int64_t, 2> wide{};
        parscan::ranges::adjacent_difference(ends, wide);
        parscan::ranges::adjacent_difference(ends, ends);
        return ends[1] == 1 && wide[1] == std::int64_t{INT_MIN} - INT_MAX;
    }());
}
