// Sparse matrix times vector. The row lengths become CSR offsets, and each row is a segment.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <cstddef>
#include <ranges>
#include <vector>

int main() {
    constexpr std::size_t rows = 200'000;
    std::vector<int> lengths = random_below<int>(rows, 40);
    lengths[7] = 1'000'000; // one giant row does not hold up the other workers

    std::vector<std::size_t> offsets(rows + 1);
    const std::size_t entries = parscan::counts_to_offsets(parscan::par, lengths, offsets);
    const auto columns = random_below<unsigned>(entries, rows, 2);
    const auto values = random_below<double>(entries, 10, 3);
    const auto x = random_below<double>(rows, 10, 4);

    const auto plain = [&](std::vector<double>& y) {
        for (std::size_t row = 0, entry = 0; row < rows; ++row) {
            double sum = 0;
            for (int left = lengths[row]; left > 0; --left, ++entry) {
                sum += values[entry] * x[columns[entry]];
            }
            y[row] = sum;
        }
    };
    compare("sparse matrix x vector", std::vector<double>(rows), plain,
            [&](std::vector<double>& y) {
                const auto products = std::views::iota(std::size_t{0}, entries) |
                                      std::views::transform([&](std::size_t entry) {
                                          return values[entry] * x[columns[entry]];
                                      });
                parscan::segmented_reduce(parscan::par, products, offsets, y, 0.0);
            });
}
