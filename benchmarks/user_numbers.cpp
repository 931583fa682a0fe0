// More of a user's own lambdas on numbers, and more calls with them.

#include "support/common_operators.hpp"

#include <algorithm>
#include <chrono>
#include <complex>
#include <cstdint>
#include <functional>

namespace {

const suite user_numbers(41, [] {
    float_sums().reductions();
    float_sums().by_key_and_segment();
    modular_sums().reductions();
    scan_and_reduce(
        "int std::max", 0, [](int n) { return n; }, [](int a, int b) { return std::max(a, b); });
    scan_and_reduce(
        "product modulo a prime", word{1}, [](int n) { return static_cast<word>(n) + 1; },
        [](word a, word b) { return static_cast<word>(std::uint64_t{a} * b % prime); });
    using complex = std::complex<double>;
    scan_and_reduce(
        "complex product", complex(1),
        [](int n) { return n % 2 == 0 ? complex(0, 1) : complex(-1); }, std::multiplies<>{});
    using level = std::uint16_t;
    scan_and_reduce(
        "saturating sum", level{0}, [](int n) { return level{n == 0}; },
        [](level a, level b) { return static_cast<level>(std::min(a + b, UINT16_MAX)); });
    using std::chrono::nanoseconds;
    scan_and_reduce(
        "latest duration", nanoseconds(0), [](int n) { return nanoseconds(n); },
        [](nanoseconds a, nanoseconds b) { return std::max(a, b); });
    // A machine of four states has the next state of each in two bits.
    scan_and_reduce(
        "state machine", word{0b11100100},
        [](int n) { return word{n % 2 == 0 ? 0b00111001U : 0b11100001U}; },
        [](word first, word then) {
            word both = 0;
            for (word state = 0; state < 8; state += 2)
                both |= (then >> 2 * (first >> state & 3) & 3) << state;
            return both;
        });
});

} // namespace
