// The steps that data-parallel programs are made of, besides scans.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <vector>

int main() {
    using parscan::par;
    using floats = std::vector<float>;
    constexpr std::size_t size = 4'000'000;
    const floats x = random_below<float>(size, 100, 1);
    const floats y = random_below<float>(size, 100, 2);
    const auto mask = random_below<std::uint8_t>(size, 2, 3);
    std::vector<unsigned> order(size);
    parscan::argsort(random_below<unsigned>(size, UINT32_MAX), order);

    // out[i] = entry(i), as a plain loop.
    const auto loop = [](auto entry) {
        return [entry](floats& out) {
            for (std::size_t index = 0; index < out.size(); ++index) out[index] = entry(index);
        };
    };

    compare(
        "masked update", y,
        [&](floats& out) {
            for (std::size_t index = 0; index < size; ++index) {
                if (mask[index] != 0) out[index] = -1;
            }
        },
        [&](floats& out) {
            parscan::transform(
                par, out.begin(), out.end(), mask.begin(), out.begin(),
                [](float value, std::uint8_t chosen) { return chosen != 0 ? -1 : value; });
        });

    compare("broadcast (saxpy)", floats(size),
            loop([&](std::size_t index) { return 3 * x[index] + y[index]; }), [&](floats& out) {
                parscan::transform(par, x.begin(), x.end(), y.begin(), out.begin(),
                                   [](float a, float b) { return 3 * a + b; });
            });

    compare("strided copy", floats(size / 4), loop([&](std::size_t index) { return x[4 * index]; }),
            [&](floats& out) {
                const auto every_fourth =
                    std::views::iota(std::size_t{0}, size / 4) |
                    std::views::transform([](std::size_t index) { return 4 * index; });
                parscan::gather(par, every_fourth.begin(), every_fourth.end(), x.begin(),
                                out.begin());
            });

    compare("gather", floats(size), loop([&](std::size_t index) { return x[order[index]]; }),
            [&](floats& out) {
                parscan::gather(par, order.begin(), order.end(), x.begin(), out.begin());
            });

    compare(
        "scatter", floats(size),
        [&](floats& out) {
            for (std::size_t index = 0; index < size; ++index) out[order[index]] = x[index];
        },
        [&](floats& out) {
            parscan::scatter(par, x.begin(), x.end(), order.begin(), out.begin());
        });
}
