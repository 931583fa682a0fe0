// Ranks a linked list by pointer jumping: in each round, every node adds its successor's distance
// to its own and skips over it. That is log n rounds of n steps, where a walk is n steps in a row.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <vector>

struct pointer {
    std::uint32_t next; // the last node points to itself
    std::uint32_t distance;
};

int main() {
    constexpr std::uint32_t size = 1'000'000;
    std::vector<std::uint32_t> order(size);
    std::iota(order.begin(), order.end(), 0U);
    parscan::radix_sort(random_below<std::uint32_t>(size, UINT32_MAX), order);
    std::vector<pointer> list(size, {order.back(), 0});
    for (std::size_t place = 0; place + 1 < size; ++place)
        list[order[place]] = {order[place + 1], 1};
    const std::uint32_t head = order.front();

    const auto walk = [&](std::vector<std::uint32_t>& ranks) {
        std::uint32_t left = size;
        for (std::uint32_t node = head; left > 0; node = list[node].next) ranks[node] = --left;
    };
    const auto ranks =
        compare("list ranking", std::vector<std::uint32_t>(size), walk, [&](auto& result) {
            std::vector<pointer> now = list;
            std::vector<pointer> then(size);
            for (; now[head].next != now[now[head].next].next; now.swap(then)) {
                parscan::transform(parscan::par, now.begin(), now.end(), then.begin(),
                                   [&](pointer node) {
                                       return pointer{now[node.next].next,
                                                      node.distance + now[node.next].distance};
                                   });
            }
            parscan::transform(parscan::par, now.begin(), now.end(), result.begin(),
                               &pointer::distance);
        });
    std::printf("the list has %u nodes\n", ranks[head] + 1);
}
