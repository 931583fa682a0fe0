// Expensive operators on large values.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

namespace {

struct matrix {
    std::array<std::uint32_t, 16> cells{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

    friend bool operator==(const matrix&, const matrix&) = default;
};

template <class T, class Make, class Op>
void user_operator(const char* name, std::size_t size, Make make, Op op) {
    race cell("large values", name, size, 0.95);
    if (!cell.wanted()) return;
    std::vector<T> in;
    for (const int number : random_numbers<int>(size, 0, 99)) in.push_back(make(number));
    std::vector<T> out(size);
    std::vector<T> wanted(size);
    std::partial_sum(in.begin(), in.end(), wanted.begin(), op);
    add_inclusive_peers(cell, in.data(), out.data(), op);
    cell.add(role::ours, "par",
             [&] { parscan::inclusive_scan(parscan::par, in.begin(), in.end(), out.begin(), op); });
    run_for(cell, out, wanted, T{});
}

const suite large_values(43, [] {
    for (const int power : {9, 13, 20}) {
        const auto shear = [](int number) {
            matrix one;
            one.cells[number % 2 == 0 ? 3 : 13] = static_cast<std::uint32_t>(number);
            return one;
        };
        user_operator<matrix>(
            "4x4 matrix", about(power), shear, [](const matrix& a, const matrix& b) {
                matrix product{{}};
                for (std::size_t row = 0; row < 16; row += 4) {
                    for (std::size_t inner = 0; inner < 4; ++inner) {
                        for (std::size_t column = 0; column < 4; ++column) {
                            product.cells[row + column] +=
                                a.cells[row + inner] * b.cells[4 * inner + column];
                        }
                    }
                }
                return product;
            });
    }
    for (const int power : {8, 12, 18}) {
        user_operator<std::string>(
            "strings, last 40 letters", about(power),
            [](int number) { return std::to_string(number); },
            [](const std::string& a, const std::string& b) {
                std::string both = a + b;
                if (both.size() > 40) both.erase(0, both.size() - 40);
                return both;
            });
    }
});

} // namespace
