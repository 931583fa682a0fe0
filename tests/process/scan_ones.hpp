#pragma once

#include <parscan/reduce.hpp>
#include <parscan/scan.hpp>

#include <cstddef>
#include <new>

// Scans on several workers and checks the result. It is static and uses little of the standard
// library, so that every file that includes it really runs code of its own.
template <class T, class Policy>
static bool scan_ones(const Policy& how) {
    constexpr std::size_t size = 300'000;
    T* const values = static_cast<T*>(::operator new(size * sizeof(T)));
    for (std::size_t index = 0; index < size; ++index) values[index] = 1;
    const bool total_right = parscan::reduce(how, values, values + size) == T{size};
    parscan::inclusive_scan(how, values, values + size, values);
    const bool right = total_right && values[150'000] == T{150'001} && values[size - 1] == T{size};
    ::operator delete(values);
    return right;
}

[[maybe_unused]] static bool scans_work() {
    return scan_ones<int>(parscan::par) && scan_ones<float>(parscan::par) &&
           scan_ones<float>(parscan::three_phase);
}
