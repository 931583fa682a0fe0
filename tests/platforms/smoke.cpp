// A few calls of each kind, for a platform on which the suites do not run. It prints the
// instruction set that they ran on.

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <numeric>
#include <vector>

namespace {

void require(bool holds, const char* what) {
    if (holds) return;
    std::cerr << "wrong: " << what << '\n';
    std::abort();
}

} // namespace

int main() {
    parscan::thread_pool pool(3);
    const auto par = parscan::par.on(pool).grain(10'000);
    std::vector<int> in(100'003);
    for (std::size_t index = 0; index < in.size(); ++index) {
        in[index] = static_cast<int>(index * 7919 % 101);
    }
    std::vector<int> wanted(in.size());
    std::vector<int> out(in.size());

    std::partial_sum(in.begin(), in.end(), wanted.begin());
    parscan::inclusive_scan(parscan::blelloch.on(pool), in.begin(), in.end(), out.begin());
    require(out == wanted, "a scan in several phases");
    require(parscan::reduce(parscan::par, in.begin(), in.end()) == wanted.back(), "a sum");

    std::vector<float> floats(in.begin(), in.end()); // their sums are exact
    parscan::inclusive_scan(par, floats.begin(), floats.end(), floats.begin());
    require(std::equal(floats.begin(), floats.end(), wanted.begin()), "a floating scan");

    const auto fill = [](int left, int right) { return right < 9 ? right : left; };
    std::partial_sum(in.begin(), in.end(), wanted.begin(), fill);
    parscan::inclusive_scan(parscan::par.on(pool), in.begin(), in.end(), out.begin(), fill);
    require(out == wanted, "a scan with an operator of our own");

    const auto odd = [](int value) { return value % 2 != 0; };
    wanted.clear();
    std::copy_if(in.begin(), in.end(), std::back_inserter(wanted), odd);
    out.erase(parscan::copy_if(par, in.begin(), in.end(), out.begin(), odd), out.end());
    require(out == wanted, "a compaction");

    std::sort(wanted.begin(), wanted.end());
    parscan::radix_sort(par, out);
    require(out == wanted, "a sort");

    std::cout << "simd=" << parscan::instruction_set() << '\n';
}
