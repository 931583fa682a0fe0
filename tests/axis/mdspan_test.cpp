// The views of C++23, where the standard library has them.

#include "support/catch.hpp"
#include "support/setups.hpp"

#include <parscan/parscan.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <mdspan>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

TEST_CASE("a std::mdspan of any standard layout is an array", "[core]") {
    using shape = std::dextents<int, 2>;
    const std::vector padded{1, 2, 3, -1, 4, 5, 6, -1};
    std::vector<int> columns(6);
    std::vector<int> totals(2);
    const std::mdspan in(padded.data(), std::layout_stride::mapping(shape(2, 3), std::array{4, 1}));
    const std::mdspan<int, std::extents<std::size_t, 2, 3>, std::layout_left> out(columns.data());
    parscan::inclusive_scan_axis(parscan::par, in, out, 1);
    REQUIRE(columns == std::vector{1, 4, 3, 9, 6, 15});
    parscan::reduce_axis(parscan::par, in, std::mdspan(totals.data(), 2), 1, 10);
    REQUIRE(totals == std::vector{16, 25});
    int all = 0;
    parscan::reduce_axis(parscan::par, std::mdspan(std::as_const(totals).data(), 2),
                         std::mdspan<int, std::extents<int>>(&all), 0, 0);
    REQUIRE(all == 41);
}

TEST_CASE("std::views::zip is read and written by the workers", "[core]") {
    static int calls = 0;
    const any_backend counted{3, [](std::size_t workers, parscan::phased_work& work) {
                                  ++calls;
                                  setup{.workers = workers}.backend().run(work);
                              }};
    std::vector<int> counts(300'000, 1);
    std::vector<double> sums(counts.size(), 0.5);
    const auto both = std::views::zip(counts, sums);
    using pair = std::tuple<int, double>;
    parscan::ranges::inclusive_scan(parscan::par.on(counted), both, both, [](pair a, pair b) {
        return pair(std::get<0>(a) + std::get<0>(b), std::get<1>(a) + std::get<1>(b));
    });
    REQUIRE(calls == 1);
    for (const int place : {0, 4000, 299'999})
        REQUIRE(pair(both[place]) == pair(place + 1, 0.5 * (place + 1)));
}
