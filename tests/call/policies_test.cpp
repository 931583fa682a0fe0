#include "support/backwards_backend.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/setups.hpp"
#include "support/standard_calls.hpp"

#include <parscan/parscan.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

namespace {

// Its workers are always asleep. It notes the last result each time that it is asked about them.
struct asleep_backend : backwards_backend {
    const int* result;
    int* seen;

    [[nodiscard]] bool takes_brief_work() const {
        *seen = *result;
        return false;
    }
};

} // namespace

TEST_CASE("brief work spares sleeping workers, and their backend learns when it ends",
          "[policies]") {
    std::vector<int> values(100'000, 1);
    std::size_t runs = 0;
    int seen = 0;
    const auto policy = parscan::par.on(asleep_backend{{&runs}, &values.back(), &seen});
    parscan::ranges::inclusive_scan(policy, values, values);
    REQUIRE(runs == 0);
    REQUIRE(seen == 100'000);
}

TEMPLATE_TEST_CASE("every operator works under every policy, backend and instruction set",
                   "[policies]", std::plus<>, std::multiplies<>, std::bit_and<>, std::bit_or<>,
                   std::bit_xor<>, parscan::minimum, parscan::maximum) {
    std::mt19937_64 random(1);
    for_each_instruction_set([&] {
        for (const setup& way : all_setups({0, 1, 70})) {
            CAPTURE(way);
            const auto calls = calls_under<std::uint32_t, TestType>(way);
            for (const std::size_t size :
                 {0UL, 1UL, 2UL, 141UL, way.grain == 0 ? 99'999UL : 500UL}) {
                const layout place{random() % 16, random() % 16, random() % 2 == 0};
                const auto values = random_values<std::uint32_t, TestType>(random, size);
                check_standard_calls<TestType>(calls, values, 77U, place);
            }
        }
    });
}
