#include "support/catch.hpp"
#include "support/letters.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <numeric>
#include <random>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using std::vector;

// Uniform, skewed, nearly all equal, ordered, or ordered but for one.
vector<int> random_keys(std::mt19937_64& random, std::size_t size, std::size_t bins) {
    const std::uint64_t kind = random() % 5;
    vector<int> keys(size);
    for (int& key : keys) {
        const std::uint64_t any = random() % bins;
        key = int(kind == 1                        ? any >> random() % 20
                  : kind == 2 && random() % 9 != 0 ? bins / 3
                                                   : any);
    }
    if (kind >= 3) std::ranges::sort(keys);
    if (kind == 4 && size != 0) keys[random() % size] = 0;
    return keys;
}

std::size_t random_bins(std::mt19937_64& random) {
    const std::size_t most = random() % 2 == 0 ? 300'000 : 300'000 >> random() % 19;
    return 1 + random() % most;
}

vector<int> plain_counts(const vector<int>& keys, std::size_t bins) {
    vector<int> counts(bins);
    for (const int key : keys) ++counts[std::size_t(key)];
    return counts;
}

template <class Values>
Values plain_buckets(const vector<int>& keys, const Values& values) {
    vector<std::size_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return keys[index]; });
    Values sorted;
    sorted.reserve(order.size());
    for (const std::size_t index : order) sorted.push_back(values[index]);
    return sorted;
}

} // namespace

TEST_CASE("histogram and bucket_by_key agree with a loop and a stable sort", "[property]") {
    for_each_seed(200, [](std::mt19937_64& random) {
        const std::size_t size = random_size(random);
        const std::size_t bins = random_bins(random);
        const setup way = random_setup(random, size);
        CAPTURE(way, size, bins);
        const vector<int> keys = random_keys(random, size, bins);
        const vector<int> values = random_values<int>(random, size);
        const fenced<int> counts(vector<int>(bins, 7), 1, -1);
        const fenced<int> offsets(vector<int>(bins + 1, 7), 2, -1);
        const fenced<int> out(values, 3, -1);
        const auto how = way.applied_to(parscan::par);
        parscan::histogram(how, keys, counts);
        parscan::bucket_by_key(how, keys, values, offsets, out);
        require_same(counts, plain_counts(keys, bins));
        require_same(offsets, plain_prefixes<std::plus<>>(plain_counts(keys, bins), 0));
        require_same(out, plain_buckets(keys, values));
        REQUIRE((counts.intact() && offsets.intact() && out.intact()));
    });
}

TEST_CASE("histogram counts past its narrow counters, and no further than its type", "[buckets]") {
    for (const std::size_t bins : {2U, 5000U, 300'000U}) {
        vector<int> keys(1'100'000, 1);
        keys[77] = 0;
        // A stretch without runs, between long ones.
        for (std::size_t index = 500'000; index < 600'000; index += 2) keys[index] = 0;
        vector<int> counts(bins);
        parscan::histogram(setup{}.applied_to(parscan::par), keys, counts);
        require_same(counts, plain_counts(keys, bins));

        vector<std::uint8_t> bytes(bins);
        parscan::histogram(std::span(keys).first(256), bytes);
        REQUIRE(bytes[1] == 255);
        require_error_naming<std::overflow_error>(
            "count", [&] { parscan::histogram(std::span(keys).first(257), bytes); });
    }
}

TEST_CASE("the bucket calls take any ranges and values", "[buckets]") {
    const auto how = setup{.grain = 5}.applied_to(parscan::par);
    std::mt19937_64 random(1);
    const vector<int> keys = random_keys(random, 3000, 2500);
    const vector<std::string> letters = random_letters(random, keys.size());
    std::deque<std::string> values(letters.begin(), letters.end());
    std::deque<std::size_t> offsets(2501);
    vector<std::string> out(keys.size());
    parscan::bucket_by_key(how, std::list(keys.begin(), keys.end()), values, offsets, out.begin());
    require_same(out, plain_buckets(keys, letters));
    require_same(values, letters);
    REQUIRE(offsets.back() == keys.size());

    enum class side : std::int8_t { left, right };
    const vector sides{side::right, side::left, side::right};
    vector<std::unique_ptr<int>> boxes(3);
    boxes[1] = std::make_unique<int>(5);
    vector<std::unique_ptr<int>> moved(3);
    vector<int> three(3);
    const auto move = [](auto& box) -> auto&& { return std::move(box); };
    parscan::bucket_by_key(how, sides, boxes | std::views::transform(move), three, moved);
    REQUIRE((*moved[0] == 5 && three == vector{0, 1, 3}));

    vector<bool> flags(3);
    parscan::bucket_by_key(how, vector{true, false, true}, vector{true, false, false}, three,
                           flags);
    REQUIRE(flags == vector{false, true, false});
}

TEST_CASE("the bucket calls name misuse before they write", "[buckets]") {
    const auto how = setup{.grain = 100}.applied_to(parscan::par);
    for (const int bins : {10, 90'000}) {
        const vector<int> sevens(std::size_t(bins) + 1, 7);
        vector<int> table = sevens;
        vector<int> out(5000, 7);
        vector<int> keys(5000, 1);
        for (const int wrong : {-1, bins + 1}) {
            for (const std::size_t place : {0U, 2500U, 4999U}) {
                keys[place] = wrong;
                require_error_naming<std::out_of_range>(
                    "key", [&] { parscan::histogram(how, keys, table); });
                require_error_naming<std::out_of_range>(
                    "key", [&] { parscan::bucket_by_key(how, keys, keys, table, out); });
                keys[place] = 1;
            }
        }
        const auto refused = [&]<class Error>(Error, std::span<int> values, std::span<int> offsets,
                                              std::span<int> to) {
            require_error_naming<Error>(
                "", [&] { parscan::bucket_by_key(how, keys, values, offsets, to); });
        };
        refused(std::length_error(""), std::span(keys).first(9), table, out);
        refused(std::length_error(""), keys, table, std::span(out).first(9));
        refused(std::invalid_argument(""), keys, {}, out);
        refused(std::invalid_argument(""), out, table, out);
        refused(std::invalid_argument(""), out, table, keys);
        refused(std::invalid_argument(""), keys, std::span(out).last(9), out);
        require_error_naming<std::invalid_argument>("overlaps",
                                                    [&] { parscan::histogram(how, keys, keys); });
        vector<std::int8_t> narrow(3);
        require_error_naming<std::overflow_error>(
            "offsets", [&] { parscan::bucket_by_key(keys, keys, narrow, out); });
        REQUIRE((table == sevens && out == vector<int>(5000, 7)));
    }
}
