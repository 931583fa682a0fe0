// Scans arrays of several sizes with a sum and with a lambda, checks them, and prints the speed
// beside std::partial_sum.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace {

// `shift` is added to numbers from 0 to 2.
template <class T, class Op = std::plus<>>
bool show(const char* type, std::size_t size, T shift, Op op = {}) {
    std::vector<T> in = random_below<T>(size, 3);
    for (T& value : in) value += shift;
    std::vector<T> expected(size);
    std::vector<T> out(size);

    const int runs = static_cast<int>(std::clamp<std::size_t>(100'000'000 / size, 5, 500));
    const double plain =
        milliseconds([&] { std::partial_sum(in.begin(), in.end(), expected.begin(), op); }, runs);
    const double ours = milliseconds(
        [&] { parscan::inclusive_scan(parscan::par, in.begin(), in.end(), out.begin(), op); },
        runs);
    std::printf("%-18s %11zu %15.3f ms %9.3f ms %8.1fx   %s\n", type, size, plain, ours,
                plain / ours, out == expected ? "verified" : "WRONG");
    return out == expected;
}

} // namespace

int main() {
    std::printf("instruction set %s, %zu workers, best of several runs\n\n",
                std::string(parscan::instruction_set()).c_str(),
                parscan::default_pool().concurrency());
    std::printf("%-18s %11s %18s %12s %9s\n", "scan", "elements", "std::partial_sum", "parscan",
                "speed-up");
    bool right = true;
    for (const std::size_t size :
         {std::size_t{100'000}, std::size_t{1'000'000}, std::size_t{30'000'000}}) {
        // Steps of -1, 0 and 1 have sums that even a float holds exactly.
        right = show<std::int32_t>("sum of int32", size, -1) && right;
        right = show<float>("sum of float", size, -1) && right;
        right = show<double>("sum of double", size, -1) && right;
        const auto add = [](std::uint32_t a, std::uint32_t b) { return (a + b) % 1'000'003; };
        right = show<std::uint32_t>("your own lambda", size, 0, add) && right;
    }
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
