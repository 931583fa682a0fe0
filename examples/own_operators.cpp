// Four loops that look serial, as scans with ordinary lambdas. In each, the transform makes a state
// of one element, the operator combines two states, and only the wanted part is stored.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <tuple>
#include <vector>

namespace {

using parscan::par;
using parscan::ranges::transform_inclusive_scan;

constexpr std::size_t size = 4'000'000;

auto within(double tolerance) {
    return [tolerance](const auto& got, const auto& expected) {
        return std::ranges::equal(got, expected, [=](double x, double y) {
            return std::abs(x - y) <= tolerance * (1 + std::abs(y));
        });
    };
}

// y[i] = b0 x[i] + b1 x[i - 1] + b2 x[i - 2] - a1 y[i - 1] - a2 y[i - 2], a low-pass filter.
void biquad_filter() {
    static constexpr float b0 = 0.000944F;
    static constexpr float b1 = 2 * b0;
    static constexpr float b2 = b0;
    static constexpr float a1 = -1.911197F;
    static constexpr float a2 = 0.914976F;
    const std::vector<float> x = random_below<float>(size + 2, 100);

    // What some samples do to the last two outputs: they are multiplied by a matrix, and (y, z) is
    // added.
    struct effect {
        float m00, m01, m10, m11, y, z;
    };
    const auto then = [](effect f, effect g) {
        // The matrix of a stable filter shrinks to subnormal numbers, which are slow and add
        // nothing.
        const auto flush = [](float m) { return std::abs(m) < 1e-15F ? 0 : m; };
        return effect{flush(g.m00 * f.m00 + g.m01 * f.m10), flush(g.m00 * f.m01 + g.m01 * f.m11),
                      flush(g.m10 * f.m00 + g.m11 * f.m10), flush(g.m10 * f.m01 + g.m11 * f.m11),
                      g.m00 * f.y + g.m01 * f.z + g.y,      g.m10 * f.y + g.m11 * f.z + g.z};
    };
    const auto plain = [&](std::vector<float>& out) {
        float y = 0;
        float z = 0;
        for (std::size_t i = 0; i < size; ++i) {
            const float next = b0 * x[i + 2] + b1 * x[i + 1] + b2 * x[i] - a2 * z - a1 * y;
            z = y;
            out[i] = y = next;
        }
    };
    const auto scanned = [&](std::vector<float>& out) {
        transform_inclusive_scan(
            par, parscan::zip(x | std::views::drop(2), x | std::views::drop(1), x),
            parscan::transform_output(out, [](effect all) { return all.y; }), then,
            [](std::tuple<float, float, float> s) {
                return effect{-a1, -a2, 1, 0, b0 * get<0>(s) + b1 * get<1>(s) + b2 * get<2>(s), 0};
            });
    };
    compare("biquad filter", std::vector<float>(size), plain, scanned, within(2e-3));
}

// Welford's update, and Chan's formula for two sets of samples.
void mean_and_variance() {
    const std::vector<double> x = random_below<double>(size, 1000);
    struct moments {
        double count, mean, squares;
    };
    const auto merge = [](moments a, moments b) {
        const double count = a.count + b.count;
        const double gap = b.mean - a.mean;
        const double shift = gap * (b.count / count);
        return moments{count, a.mean + shift, a.squares + b.squares + gap * shift * a.count};
    };
    const auto plain = [&](std::vector<double>& out) {
        moments now{0, 0, 0};
        for (std::size_t i = 0; i < size; ++i) {
            const double gap = x[i] - now.mean;
            now.count += 1;
            now.mean += gap / now.count;
            now.squares += gap * (x[i] - now.mean);
            out[i] = now.mean;
            out[size + i] = now.squares / now.count;
        }
    };
    const auto scanned = [&](std::vector<double>& out) {
        const auto shown = [](moments m) { return std::tuple{m.mean, m.squares / m.count}; };
        transform_inclusive_scan(
            par, x,
            parscan::transform_output(parscan::zip(out, out | std::views::drop(size)), shown),
            merge, [](double value) { return moments{1, value, 0}; });
    };
    compare("running mean and variance", std::vector<double>(2 * size), plain, scanned,
            within(1e-9));
}

// A sum that keeps what each addition rounds away, by Knuth's two-sum.
void compensated_sum() {
    std::vector<double> x = random_below<double>(size, 1000);
    for (std::size_t i = 0; i < size; ++i) x[i] += i % 4 == 0 ? 0x1p60 : i % 4 == 2 ? -0x1p60 : 0;
    struct sum {
        double rounded, lost;
    };
    const auto add = [](sum a, sum b) {
        const double total = a.rounded + b.rounded;
        const double from_b = total - a.rounded;
        return sum{total,
                   a.lost + b.lost + ((a.rounded - (total - from_b)) + (b.rounded - from_b))};
    };
    const auto value_of = [](sum s) { return s.rounded + s.lost; };
    const auto plain = [&](std::vector<double>& out) {
        sum running{0, 0};
        for (std::size_t i = 0; i < size; ++i) out[i] = value_of(running = add(running, {x[i], 0}));
    };
    const auto scanned = [&](std::vector<double>& out) {
        transform_inclusive_scan(par, x, parscan::transform_output(out, value_of), add,
                                 [](double value) { return sum{value, 0}; });
    };
    compare("compensated sum", std::vector<double>(size), plain, scanned);
}

// Which bytes of a text are inside quotes, where a backslash escapes the byte after it.
void lexer() {
    std::vector<char> text = random_below<char>(4 * size, 26);
    for (char& byte : text)
        byte = byte == 0 ? '"' : byte == 1 ? '\\' : static_cast<char>('a' + byte);

    // What some bytes do: bit 0 says whether they toggle the quoting, and bit 1 whether they leave
    // an escape open. Both depend on whether the first of them is escaped.
    struct effect {
        std::uint8_t if_plain, if_escaped;
    };
    const auto then = [](effect f, effect g) {
        const auto after = [g](std::uint8_t state) {
            return static_cast<std::uint8_t>((state & 1) ^
                                             ((state & 2) != 0 ? g.if_escaped : g.if_plain));
        };
        return effect{after(f.if_plain), after(f.if_escaped)};
    };
    const auto plain = [&](std::vector<char>& quoted) {
        const char* const in = text.data();
        char* const out = quoted.data();
        bool inside = false;
        bool escaped = false;
        for (std::size_t i = 0; i < 4 * size; ++i) {
            inside = inside != (in[i] == '"' && !escaped);
            escaped = in[i] == '\\' && !escaped;
            out[i] = inside ? 1 : 0;
        }
    };
    const auto scanned = [&](std::vector<char>& quoted) {
        transform_inclusive_scan(
            par, text,
            parscan::transform_output(
                quoted, [](effect all) { return static_cast<char>(all.if_plain & 1); }),
            then, [](char byte) {
                return effect{static_cast<std::uint8_t>(byte == '"' ? 1 : byte == '\\' ? 2 : 0), 0};
            });
    };
    compare("bytes inside quotes", std::vector<char>(text.size()), plain, scanned);
}

} // namespace

int main() {
    biquad_filter();
    mean_and_variance();
    compensated_sum();
    lexer();
}
