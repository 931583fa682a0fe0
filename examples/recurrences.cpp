// Two recurrences: Fibonacci numbers by a scan of matrices, and an exponential moving average.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

namespace {

// Modulo 2^64.
struct matrix {
    std::uint64_t a, b, c, d;

    friend bool operator==(const matrix&, const matrix&) = default;
    friend matrix operator*(const matrix& x, const matrix& y) {
        return {x.a * y.a + x.b * y.c, x.a * y.b + x.b * y.d, x.c * y.a + x.d * y.c,
                x.c * y.b + x.d * y.d};
    }
};

// The n-th power of {1, 1, 1, 0} is {F(n + 1), F(n), F(n), F(n - 1)}.
void fibonacci(std::size_t size) {
    const auto plain = [](std::vector<matrix>& powers) {
        std::uint64_t before = 0;
        std::uint64_t now = 1;
        for (matrix& power : powers) {
            power = {now + before, now, now, before};
            before = std::exchange(now, now + before);
        }
    };
    compare("Fibonacci numbers", std::vector<matrix>(size), plain,
            [&](std::vector<matrix>& powers) {
                const auto steps =
                    std::views::iota(std::size_t{0}, size) |
                    std::views::transform([](std::size_t) { return matrix{1, 1, 1, 0}; });
                parscan::ranges::inclusive_scan(parscan::par, steps, powers, std::multiplies<>{});
            });
}

void moving_average(std::size_t size) {
    constexpr float weight = 0.05F;
    const std::vector<float> samples = random_below<float>(size, 100);
    const auto plain = [&](std::vector<float>& averages) {
        float average = samples[0];
        for (std::size_t index = 0; index < size; ++index) {
            averages[index] = average = (1 - weight) * average + weight * samples[index];
        }
    };
    const auto scanned = [&](std::vector<float>& averages) {
        const auto weighted =
            samples | std::views::transform([](float sample) { return weight * sample; });
        parscan::linear_recurrence(parscan::par, 1 - weight, weighted, averages, samples[0]);
    };
    compare("moving average", std::vector<float>(size), plain, scanned,
            [](const auto& got, const auto& expected) {
                return std::ranges::equal(got, expected,
                                          [](float x, float y) { return std::abs(x - y) < 1e-3F; });
            });
}

} // namespace

int main() {
    fibonacci(2'000'000);
    moving_average(10'000'000);
}
