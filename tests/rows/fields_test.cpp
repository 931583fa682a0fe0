// Any value that is no more than its bytes comes back whole from a column.

#include "support/catch.hpp"

#include <parscan/parscan.hpp>

#include <array>
#include <chrono>
#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace {

// NOLINTBEGIN(*-c-arrays)
struct padded {
    char a;
    double b;
    short c;
    bool operator==(const padded&) const = default;
};
struct nested {
    bool a;
    padded b;
    float c[2];
    bool d;
    bool operator==(const nested&) const = default;
};
struct flags {
    bool a : 1;
    bool b : 1;
    unsigned c : 5;
    int d;
    bool operator==(const flags&) const = default;
};
struct nothing {
    bool operator==(const nothing&) const = default;
};
struct derived : nothing, padded {
    bool d;
    bool operator==(const derived&) const = default;
};
struct mixed {
    std::pair<bool, float> a;
    std::complex<float> b;
    std::optional<short> c;
    const int* d;
    bool operator==(const mixed&) const = default;
};
struct either {
    union {
        float a;
        int b;
    };
    bool c;
    bool operator==(const either& other) const { return b == other.b && c == other.c; }
};
struct [[gnu::packed]] tight {
    bool a;
    double b;
    bool c;
    bool operator==(const tight&) const = default;
};
struct tree {
    std::vector<tree> children;
};
struct named {
    std::string name;
    int count[2];
};
// NOLINTEND(*-c-arrays)

class hidden {
public:
    hidden(std::uint8_t a, float b) : a_(a), b_(b) {}
    bool operator==(const hidden&) const = default;

private:
    std::uint8_t a_;
    float b_;
};

template <parscan::detail::row_value T>
bool survives(const T& value) {
    parscan::detail::column<T> values{};
    values.set(3, value);
    return values[3] == value;
}

using parscan::detail::may_round;
static_assert(may_round<padded> && may_round<nested> && may_round<hidden> && may_round<mixed> &&
              may_round<tree>);
static_assert(may_round<std::vector<double>> && may_round<std::tuple<int, float>> &&
              may_round<std::complex<float>>);
static_assert(!may_round<named> && !may_round<flags> && !may_round<std::pair<char, long>> &&
              !may_round<std::chrono::seconds>);
static_assert(!parscan::detail::row_value<std::tuple<int&, int>> &&
              !parscan::detail::row_value<named>);

} // namespace

TEST_CASE("values of any layout pass through a column") {
    const padded inner{'x', -2.5, -300};
    const int target = 0;
    CHECK(survives(inner));
    CHECK(survives(nested{true, inner, {1, -2}, true}));
    CHECK(survives(flags{false, true, 21, -7}));
    CHECK(survives(derived{{}, inner, true}));
    CHECK(survives(mixed{{true, 3}, {4, -5}, -6, &target}));
    CHECK(survives(either{{.b = -9}, true}));
    CHECK(survives(tight{true, 0.1, true}));
    CHECK(survives(hidden(200, 0.1F)));
    CHECK(
        survives(std::tuple{true, std::pair{'y', -1L}, nothing{}, std::array<short, 3>{1, -2, 3}}));
    CHECK(survives(std::chrono::duration<float>(1.5F)));
}
