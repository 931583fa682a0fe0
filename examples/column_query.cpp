// A query on columns: keep the sales that a bitmap selects, group their prices by shop, and find
// the highest of each 1,000 consecutive prices.

#include "compare.hpp"
#include "openmp_buckets.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace {

using parscan::par;
using std::size_t;

constexpr size_t rows = 8'000'000;
constexpr size_t shop_count = 5000;
constexpr size_t window = 1000;

void openmp_filter(const numbers& column, const std::vector<std::uint64_t>& bitmap, numbers& kept) {
    std::vector<size_t> places(bitmap.size());
    std::transform_exclusive_scan(bitmap.begin(), bitmap.end(), places.begin(), size_t{0},
                                  std::plus<>{},
                                  [](std::uint64_t word) { return size_t(std::popcount(word)); });
#pragma omp parallel for
    for (size_t word = 0; word < bitmap.size(); ++word) {
        size_t place = places[word];
        for (std::uint64_t left = bitmap[word]; left != 0; left &= left - 1)
            kept[place++] = column[64 * word + size_t(std::countr_zero(left))];
    }
}

// Each block has a queue of the prices that may yet be the highest.
void openmp_moving_maximum(const numbers& in, numbers& out) {
    constexpr size_t block = 100 * window;
#pragma omp parallel for
    for (size_t first = 0; first < in.size(); first += block) {
        std::vector<size_t> queue(block + window);
        size_t front = 0;
        size_t back = 0;
        for (size_t row = first - std::min(first, window); row < std::min(first + block, in.size());
             ++row) {
            while (back != front && in[queue[back - 1]] <= in[row]) --back;
            queue[back++] = row;
            if (queue[front] + window <= row) ++front;
            if (row >= first) out[row] = in[queue[front]];
        }
    }
}

} // namespace

int main() {
    const auto bitmap = random_below<std::uint64_t>(rows / 64, UINT64_MAX, 1);
    const auto selected = parscan::bits(bitmap, rows);
    const numbers blank(size_t(parscan::ranges::count_if(par, selected, std::identity{})));
    const auto filter = [&](const char* what, const numbers& column) {
        return compare(
            what, blank, [&](numbers& kept) { openmp_filter(column, bitmap, kept); },
            [&](numbers& kept) {
                parscan::ranges::copy_if(par, column, selected, kept.begin(), std::identity{});
            });
    };
    const numbers shops =
        filter("filter the shops", random_below<std::uint32_t>(rows, shop_count, 2));
    const numbers prices =
        filter("filter the prices", random_below<std::uint32_t>(rows, 100'000, 3));

    compare(
        "group by shop", buckets{numbers(shop_count + 1), blank},
        [&](buckets& groups) { openmp_buckets(shops.data(), prices.data(), shops.size(), groups); },
        [&](buckets& groups) {
            parscan::bucket_by_key(par, shops, prices, groups.offsets, groups.values);
        });

    compare(
        "moving maximum", blank, [&](numbers& out) { openmp_moving_maximum(prices, out); },
        [&](numbers& out) {
            parscan::moving_reduce(par, prices, window, out, parscan::maximum{});
        });
}
