#include "support/data.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <ranges>
#include <vector>

namespace {

struct alignas(64) line {
    std::array<int, 16> numbers;
};

void plain_copy(const line* from, std::size_t count, line* to) {
    std::memcpy(to, from, count * sizeof(line));
}

#if defined(__x86_64__)
// NOLINTBEGIN(portability-simd-intrinsics)
[[gnu::target("avx")]] void streaming_copy(const line* from, std::size_t count, line* to) {
    const auto* const source = reinterpret_cast<const __m256i*>(from);
    auto* const target = reinterpret_cast<__m256i*>(to);
    for (std::size_t index = 0; index < 2 * count; ++index) {
        _mm256_stream_si256(target + index, source[index]);
    }
    _mm_sfence();
}
// NOLINTEND(portability-simd-intrinsics)
#endif

} // namespace

void add_limits(race& cell, std::size_t bytes_moved) {

    const std::size_t workers = parscan::default_pool().concurrency();
    const std::size_t each = bytes_moved / 2 / sizeof(line) / workers;
    const auto lines = std::make_shared<std::vector<line>>(2 * workers * each);
    // The same kind of numbers as the work reads: some processors move zeros faster.
    constexpr std::size_t kinds_of_line = 1021;
    const std::vector<int> numbers = random_numbers<int>(16 * kinds_of_line);
    for (std::size_t index = 0; index < workers * each; ++index) {
        std::copy_n(&numbers[index % kinds_of_line * 16], 16, (*lines)[index].numbers.begin());
    }
    if (bytes_moved < parscan::detail::shared_cache_share()) {
        cell.add(role::limit, "memcpy, one core",
                 [=] { plain_copy(lines->data(), workers * each, &(*lines)[workers * each]); });
    }
    const auto add = [&](const char* name, void (*copy)(const line*, std::size_t, line*)) {
        cell.add(role::limit, name, [=] {
            const auto shares = std::views::iota(std::size_t{0}, workers);
            parscan::for_each(
                parscan::par.grain(1), shares.begin(), shares.end(), [&](std::size_t share) {
                    copy(&(*lines)[share * each], each, &(*lines)[(workers + share) * each]);
                });
        });
    };
    add("memcpy", plain_copy);
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx")) add("streaming copy", streaming_copy);
#endif
}
