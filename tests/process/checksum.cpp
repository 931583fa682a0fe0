// One recorded checksum of floating results, for every compiler, processor and instruction set.

#include <parscan/parscan.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <random>
#include <span>
#include <vector>

namespace {

constexpr std::uint64_t recorded = 0x225ad95d2a997c38;

class checksum {
public:
    void add(double value) {
        sum_ = (sum_ ^ std::bit_cast<std::uint64_t>(value)) * 0x100000001b3 + (sum_ >> 47);
    }

    template <class T>
    void add(const std::vector<T>& values) {
        for (const T value : values) add(value);
    }

    [[nodiscard]] std::uint64_t value() const { return sum_; }

private:
    std::uint64_t sum_ = 0;
};

template <class T>
void add_results(checksum& sum, std::size_t size) {
    std::mt19937 random(static_cast<unsigned>(size));
    std::vector<T> in(size);
    std::vector<T> factors(size);
    for (T& value : in) value = T(int(random() % 20'001) - 10'000) / T(997);
    for (T& factor : factors) factor = T(99'000 + random() % 2001) / T(100'000);
    std::vector<T> out(size);
    const auto how = parscan::par;

    parscan::inclusive_scan(how, in.begin(), in.end(), out.begin());
    sum.add(out);
    parscan::exclusive_scan(how, factors.begin(), factors.end(), out.begin(), T(3),
                            std::multiplies<>{});
    sum.add(out);
    parscan::transform_inclusive_scan(how, in.begin(), in.end(), out.begin(), std::plus<>{},
                                      [](T x) { return x * x; });
    sum.add(out);
    sum.add(parscan::reduce(how, in.begin(), in.end()));
    sum.add(parscan::transform_reduce(how, in.begin(), in.end(), factors.begin(), T(0)));

    std::vector<int> keys(size);
    int key = 0;
    for (int& one : keys) one = key += random() % 50 == 0 ? 1 : 0;
    parscan::inclusive_scan_by_key(how, keys.begin(), keys.end(), in.begin(), out.begin());
    sum.add(out);
    parscan::inclusive_scan_axis(how, std::span(in).first(size / 3 * 3), out, {size / 3, 3}, 0);
    sum.add(out);
}

} // namespace

int main() {
    checksum sum;
    for (const std::size_t size : {7UL, 31UL, 45UL, 1000UL, 300'007UL}) {
        add_results<float>(sum, size);
        add_results<double>(sum, size);
    }
    std::cout << "checksum 0x" << std::hex << sum.value() << " with " << parscan::instruction_set()
              << '\n';
    return sum.value() == recorded ? EXIT_SUCCESS : EXIT_FAILURE;
}
