// Scans, reductions and recurrences on arrays of any layout.

#include "support/arrays.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <stdexcept>
#include <vector>

namespace {

using parscan::strided;

auto any_workers(std::mt19937_64& random) {
    return setup{.where = real_engines()[random() % real_engines().size()],
                 .workers = 1 + random() % 5,
                 .grain = random() % 8 == 0 ? 3U : 0U}
        .applied_to(parscan::par);
}

// Maps modulo 2^32, which do not commute.
struct map {
    std::uint32_t factor;
    std::uint32_t term;
    std::uint32_t count;

    friend bool operator==(const map&, const map&) = default;
    friend map operator+(map f, map g) {
        return {f.factor * g.factor, f.term * g.factor + g.term, f.count + g.count};
    }
};

// Tries the three calls. The output has the layout of the input, or its own, or is the input.
template <class Element, class T, class Op, class Make>
void check_calls(std::mt19937_64& random, T init, Op op, Make make) {
    const shape_type shape = random_shape(random);
    const std::size_t axis = random() % shape.size();
    const std::uint64_t layout = random();
    const bool in_place = std::same_as<Element, T> && random() % 4 == 0;
    CAPTURE(shape, axis, in_place);
    const guarded_array<Element> in(shape, layout, !in_place);
    const guarded_array<T> own(shape, random() % 3 == 0 ? random() : layout);
    const guarded_array<T> totals(without(shape, axis), random());
    const guarded_array<T>* out = &own;
    if constexpr (std::same_as<Element, T>) out = in_place ? &in : out;
    in.fill(make);
    const std::vector<Element> values = in.values();
    std::vector<T> running(size_of(without(shape, axis)), init);
    std::vector<T> wanted(values.size());
    const auto policy = any_workers(random);

    for_each_step(shape, axis, [&](std::size_t line, std::size_t, std::size_t index) {
        wanted[index] = std::exchange(running[line], op(running[line], T(values[index])));
    });
    parscan::reduce_axis(policy, in.view(), totals.view(), axis, init, op);
    REQUIRE((totals.values() == running));
    REQUIRE(totals.clears_whole());
    if (random() % 2 == 0) {
        parscan::exclusive_scan_axis(policy, in.view(), out->view(), axis, init, op);
    } else {
        for_each_step(shape, axis, [&](std::size_t line, std::size_t step, std::size_t index) {
            wanted[index] = running[line] =
                step == 0 ? T(values[index]) : op(running[line], T(values[index]));
        });
        parscan::inclusive_scan_axis(policy, in.view(), out->view(), axis, op);
    }
    REQUIRE((out->values() == wanted));
    REQUIRE(out->clears_whole());
}

// The coefficients keep every x exact.
template <class T, class Make>
void check_recurrence(std::mt19937_64& random, Make make_factor) {
    const shape_type shape = random_shape(random);
    const std::size_t axis = random() % shape.size();
    const std::uint64_t layout = random();
    CAPTURE(shape, axis);
    const bool in_place = random() % 4 == 0;
    const guarded_array<T> a(shape, random() % 3 == 0 ? random() : layout, true);
    const guarded_array<T> b(shape, layout, !in_place);
    const guarded_array<T> own(shape, random() % 3 == 0 ? random() : layout);
    const guarded_array<T>& out = in_place ? b : own;
    const guarded_array<T> state(without(shape, axis), random());
    const auto small = [&] { return T(static_cast<float>(random() % 5)); };
    a.fill(make_factor);
    b.fill(small);
    state.fill(small);
    std::vector<T> x = state.values();
    std::vector<T> wanted = b.values();
    for_each_step(shape, axis, [&](std::size_t line, std::size_t, std::size_t index) {
        wanted[index] = x[line] = a[index] * x[line] + wanted[index];
    });
    parscan::linear_recurrence_axis(any_workers(random), a.view(), b.view(), out.view(), axis,
                                    state.view());
    REQUIRE((out.values() == wanted));
    REQUIRE((state.values() == x));
    REQUIRE((out.clears_whole() && state.clears_whole()));
}

} // namespace

TEST_CASE("calls along an axis agree with plain loops on any layout", "[property]") {
    for_each_seed(400, [](std::mt19937_64& random) {
        check_calls<float>(random, 3.0F, std::plus<>{},
                           [&] { return static_cast<float>(random() % 9) - 4; });
        check_calls<map>(random, map{3, 5, 7}, std::plus<>{}, [&] {
            return map{static_cast<std::uint32_t>(random()) | 1,
                       static_cast<std::uint32_t>(random()), 1};
        });
        check_calls<std::uint8_t>(
            random, std::uint16_t{9},
            [](std::uint16_t a, std::uint16_t b) { return static_cast<std::uint16_t>(a + b); },
            [&] { return static_cast<std::uint8_t>(random()); });
    });
}

TEST_CASE("recurrences along an axis agree with plain loops on any layout", "[property]") {
    for_each_seed(300, [](std::mt19937_64& random) {
        check_recurrence<double>(random, [&] {
            return random() % 50 == 0 ? 0.0 : random() % 2 == 0 ? 1.0 : -1.0;
        });
        check_recurrence<std::complex<float>>(
            random, [&] { return random() % 2 == 0 ? std::complex<float>(0, 1) : -1; });
    });
}

TEST_CASE("a lane without a line repeats the calls of another, and mixes no lines") {
    std::size_t mixed = 0;
    const auto join = [&mixed](map f, map g) {
        mixed += f.factor != g.factor || f.term + f.count != g.term ? 1U : 0U;
        return map{f.factor, f.term, f.count + g.count};
    };
    for (const std::uint32_t lines : {9U, 18U}) {
        for (std::uint32_t length = 1; length < 100; ++length) {
            std::vector<map> places;
            for (std::uint32_t index = 0; index < lines * length; ++index)
                places.push_back({index / length, index % length, 1});
            parscan::inclusive_scan_axis(parscan::unseq, places, places, {lines, length}, 1, join);
            REQUIRE(places.back() == map{lines - 1, 0, length});
        }
    }
    REQUIRE(mixed == 0);
}

TEST_CASE("with enough lines, each is the plain loop whatever its coefficients") {
    std::mt19937_64 random(1);
    const shape_type shape{70, 300};
    std::vector<double> a(size_of(shape));
    for (double& factor : a) factor = static_cast<double>(random() % 4000) / 1000 - 2;
    for (const std::size_t axis : {0U, 1U}) {
        std::vector<double> x(shape[1 - axis], 0.1);
        std::vector<double> state = x;
        std::vector<double> wanted(a.size());
        for_each_step(shape, axis, [&](std::size_t line, std::size_t, std::size_t index) {
            const volatile double product = a[index] * x[line];
            wanted[index] = x[line] = product + a[index];
        });
        std::vector<double> out(a.size());
        const strided both(a.data(), shape);
        parscan::linear_recurrence_axis(setup{}.applied_to(parscan::par), both, both,
                                        strided(out.data(), shape), axis, state);
        require_same(out, wanted);
        require_same(state, x);
    }
}

TEST_CASE("the accuracy and the bits of a floating sum hang on neither shape nor workers",
          "[long]") {
    constexpr std::size_t length = 600'000;
    const float tenth = 0.1F;
    for (const shape_type& shape :
         {shape_type{32, length, 2}, {1, length, 3}, {1, length, 20}, {2, length, 1}}) {
        std::vector<float> in(size_of(shape), tenth);
        std::vector<float> first;
        for (const std::size_t workers : {1U, 5U}) {
            std::vector<float> out(in.size());
            const auto policy = setup{.workers = workers}.applied_to(parscan::par);
            parscan::inclusive_scan_axis(policy, strided(in.data(), shape),
                                         strided(out.data(), shape), 1);
            REQUIRE(std::abs(out.back() - 60'000) < 2);
            REQUIRE(std::equal(out.begin(),
                               out.begin() + static_cast<std::ptrdiff_t>((length - 1) * shape[2]),
                               out.begin() + static_cast<std::ptrdiff_t>(shape[2]), std::less<>{}));
            if (first.empty()) first = out;
            REQUIRE((out == first));
        }
    }
}

TEST_CASE("an axis may have more than 2^32 elements", "[long]") {
    const std::array<float, 64> ones{0x1p-20F};
    std::array<float, 64> totals{};
    parscan::reduce_axis(setup{}.applied_to(parscan::par),
                         strided(const_cast<float*>(ones.data()), {(1 << 26) + 64, 64}, {0, 1}),
                         strided(totals.data(), {64}), 0, 0.0F);
    REQUIRE(totals[0] == 64 + 0x1p-14F);
}

TEST_CASE("a reduction along an axis does not overflow by its blocks") {
    constexpr float most = std::numeric_limits<float>::max();
    std::vector<float> in(std::size_t{1000} * 20);
    in[0] = -most;
    in[in.size() - 20] = in[in.size() - 40] = most;
    std::vector<float> totals(20);
    parscan::reduce_axis(setup{}.applied_to(parscan::par), strided(in.data(), {1000, 20}),
                         strided(totals.data(), {20}), 0, 0.0F);
    REQUIRE(totals[0] == most);
}

TEST_CASE("bad arrays are refused, and interleaved ones are not") {
    std::vector<float> data(24, 1);
    float* const p = data.data();
    const auto scan = [](const strided<float>& in, const strided<float>& out, int axis = 0) {
        parscan::inclusive_scan_axis(setup{}.applied_to(parscan::par), in, out, axis);
    };
    const strided square(p, {3, 3});
    require_error_naming<std::invalid_argument>("shape", [&] { scan(square, {p + 9, {3, 4}}); });
    require_error_naming<std::invalid_argument>("axis", [&] { scan(square, square, 2); });
    require_error_naming<std::invalid_argument>("axis", [&] { scan(square.reversed(-1), square); });
    require_error_naming<std::invalid_argument>("zero stride",
                                                [&] { scan(square, {p + 9, {3, 3}, {0, 1}}); });
    require_error_naming<std::invalid_argument>("strides",
                                                [&] { scan(square, {p + 9, {3, 3}, {2, 1}}); });
    require_error_naming<std::invalid_argument>("strides",
                                                [&] { scan(square, {p + 9, {3, 3}, {1}}); });
    require_error_naming<std::invalid_argument>(
        "too large", [&] { scan({p, {3, 3}, {PTRDIFF_MAX / 2, 1}}, square); });
    require_error_naming<std::invalid_argument>("overlaps",
                                                [&] { scan(square, square.reversed(1)); });
    require_error_naming<std::invalid_argument>("overlaps", [&] { scan(square, {p + 8, {3, 3}}); });
    require_error_naming<std::invalid_argument>(
        "overlaps", [&] { scan({p, {3, 3}, {6, 1}}, {p + 4, {3, 3}, {6, 1}}); });
    require_error_naming<std::invalid_argument>("overlaps", [&] {
        parscan::reduce_axis(setup{}.applied_to(parscan::par), square, strided(p + 6, {3}), 0,
                             0.0F);
    });
    REQUIRE(data == std::vector<float>(24, 1));
    scan({p, {2, 2}, {4, 1}}, {p + 2, {2, 2}, {4, 1}});
    scan({p + 8, {3}, {2}}, {p + 9, {3}, {2}});
    data.resize(14);
    REQUIRE(data == std::vector<float>{1, 1, 1, 1, 1, 1, 2, 2, 1, 1, 1, 2, 1, 3});
}
