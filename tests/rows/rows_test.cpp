// A user's operator on rows. The values have a floating member, so no trial can choose another way.

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <array>
#include <atomic>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <stdexcept>
#include <tuple>
#include <vector>

namespace {

// The elements from `first` to `last`, all of one segment.
struct span {
    float first;
    int last;
    short segment;
    bool odd; // whether their number is

    friend bool operator==(const span&, const span&) = default;
};

// Refuses anything but neighbours. A `last` of -1 marks an `init`.
struct join_spans {
    std::atomic<std::size_t>* calls;

    span operator()(span left, span right) const {
        calls->fetch_add(1, std::memory_order_relaxed);
        if (left.last == -1) return {right.first, right.last, right.segment, !right.odd};
        if (left.last + 1 != static_cast<int>(right.first) || left.segment != right.segment)
            throw std::logic_error("these are not neighbours");
        return {left.first, right.last, left.segment, left.odd != right.odd};
    }
};

constexpr span start{0, -1, 0, true};

// Offsets of segments that are all short, all long, or of any length. Some are empty.
std::vector<std::size_t> random_offsets(std::mt19937_64& random, std::size_t size) {
    const std::uint64_t bits = random() % 18;
    std::vector<std::size_t> offsets{0};
    while (offsets.back() < size) {
        const std::uint64_t longest = std::uint64_t{2} << (bits < 3 ? random() % 14 : bits - 3);
        offsets.push_back(std::min<std::size_t>(offsets.back() + random() % longest, size));
    }
    return offsets;
}

struct segments {
    std::vector<std::size_t> offsets;
    std::vector<span> in;
    std::vector<int> keys;
    std::vector<span> inclusive;
    std::vector<span> exclusive;
    std::vector<span> run_totals;
    std::vector<span> totals; // from `start`

    explicit segments(std::vector<std::size_t> table) : offsets(std::move(table)) {
        std::atomic<std::size_t> calls{0};
        const join_spans join{&calls};
        for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
            span running = start;
            for (std::size_t index = offsets[segment]; index < offsets[segment + 1]; ++index) {
                in.push_back({static_cast<float>(index), static_cast<int>(index),
                              static_cast<short>(segment % 999), true});
                keys.push_back(static_cast<int>(segment));
                inclusive.push_back(index == offsets[segment] ? in.back()
                                                              : join(inclusive.back(), in.back()));
                exclusive.push_back(std::exchange(running, join(running, in.back())));
            }
            totals.push_back(running);
            if (running != start) run_totals.push_back(inclusive.back());
        }
    }
};

// Calls `use` with `unseq`, or with a policy of either schedule on up to 9 workers.
template <class Use>
void with_any_policy(std::mt19937_64& random, Use use) {
    const setup way{.where = real_engines()[random() % real_engines().size()],
                    .workers = 1 + random() % 9};
    const std::uint64_t kind = random() % 4;
    if (kind == 0)
        use(parscan::unseq);
    else if (kind == 1)
        use(way.applied_to(parscan::three_phase));
    else
        use(way.applied_to(parscan::par));
}

std::size_t size_with_rows(std::mt19937_64& random) {
    return 256 + random() % (random() % 2 == 0 ? 3000 : 90'000);
}

constexpr auto add = [](float a, float b) { return a + b; };

std::vector<float> sparse_weights(std::size_t size) {
    std::mt19937_64 random(size);
    std::vector<float> weights(size);
    for (float& weight : weights)
        weight = random() % 3 == 0 ? static_cast<float>(random() % 1000) / 7 : 0;
    return weights;
}

} // namespace

TEST_CASE("scans and reductions in rows combine only neighbours, about twice each") {
    for_each_seed(60, [](std::mt19937_64& random) {
        const segments data({0, size_with_rows(random)});
        const std::size_t size = data.in.size();
        with_any_policy(random, [&](const auto& policy) {
            std::atomic<std::size_t> calls{0};
            const join_spans join{&calls};
            fenced<span> out(data.in, random() % 4, start);
            parscan::ranges::inclusive_scan(policy, data.in, out, join);
            REQUIRE(std::ranges::equal(out, data.inclusive));
            REQUIRE(calls.exchange(0) <= 2 * size);
            std::ranges::copy(data.in, out.begin());
            REQUIRE(parscan::ranges::exclusive_scan(policy, out, out, start, join).total ==
                    data.totals[0]);
            REQUIRE(std::ranges::equal(out, data.exclusive));
            REQUIRE(out.intact());
            calls = 0;
            REQUIRE(parscan::ranges::reduce(policy, data.in, start, join) == data.totals[0]);
            REQUIRE(calls == size);
        });
    });
}

TEST_CASE("rows never combine values of two segments") {
    for_each_seed(150, [](std::mt19937_64& random) {
        const segments data(random_offsets(random, size_with_rows(random)));
        const std::size_t size = data.in.size();
        with_any_policy(random, [&](const auto& policy) {
            std::atomic<std::size_t> calls{0};
            const join_spans join{&calls};
            std::vector<span> out = data.in;
            parscan::ranges::inclusive_scan_by_key(policy, data.keys, out, out, std::equal_to<>{},
                                                   join);
            REQUIRE(out == data.inclusive);
            REQUIRE(calls <= 2 * size);
            parscan::segmented_exclusive_scan(policy, data.in, data.offsets, out, start, join);
            REQUIRE(out == data.exclusive);

            std::vector<int> keys(size);
            const auto ends = parscan::ranges::reduce_by_key(policy, data.keys, data.in, keys, out,
                                                             std::equal_to<>{}, join);
            REQUIRE(std::vector(out.begin(), ends.second) == data.run_totals);
            std::vector<int> heads;
            std::ranges::unique_copy(data.keys, std::back_inserter(heads));
            REQUIRE(std::vector(keys.begin(), ends.first) == heads);
            out.resize(data.totals.size());
            parscan::segmented_reduce(policy, data.in, data.offsets, out, start, join);
            REQUIRE(out == data.totals);
        });
    });
}

TEST_CASE("a first call on a pool starts alone, and has the same bits when workers join it") {
    const auto plus = [](float a, float b) { return a + b; };
    for (const std::size_t size : {40'000U, 3'000'001U}) {
        const std::vector<float> in(size, 0.1F);
        std::vector<float> alone(size);
        std::vector<float> shared(size);
        parscan::thread_pool pool(3);
        parscan::ranges::inclusive_scan(parscan::unseq, in, alone, plus);
        parscan::ranges::inclusive_scan(parscan::par.on(pool), in, shared, plus);
        require_same(shared, alone);
    }
}

TEST_CASE("an exception in rows reaches the caller") {
    for_each_seed(20, [](std::mt19937_64& random) {
        segments data({0, 60'000});
        data.in[random() % 60'000].segment = 5;
        std::atomic<std::size_t> calls{0};
        with_any_policy(random, [&](const auto& policy) {
            REQUIRE_THROWS_AS(parscan::ranges::inclusive_scan(policy, data.in, data.inclusive,
                                                              join_spans{&calls}),
                              std::logic_error);
        });
    });
}

TEST_CASE("a user's floating sum has the same bits on any workers, and never falls") {
    for_each_seed(12, [](std::mt19937_64& random) {
        const std::vector<float> in = sparse_weights(size_with_rows(random) * 3);
        std::vector<int> keys(in.size());
        std::fill(keys.begin() + static_cast<std::ptrdiff_t>(random() % in.size()), keys.end(), 1);
        const auto results = [&](const auto& policy) {
            std::array<std::vector<float>, 3> all{
                in, in, {parscan::ranges::reduce(policy, in, 0.5F, add)}};
            parscan::ranges::inclusive_scan(policy, in, all[0], add);
            parscan::ranges::inclusive_scan_by_key(policy, keys, in, all[1], std::equal_to<>{},
                                                   add);
            return all;
        };
        const auto alone = results(parscan::unseq);
        std::size_t faults = 0;
        for (std::size_t index = 1; index < in.size(); ++index) {
            const auto sound = [&](const std::vector<float>& sums) {
                return in[index] == 0 ? sums[index] == sums[index - 1]
                                      : sums[index] >= sums[index - 1];
            };
            faults +=
                sound(alone[0]) && (keys[index] != keys[index - 1] || sound(alone[1])) ? 0U : 1U;
        }
        REQUIRE(faults == 0);
        REQUIRE(std::abs(alone[0].back() / std::accumulate(in.begin(), in.end(), 0.0) - 1) < 1e-5);
        for (const std::size_t workers : {1U, 2U, 7U})
            REQUIRE(results(setup{.workers = workers}.applied_to(parscan::par)) == alone);
    });
}

TEST_CASE("so has a value that is too large for rows") {
    using wide = std::array<float, 20>;
    const auto add_ends = [](wide a, const wide& b) {
        a.back() += b.back();
        return a;
    };
    std::vector<wide> in;
    for (const float weight : sparse_weights(5000)) in.emplace_back().fill(weight);
    const std::vector<int> keys(in.size());
    const auto results = [&](const auto& policy) {
        std::array<std::vector<wide>, 3> all{
            in, in, {parscan::ranges::reduce(policy, in, wide{}, add_ends)}};
        parscan::ranges::inclusive_scan(policy, in, all[0], add_ends);
        parscan::ranges::inclusive_scan_by_key(policy, keys, in, all[1], std::equal_to<>{},
                                               add_ends);
        return all;
    };
    for (const std::size_t workers : {1U, 2U, 7U})
        REQUIRE((results(setup{.workers = workers}.applied_to(parscan::par)) ==
                 results(parscan::unseq)));
}

TEST_CASE("rows give no NaN where a member of a struct overflows only by regrouping") {
    struct affine {
        float factor;
        float term;
    };
    std::vector<affine> maps(40'000, {16, 0});
    parscan::ranges::inclusive_scan(parscan::par, maps, maps, [](affine f, affine g) {
        return affine{f.factor * g.factor, f.term * g.factor + g.term};
    });
    REQUIRE(std::ranges::all_of(maps, [](affine map) { return map.term == 0; }));
}

TEST_CASE("complex products in rows treat infinities as the standard's do") {
    using number = std::complex<float>;
    std::vector<number> in(9000, {0, 1});
    in[5000] = {std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN()};
    std::vector<number> wanted(in.size());
    std::partial_sum(in.begin(), in.end(), wanted.begin(), std::multiplies<>{});
    std::vector<number> out(in.size());
    parscan::ranges::inclusive_scan(parscan::unseq, in, out, std::multiplies<>{});
    const auto same = [](number a, number b) {
        return a == b || (std::isinf(std::abs(a)) && std::isinf(std::abs(b)));
    };
    REQUIRE(std::ranges::equal(out, wanted, same));
    REQUIRE(same(parscan::ranges::reduce(parscan::unseq, in, number{1}, std::multiplies<>{}),
                 wanted.back()));
}

TEST_CASE("rows are read and written through transforms, views and other iterators") {
    using state = std::tuple<double, std::uint8_t>;
    const auto join = [](state a, state b) {
        return state{get<0>(a) + get<0>(b), get<1>(a) ^ get<1>(b)};
    };
    for_each_seed(12, [&](std::mt19937_64& random) {
        const std::size_t size =
            random() % 8 == 0 ? 2'100'000 : size_with_rows(random); // some are streamed
        const std::vector<float> numbers = random_values<float>(random, size);
        const std::vector<std::uint8_t> bytes = random_values<std::uint8_t>(random, size);
        const std::vector<float> sums = plain_inclusive_scan<std::plus<>>(numbers);
        const std::vector<std::uint8_t> checks = plain_inclusive_scan<std::bit_xor<>>(bytes);
        const auto policy = setup{.workers = 1 + random() % 3}.applied_to(parscan::par);

        std::vector<float> out(size);
        std::vector<std::uint8_t> out_bytes(size);
        const std::deque<std::uint8_t> scattered(bytes.begin(), bytes.end());
        parscan::ranges::inclusive_scan(policy, parscan::zip(numbers, scattered),
                                        parscan::zip(out, out_bytes), join, state{});
        require_same(out, sums);
        require_same(out_bytes, checks);

        out.assign(size, 0);
        parscan::ranges::transform_inclusive_scan(
            policy, numbers, parscan::transform_output(out, [](state s) { return get<0>(s); }),
            join, [](float x) { return state{x, 0}; });
        require_same(out, sums);

        // This transform can tell an element from its copy.
        std::deque<state> states(size);
        parscan::ranges::transform_inclusive_scan(
            policy, numbers, states, join, [&](const float& x) {
                return state{x, bytes[static_cast<std::size_t>(&x - numbers.data())]};
            });
        require_same(std::views::elements<1>(states), checks);
    });
}
