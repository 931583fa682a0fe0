// A user's own lambdas on numbers and small structs. The data keeps floating results exact.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

namespace {

using parscan::par;
using word = std::uint32_t;

template <class T>
struct affine {
    T factor, term;
    bool operator==(const affine&) const = default;
};

struct best_sums {
    int sum, prefix, suffix, best;
    bool operator==(const best_sums&) const = default;
};

struct best_place {
    double value;
    int index;
    bool operator==(const best_place&) const = default;
};

struct quaternion {
    float w, x, y, z;
    bool operator==(const quaternion&) const = default;
};

constexpr std::array<std::size_t, 3> byte_counts{about(16), about(20), about(27)};

template <class T, class Op>
[[gnu::noinline]] T fold(const T* first, const T* last, T start, Op op) {
    return std::accumulate(first, last, start, op);
}

template <class T, class Op>
[[gnu::noinline]] void scan_runs(const int* keys, const T* in, T* out, std::size_t size, Op op) {
    T running = out[0] = in[0];
    for (std::size_t index = 1; index < size; ++index)
        out[index] = running = keys[index] == keys[index - 1] ? op(running, in[index]) : in[index];
}

// `make` turns a number from 0 to 999 into an element.
template <class T, class Make, class Op>
class contest {
public:
    contest(std::string name, T identity, Make make, Op op)
        : name_(std::move(name)), identity_(identity), make_(make), op_(op) {}

    const contest& scan_and_reduce() const { // NOLINT(*-nodiscard)
        for (const std::size_t bytes : byte_counts) {
            const double goal = bytes == byte_counts.back() ? 1.5 : 2.5;
            if (race cell(where("user scans", bytes), name_, bytes / sizeof(T), goal);
                cell.wanted())
                scan(cell);
            if (race cell(where("user reductions", bytes), name_, bytes / sizeof(T), goal);
                cell.wanted())
                reduce(cell);
        }
        return *this;
    }

    void by_key() const {
        for (const std::size_t bytes : {byte_counts[1], byte_counts[2]}) {
            for (const int length : {8, 2000}) {
                race cell(where("user scans by key", bytes),
                          name_ + ", runs of " + std::to_string(length), bytes / sizeof(T),
                          bytes == byte_counts.back() ? 1.3 : 2);
                if (cell.wanted()) scan_by_key(cell, length);
            }
        }
    }

private:
    static std::string where(const char* work, std::size_t bytes) {
        return work + std::string(bytes == byte_counts.back() ? " from memory" : " in cache");
    }

    [[nodiscard]] std::vector<T> elements(std::size_t size) const {
        std::vector<T> in;
        for (const int number : random_numbers<int>(size, 0, 999)) in.push_back(make_(number));
        return in;
    }

    void scan(race& cell) const {
        const std::vector<T> in = elements(cell.size);
        std::vector<T> out(cell.size);
        std::vector<T> wanted(cell.size);
        std::partial_sum(in.begin(), in.end(), wanted.begin(), op_);
        add_inclusive_peers(cell, in.data(), out.data(), op_, identity_);
        cell.add(role::ours, "par", [&] { parscan::ranges::inclusive_scan(par, in, out, op_); });
        cell.add(role::ours, "unseq",
                 [&] { parscan::ranges::inclusive_scan(parscan::unseq, in, out, op_); });
        add_limits(cell, 2 * cell.size * sizeof(T));
        run_for(cell, out, wanted, T{});
    }

    // The standard's parallel reduce may swap operands, so it is no peer here.
    void reduce(race& cell) const {
        const std::vector<T> in = elements(cell.size);
        std::vector<T> out(1);
        const auto some = [&](const tbb::blocked_range<const T*>& range, T start) {
            return fold(range.begin(), range.end(), start, op_);
        };
        const tbb::blocked_range<const T*> all(in.data(), in.data() + in.size());
        cell.add(role::baseline, "std::accumulate", [&] { out[0] = some(all, identity_); });
        cell.add(role::peer, "tbb::parallel_reduce",
                 [&] { out[0] = tbb::parallel_reduce(all, identity_, some, op_); });
        cell.add(role::ours, "par",
                 [&] { out[0] = parscan::ranges::reduce(par, in, identity_, op_); });
        run_for(cell, out, {some(all, identity_)}, T{});
    }

    void scan_by_key(race& cell, int length) const {
        const std::vector<T> in = elements(cell.size);
        std::vector<int> keys = random_numbers<int>(cell.size, 1, length);
        std::transform_inclusive_scan(keys.begin(), keys.end(), keys.begin(), std::plus<>{},
                                      [](int number) { return number == 1 ? 1 : 0; });
        std::vector<T> out(cell.size);
        const auto loop = [&] { scan_runs(keys.data(), in.data(), out.data(), in.size(), op_); };
        loop();
        cell.add(role::baseline, "plain loop", loop);
        add_thrust_peer(cell, [&](auto how) {
            inclusive_scan_by_key(how, keys.begin(), keys.end(), in.begin(), out.begin(),
                                  std::equal_to<>{}, op_);
        });
        cell.add(role::ours, "par", [&] {
            parscan::ranges::inclusive_scan_by_key(par, keys, in, out, std::equal_to<>{}, op_);
        });
        run_for(cell, out, std::vector(out), T{});
    }

    std::string name_;
    T identity_;
    Make make_;
    Op op_;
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

void numbers() {
    constexpr word prime = 998'244'353;
    const auto positive = [](int n) { return static_cast<word>(n) + 1; };
    contest(
        "float a + b", 0.0F, [](int n) { return static_cast<float>(n % 3 - 1); },
        [](float a, float b) { return a + b; })
        .scan_and_reduce()
        .by_key();
    contest(
        "int std::max", 0, [](int n) { return n; }, [](int a, int b) { return std::max(a, b); })
        .scan_and_reduce();
    contest("sum modulo a prime", word{0}, positive, [](word a, word b) {
        return (a + b) % prime;
    }).scan_and_reduce();
    contest("product modulo a prime", word{1}, positive, [](word a, word b) {
        return static_cast<word>(std::uint64_t{a} * b % prime);
    }).scan_and_reduce();
    using complex = std::complex<double>;
    contest(
        "complex product", complex(1),
        [](int n) { return n % 2 == 0 ? complex(0, 1) : complex(-1); }, std::multiplies<>{})
        .scan_and_reduce();
}

void structs() {
    affine_maps<float>().scan_and_reduce().by_key();
    affine_maps<double>().scan_and_reduce();
    using three = std::array<word, 3>;
    contest(
        "three uint32 sums", three{}, [](int n) { return three{static_cast<word>(n), 1, 2}; },
        [](three a, three b) { return three{a[0] + b[0], a[1] + b[1], a[2] + b[2]}; })
        .scan_and_reduce();
    contest(
        "best subarray", best_sums{},
        [](int n) {
            const int x = n % 3 - 1;
            const int most = std::max(x, 0);
            return best_sums{x, most, most, most};
        },
        [](best_sums a, best_sums b) {
            return best_sums{a.sum + b.sum, std::max(a.prefix, a.sum + b.prefix),
                             std::max(b.suffix, a.suffix + b.sum),
                             std::max(std::max(a.best, b.best), a.suffix + b.prefix)};
        })
        .scan_and_reduce()
        .by_key();
    contest(
        "arg-max of double", best_place{-1, 0},
        [](int n) { return best_place{static_cast<double>(n), n % 7}; },
        [](best_place a, best_place b) { return b.value > a.value ? b : a; })
        .scan_and_reduce();
    contest(
        "quaternions", quaternion{1, 0, 0, 0},
        [](int n) { return n % 2 == 0 ? quaternion{0, 1, 0, 0} : quaternion{0, 0, 1, 0}; },
        [](quaternion a, quaternion b) {
            return quaternion{a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
                              a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                              a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                              a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
        })
        .scan_and_reduce();
    using hash = std::pair<std::uint64_t, std::uint64_t>;
    contest(
        "polynomial hash", hash{0, 1}, [](int n) { return hash{n, 131}; },
        [](hash a, hash b) { return hash{a.first * b.second + b.first, a.second * b.second}; })
        .scan_and_reduce();
}

const suite user_operators(40, false, [] {
    numbers();
    structs();
});

} // namespace
