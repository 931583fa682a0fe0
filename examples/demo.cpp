// Scans arrays of several sizes, checks them, and prints the speed beside std::partial_sum.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace {

template <class T>
bool show(const char* type, std::size_t size) {
    // Steps of -1, 0 and 1 have sums that even a float holds exactly.
    std::vector<T> in = random_below<T>(size, 3);
    for (T& value : in) value -= 1;
    std::vector<T> expected(size);
    std::vector<T> out(size);

    const int runs = static_cast<int>(std::clamp<std::size_t>(100'000'000 / size, 5, 500));
    const double plain =
        milliseconds([&] { std::partial_sum(in.begin(), in.end(), expected.begin()); }, runs);
    const double ours = milliseconds(
        [&] { parscan::inclusive_scan(parscan::par, in.begin(), in.end(), out.begin()); }, runs);
    std::printf("%-7s %11zu %15.3f ms %9.3f ms %8.1fx   %s\n", type, size, plain, ours,
                plain / ours, out == expected ? "verified" : "WRONG");
    return out == expected;
}

} // namespace

int main() {
    std::printf("instruction set %s, %zu workers, best of several runs\n\n",
                std::string(parscan::instruction_set()).c_str(),
                parscan::default_pool().concurrency());
    std::printf("%-7s %11s %18s %12s %9s\n", "type", "elements", "std::partial_sum", "parscan",
                "speed-up");
    bool right = true;
    for (const std::size_t size :
         {std::size_t{100'000}, std::size_t{1'000'000}, std::size_t{30'000'000}}) {
        right = show<std::int32_t>("int32", size) && right;
        right = show<float>("float", size) && right;
        right = show<double>("double", size) && right;
    }
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
