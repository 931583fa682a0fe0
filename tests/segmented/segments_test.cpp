// Scans and reductions by key, over segments and along an axis.

#include "support/catch.hpp"
#include "support/letters.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <iterator>
#include <list>
#include <map>
#include <mutex>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

// Short, long, empty and skewed segments.
std::vector<int> random_offsets(std::mt19937_64& random, std::size_t size) {
    const std::uint64_t usual = std::uint64_t{2} << random() % 12;
    std::vector<int> offsets{0};
    for (std::size_t end = 0; end < size || random() % 4 == 0;) {
        end = std::min(size, end + random() % (random() % 500 == 0 ? size + 1 : usual));
        offsets.insert(offsets.end(), random() % 300 == 0 ? 200 : 1, static_cast<int>(end));
    }
    return offsets;
}

template <class T>
struct segment_results {
    std::vector<T> inclusive;
    std::vector<T> exclusive;
    std::vector<T> totals;     // with init
    std::vector<T> run_totals; // without, of those that have elements
    std::vector<int> keys;
    std::vector<int> run_keys;
};

template <class Op, class T>
segment_results<T> plain_segments(const std::vector<T>& values, const std::vector<int>& offsets,
                                  const T& init) {
    segment_results<T> all;
    for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
        const std::vector<T> own(values.begin() + offsets[segment],
                                 values.begin() + offsets[segment + 1]);
        const std::vector<T> prefixes = plain_prefixes<Op>(own, init);
        std::ranges::copy(plain_inclusive_scan<Op>(own), std::back_inserter(all.inclusive));
        all.exclusive.insert(all.exclusive.end(), prefixes.begin(), prefixes.end() - 1);
        all.totals.push_back(prefixes.back());
        if (own.empty()) continue;
        all.run_totals.push_back(all.inclusive.back());
        all.run_keys.push_back(static_cast<int>(all.run_keys.size() % 3));
        all.keys.insert(all.keys.end(), own.size(), all.run_keys.back());
    }
    return all;
}

// `way(use)` calls `use` with a policy.
template <class T, class Op, class With>
void check_segments(const With& way, const std::vector<T>& values, const std::vector<int>& offsets,
                    const T& init, bool in_place) {
    const segment_results<T> wanted = plain_segments<Op>(values, offsets, init);
    const auto check = [&](const char* name, const std::vector<T>& expected, auto call) {
        INFO(name);
        const bool shared = in_place && expected.size() == values.size() && name[0] != 'r';
        const fenced<T> out(shared ? values : std::vector<T>(expected.size(), init), 1, init);
        const std::span<const T> in = shared ? std::span<const T>(out) : values;
        way([&](auto how) { call(how, in, std::span<T>(out)); });
        require_same(out, expected);
        REQUIRE(out.intact());
    };
    const std::vector<int>& keys = wanted.keys;
    check("inclusive", wanted.inclusive, [&](auto how, auto in, auto out) {
        parscan::segmented_inclusive_scan(how, in, offsets, out, Op{});
    });
    check("exclusive", wanted.exclusive, [&](auto how, auto in, auto out) {
        parscan::segmented_exclusive_scan(how, in, offsets, out, init, Op{});
    });
    check("reduce", wanted.totals, [&](auto how, auto in, auto out) {
        parscan::segmented_reduce(how, in, offsets, out, init, Op{});
    });
    check("inclusive by key", wanted.inclusive, [&](auto how, auto in, auto out) {
        parscan::inclusive_scan_by_key(how, keys.begin(), keys.end(), in.begin(), out.begin(),
                                       std::equal_to<>{}, Op{});
    });
    const fenced<int> run_keys(std::vector<int>(wanted.run_keys.size()), 0, -1);
    bool ends_right = false;
    check("reduce by key", wanted.run_totals, [&](auto how, auto in, auto out) {
        ends_right = parscan::reduce_by_key(how, keys.begin(), keys.end(), in.begin(),
                                            run_keys.begin(), out.begin(), std::equal_to<>{},
                                            Op{}) == std::pair(run_keys.end(), out.end());
    });
    REQUIRE(ends_right);
    require_same(run_keys, wanted.run_keys);
    REQUIRE(run_keys.intact());
}

// `par` alone, which is quicker to compile than every policy.
auto only_par(const setup& way) {
    return [way](auto use) { return use(way.applied_to(parscan::par)); };
}

template <class T, class Op, class Narrow = std::identity>
void check_segments_at_random(Narrow narrow = {}) {
    for_each_seed(150, [&](std::mt19937_64& random) {
        const std::vector<T> values = random_values<T, Op>(random, random_size(random));
        const setup way = random_setup(random, values.size());
        CAPTURE(way, values.size());
        check_segments<T, Op>(narrow(way), values, random_offsets(random, values.size()), T{5},
                              random() % 2 == 0);
    });
}

} // namespace

TEST_CASE("calls over segments and keys agree with plain loops", "[property]") {
    check_segments_at_random<float, std::plus<>>();
    check_segments_at_random<std::int64_t, parscan::maximum>(only_par);
    check_segments_at_random<std::int8_t, std::multiplies<>>(only_par);
    for_each_seed(100, [&](std::mt19937_64& random) {
        const auto letters = random_letters(random, random_size(random) / 8);
        const setup way = random_setup(random, letters.size());
        CAPTURE(way, letters.size());
        check_segments<std::string, concatenate>(
            way, letters, random_offsets(random, letters.size()), "^", random() % 2 == 0);
    });
}

TEST_CASE("a scan by key may overwrite its keys", "[property]") {
    for_each_seed(150, [](std::mt19937_64& random) {
        const std::vector<int> values = random_values<int>(random, random_size(random));
        auto all = plain_segments<std::plus<>>(values, random_offsets(random, values.size()), 9);
        const setup way = random_setup(random, values.size());
        CAPTURE(way);
        REQUIRE(all.keys.end() == way([&](auto how) {
                    return parscan::exclusive_scan_by_key(how, all.keys.begin(), all.keys.end(),
                                                          values.begin(), all.keys.begin(), 9);
                }));
        require_same(all.keys, all.exclusive);
    });
}

TEST_CASE("calls by key take lists, inserters, any keys and a wider output", "[segments]") {
    const std::list<std::string> keys{"ant", "ape", "bee", "cat", "cow"};
    const std::list<std::uint8_t> values{200, 100, 1, 2, 3};
    const auto same_initial = [](const std::string& a, const std::string& b) {
        return a[0] == b[0];
    };
    std::vector<std::string> firsts;
    std::vector<int> totals;
    parscan::reduce_by_key(keys.begin(), keys.end(), values.begin(), std::back_inserter(firsts),
                           std::back_inserter(totals), same_initial);
    REQUIRE(firsts == std::vector<std::string>{"ant", "bee", "cat"});
    REQUIRE(totals == std::vector{300, 1, 5});
    std::list<int> sums(5);
    parscan::exclusive_scan_by_key(parscan::par, keys.begin(), keys.end(), values.begin(),
                                   sums.begin(), 0, same_initial);
    REQUIRE(sums == std::list{0, 200, 0, 0, 2});
}

TEST_CASE("segments need not cover the input, and bad offsets are refused", "[segments]") {
    const std::vector<float> in{1, 2, 3, 4, 5};
    std::vector<float> out(5);
    const auto scan = [&](const std::vector<int>& offsets) {
        parscan::segmented_inclusive_scan(in, offsets, out);
    };
    for (const auto& bad :
         std::vector<std::vector<int>>{{}, {-1, 2}, {0, 3, 2, 5}, {0, 6}, {0, -2}}) {
        require_error_naming<std::invalid_argument>("offsets", [&] { scan(bad); });
    }
    std::vector<float> one(1);
    require_error_naming<std::length_error>(
        "out", [&] { parscan::segmented_reduce(in, std::vector{0, 1, 2}, one, 0.0F); });
    require_error_naming<std::length_error>(
        "out", [&] { parscan::segmented_inclusive_scan(in, std::vector{0, 2}, one); });
    REQUIRE(out == std::vector<float>(5));
    scan({1, 3, 4});
    REQUIRE(out == std::vector<float>{0, 2, 5, 4, 0});
}

TEST_CASE("one giant segment among many empty ones is shared among the workers", "[segments]") {
    std::vector<int> offsets(100'000, 0);
    offsets.insert(offsets.end(), 100'000, 400'000);
    const std::vector<int> ones(400'000, 1);
    std::vector<int> totals(offsets.size() - 1);
    std::mutex mutex;
    std::map<std::thread::id, int> calls;
    const auto add = [&](int a, int b) {
        if (thread_local int made = 0; ++made % 4096 == 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            const std::lock_guard lock(mutex);
            ++calls[std::this_thread::get_id()];
        }
        return a + b;
    };
    parscan::thread_pool pool(4);
    parscan::segmented_reduce(parscan::par.on(pool), ones, offsets, totals, 0, add);
    REQUIRE(totals[99'999] == 400'000);
    REQUIRE(calls.size() >= 3);
}

TEST_CASE("floating sums over segments and lines repeat and never fall", "[floating]") {
    std::mt19937_64 random(5);
    std::vector<float> weights(240'000);
    for (float& weight : weights) {
        weight = random() % 4 == 0 ? 0 : std::ldexp(float(random() % 9973) / 7, int(random() % 24));
    }
    std::vector<int> offsets = random_offsets(random, 100'000);
    offsets.push_back(240'000);

    const auto results = [&](const setup& way) {
        std::array<std::vector<float>, 4> out;
        out.fill(std::vector<float>(weights.size()));
        way([&](auto how) {
            parscan::segmented_inclusive_scan(how, std::span<const float>(weights), offsets,
                                              out[0]);
            parscan::segmented_exclusive_scan(how, std::span<const float>(weights), offsets, out[1],
                                              0.0F);
            parscan::segmented_reduce(how, std::span<const float>(weights), offsets, out[2], 0.0F);
            parscan::inclusive_scan_axis(how, std::span<const float>(weights), out[3], {80'000, 3},
                                         0);
        });
        return out;
    };
    const auto serial = results({algorithm::seq});
    for_each_instruction_set([&] {
        for (const setup& way : all_setups({0, 333})) {
            if (way.is_network()) continue;
            CAPTURE(way);
            const auto out = results(way);
            if (way.repeats_bits()) REQUIRE((out == serial));
            int faults = 0;
            for (std::size_t at = 3; at < weights.size(); ++at) {
                faults += out[3][at] < out[3][at - 3] ||
                          (weights[at] == 0 && out[3][at] != out[3][at - 3]);
                if (std::ranges::binary_search(offsets, int(at))) continue;
                faults += out[0][at] < out[0][at - 1] || out[1][at] != out[0][at - 1] ||
                          (weights[at] == 0 && out[0][at] != out[0][at - 1]);
            }
            REQUIRE(faults == 0);
        }
    });
    std::deque<float> scattered(weights.begin(), weights.end());
    parscan::inclusive_scan_axis(scattered, scattered, {80'000, 3}, 0);
    require_same(scattered, serial[3]);
}

TEST_CASE("floating totals of segments repeat, whether few or many end in a piece", "[floating]") {
    for_each_seed(20, [](std::mt19937_64& random) {
        std::vector<float> weights(150'000);
        for (float& weight : weights) weight = float(random() % 9973) / 7;
        const std::vector<int> offsets = random_offsets(random, weights.size());
        const auto totals = [&](const setup& way) {
            std::vector<float> out(offsets.size() - 1);
            parscan::segmented_reduce(way.applied_to(parscan::par), std::span<const float>(weights),
                                      offsets, out, 0.1F);
            return out;
        };
        require_same(totals({.workers = 2 + random() % 7}), totals({.workers = 1}));
    });
}

TEST_CASE("an output that takes only rvalues leaves the running value whole", "[segmented]") {
    struct length {
        std::size_t letters = 0;
        length& operator=(std::string&& text) {
            letters = std::string(std::move(text)).size();
            return *this;
        }
    };
    const std::vector<std::string> in(1000, "a");
    const std::vector<int> keys(in.size());
    std::vector<length> out(in.size());
    parscan::ranges::inclusive_scan_by_key(keys, in, out);
    for (std::size_t index = 0; index < out.size(); ++index)
        REQUIRE(out[index].letters == index + 1);
    REQUIRE(parscan::ranges::inclusive_scan(in, out).total == std::string(in.size(), 'a'));
}
