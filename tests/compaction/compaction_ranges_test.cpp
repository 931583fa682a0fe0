// The range forms of the compactions, and compaction at compile time.

#include "support/catch.hpp"
#include "support/overlaps.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/bits.hpp>
#include <parscan/compaction.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <iterator>
#include <list>
#include <memory>
#include <numeric>
#include <random>
#include <ranges>
#include <span>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

namespace {

constexpr auto odd = [](int x) { return x % 2 != 0; };

// `call(out)` must fill an output of the right size, and leave a shorter one as it was.
template <class Out, class Call>
void require_exact_fit(const std::vector<int>& wanted, Call call) {
    Out out(wanted.size(), -1);
    REQUIRE((call(out) == out.end()));
    require_same(out, wanted);
    if (wanted.empty()) return;
    out.assign(wanted.size() - 1, -1);
    require_error_naming<std::length_error>("out", [&] { call(out); });
    REQUIRE((out == Out(wanted.size() - 1, -1)));
}

template <class In, class Out>
void check_short_outputs(std::mt19937_64& random) {
    In in(random_size(random));
    const int limit = int(random() % 6);
    for (int& value : in) value = int(random() % 5);
    const auto placed = parscan::par.on(random_backend(random));
    const auto how = random() % 3 == 0 ? placed : placed.grain(1 + in.size() / 500 + random() % 70);
    CAPTURE(in.size(), limit, how.fixed_grain());
    std::atomic<std::size_t> calls = 0;
    const auto is_low = [&](int x) { return ++calls, x < limit; };
    std::vector<int> low;
    std::vector<int> high;
    std::vector<int> firsts;
    std::ranges::partition_copy(in, std::back_inserter(low), std::back_inserter(high), is_low);
    std::ranges::unique_copy(in, std::back_inserter(firsts));

    require_exact_fit<Out>(low, [&](Out& out) {
        calls = 0;
        return parscan::ranges::copy_if(how, in, out, is_low);
    });
    REQUIRE(calls == in.size());
    require_exact_fit<Out>(high, [&](Out& out) {
        Out kept(low.size());
        const auto ends = parscan::ranges::partition_copy(how, in, kept.begin(), out, is_low);
        REQUIRE((ends.first == kept.end()));
        require_same(kept, low);
        return ends.second;
    });
    require_exact_fit<Out>(firsts,
                           [&](Out& out) { return parscan::ranges::unique_copy(how, in, out); });
}

constexpr bool compacts_at_compile_time() {
    std::array<int, 100> in{};
    std::iota(in.begin(), in.end(), 0);
    std::array<int, 50> odds{};
    std::array<int, 50> evens{};
    std::array<int, 10> tens{};
    const auto same_ten = [](int a, int b) { return a / 10 == b / 10; };
    return parscan::copy_if(in.begin(), in.end(), odds.begin(), odd) == odds.end() &&
           odds[49] == 99 &&
           parscan::partition_copy(in.begin(), in.end(), odds.begin(), evens.begin(), odd).second ==
               evens.end() &&
           evens[49] == 98 &&
           parscan::unique_copy(in.begin(), in.end(), tens.begin(), same_ten) == tens.end() &&
           tens[9] == 90 && parscan::ranges::copy_if(in, evens, odd) == evens.end() &&
           evens == odds && parscan::ranges::unique_copy(odds, tens, same_ten) == tens.end() &&
           tens[9] == 91;
}

} // namespace

TEST_CASE("an output range needs room only for the elements that it gets", "[property]") {
    for_each_seed(60, check_short_outputs<std::vector<int>, std::vector<int>>);
    for_each_seed(30, check_short_outputs<std::vector<int>, std::deque<int>>);
    for_each_seed(10, check_short_outputs<std::list<int>, std::list<int>>);
}

TEST_CASE("compaction takes views, streams, masks and inserters", "[compaction]") {
    std::vector<int> out;
    parscan::ranges::copy_if(
        parscan::par, std::views::iota(0) | std::views::take_while([](int x) { return x < 6; }),
        std::back_inserter(out), odd);
    REQUIRE(out == std::vector{1, 3, 5});

    const std::vector in{6, 7, 8, 9};
    REQUIRE(parscan::ranges::copy_if(in, std::list{1, 0, 0, 1}, out, odd) == out.begin() + 2);
    REQUIRE(out == std::vector{6, 9, 5});
    require_error_naming<std::length_error>(
        "mask", [&] { parscan::ranges::copy_if(in, std::vector{1, 1, 1}, out, odd); });
    REQUIRE(out == std::vector{6, 9, 5});

    std::istringstream text("1 1 2 3");
    REQUIRE(parscan::ranges::unique_copy(std::views::istream<int>(text), out) == out.end());
    REQUIRE(out == std::vector{1, 2, 3});
    std::istringstream more("1 3 5 7");
    require_error_naming<std::length_error>(
        "out", [&] { parscan::ranges::copy_if(std::views::istream<int>(more), out, odd); });
    STATIC_REQUIRE(std::same_as<decltype(parscan::ranges::copy_if(in, std::vector<int>(2), odd)),
                                std::ranges::dangling>);
}

TEST_CASE("a short output may start at the input, but not within it", "[compaction]") {
    for (const std::size_t size : {std::size_t{20}, std::size_t{100'000}}) {
        std::vector<int> values(size);
        std::iota(values.begin(), values.end(), 0);
        const std::vector<int> original = values;
        require_error_naming<std::invalid_argument>("overlaps", [&] {
            parscan::ranges::copy_if(parscan::par, values, std::span(values).subspan(2, size / 2),
                                     odd);
        });
        require_same(values, original);
        const std::span front(values.data(), size / 2);
        REQUIRE((parscan::ranges::copy_if(parscan::par, values, front, odd) == front.end()));
        require_same(front, plain_prefixes<std::plus<>>(std::vector(size / 2 - 1, 2), 1));

        std::deque<int> queue(original.begin(), original.end());
        const std::ranges::subrange half(queue.begin(), queue.begin() + std::ssize(front));
        parscan::ranges::copy_if(parscan::par, queue, half, odd);
        require_same(half, front);
    }
}

TEST_CASE("compaction without a policy is constexpr", "[compaction]") {
    STATIC_REQUIRE(compacts_at_compile_time());
}

TEST_CASE("remove_if and count_if agree with the standard's", "[property]") {
    for_each_seed(200, [](std::mt19937_64& random) {
        std::vector<int> wanted = random_values<int>(random, random_size(random));
        const setup way = random_setup(random, wanted.size());
        const unsigned limit = unsigned(random()) >> random() % 12 ^ unsigned(0 - random() % 2);
        const auto low = [limit](int x) { return unsigned(x) < limit; };
        CAPTURE(way, wanted.size(), limit);
        const fenced<int> all(wanted, 1, -1);
        const auto removed = std::ptrdiff_t(std::erase_if(wanted, low));
        way([&](auto how) {
            REQUIRE(parscan::ranges::count_if(how, all, low) == removed);
            require_same(std::span(all.begin(), parscan::ranges::remove_if(how, all, low)), wanted);
        });
        REQUIRE(all.intact());
    });
}

TEST_CASE("small structs are compacted whole", "[property]") {
    struct reading {
        reading() = delete;
        reading(std::uint16_t from, float measured) : sensor(from), value(measured) {}

        std::uint16_t sensor;
        float value;
        bool operator==(const reading&) const = default;
    };
    for_each_seed(100, [](std::mt19937_64& random) {
        std::vector<reading> all(random_size(random), {0, 0});
        for (reading& one : all) one = {std::uint16_t(random()), float(random() % 1000)};
        const auto low = [limit = random() % 70'000 >> random() % 2 * 10](const reading& one) {
            return one.sensor < limit;
        };
        const setup way = random_setup(random, all.size());
        CAPTURE(way, all.size());
        const auto how = way.applied_to(parscan::par);

        std::vector<reading> wanted;
        std::ranges::copy_if(all, std::back_inserter(wanted), low);
        std::vector<reading> out(wanted.size(), {0, 0});
        parscan::copy_if(how, all.begin(), all.end(), out.begin(), low);
        REQUIRE((out == wanted));

        wanted = all;
        std::erase_if(wanted, low);
        all.erase(parscan::ranges::remove_if(how, all, low), all.end());
        REQUIRE((all == wanted));
    });
}

TEST_CASE("remove_if moves any elements, and tests each once", "[compaction]") {
    const auto check = [](auto how) {
        std::deque<std::unique_ptr<int>> boxes;
        for (int index = 0; index < 3000; ++index) boxes.push_back(std::make_unique<int>(index));
        std::atomic<int> calls = 0;
        const auto end = parscan::remove_if(how, boxes.begin(), boxes.end(), [&](const auto& box) {
            ++calls;
            return *box >= 1000 && odd(*box);
        });
        REQUIRE((calls == 3000 && end == boxes.begin() + 2000));
        for (int index = 0; index < 2000; ++index)
            REQUIRE(*boxes.begin()[index] == std::max(index, 2 * index - 1000));
    };
    check(setup{.where = engine::jittery, .grain = 70}.applied_to(parscan::par));
    check(setup{.grain = 70}.applied_to(parscan::three_phase));
    STATIC_REQUIRE([] {
        std::array numbers{1, 2, 3, 4};
        return parscan::count_if(numbers.begin(), numbers.end(), odd) == 2 &&
               parscan::ranges::remove_if(numbers, odd) == numbers.begin() + 2 && numbers[1] == 4;
    }());
    // More than a byte can count, in each place of a piece.
    REQUIRE(parscan::ranges::count_if(std::vector<char>(600'000, 1), odd) == 600'000);
}

TEST_CASE("bits is a mask that starts and ends anywhere in its words", "[property]") {
    for_each_seed(200, [](std::mt19937_64& random) {
        const std::vector<int> in = random_values<int>(random, random_size(random));
        const setup way = random_setup(random, in.size());
        const auto how = way.applied_to(parscan::par);
        const std::size_t skipped = random() % 2 * (random() % 70);
        const std::uint64_t rarity = 1U << random() % 9;
        CAPTURE(way, in.size(), skipped, rarity);
        std::vector<std::uint16_t> words((skipped + in.size() + 15) / 16, UINT16_MAX);
        std::vector<int> wanted;
        for (std::size_t index = 0, bit = skipped; index < in.size(); ++index, ++bit) {
            if (random() % rarity == 0) {
                wanted.push_back(in[index]);
            } else {
                words[bit / 16] ^= std::uint16_t(1U << bit % 16);
            }
        }
        const auto mask = parscan::bits(words, skipped + in.size()) | std::views::drop(skipped);
        require_exact_fit<std::vector<int>>(wanted, [&](auto& out) {
            return parscan::ranges::copy_if(how, in, mask, out, std::identity{});
        });
        REQUIRE(std::ranges::count(mask, true) == std::ssize(wanted));
        REQUIRE(parscan::ranges::count_if(how, mask, std::logical_not<>{}) ==
                std::ssize(in) - std::ssize(wanted));
        std::atomic<std::ptrdiff_t> calls = 0;
        REQUIRE(parscan::ranges::count_if(how, mask, [&](bool set) {
                    return ++calls != 0 && set;
                }) == std::ssize(wanted));
        REQUIRE(calls == std::ssize(in));
    });
    const auto owning = parscan::bits(std::vector{std::byte{6}}, 3);
    STATIC_REQUIRE(std::ranges::random_access_range<decltype(owning)>);
    REQUIRE(std::ranges::equal(owning, std::array{false, true, true}));
    require_error_naming<std::length_error>("words", [] { parscan::bits(std::vector{1U}, 33); });
}
