// The standard scans beyond the plain sum.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <ranges>
#include <string>
#include <vector>

namespace {

using parscan::par;

const char* const group = "standard calls";

template <class T, class Op>
void other_operator(const std::string& name, std::size_t size, Op op, T identity) {
    race cell(group, name + ' ' + type_name<T>(), size, goal_at(size, 2, 1.2));
    if (!cell.wanted()) return;
    constexpr bool floating_product =
        std::floating_point<T> && std::same_as<Op, std::multiplies<T>>;
    std::vector<T> in = floating_product ? random_signs<T>(size) : random_numbers<T>(size, 0, 99);
    std::vector<T> out(size);
    std::vector<T> wanted(size);
    std::partial_sum(in.begin(), in.end(), wanted.begin(), op);
    if constexpr (std::same_as<Op, parscan::maximum>) {
        // The peers need not pay for our care over NaNs and zeros.
        add_inclusive_peers(
            cell, in.data(), out.data(), [](T a, T b) { return a < b ? b : a; }, identity);
    } else {
        add_inclusive_peers(cell, in.data(), out.data(), op, identity);
    }
    add_limits(cell, 2 * size * sizeof(T));
    cell.add(role::ours, "par",
             [&] { parscan::inclusive_scan(par, in.begin(), in.end(), out.begin(), op); });
    run_for(cell, out, wanted);
}

template <class T>
void exclusive(std::size_t size) {
    race cell(group, "exclusive " + type_name<T>(), size, goal_at(size, 2, 1.2));
    if (!cell.wanted()) return;
    const std::vector<T> in = random_numbers<T>(size);
    std::vector<T> out(size);
    std::vector<T> wanted(size);
    std::exclusive_scan(in.begin(), in.end(), wanted.begin(), T{0});
    cell.add(role::baseline, "std",
             [&] { std::exclusive_scan(in.begin(), in.end(), out.begin(), T{0}); });
    add_standard_peers(
        cell, [&](auto how) { std::exclusive_scan(how, in.begin(), in.end(), out.begin(), T{0}); });
    add_thrust_peer(cell, [&](auto how) {
        exclusive_scan(how, in.data(), in.data() + size, out.data(), T{0});
    });
    add_loop_peers<true>(
        cell, [from = in.data()](std::size_t index) { return from[index]; }, out.data(),
        std::plus<T>{}, T{0});
    add_limits(cell, 2 * size * sizeof(T));
    cell.add(role::ours, "par",
             [&] { parscan::exclusive_scan(par, in.begin(), in.end(), out.begin(), T{0}); });
    run_for(cell, out, wanted);
}

void in_place(std::size_t size) {
    race cell(group, "in place uint32", size, goal_at(size, 2, 1.2));
    if (!cell.wanted()) return;
    const std::vector<unsigned> in = random_numbers<unsigned>(size);
    std::vector<unsigned> data = in;
    std::vector<unsigned> wanted(size);
    std::partial_sum(in.begin(), in.end(), wanted.begin());
    add_inclusive_peers(cell, data.data(), data.data());
    cell.add(role::ours, "par",
             [&] { parscan::inclusive_scan(par, data.begin(), data.end(), data.begin()); });
    cell.run([&] { data = in; }, [&] { return data == wanted; });
}

// `ours(in, out)` must make the inclusive sum of transform(in[i]).
template <class In, class T, class Transform, class Ours>
void transformed(const std::string& name, std::size_t size, Transform transform, Ours ours) {
    race cell(group, name, size, goal_at(size, 1.5, 1.2));
    if (!cell.wanted()) return;
    const std::vector<In> in = random_numbers<In>(size);
    std::vector<T> out(size);
    std::vector<T> wanted(size);
    const std::plus<T> plus;
    std::transform_inclusive_scan(in.begin(), in.end(), wanted.begin(), plus, transform);
    cell.add(role::baseline, "std", [&] {
        std::transform_inclusive_scan(in.begin(), in.end(), out.begin(), plus, transform);
    });
    add_standard_peers(cell, [&](auto how) {
        std::transform_inclusive_scan(how, in.begin(), in.end(), out.begin(), plus, transform);
    });
    add_thrust_peer(cell, [&](auto how) {
        transform_inclusive_scan(how, in.data(), in.data() + size, out.data(), transform, plus);
    });
    add_loop_peers<false>(
        cell, [=, from = in.data()](std::size_t index) { return transform(from[index]); },
        out.data(), plus, T{0});
    add_limits(cell, size * (sizeof(In) + sizeof(T)));
    cell.add(role::ours, "par", [&] { ours(in, out); });
    run_for(cell, out, wanted);
}

void transforms(std::size_t size) {
    const auto plain = [](const auto& in, auto& out) {
        parscan::inclusive_scan(par, in.begin(), in.end(), out.begin());
    };
    transformed<int, std::int64_t>(
        "widening int32 to int64", size, [](int x) { return std::int64_t{x}; }, plain);
    transformed<std::uint8_t, unsigned>(
        "widening uint8 to uint32", size, [](std::uint8_t x) { return unsigned{x}; }, plain);
    const auto cube = [](float x) { return x * x * x; };
    transformed<float, float>("transform float", size, cube, [=](const auto& in, auto& out) {
        parscan::transform_inclusive_scan(par, in.begin(), in.end(), out.begin(), std::plus<>{},
                                          cube);
    });
    const auto positive = [](int x) { return int{x > 0}; };
    transformed<int, int>("transform int32", size, positive, [=](const auto& in, auto& out) {
        parscan::transform_inclusive_scan(par, in.begin(), in.end(), out.begin(), std::plus<>{},
                                          positive);
    });
    transformed<int, int>("view of int32", size, positive, [=](const auto& in, auto& out) {
        parscan::ranges::inclusive_scan(par, in | std::views::transform(positive), out);
    });
    transformed<int, int>("view of indices", size, positive, [=](const auto& in, auto& out) {
        const auto read = [=, from = in.data()](std::size_t index) {
            return positive(from[index]);
        };
        parscan::ranges::inclusive_scan(
            par, std::views::iota(std::size_t{0}, size) | std::views::transform(read), out);
    });
}

void exclusive_counts(std::size_t size) {
    race cell(group, "exclusive transform int32", size, goal_at(size, 1.5, 1.2));
    if (!cell.wanted()) return;
    const std::vector<int> in = random_numbers<int>(size);
    std::vector<int> out(size);
    const auto positive = [](int x) { return int{x > 0}; };
    const auto standard = [&](auto... how) {
        std::transform_exclusive_scan(how..., in.begin(), in.end(), out.begin(), 0, std::plus<>{},
                                      positive);
    };
    standard();
    cell.add(role::baseline, "std", standard);
    add_standard_peers(cell, standard);
    add_loop_peers<true>(
        cell, [=, from = in.data()](std::size_t index) { return positive(from[index]); },
        out.data(), std::plus<int>{}, 0);
    cell.add(role::ours, "par", [&] {
        parscan::ranges::transform_exclusive_scan(par, in, out, 0, std::plus<>{}, positive);
    });
    run_for(cell, out, std::vector(out));
}

void backwards(std::size_t size) {
    race cell(group, "reversed int32", size, goal_at(size, 1.5, 1.2));
    if (!cell.wanted()) return;
    const std::vector<int> in = random_numbers<int>(size);
    std::vector<int> out(size);
    std::vector<int> wanted(size);
    std::partial_sum(in.rbegin(), in.rend(), wanted.rbegin());
    cell.add(role::baseline, "std",
             [&] { std::partial_sum(in.rbegin(), in.rend(), out.rbegin()); });
    add_standard_peers(
        cell, [&](auto how) { std::inclusive_scan(how, in.rbegin(), in.rend(), out.rbegin()); });
    add_limits(cell, 2 * size * sizeof(int));
    cell.add(role::ours, "par", [&] {
        parscan::ranges::inclusive_scan(par, in | std::views::reverse, out | std::views::reverse);
    });
    run_for(cell, out, wanted);
}

const suite scan_races(30, [] {
    for (const std::size_t size : {in_cache, from_memory}) {
        exclusive<int>(size);
        exclusive<double>(size);
        in_place(size);
        other_operator("sum", size, std::plus<std::uint8_t>{}, std::uint8_t{0});
        other_operator("sum", size, std::plus<std::uint16_t>{}, std::uint16_t{0});
        other_operator("product", size, std::multiplies<unsigned>{}, 1U);
        other_operator("product", size, std::multiplies<float>{}, 1.0F);
        other_operator("product", size, std::multiplies<double>{}, 1.0);
        other_operator("xor", size, std::bit_xor<std::uint64_t>{}, std::uint64_t{0});
        other_operator("maximum", size, parscan::maximum{}, std::numeric_limits<int>::lowest());
        other_operator("maximum", size, parscan::maximum{}, std::numeric_limits<float>::lowest());
        transforms(size);
        exclusive_counts(size);
        backwards(size);
    }
});

} // namespace
