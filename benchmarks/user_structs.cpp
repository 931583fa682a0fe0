// More of a user's own lambdas on small structs, and more calls with them.

#include "support/common_operators.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace {

struct best_place {
    double value;
    int index;
    bool operator==(const best_place&) const = default;
};

struct quaternion {
    float w, x, y, z;
    bool operator==(const quaternion&) const = default;
};

struct bounds {
    float least, most;
    bool operator==(const bounds&) const = default;
};

struct flagged {
    bool starts;
    int sum;
    bool operator==(const flagged&) const = default;
};

const suite user_structs(42, [] {
    affine_maps<float>().reductions();
    affine_maps<float>().by_key_and_segment();
    affine_maps<double>().scans();
    affine_maps<double>().reductions();
    best_subarrays().reductions();
    best_subarrays().by_key_and_segment();
    using three = std::array<word, 3>;
    scan_and_reduce(
        "three uint32 sums", three{}, [](int n) { return three{static_cast<word>(n), 1, 2}; },
        [](three a, three b) { return three{a[0] + b[0], a[1] + b[1], a[2] + b[2]}; });
    scan_and_reduce(
        "arg-max of double", best_place{-1, 0},
        [](int n) { return best_place{static_cast<double>(n), n % 7}; },
        [](best_place a, best_place b) { return b.value > a.value ? b : a; });
    scan_and_reduce(
        "quaternions", quaternion{1, 0, 0, 0},
        [](int n) { return n % 2 == 0 ? quaternion{0, 1, 0, 0} : quaternion{0, 0, 1, 0}; },
        [](quaternion a, quaternion b) {
            return quaternion{a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
                              a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                              a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                              a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
        });
    using hash = std::pair<std::uint64_t, std::uint64_t>;
    scan_and_reduce(
        "polynomial hash", hash{0, 1}, [](int n) { return hash{n, 131}; },
        [](hash a, hash b) { return hash{a.first * b.second + b.first, a.second * b.second}; });
    scan_and_reduce(
        "least and greatest", bounds{999, 0}, [](int n) { return bounds{float(n), float(n)}; },
        [](bounds a, bounds b) {
            return bounds{std::min(a.least, b.least), std::max(a.most, b.most)};
        });
    scan_and_reduce(
        "sum between flags", flagged{}, [](int n) { return flagged{n % 9 == 0, n}; },
        [](flagged a, flagged b) {
            return flagged{a.starts || b.starts, b.starts ? b.sum : a.sum + b.sum};
        });
    using brackets = std::pair<int, int>; // those closed and those opened without a match
    scan_and_reduce(
        "bracket matching", brackets{}, [](int n) { return brackets{n % 2, 1 - n % 2}; },
        [](brackets a, brackets b) {
            const int matched = std::min(a.second, b.first);
            return brackets{a.first + b.first - matched, a.second + b.second - matched};
        });
});

} // namespace
