#pragma once

// The operators of the summary. Their data keeps floating results exact.

#include "support/user_operator.hpp"

#include <algorithm>
#include <cstdint>

using word = std::uint32_t;
inline constexpr word prime = 998'244'353;

template <class T>
struct affine {
    T factor, term;
    bool operator==(const affine&) const = default;
};

struct best_sums {
    int sum, prefix, suffix, best;
    bool operator==(const best_sums&) const = default;
};

template <class T>
auto affine_maps() {
    return contest(
        "affine maps of " + type_name<T>(), affine<T>{1, 0},
        [](int n) { return affine<T>{n % 2 == 0 ? T{1} : T{-1}, static_cast<T>(n % 3)}; },
        [](affine<T> f, affine<T> g) {
            return affine<T>{f.factor * g.factor, f.term * g.factor + g.term};
        });
}

inline auto float_sums() {
    return contest(
        "float a + b", 0.0F, [](int n) { return static_cast<float>(n % 3 - 1); },
        [](float a, float b) { return a + b; });
}

inline auto modular_sums() {
    return contest(
        "sum modulo a prime", word{0}, [](int n) { return static_cast<word>(n); },
        [](word a, word b) { return (a + b) % prime; });
}

inline auto best_subarrays() {
    return contest(
        "best subarray", best_sums{},
        [](int n) {
            const int x = n % 3 - 1;
            const int most = std::max(x, 0);
            return best_sums{x, most, most, most};
        },
        [](best_sums a, best_sums b) {
            const int apart = std::max(a.best, b.best);
            return best_sums{a.sum + b.sum, std::max(a.prefix, a.sum + b.prefix),
                             std::max(b.suffix, a.suffix + b.sum),
                             std::max(apart, a.suffix + b.prefix)};
        });
}
