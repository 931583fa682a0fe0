// A selective state-space layer, h[t] = a[t] * h[t - 1] + b[t] in each channel, with the gradients
// of a loss. The backward pass is the same recurrence with time reversed. Discounted returns are
// another such recurrence.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

using parscan::par;
using values = std::vector<float>;

// Arrays are {steps, channels}.
constexpr std::size_t steps = 2000;
constexpr std::size_t channels = 256;
constexpr std::size_t size = steps * channels;

// The steps from `first` on.
template <class T>
parscan::strided<T> rows(T* data, std::size_t first = 0, std::size_t count = steps) {
    return {data + first * channels, {count, channels}};
}

values fractions(std::uint64_t seed) {
    values all = random_below<float>(size, 1000, seed);
    for (float& value : all) value /= 1000;
    return all;
}

bool close(const values& got, const values& expected) {
    return std::ranges::equal(got, expected, [](float x, float y) {
        return std::abs(x - y) <= 1e-5F * (1 + std::abs(y));
    });
}

void forward(const values& a, const values& b, values& h) {
    values state(channels, 0);
    parscan::linear_recurrence_axis(par, rows(a.data()), rows(b.data()), rows(h.data()), 0, state);
}

// The loss is the sum of w * h. Its gradient by b is g[t] = a[t + 1] * g[t + 1] + w[t], and that
// by a is g[t] * h[t - 1].
void backward(const values& a, const values& w, values& g) {
    values state(w.end() - channels, w.end());
    std::ranges::copy(state, g.end() - channels);
    parscan::linear_recurrence_axis(par, rows(a.data(), 1, steps - 1).reversed(0),
                                    rows(w.data(), 0, steps - 1).reversed(0),
                                    rows(g.data(), 0, steps - 1).reversed(0), 0, state);
}

bool layer() {
    values a = fractions(1);
    values b = fractions(2);
    const values w = fractions(3);
    const auto plain_forward = [&](values& h) {
        std::copy_n(b.begin(), channels, h.begin());
        for (std::size_t at = channels; at < size; ++at) h[at] = a[at] * h[at - channels] + b[at];
    };
    const auto plain_backward = [&](values& g) {
        std::copy(w.end() - channels, w.end(), g.end() - channels);
        for (std::size_t at = size - channels; at-- > 0;)
            g[at] = a[at + channels] * g[at + channels] + w[at];
    };
    const values h = compare(
        "state-space layer, forward", values(size), plain_forward,
        [&](values& out) { forward(a, b, out); }, close);
    const values g = compare(
        "state-space layer, backward", values(size), plain_backward,
        [&](values& out) { backward(a, w, out); }, close);

    const auto finite_difference = [&](float& parameter) {
        constexpr float nudge = 0.01F;
        const float kept = parameter;
        values nudged(size);
        parameter += nudge;
        forward(a, b, nudged);
        parameter = kept;
        double change = 0;
        for (std::size_t at = 0; at < size; ++at) change += double{w[at]} * (nudged[at] - h[at]);
        return change / nudge;
    };
    double error = 0;
    for (const std::size_t at : {channels, size / 3, size / 2 + 7, size - 1}) {
        error = std::max({error, std::abs(finite_difference(b[at]) - g[at]),
                          std::abs(finite_difference(a[at]) - g[at] * h[at - channels])});
    }
    std::printf("the gradients are within %.1e of finite differences\n", error);
    return error < 1e-3;
}

// Each channel is an environment. A discount of zero ends an episode.
void discounted_returns() {
    const values rewards = fractions(4);
    values discounts = fractions(5);
    for (float& discount : discounts) discount = discount < 0.01F ? 0 : 0.99F;
    const auto plain = [&](values& returns) {
        std::copy(rewards.end() - channels, rewards.end(), returns.end() - channels);
        for (std::size_t at = size - channels; at-- > 0;)
            returns[at] = discounts[at] * returns[at + channels] + rewards[at];
    };
    const auto scanned = [&](values& returns) {
        values later(channels, 0);
        parscan::linear_recurrence_axis(par, rows<const float>(discounts.data()).reversed(0),
                                        rows(rewards.data()).reversed(0),
                                        rows(returns.data()).reversed(0), 0, later);
    };
    compare("discounted returns", values(size), plain, scanned, close);
}

} // namespace

int main() {
    discounted_returns();
    return layer() ? EXIT_SUCCESS : EXIT_FAILURE;
}
