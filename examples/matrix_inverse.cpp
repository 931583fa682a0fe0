// Exact linear algebra modulo a prime: a product as multiply and reduce, a triangular inverse by
// recursive halves, and Csanky's dense inverse, which takes more work than elimination but has a
// depth of only log^2 n.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

namespace {

using parscan::par;
using row = std::vector<std::uint32_t>;
using matrix = std::vector<row>;

constexpr std::uint32_t prime = 65521; // so that a product fits 32 bits

std::uint32_t negative(std::uint32_t x) { return (prime - x) % prime; }

std::uint32_t reciprocal(std::uint32_t x) {
    std::uint32_t result = 1;
    for (std::uint32_t power = prime - 2; power > 0; power /= 2, x = x * x % prime) {
        if (power % 2 != 0) result = result * x % prime;
    }
    return result;
}

template <class Entry>
matrix make(std::size_t rows, std::size_t columns, Entry entry) {
    matrix result(rows, row(columns));
    const auto indices = std::views::iota(std::size_t{0}, rows);
    parscan::for_each(par.grain(32), indices.begin(), indices.end(), [&](std::size_t i) {
        for (std::size_t j = 0; j < columns; ++j) {
            result[i][j] = static_cast<std::uint32_t>(entry(i, j) % prime);
        }
    });
    return result;
}

matrix multiply(const matrix& a, const matrix& b) {
    const matrix columns =
        make(b[0].size(), b.size(), [&](std::size_t i, std::size_t j) { return b[j][i]; });
    return make(a.size(), columns.size(), [&](std::size_t i, std::size_t j) {
        return parscan::transform_reduce(a[i].begin(), a[i].end(), columns[j].begin(),
                                         std::uint64_t{0});
    });
}

// The inverse of {A 0; C D} is {A' 0; -D' C A' D'}.
matrix invert_lower(const matrix& m) {
    const std::size_t n = m.size();
    const std::size_t half = n / 2;
    if (n == 1) return {{reciprocal(m[0][0])}};
    const matrix a = invert_lower(make(half, half, [&](auto i, auto j) { return m[i][j]; }));
    const matrix d = invert_lower(
        make(n - half, n - half, [&](auto i, auto j) { return m[half + i][half + j]; }));
    const matrix c = multiply(
        multiply(d, make(n - half, half, [&](auto i, auto j) { return m[half + i][j]; })), a);
    return make(n, n, [&](std::size_t i, std::size_t j) {
        if (i < half) return j < half ? a[i][j] : 0;
        return j < half ? negative(c[i - half][j]) : d[i - half][j - half];
    });
}

// Newton's identities give the characteristic polynomial from the traces of the powers, and the
// Cayley-Hamilton theorem gives the inverse from that.
matrix invert(const matrix& m) {
    const std::size_t n = m.size();
    std::vector<matrix> powers(n + 1, m);
    powers[0] = make(n, n, [](auto i, auto j) { return i == j ? 1U : 0U; });
    parscan::ranges::inclusive_scan(par.grain(n / 3 + 1), powers, powers, multiply);

    const matrix traces = make(n, 1, [&](std::size_t k, std::size_t) {
        return parscan::ranges::reduce(
            std::views::iota(std::size_t{0}, n) |
            std::views::transform([&](std::size_t i) { return powers[k + 1][i][i]; }));
    });
    const matrix newton = make(n, n, [&](std::size_t i, std::size_t j) {
        return i == j ? i + 1 : i > j ? traces[i - j - 1][0] : 0;
    });
    const matrix c = multiply(invert_lower(newton), traces); // m^n = c[0] m^(n-1) + ... + c[n-1]
    const std::uint64_t scale = reciprocal(c[n - 1][0]);
    return make(n, n, [&](std::size_t i, std::size_t j) {
        std::uint64_t sum = powers[n - 1][i][j];
        for (std::size_t k = 0; k + 1 < n; ++k)
            sum += std::uint64_t{negative(c[k][0])} * powers[n - 2 - k][i][j];
        return sum % prime * scale;
    });
}

matrix plain_product(const matrix& a, const matrix& b) {
    matrix result(a.size(), row(b[0].size()));
    for (std::size_t i = 0; i < a.size(); ++i) {
        std::vector<std::uint64_t> sums(b[0].size());
        for (std::size_t k = 0; k < b.size(); ++k) {
            for (std::size_t j = 0; j < sums.size(); ++j)
                sums[j] += std::uint64_t{a[i][k]} * b[k][j];
        }
        for (std::size_t j = 0; j < sums.size(); ++j) {
            result[i][j] = static_cast<std::uint32_t>(sums[j] % prime);
        }
    }
    return result;
}

// Gauss-Jordan elimination in place. These matrices happen to need no exchange of rows.
matrix plain_inverse(matrix m) {
    for (std::size_t pivot = 0; pivot < m.size(); ++pivot) {
        const std::uint32_t scale = reciprocal(std::exchange(m[pivot][pivot], 1));
        for (std::uint32_t& entry : m[pivot]) entry = entry * scale % prime;
        for (std::size_t i = 0; i < m.size(); ++i) {
            if (i == pivot || m[i][pivot] == 0) continue;
            const std::uint32_t factor = negative(std::exchange(m[i][pivot], 0));
            for (std::size_t j = 0; j < m.size(); ++j) {
                m[i][j] = (m[i][j] + factor * m[pivot][j]) % prime;
            }
        }
    }
    return m;
}

} // namespace

int main() {
    const auto entries = random_below<std::uint32_t>(std::size_t{500} * 500, prime - 1);
    const auto entry = [&](std::size_t i, std::size_t j) { return entries[500 * i + j] + 1; };
    const matrix full = make(500, 500, entry);
    const matrix lower =
        make(500, 500, [&](std::size_t i, std::size_t j) { return j <= i ? entry(i, j) : 0; });
    const matrix dense = make(96, 96, entry);
    compare(
        "product, 500 x 500", matrix(), [&](matrix& m) { m = plain_product(full, lower); },
        [&](matrix& m) { m = multiply(full, lower); });
    compare(
        "triangular inverse, 500 x 500", matrix(), [&](matrix& m) { m = plain_inverse(lower); },
        [&](matrix& m) { m = invert_lower(lower); });
    compare(
        "Csanky's inverse, 96 x 96", matrix(), [&](matrix& m) { m = plain_inverse(dense); },
        [&](matrix& m) { m = invert(dense); });
}
