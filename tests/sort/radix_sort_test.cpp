#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <random>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

template <class Key>
bool comes_before(Key a, Key b) {
    if constexpr (std::floating_point<Key>) {
        if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
        if (a == b) return std::signbit(a) && !std::signbit(b);
    }
    return a < b;
}

// Any bits, with some held constant; or skewed, sorted or reversed ones.
template <class Key>
std::vector<Key> random_keys(std::mt19937_64& random, std::size_t size) {
    const std::uint64_t kind = random() % 8;
    const std::uint64_t varying = kind < 3 ? ~std::uint64_t{0} : random() / 3 >> random() % 64;
    const std::uint64_t constant = random();
    std::vector<Key> keys(size);
    for (Key& key : keys) {
        const std::uint64_t bits =
            kind == 0 ? random() >> random() % 64 : (random() & varying) ^ constant;
        std::memcpy(&key, &bits, sizeof key);
    }
    if (kind >= 6) std::ranges::sort(keys, comes_before<Key>);
    if (kind == 7) std::ranges::reverse(keys);
    return keys;
}

// The indices of the keys as a stable sort leaves them, with NaNs last.
template <class Key>
std::vector<std::uint32_t> stable_order(const std::vector<Key>& keys, bool descending) {
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, [&](std::uint32_t left, std::uint32_t right) {
        const Key a = keys[left];
        const Key b = keys[right];
        if constexpr (std::floating_point<Key>) {
            if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
        }
        return descending ? b < a : a < b;
    });
    return order;
}

template <class Key>
std::vector<Key> in_order(const std::vector<Key>& keys, const std::vector<std::uint32_t>& order) {
    std::vector<Key> sorted;
    sorted.reserve(keys.size());
    for (const std::uint32_t index : order) sorted.push_back(keys[index]);
    return sorted;
}

template <class Key>
void check_sort(const setup& way, std::vector<Key> keys) {
    const std::vector<std::uint32_t> order = stable_order(keys, false);
    std::vector<Key> wanted = in_order(keys, order);
    const fenced<Key> alone(keys, 1, 1);
    std::vector<std::uint32_t> values(keys.size());
    std::iota(values.begin(), values.end(), 0U);
    parscan::radix_sort(way.applied_to(parscan::par), keys, values);
    require_same(keys, wanted);
    require_same(values, order);

    const auto zeros = std::ranges::equal_range(
        wanted, Key{0}, [](Key a, Key b) { return a != b && comes_before(a, b); });
    std::ranges::sort(zeros, comes_before<Key>);
    parscan::radix_sort(way.applied_to(parscan::par), alone);
    require_same(alone, wanted);
    REQUIRE(alone.intact());
}

// `key_of` makes a key of a number, in the same order.
template <class Number, class KeyOf, class... Order>
void check_every_sort(const setup& way, const std::vector<Number>& numbers, KeyOf key_of,
                      Order... direction) {
    using key = decltype(key_of(Number{}));
    const std::vector<std::uint32_t> order = stable_order(numbers, sizeof...(Order) != 0);
    const auto how = way.applied_to(parscan::par);
    std::vector<key> keys(numbers.size());
    std::ranges::transform(numbers, keys.begin(), key_of);
    std::vector<std::uint32_t> indices(keys.size());
    parscan::argsort(how, keys, indices, direction...);
    require_same(indices, order);

    std::iota(indices.begin(), indices.end(), 0U);
    parscan::radix_sort_by(
        how, indices, [&](std::uint32_t index) { return keys[index]; }, direction...);
    require_same(indices, order);

    const std::vector<key> wanted = in_order(keys, order);
    std::iota(indices.begin(), indices.end(), 0U);
    parscan::radix_sort(how, keys, indices, direction...);
    require_same(indices, order);
    REQUIRE(std::ranges::equal(keys, wanted, [](key a, key b) { return same_value(a, b); }));
}

} // namespace

TEMPLATE_TEST_CASE("radix_sort agrees with a stable sort", "[property]", std::uint8_t, std::int16_t,
                   int, std::uint64_t, float, double) {
    for_each_seed(150, [](std::mt19937_64& random) {
        const std::size_t size = random_size(random);
        const setup way = random_setup(random, size);
        CAPTURE(way, size);
        check_sort(way, random_keys<TestType>(random, size));
    });
}

TEMPLATE_TEST_CASE("radix_sort is right on keys that crowd round one value", "[property]",
                   std::int16_t, int, std::uint64_t, float, double) {
    using limits = std::numeric_limits<TestType>;
    const std::vector<TestType> strays{TestType(-0.0),       0,
                                       limits::denorm_min(), limits::min(),
                                       limits::lowest(),     limits::max(),
                                       limits::infinity(),   limits::quiet_NaN()};
    for_each_seed(100, [&](std::mt19937_64& random) {
        std::vector<TestType> keys(random_size(random));
        const setup way = random_setup(random, keys.size());
        CAPTURE(way, keys.size());
        std::normal_distribution<double> spread(random() % 2 == 0 ? 0 : 1024,
                                                double(1 + random() % 999));
        // From denormals up.
        const int scale = limits::min_exponent - 20 + static_cast<int>(random() % 200);
        const std::size_t kinds_of_stray = random() % (strays.size() + 1);
        for (TestType& key : keys) {
            if constexpr (std::integral<TestType>) {
                key = static_cast<TestType>(std::llround(spread(random)));
            } else {
                key = static_cast<TestType>(
                    std::ldexp(spread(random), scale - (random() % 8 == 0 ? 60 : 0)));
            }
            if (kinds_of_stray != 0 && random() % 50 == 0) key = strays[random() % kinds_of_stray];
        }
        check_sort(way, keys);
    });
}

TEMPLATE_TEST_CASE("radix_sort is right on keys with few values", "[property]", std::uint8_t, int,
                   std::uint64_t, float) {
    for_each_seed(40, [](std::mt19937_64& random) {
        std::vector<TestType> keys(4000 + random() % 40'000);
        const setup way{.workers = 1 + random() % 3, .grain = random() % 2 * 3000};
        const auto values = random_keys<TestType>(random, 2 + (random() % 1000 >> random() % 8));
        CAPTURE(way, keys.size(), values.size());
        for (TestType& key : keys) key = values[random() % values.size()];
        if (random() % 2 == 0) keys[random() % keys.size()] = 0;
        // Other values may turn up only at the very end.
        if (random() % 4 == 0)
            std::ranges::copy(random_keys<TestType>(random, 999), keys.end() - 999);
        check_sort(way, keys);
    });
}

TEST_CASE("radix_sort keeps NaNs of different kinds in their order", "[sort]") {
    constexpr std::array<std::uint32_t, 4> kinds{0xffc00001, 0x3f800000, 0x7fc00002, 0x7fc00001};
    std::deque<float> keys;
    std::vector<std::uint32_t> wanted(5000, kinds[1]);
    for (std::size_t index = 0; index < 20'000; ++index) {
        keys.push_back(std::bit_cast<float>(kinds[index % 4]));
        if (index % 4 != 1) wanted.push_back(kinds[index % 4]);
    }
    parscan::radix_sort(keys);
    REQUIRE(std::ranges::equal(keys, wanted, {},
                               [](float key) { return std::bit_cast<std::uint32_t>(key); }));
}

// A sort would mend what the kernel left unsorted, and only be slow.
TEMPLATE_TEST_CASE("transposition sorts stretches as long as its rounds", "[sort]", int,
                   std::uint64_t) {
    namespace detail = parscan::detail;
    std::mt19937_64 random(1);
    for_each_instruction_set([&] {
        for (std::size_t size = 1; size < 320 && detail::can_transpose<TestType>(); ++size) {
            std::vector<TestType> wanted = random_keys<TestType>(random, size);
            wanted.front() = std::numeric_limits<TestType>::max();
            std::ranges::sort(wanted);
            const fenced<TestType> keys(wanted, size % 8, 1);
            for (detail::index_range left{size % 5, size}; left.begin < size;) {
                const detail::index_range stretch = left.take(detail::transposition_rounds);
                std::reverse(keys.begin() + stretch.begin, keys.begin() + stretch.end);
            }
            detail::dispatch<detail::transposition_kernel>(keys.begin(), size, keys.begin());
            require_same(keys, wanted);
            REQUIRE(keys.intact());
        }
    });
}

TEST_CASE("radix_sort is right on millions of keys", "[sort][long]") {
    for_each_seed(
        8, [](std::mt19937_64& random) { check_sort({}, random_keys<int>(random, 2'500'001)); });
}

TEST_CASE("radix_sort puts -0.0 before 0.0 and NaNs last, under every policy", "[sort]") {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const std::vector<float> ascending{-infinity, -1, -0.0F, 0.0F, 1e-45F, infinity, -nan};
    for (const setup& way : all_setups({0, 7})) {
        std::vector<float> keys;
        std::vector<float> wanted;
        for (std::size_t index = 0; index < 700; ++index) {
            keys.push_back(ascending[6 - index % 7]);
            wanted.push_back(ascending[index / 100]);
        }
        way([&](auto how) { parscan::radix_sort(how, keys); });
        require_same(keys, wanted);
        way([&](auto how) { parscan::radix_sort(how, keys, parscan::descending); });
        std::reverse(wanted.begin(), wanted.end() - 100);
        require_same(keys, wanted);
    }
}

TEST_CASE("every sort is stable in either order, on every kind of key", "[property]") {
    enum class level : std::int16_t {};
    using namespace std::chrono;
    for_each_seed(40, [](std::mt19937_64& random) {
        const std::size_t size = random_size(random) / 2;
        const setup way = random_setup(random, size);
        CAPTURE(way, size);
        std::vector<float> reals = random_keys<float>(random, size);
        for (float& real : reals)
            real = random() % 8 != 0 ? real : random() % 2 == 0 ? 0.0F : -0.0F;
        check_every_sort(way, reals, [](float real) { return real; }, parscan::descending);
        const auto shorts = random_keys<std::int16_t>(random, size);
        check_every_sort(
            way, shorts, [](std::int16_t number) { return level{number}; }, parscan::descending);
        const auto ints = random_keys<int>(random, size);
        check_every_sort(way, ints,
                         [](int number) { return sys_time<duration<int>>(duration<int>(number)); });
    });
}

TEST_CASE("radix_sort_by sorts by a member, and argsort names misuse", "[sort]") {
    struct person {
        std::string name;
        std::chrono::duration<float> age;
    };
    std::vector<person> people;
    people.reserve(500);
    for (int index = 0; index < 500; ++index)
        people.push_back({std::to_string(1000 + index), std::chrono::seconds(index % 7)});
    const auto how = setup{.grain = 50}.applied_to(parscan::par);
    const auto fail = [](const person& one) {
        return one.name == "1400" ? throw std::range_error("thrown") : -one.age;
    };
    REQUIRE(message_of<std::range_error>([&] { parscan::radix_sort_by(how, people, fail); }) ==
            "thrown");
    REQUIRE(std::ranges::is_sorted(people, {}, &person::name));
    parscan::radix_sort_by(how, people, &person::age, parscan::descending);
    REQUIRE(std::ranges::is_sorted(
        people, {}, [](const person& one) { return std::pair(-one.age, one.name); }));

    std::vector<std::uint8_t> keys(257);
    std::vector<std::uint8_t> indices(257);
    const auto some = std::span(keys).first(256);
    parscan::argsort(some, indices.begin());
    REQUIRE(indices[255] == 255);
    require_error_naming<std::overflow_error>("indices", [&] { parscan::argsort(keys, indices); });
    require_error_naming<std::length_error>("indices", [&] { parscan::argsort(indices, some); });
    require_error_naming<std::invalid_argument>("overlaps", [&] { parscan::argsort(some, keys); });
}

TEST_CASE("radix_sort moves values of any kind, in any indexed range", "[sort]") {
    std::deque<int> keys;
    std::deque<std::unique_ptr<int>> boxes;
    for (int index = 0; index < 5000; ++index) {
        keys.push_back(index * 7919 % 5000);
        boxes.push_back(std::make_unique<int>(keys.back()));
    }
    parscan::radix_sort(parscan::par.grain(100), keys, boxes);
    REQUIRE(std::ranges::is_sorted(keys));
    REQUIRE(std::ranges::equal(keys, boxes, {}, {}, [](const auto& box) { return *box; }));
    boxes.pop_back();
    require_error_naming<std::length_error>("values", [&] { parscan::radix_sort(keys, boxes); });
}

TEST_CASE("radix_sort refuses values that overlap the keys", "[sort]") {
    std::vector<int> all(200);
    std::iota(all.rbegin(), all.rend(), 0);
    const std::vector<int> before = all;
    const auto hundred_at = [&](std::size_t first) { return std::span(all).subspan(first, 100); };
    const auto refused = [](auto&& keys, auto&& values) {
        require_error_naming<std::invalid_argument>(
            "overlaps", [&] { parscan::radix_sort(parscan::par, keys, values); });
    };
    refused(hundred_at(0), hundred_at(0));
    refused(hundred_at(0), hundred_at(99));
    refused(hundred_at(1), hundred_at(0));
    refused(hundred_at(0), std::ranges::subrange(all.rend() - 150, all.rend()));
    std::deque<int> scattered(all.begin(), all.end());
    refused(scattered, scattered);
    REQUIRE(all == before);

    // Only as many values as there are keys count.
    parscan::radix_sort(hundred_at(100), all);
    REQUIRE(std::ranges::is_sorted(hundred_at(0)));
    REQUIRE(std::ranges::is_sorted(hundred_at(100)));
}
