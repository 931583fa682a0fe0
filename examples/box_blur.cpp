// A summed-area table is a scan along each axis. Four of its entries give the sum of any box, so a
// blur costs the same at any radius. Writes the result to blurred.pgm, or to the path given.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <ranges>
#include <string>
#include <vector>

namespace {

using image = std::vector<std::uint8_t>;
using table = std::vector<std::uint32_t>;

constexpr std::size_t width = 3000;
constexpr std::size_t height = 2000;
constexpr std::size_t pitch = 3072; // from one row of the picture to the next
constexpr std::size_t radius = 25;

// Boxes are clipped to below the first row and right of the first column.
void blur_row(const table& sums, std::size_t y, image& out) {
    const std::uint32_t* const top = &sums[(std::max(y, radius) - radius) * width];
    const std::uint32_t* const bottom = &sums[std::min(y + radius, height - 1) * width];
    const auto rows = static_cast<std::size_t>(bottom - top) / width;
    std::uint8_t* const pixels = &out[y * width];
    for (std::size_t x = 0; x < width; ++x) {
        const std::size_t left = std::max(x, radius) - radius;
        const std::size_t right = std::min(x + radius, width - 1);
        const std::uint32_t sum = bottom[right] - bottom[left] - top[right] + top[left];
        pixels[x] = static_cast<std::uint8_t>(sum / (rows * (right - left)));
    }
}

} // namespace

int main(int count, char** arguments) {
    image picture(pitch * height);
    for (std::size_t at = 0; at < picture.size(); ++at) {
        picture[at] = (at % pitch / 250 + at / pitch / 250) % 2 == 0 ? 255 : 0;
    }

    table sums(width * height);
    const auto plain = [&](image& out) {
        for (std::size_t y = 0; y < height; ++y) {
            std::uint32_t in_row = 0;
            for (std::size_t x = 0, at = y * width; x < width; ++x, ++at) {
                sums[at] = (in_row += picture[y * pitch + x]) + (y > 0 ? sums[at - width] : 0);
            }
        }
        for (std::size_t y = 0; y < height; ++y) blur_row(sums, y, out);
    };
    const image blurred =
        compare("box blur, 3000 x 2000", image(sums.size()), plain, [&](image& out) {
            const parscan::strided pixels(picture.data(), {height, width}, {pitch, 1});
            const parscan::strided totals(sums.data(), {height, width});
            parscan::inclusive_scan_axis(parscan::par, pixels, totals, 0); // widens
            parscan::inclusive_scan_axis(parscan::par, totals, totals, 1);
            const auto rows = std::views::iota(std::size_t{0}, height);
            parscan::for_each(parscan::par.grain(16), rows.begin(), rows.end(),
                              [&](std::size_t y) { blur_row(sums, y, out); });
        });

    const char* const path = count > 1 ? arguments[1] : "blurred.pgm";
    std::ofstream file(path, std::ios::binary);
    file << "P5 " << width << ' ' << height << " 255\n"
         << std::string(blurred.begin(), blurred.end()) << std::flush;
    if (!file) std::perror(path);
    return file ? EXIT_SUCCESS : EXIT_FAILURE;
}
