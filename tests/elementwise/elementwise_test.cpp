// The calls that treat each element on its own.

#include "support/backwards_backend.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/elementwise.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <iterator>
#include <list>
#include <numeric>
#include <random>
#include <ranges>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <vector>

TEST_CASE("transform, for_each, gather and scatter agree with plain loops", "[property]") {
    for_each_seed(150, [](std::mt19937_64& random) {
        const std::vector<float> in = random_values<float>(random, random_size(random));
        const setup way = random_setup(random, in.size());
        CAPTURE(way, in.size());
        std::vector<unsigned> order(in.size());
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::shuffle(order, random);
        std::vector<double> wanted;
        wanted.reserve(in.size());
        for (const unsigned index : order) wanted.push_back(3.0 * in[index] + index + 1);

        const fenced<double> out(std::vector<double>(in.size()), random() % 8, 0.5);
        std::deque<float> restored(in.size());
        way([&](auto how) {
            parscan::gather(how, order.begin(), order.end(), in.begin(), out.begin());
            parscan::scatter(how, out.begin(), out.end(), order.begin(), restored.begin());
            parscan::transform(how, out.begin(), out.end(), out.begin(),
                               [](double x) { return 3 * x; });
            parscan::transform(how, order.begin(), order.end(), out.begin(), out.begin(),
                               std::plus<>{});
            parscan::for_each(how, out.begin(), out.end(), [](double& x) { ++x; });
        });
        require_same(restored, in);
        require_same(out, wanted);
        REQUIRE(out.intact());
    });
}

TEST_CASE("elementwise calls are safe on packed bits, and for_each returns its function",
          "[elementwise]") {
    std::vector<bool> bits(5000);
    parscan::for_each(parscan::par.grain(3), bits.begin(), bits.end(),
                      [](auto bit) { bit.flip(); });
    REQUIRE(bits == std::vector<bool>(5000, true));
    parscan::transform(parscan::par.grain(3), bits.begin(), bits.end(), bits.begin(),
                       std::logical_not<>{});
    REQUIRE(bits == std::vector<bool>(5000, false));

    struct counter {
        int calls = 0;
        void operator()(int /*element*/) { ++calls; }
    };
    const std::vector<int> numbers(77);
    REQUIRE(parscan::for_each(numbers.begin(), numbers.end(), counter{}).calls == 77);
}

TEST_CASE("the range forms give what the iterator forms give", "[elementwise]") {
    std::vector<int> order(50'000);
    std::iota(order.rbegin(), order.rend(), 0);
    std::vector<int> values(order.size() + 1, -1);
    std::vector<int> moved(order.size());
    std::size_t runs = 0;
    const auto how = parscan::par.on(backwards_backend{&runs});

    REQUIRE(parscan::ranges::transform(how, std::views::iota(0, 50'000), values, std::negate<>{}) ==
            values.end() - 1);
    REQUIRE(parscan::ranges::gather(how, order, values, moved) == moved.end());
    REQUIRE(runs == 2); // the sizes show that nothing overlaps, so the indices are read once
    REQUIRE(parscan::ranges::transform(how, moved, order, moved.begin(), std::minus<>{}) ==
            moved.end());
    parscan::ranges::for_each(how, moved, [](int& x) { x /= -2; });
    require_same(moved, order);
    parscan::ranges::scatter(how, moved, order, values);
    REQUIRE(values.back() == -1);
    values.pop_back();
    require_same(values, std::vector(order.rbegin(), order.rend()));

    std::list<int> appended;
    parscan::ranges::gather(std::list{2, 0}, order, std::back_inserter(appended));
    REQUIRE(appended == std::list{49'997, 49'999});
    parscan::ranges::scatter(appended, std::list{1, 0}, values.begin());
    REQUIRE(values[1] == 49'997);
}

TEST_CASE("a range that is too short is refused before anything is written", "[elementwise]") {
    namespace ranges = parscan::ranges;
    const std::vector three{0, 1, 2};
    const std::vector two{0, 1};
    std::vector out{7, 7};
    const auto refused = [&](const char* word, auto call) {
        require_error_naming<std::length_error>(word, call);
        REQUIRE(out == std::vector{7, 7});
    };
    refused("out", [&] { ranges::transform(three, out, std::negate<>{}); });
    refused("other", [&] { ranges::transform(two, std::list{1}, out, std::plus<>{}); });
    refused("out", [&] { ranges::gather(three, three, out); });
    refused("indices", [&] { ranges::scatter(three, two, out); });
    refused("out", [&] { ranges::scatter(parscan::par.grain(1), three, three, out); });
    refused("out", [&] { ranges::scatter(two, std::vector{0, -1}, out); });
    refused("out", [&] { ranges::scatter(two, std::list{0, 2}, out); });

    std::istringstream text("1 0 2 3 4 5");
    require_error_naming<std::length_error>(
        "out", [&] { ranges::scatter(three, std::views::istream<int>(text), out); });
    REQUIRE(out == std::vector{1, 0});
    require_error_naming<std::length_error>(
        "out", [&] { ranges::transform(std::views::istream<int>(text), out, std::negate<>{}); });
    REQUIRE(out == std::vector{-3, -4});
}

TEST_CASE("elementwise calls without a policy are constexpr", "[elementwise]") {
    constexpr auto result = [] {
        std::array<int, 100> order{};
        std::iota(order.rbegin(), order.rend(), 0);
        std::array<int, 100> values{};
        std::array<int, 100> moved{};
        parscan::transform(order.begin(), order.end(), values.begin(), std::negate<>{});
        parscan::transform(values.begin(), values.end(), order.begin(), values.begin(),
                           std::multiplies<>{});
        parscan::for_each(values.begin(), values.end(), [](int& x) { ++x; });
        parscan::ranges::for_each(values, [](int& x) { ++x; });
        parscan::ranges::gather(order, values, moved);
        parscan::ranges::scatter(moved, order, values);
        return values;
    }();
    STATIC_REQUIRE(result[0] == 2 - 99 * 99);
}

TEST_CASE("a few expensive elements are shared among the workers, and each is done once") {
    std::vector<int> visits(100);
    std::vector<std::thread::id> threads(visits.size());
    parscan::thread_pool pool(4);
    parscan::ranges::for_each(parscan::par.on(pool), visits, [&](int& count) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        ++count;
        threads[static_cast<std::size_t>(&count - visits.data())] = std::this_thread::get_id();
    });
    REQUIRE(visits == std::vector<int>(100, 1));
    REQUIRE(std::ranges::count(threads, std::this_thread::get_id()) < 100);
}
