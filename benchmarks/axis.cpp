// Scans and reductions along one axis of an array.

#include "support/data.hpp"
#include "support/lines.hpp"
#include "support/race.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <parscan/parscan.hpp>

#if defined(PARSCAN_HAVE_OPENCV)
#include <opencv2/imgproc.hpp>
#endif

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <execution>
#include <functional>
#include <iterator>
#include <numeric>
#include <string>
#include <vector>

namespace {

using parscan::par;
using parscan::strided;

const char* const group = "axes";

template <class T, class Op = std::plus<>>
void scan(const std::string& name, line_shape shape, Op op = {}) {
    race cell(group, name, shape.size(), goal_at(shape.size(), 2, 1.3));
    if (!cell.wanted()) return;
    const std::vector<float> numbers = random_numbers<float>(cell.size);
    const std::vector<T> in(numbers.begin(), numbers.end());
    std::vector<T> out(cell.size);
    const auto first = [from = in.data()](std::size_t index) { return from[index]; };
    const auto next = [first, op](T running, std::size_t index) {
        return op(running, first(index));
    };
    run_lines(shape, out.data(), first, next);
    add_line_peers(cell, shape, out.data(), first, next);
    add_limits(cell, 2 * cell.size * sizeof(T));
    cell.add(role::ours, "par", [&] {
        parscan::inclusive_scan_axis(par, in, out, {shape.outer, shape.length, shape.inner}, 1, op);
    });
    run_for(cell, out, std::vector(out));
}

// The rows of a pitched image, each from its end.
void pitched_and_reversed(std::size_t side) {
    race cell(group, "pitched and reversed rows", side * side, goal_at(side * side, 2, 1.3));
    if (!cell.wanted()) return;
    const std::size_t pitch = side + 9;
    const std::vector<float> in = random_numbers<float>(side * pitch);
    std::vector<float> out(in.size(), 77);
    const auto row = [&](std::size_t index) {
        const std::reverse_iterator from(&in[index * pitch + side]);
        std::partial_sum(from, from + static_cast<std::ptrdiff_t>(side),
                         std::reverse_iterator(&out[index * pitch + side]));
    };
    const auto loop = [&] {
        for (std::size_t index = 0; index < side; ++index) row(index);
    };
    loop();
    cell.add(role::baseline, "plain loop", loop);
    cell.add(role::peer, "tbb::parallel_for",
             [&] { tbb::parallel_for(std::size_t{0}, side, row); });
    add_limits(cell, 2 * cell.size * sizeof(float));
    cell.add(role::ours, "par", [&] {
        parscan::inclusive_scan_axis(par, strided(in.data(), {side, side}, {pitch, 1}).reversed(1),
                                     strided(out.data(), {side, side}, {pitch, 1}).reversed(1), 1);
    });
    run_for(cell, out, std::vector(out));
}

void exclusive_down(std::size_t side) {
    race cell(group, "exclusive, down", side * side, goal_at(side * side, 2, 1.3));
    if (!cell.wanted()) return;
    const std::vector<float> in = random_numbers<float>(cell.size);
    std::vector<float> out(cell.size);
    const auto zero = [](std::size_t /*index*/) { return 0.0F; };
    const auto next = [from = in.data(), side](float sum, std::size_t index) {
        return sum + from[index - side];
    };
    run_lines({1, side, side}, out.data(), zero, next);
    add_line_peers(cell, {1, side, side}, out.data(), zero, next);
    add_limits(cell, 2 * cell.size * sizeof(float));
    cell.add(role::ours, "par",
             [&] { parscan::exclusive_scan_axis(par, in, out, {side, side}, 0, 0.0F); });
    run_for(cell, out, std::vector(out));
}

[[gnu::noinline]] void plain_sums(const float* in, std::size_t side, bool down, float* out) {
    std::fill_n(out, side, 0.0F);
    for (std::size_t row = 0; row < side; ++row, in += side) {
        if (!down) out[row] = std::reduce(std::execution::unseq, in, in + side);
        if (down) std::transform(std::execution::unseq, in, in + side, out, out, std::plus<>{});
    }
}

void totals(std::size_t side, int axis) {
    race cell(group, axis == 0 ? "reduce, down" : "reduce, along", side * side,
              goal_at(side * side, 2, 1.3));
    if (!cell.wanted()) return;
    const std::vector<float> in = random_numbers<float>(cell.size);
    std::vector<float> out(side);
    const auto loop = [&] { plain_sums(in.data(), side, axis == 0, out.data()); };
    loop();
    cell.add(role::baseline, "vector loop", loop);
    add_limits(cell, cell.size * sizeof(float));
    cell.add(role::ours, "par",
             [&] { parscan::reduce_axis(par, in, out, {side, side}, axis, 0.0F); });
    run_for(cell, out, std::vector(out));
}

// As OpenCV's does, the table starts with a row and a column of zeros.
void summed_area_table(std::size_t side) {
    race cell(group, "summed-area table of uint8", side * side, goal_at(side * side, 1.5, 1.2));
    if (!cell.wanted()) return;
    std::vector<std::uint8_t> in = random_numbers<std::uint8_t>(cell.size, 0, 60);
    const std::size_t pitch = side + 1;
    std::vector<int> out(pitch * pitch);
    const auto loop = [side, pitch, from = in.data(), to = out.data() + 1] {
        for (std::size_t y = 0; y < side; ++y) {
            int sum = 0;
            for (std::size_t x = 0; x < side; ++x)
                to[(y + 1) * pitch + x] = to[y * pitch + x] + (sum += from[y * side + x]);
        }
    };
    loop();
    const std::vector<int> wanted = out;
    cell.add(role::baseline, "plain loop", loop);
#if defined(PARSCAN_HAVE_OPENCV)
    const int rows = static_cast<int>(side);
    const cv::Mat image(rows, rows, CV_8U, in.data());
    cv::Mat sums(rows + 1, rows + 1, CV_32S, out.data());
    cell.add(role::peer, "OpenCV", [&] { cv::integral(image, sums, CV_32S); });
#else
    note_missing("OpenCV");
#endif
    cell.add(role::ours, "par", [&] {
        const strided table(&out[pitch + 1], {side, side}, {pitch, 1});
        parscan::inclusive_scan_axis(par, strided(in.data(), {side, side}), table, 0);
        parscan::inclusive_scan_axis(par, table, table, 1);
    });
    // A band is still in cache for its second call, which starts on the row above it.
    cell.add(role::ours, "par, in bands", [&] {
        for (std::size_t top = 0; top < side; top += 128) {
            const std::size_t height = std::min<std::size_t>(128, side - top);
            const strided band(&out[(top + 1) * pitch + 1], {height, side}, {pitch, 1});
            const strided taller(&out[top * pitch + 1], {height + 1, side}, {pitch, 1});
            parscan::inclusive_scan_axis(par, strided(&in[top * side], {height, side}), band, 1);
            parscan::inclusive_scan_axis(par, taller, taller, 0);
        }
    });
    run_for(cell, out, wanted, 0);
}

struct sums {
    float plain;
    float squares;

    sums(float x = 0) : plain(x), squares(x * x) {} // NOLINT(*-explicit-*)
    bool operator==(const sums&) const = default;
    friend sums operator+(sums a, sums b) {
        a.plain += b.plain;
        a.squares += b.squares;
        return a;
    }
};

const suite axis_races(52, [] {
    for (const std::size_t size : {in_cache, from_memory}) {
        const auto side = static_cast<std::size_t>(std::sqrt(double(size)));
        for (const std::size_t count : {std::size_t{2}, std::size_t{3}, std::size_t{20}, side}) {
            const std::string other = count == side ? "n" : std::to_string(count);
            scan<float>("{n, " + other + "} down", {1, size / count, count});
            scan<float>("{n, " + other + "} along", {size / count, count, 1});
            if (count != 2) continue;
            scan<float>("{2, n} down", {1, count, size / count});
            scan<float>("{2, n} along", {count, size / count, 1});
        }
        scan<float>("many 4 x 4", {size / 16, 4, 4});
        scan<float>("rows of 3 channels", {side, side / 3, 3});
        pitched_and_reversed(side);
        exclusive_down(side);
        for (const int axis : {0, 1}) totals(side, axis);
        summed_area_table(side);
        const auto larger = [](float a, float b) { return std::max(a, b); };
        scan<float>("a lambda, down", {1, side, side}, larger);
        scan<float>("a lambda, along", {side, side, 1}, larger);
        scan<sums>("a struct, down", {1, side / 2, side});
        scan<sums>("a struct, along", {side / 2, side, 1});
    }
});

} // namespace
