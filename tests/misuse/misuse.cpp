// Compiles as it is. With MISUSE set to a number it must not, for the reason in CMakeLists.txt.

#include <parscan/parscan.hpp>

#include <complex>
#include <functional>
#include <memory>
#include <string>
#include <vector>

int main() {
    std::vector<int> numbers{1, 2, 3};
    [[maybe_unused]] std::vector<std::string> words(3);
    const auto first = numbers.begin();
    const auto last = numbers.end();
#if MISUSE == 1
    parscan::inclusive_scan(parscan::par, first, last, first, std::plus<std::string>{});
#elif MISUSE == 2
    parscan::reduce(words.begin(), words.end(), 0);
#elif MISUSE == 3
    parscan::inclusive_scan(parscan::par, first, last, numbers.cbegin());
#elif MISUSE == 4
    parscan::inclusive_scan(words.begin(), words.end(), first);
#elif MISUSE == 5
    parscan::inclusive_scan(parscan::par, first, last, first, 0, std::plus<>{});
#elif MISUSE == 6
    parscan::exclusive_scan(first, last, first, [](int a, int b) { return a + b; }, 0);
#elif MISUSE == 7
    parscan::reduce(parscan::par, first, last, parscan::maximum{}, 0);
#elif MISUSE == 8
    parscan::inclusive_scan(first, last, first, 100);
#elif MISUSE == 9
    parscan::transform_reduce(first, last, 0, std::plus<>{}, &std::string::size);
#elif MISUSE == 10
    parscan::reduce(parscan::par.on(parscan::thread_pool(2)), first, last);
#elif MISUSE == 11
    std::vector<std::unique_ptr<int>> boxes(2);
    parscan::inclusive_scan(boxes.begin(), boxes.end(), boxes.begin(),
                            [](const auto&, const auto&) { return std::unique_ptr<int>(); });
#elif MISUSE == 12
    parscan::copy_if(first, last, first, &std::string::empty);
#elif MISUSE == 13
    parscan::inclusive_scan(parscan::par, numbers, numbers);
#elif MISUSE == 14
    return parscan::ranges::reduce(first, last);
#elif MISUSE == 15
    parscan::radix_sort(parscan::par, first, last);
#elif MISUSE == 16
    parscan::copy_if(first, last, numbers, std::identity{});
#elif MISUSE == 17
    parscan::radix_sort_by(words, &std::string::c_str);
#elif MISUSE == 18
    parscan::inclusive_scan_axis(parscan::par, numbers, numbers, 0);
#elif MISUSE == 19
    std::vector<double> reals(3);
    parscan::linear_recurrence(std::complex<double>(0, 1), reals, reals, 0);
#else
    return parscan::reduce(first, last) - 6;
#endif
}
