#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <iterator>
#include <list>
#include <random>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using std::vector;

std::size_t random_window(std::mt19937_64& random, std::size_t size) {
    return 1 + random() % (random() % 2 == 0 ? 300 : size + 9) / (1 + random() % 4);
}

} // namespace

TEST_CASE("moving_reduce joins just the elements of each window, in order", "[property]") {
    for_each_seed(150, [](std::mt19937_64& random) {
        const vector<interval> in = unit_intervals(random_size(random));
        const setup way = random_setup(random, in.size());
        const std::size_t window = random_window(random, in.size());
        CAPTURE(way, in.size(), window);
        vector<interval> wanted = in;
        for (interval& one : wanted) one.first = std::max(0, one.last + 1 - int(window));
        vector<interval> out(in.size(), {-1, -1});
        parscan::moving_reduce(way.applied_to(parscan::par), in, window, out, join_neighbours{});
        require_same(out, wanted);
    });
}

TEST_CASE("moving sums and minima agree with plain loops", "[property]") {
    for_each_seed(300, [](std::mt19937_64& random) {
        const std::size_t size = random_size(random);
        const setup way = random_setup(random, size);
        const std::size_t window = random_window(random, size);
        CAPTURE(way, size, window);
        const vector<std::int8_t> in = random_values<std::int8_t>(random, size);
        vector<std::int64_t> sums;
        vector<std::int8_t> minima;
        std::multiset<std::int8_t> inside;
        for (std::size_t index = 0; index < size; ++index) {
            sums.push_back((index == 0 ? 0 : sums.back()) + in[index] -
                           (index < window ? 0 : in[index - window]));
            inside.insert(in[index]);
            if (index >= window) inside.erase(inside.find(in[index - window]));
            minima.push_back(*inside.begin());
        }
        const fenced<std::int64_t> wide(vector<std::int64_t>(size), 1, -1);
        const fenced<std::int8_t> narrow(in, 3, -1);
        parscan::moving_reduce(way.applied_to(parscan::par), in, window, wide);
        parscan::moving_reduce(way.applied_to(parscan::par), in, window, narrow,
                               parscan::minimum{});
        require_same(wide, sums);
        require_same(narrow, minima);
        REQUIRE((wide.intact() && narrow.intact()));
    });
}

TEST_CASE("a moving sum is right where a block has several tiles", "[moving]") {
    std::mt19937_64 random(1);
    const vector<std::int64_t> in = random_values<std::int64_t, parscan::minimum>(random, 150'000);
    vector<std::int64_t> wanted = plain_inclusive_scan<std::plus<>>(in);
    constexpr std::size_t window = 40'003;
    for (std::size_t index = in.size(); index-- > window;) wanted[index] -= wanted[index - window];
    vector<std::int64_t> out(in.size());
    parscan::moving_reduce(setup{}.applied_to(parscan::par), in, window, out);
    require_same(out, wanted);
}

TEST_CASE("a moving sum repeats its bits, and forgets what has left the window", "[moving]") {
    std::mt19937_64 random(1);
    vector<float> in(40'000);
    for (float& value : in) value = float(random() % 1000) / 7;
    for (const std::size_t window : {2U, 37U, 128U, 129U, 5000U}) {
        CAPTURE(window);
        vector<float> wanted(in.size());
        parscan::moving_reduce(in, window, wanted);
        vector<float> spiked = in;
        spiked[9000] = INFINITY;
        std::fill_n(wanted.begin() + 9000, window, INFINITY);
        for_each_instruction_set([&] {
            vector<float> out(in.size());
            parscan::moving_reduce(setup{.grain = 999}.applied_to(parscan::par), spiked, window,
                                   out);
            require_same(out, wanted);
        });
    }
}

TEST_CASE("a moving product combines only neighbours", "[moving]") {
    vector<float> in(3000, 0x1p100F);
    for (std::size_t index = 1; index < in.size(); index += 2) in[index] = 0x1p-100F;
    vector<float> out(in.size());
    for (const int window : {10, 140, 2000}) {
        parscan::moving_reduce(in, window, out, std::multiplies<>{});
        REQUIRE(std::count(out.begin() + window, out.end(), 1.F) == 3000 - window);
    }
}

TEST_CASE("moving_reduce takes any ranges and operators, and names misuse", "[moving]") {
    const auto how = setup{.grain = 1}.applied_to(parscan::par);
    vector<std::string> words;
    parscan::moving_reduce(how, std::list<std::string>{"a", "b", "c", "d"}, 3,
                           std::back_inserter(words));
    REQUIRE(words == vector<std::string>{"a", "ab", "abc", "bcd"});

    // This operator would narrow a total on its right.
    constexpr std::int64_t large = 2'000'000'000;
    std::deque<std::int64_t> sums(4);
    parscan::moving_reduce(how, vector<int>(4, large), 3, sums,
                           [](std::int64_t sum, int next) { return sum + next; });
    REQUIRE(sums == std::deque{large, 2 * large, 3 * large, 3 * large});

    vector<float> data{1, 2, 3, 4};
    const auto move = [&](int window, std::span<float> out) {
        return [=, &data] { parscan::moving_reduce(how, std::span(data).first(2), window, out); };
    };
    require_error_naming<std::invalid_argument>("window", move(0, std::span(data).last(2)));
    require_error_naming<std::invalid_argument>("window", move(-1, std::span(data).last(2)));
    require_error_naming<std::invalid_argument>("overlaps", move(2, data));
    require_error_naming<std::length_error>("out", move(2, std::span(data).last(1)));
    REQUIRE(data == vector<float>{1, 2, 3, 4});
}
