// The library's operators that run in rows, and the searches for an extreme.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <numeric>
#include <ranges>
#include <vector>

namespace {

using parscan::par;

const char* const group = "operators";

template <class T>
void log_sum_exp(std::size_t size, double goal) {
    race cell(group, "log_add_exp " + type_name<T>(), size, goal);
    if (!cell.wanted()) return;
    const std::vector<T> in = random_numbers<T>(size, -9, 9);
    std::vector<T> out(size);
    cell.add(role::baseline, "loop on libm", [&] {
        std::partial_sum(in.begin(), in.end(), out.begin(), [](T a, T b) {
            return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
        });
    });
    cell.add(role::ours, "par",
             [&] { parscan::ranges::inclusive_scan(par, in, out, parscan::log_add_exp{}); });
    // A float left fold stops growing on long input, so an early sum is checked.
    const double early = std::log(std::transform_reduce(
        in.begin(), in.begin() + 9999, 0.0, std::plus<>{}, [](double x) { return std::exp(x); }));
    cell.run([&] { out[9998] = 0; }, [&] { return std::abs(out[9998] - early) < 1e-2; });
}

void running_best(std::size_t size) {
    race cell(group, "arg_maximum into two arrays", size, goal_at(size, 2, 1.3));
    if (!cell.wanted()) return;
    const std::vector<float> in = random_numbers<float>(size, 0, 1'000'000);
    std::vector<float> best(size);
    std::vector<int> places(size);
    const auto loop = [from = in.data(), values = best.data(), indices = places.data(), size] {
        float value = from[0];
        int place = 0;
        for (std::size_t index = 0; index < size; ++index) {
            if (from[index] > value) {
                value = from[index];
                place = static_cast<int>(index);
            }
            values[index] = value;
            indices[index] = place;
        }
    };
    loop();
    cell.add(role::baseline, "plain loop", loop);
    cell.add(role::ours, "par", [&] {
        parscan::ranges::inclusive_scan(par, parscan::zip(in, std::views::iota(0)),
                                        parscan::zip(best, places), parscan::arg_maximum{});
    });
    run_for(cell, places, std::vector(places));
}

template <class Op>
void with_gaps(const char* name, std::size_t size, Op op) {
    race cell(group, name, size, goal_at(size, 2, 1.3));
    if (!cell.wanted()) return;
    std::vector<float> in = random_numbers<float>(size, -5, 5);
    constexpr float gap = std::numeric_limits<float>::quiet_NaN();
    std::replace(in.begin() + 1, in.end(), 0.0F, gap);
    std::vector<float> out(size);
    const auto plain = [op](float a, float b) {
        return std::isnan(a) ? b : std::isnan(b) ? a : op(a, b);
    };
    std::partial_sum(in.begin(), in.end(), out.begin(), plain);
    add_inclusive_peers(cell, in.data(), out.data(), plain, gap);
    cell.add(role::ours, "par",
             [&] { parscan::ranges::inclusive_scan(par, in, out, parscan::skip_nan(op)); });
    run_for(cell, out, std::vector(out));
}

// `standard` takes an optional policy first.
template <class T, class Standard, class Ours>
void extreme(const char* name, std::size_t size, Standard standard, Ours ours) {
    race cell(group, name + (' ' + type_name<T>()), size, goal_at(size, 3, 1.2));
    if (!cell.wanted()) return;
    const std::vector<T> in = random_numbers<T>(size, 0, 1'000'000);
    std::vector found{standard(in.begin(), in.end())};
    cell.add(role::baseline, "standard", [&] { found[0] = standard(in.begin(), in.end()); });
    add_standard_peers(cell, [&](auto how) { found[0] = standard(how, in.begin(), in.end()); });
    cell.add(role::ours, "par", [&] { found[0] = ours(par, in.begin(), in.end()); });
    run_for(cell, found, std::vector(found), {});
}

struct reading {
    int sensor;
    float value;
};

// Calls that look at one member of each struct.
void on_members(std::size_t size) {
    race least(group, "min_element by a member", size, goal_at(size, 3, 1.2));
    race counted(group, "count_if of a member", size, goal_at(size, 3, 1.2));
    if (!least.wanted() && !counted.wanted()) return;
    std::vector<reading> in;
    for (const int number : random_numbers<int>(size, 0, 1'000'000))
        in.push_back({number % 7, float(number)});
    const auto compare = [](race& cell, auto standard, auto ours) {
        if (!cell.wanted()) return;
        std::vector found{standard()};
        cell.add(role::baseline, "standard", [&] { found[0] = standard(); });
        add_standard_peers(cell, [&](auto how) { found[0] = standard(how); });
        cell.add(role::ours, "par", [&] { found[0] = ours(); });
        run_for(cell, found, std::vector(found), {});
    };
    const auto less = [](const reading& a, const reading& b) { return a.value < b.value; };
    compare(
        least, [&](auto... how) { return std::min_element(how..., in.begin(), in.end(), less); },
        [&] { return parscan::ranges::min_element(par, in, {}, &reading::value); });
    const auto third = [](const reading& one) { return one.sensor == 3; };
    compare(
        counted, [&](auto... how) { return std::count_if(how..., in.begin(), in.end(), third); },
        [&] { return parscan::ranges::count_if(par, in, third); });
}

const suite operators(44, [] {
    for (const std::size_t size : {in_cache, from_memory}) {
        log_sum_exp<float>(size, 15);
        log_sum_exp<double>(size, 8);
        running_best(size);
        on_members(size);
        with_gaps("skip_nan(last)", size, parscan::last{});
        with_gaps("skip_nan(plus)", size, std::plus<>{});
    }
    for (const std::size_t size : {about(10), in_cache, from_memory}) {
        extreme<float>(
            "min_element", size, [](auto... all) { return std::min_element(all...); },
            parscan::min_element);
        extreme<double>(
            "max_element", size, [](auto... all) { return std::max_element(all...); },
            parscan::max_element);
        extreme<int>(
            "minmax_element", size, [](auto... all) { return std::minmax_element(all...); },
            parscan::minmax_element);
    }
});

} // namespace
