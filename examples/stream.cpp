// Scans a stream that is never in memory at once. Each batch's total is the next one's init, and a
// batch is scanned in the background while the next is produced.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <random>
#include <vector>

namespace {

using batch = std::vector<std::uint64_t>;

constexpr std::size_t batches = 40;
constexpr std::size_t batch_size = 500'000;

void produce(std::size_t number, batch& values) {
    std::minstd_rand random(number + 1);
    for (std::uint64_t& value : values) value = random();
}

} // namespace

int main() {
    // Each batch of running sums is consumed by taking a checksum.
    const auto plain = [](batch& checksums) {
        batch values(batch_size);
        std::uint64_t total = 0;
        for (std::size_t number = 0; number < batches; ++number) {
            produce(number, values);
            std::uint64_t checksum = 0;
            for (std::uint64_t& value : values) checksum ^= value = total += value;
            checksums[number] = checksum;
        }
    };
    compare("20 million values in batches", batch(batches), plain, [](batch& checksums) {
        std::array buffers{batch(batch_size), batch(batch_size)};
        std::future<std::uint64_t> scanning;
        for (std::size_t number = 0; number < batches; ++number) {
            batch& values = buffers.at(number % 2);
            produce(number, values);
            const std::uint64_t carry = scanning.valid() ? scanning.get() : 0;
            scanning = std::async(std::launch::async, [&values, &checksums, number, carry] {
                const auto scanned =
                    parscan::ranges::inclusive_scan(values, values, std::plus<>{}, carry);
                checksums[number] =
                    parscan::ranges::reduce(values, std::uint64_t{0}, std::bit_xor<>{});
                return scanned.total;
            });
        }
        scanning.get();
    });
}
