// Linear recurrences, alone and along an axis.

#include "support/data.hpp"
#include "support/lines.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <string>
#include <vector>

namespace {

using parscan::par;

const char* const group = "recurrences";

// `factor` turns a number from -1 to 1 into a coefficient. `ours(a, b, out)` starts from zero.
template <class T, class Factor, class Ours>
void recurrence(race cell, line_shape shape, Factor factor, Ours ours) {
    if (!cell.wanted()) return;
    std::vector<T> a;
    a.reserve(cell.size);
    for (const float number : random_numbers<float>(cell.size, -1000, 1000))
        a.push_back(factor(number / 1000));
    const std::vector<float> terms = random_numbers<float>(cell.size);
    const std::vector<T> b(terms.begin(), terms.end());
    std::vector<T> out(cell.size);
    const auto first = [from = b.data()](std::size_t index) { return from[index]; };
    const auto next = [first, by = a.data()](T x, std::size_t index) {
        return by[index] * x + first(index);
    };
    run_lines(shape, out.data(), first, next);
    const std::vector<T> wanted = out;
    double largest = 0;
    for (const T& x : wanted) largest = std::max<double>(largest, std::abs(x));
    add_line_peers(cell, shape, out.data(), first, next);
    add_limits(cell, 3 * cell.size * sizeof(T));
    cell.add(role::ours, "par", [&] { ours(a, b, out); });
    cell.run([&] { std::ranges::fill(out, T(7777)); },
             [&] {
                 return std::ranges::equal(
                     out, wanted, [&](T x, T y) { return std::abs(x - y) < 1e-4 * largest; });
             });
}

template <class T, class Factor>
void one_line(const std::string& name, std::size_t size, double goal, Factor factor) {
    recurrence<T>({group, name, size, goal}, {1, size, 1}, factor, [](auto& a, auto& b, auto& out) {
        parscan::linear_recurrence(par, a, b, out, 0);
    });
}

template <class T>
void many_lines(const std::string& name, line_shape shape, double goal) {
    std::vector<T> state(shape.outer * shape.inner);
    recurrence<T>(
        {group, name + ' ' + type_name<T>(), shape.size(), goal}, shape, [](float x) { return x; },
        [&](auto& a, auto& b, auto& out) {
            const auto array = [&](auto& all) {
                return parscan::strided(all.data(), {shape.outer, shape.length, shape.inner});
            };
            std::ranges::fill(state, 0);
            parscan::linear_recurrence_axis(par, array(a), array(b), array(out), 1, state);
        });
}

const suite recurrence_races(53, [] {
    for (const std::size_t size : {in_cache, from_memory}) {
        const auto same = [](float x) { return x; };
        const double goal = goal_at(size, 3, 2.5);
        one_line<float>("one line float", size, 4, same);
        one_line<double>("one line double", size, 4, same);
        one_line<double>("coefficients of 1 +- 0.0005", size, goal,
                         [](float x) { return 1 + 0.0005 * x; });
        one_line<std::complex<float>>("complex float", size, goal,
                                      [](float x) { return std::polar(0.99F, x); });
        one_line<std::complex<double>>("complex double", size / 2, goal,
                                       [](double x) { return std::polar(0.99, x); });
        for (const std::size_t lines : {24U, 500U}) {
            const std::string count = std::to_string(lines) + " lines,";
            many_lines<float>("time last, " + count, {lines, size / lines, 1}, goal_at(size, 4, 3));
            many_lines<float>("time first, " + count, {1, size / lines, lines},
                              goal_at(size, 1.5, 1.2));
        }
        many_lines<float>("time last, 1024 steps,", {size / 1024, 1024, 1}, goal_at(size, 4, 3));
        many_lines<double>("time last, 500 lines,", {500, size / 500, 1}, goal_at(size, 4, 3));
        many_lines<double>("time first, 500 lines,", {1, size / 500, 500}, goal_at(size, 1.5, 1.2));
    }
});

} // namespace
