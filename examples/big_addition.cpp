// Adds two numbers of ten million digits. A column of digits kills a carry, generates one, or
// propagates the one that it gets, so each carry comes from the last column that does not
// propagate.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <vector>

using digits = std::vector<std::uint8_t>; // the least significant first

int main() {
    constexpr std::size_t size = 10'000'000;
    const digits a = random_below<std::uint8_t>(size, 10, 1);
    const digits b = random_below<std::uint8_t>(size, 10, 2);

    const auto plain = [&](digits& sum) {
        int carry = 0;
        for (std::size_t index = 0; index < size; ++index) {
            const int column = a[index] + b[index] + carry;
            carry = column / 10;
            sum[index] = static_cast<std::uint8_t>(column % 10);
        }
        sum[size] = static_cast<std::uint8_t>(carry);
    };

    std::vector<std::uint32_t> deciders(size);
    compare("adding 10 million digits", digits(size + 1), plain, [&](digits& sum) {
        parscan::transform(parscan::par, a.begin(), a.end(), b.begin(), sum.begin(), std::plus<>{});
        // 0 for a column that propagates; else its place, with "generates" as the lowest bit. The
        // running maximum is then the last column that decides.
        const auto decides = [columns = sum.data()](int index) {
            const int column = columns[index];
            return static_cast<std::uint32_t>((2 * index + 2 + int{column > 9}) &
                                              -int{column != 9});
        };
        const auto places = std::views::iota(0, int{size});
        const std::uint32_t last =
            parscan::ranges::exclusive_scan(parscan::par, places | std::views::transform(decides),
                                            deciders, 0U, parscan::maximum{})
                .total;
        parscan::transform(parscan::par, deciders.begin(), deciders.end(), sum.begin(), sum.begin(),
                           [](std::uint32_t decider, std::uint32_t column) {
                               column += decider % 2;
                               return column > 9 ? column - 10 : column;
                           });
        sum[size] = last % 2;
    });
}
