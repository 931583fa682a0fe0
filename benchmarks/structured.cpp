// Offsets, keys, segments, axes and recurrences.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

using parscan::par;

const char* const group = "structured scans";

template <class Offset>
void offsets(std::size_t size) {
    race cell(group, "counts_to_offsets " + type_name<Offset>(), size, goal_at(size, 1.5, 1.2));
    if (!cell.wanted()) return;
    const std::vector<int> counts = random_numbers<int>(size, 0, 20);
    std::vector<Offset> out(size + 1);
    std::vector<Offset> wanted(size + 1);
    std::inclusive_scan(counts.begin(), counts.end(), wanted.begin() + 1, std::plus<>{}, Offset{0});
    cell.add(role::baseline, "std",
             [&] { std::exclusive_scan(counts.begin(), counts.end(), out.begin(), Offset{0}); });
    add_standard_peers(cell, [&](auto how) {
        std::exclusive_scan(how, counts.begin(), counts.end(), out.begin(), Offset{0});
    });
    add_loop_peers<true>(
        cell, [from = counts.data()](std::size_t index) { return Offset{from[index]}; }, out.data(),
        std::plus<Offset>{}, Offset{0});
    add_limits(cell, size * (sizeof(int) + sizeof(Offset)));
    cell.add(role::ours, "par", [&] { parscan::counts_to_offsets(par, counts, out); });
    // The peers check nothing and leave out the last offset.
    cell.run([&] { std::ranges::fill(out, 77); },
             [&] { return std::equal(out.begin(), out.end() - 1, wanted.begin()); });
}

struct segments {
    std::string name;
    std::vector<int> offsets{0};
    std::vector<int> keys;

    // Skewed segments are one of half the elements among very many that are empty or tiny.
    segments(const std::string& kind, std::size_t size) : name(", " + kind) {
        std::mt19937 random(1);
        const std::size_t longest = kind == "short" ? 16 : kind == "long" ? 4000 : 3;
        while (keys.size() < size) {
            const bool giant = kind == "skewed" && offsets.size() == size / 16;
            keys.resize(std::min(size, keys.size() + (giant ? size / 2 : random() % (longest + 1))),
                        int(offsets.size()));
            offsets.push_back(static_cast<int>(keys.size()));
        }
    }
};

template <class T>
void over_offsets(const segments& cut, const std::vector<T>& in) {
    const std::size_t count = cut.offsets.size() - 1;
    const auto plain = [&](auto on_element, auto on_segment) {
        const T* const values = in.data();
        const int* const offsets = cut.offsets.data();
        for (std::size_t segment = 0; segment < count; ++segment) {
            T sum = 0;
            for (int index = offsets[segment], end = offsets[segment + 1]; index < end; ++index) {
                on_element(index, sum += values[index]);
            }
            on_segment(segment, sum);
        }
    };
    const auto ignore = [](auto /*index*/, T /*sum*/) {};
    if (race cell(group, "segmented scan " + type_name<T>() + cut.name, in.size(), 2);
        cell.wanted()) {
        std::vector<T> out(in.size());
        const auto loop = [&] {
            plain([to = out.data()](int index, T sum) { to[index] = sum; }, ignore);
        };
        loop();
        cell.add(role::baseline, "plain loop", loop);
        add_limits(cell, 2 * in.size() * sizeof(T) + count * sizeof(int));
        cell.add(role::ours, "par",
                 [&] { parscan::segmented_inclusive_scan(par, in, cut.offsets, out); });
        run_for(cell, out, std::vector(out));
    }
    if (race cell(group, "segmented_reduce " + type_name<T>() + cut.name, in.size(), 2);
        cell.wanted()) {
        std::vector<T> out(count);
        const auto loop = [&] {
            plain(ignore, [to = out.data()](std::size_t index, T sum) { to[index] = sum; });
        };
        loop();
        cell.add(role::baseline, "plain loop", loop);
        add_limits(cell, (in.size() + count) * sizeof(T) + count * sizeof(int));
        cell.add(role::ours, "par",
                 [&] { parscan::segmented_reduce(par, in, cut.offsets, out, T{0}); });
        run_for(cell, out, std::vector(out));
    }
}

template <class T>
void over_keys(const segments& cut, const std::vector<T>& in) {
    const std::size_t size = in.size();
    const int* const keys = cut.keys.data();
    const T* const values = in.data();
    if (race cell(group, "scan by key " + type_name<T>() + cut.name, size, goal_at(size, 2, 1.2));
        cell.wanted()) {
        std::vector<T> out(size);
        const auto loop = [=, to = out.data()] {
            T sum = to[0] = values[0];
            for (std::size_t index = 1; index < size; ++index) {
                to[index] = sum = values[index] + (keys[index] == keys[index - 1] ? sum : 0);
            }
        };
        loop();
        cell.add(role::baseline, "plain loop", loop);
        add_thrust_peer(cell, [&](auto how) {
            inclusive_scan_by_key(how, keys, keys + size, values, out.data());
        });
        add_limits(cell, size * (2 * sizeof(T) + sizeof(int)));
        cell.add(role::ours, "par", [&] {
            parscan::inclusive_scan_by_key(par, keys, keys + size, values, out.begin());
        });
        run_for(cell, out, std::vector(out));
    }
    if (race cell(group, "reduce_by_key " + type_name<T>() + cut.name, size, 2); cell.wanted()) {
        std::vector<int> firsts(size);
        std::vector<T> out(size, 77);
        const auto loop = [=, heads = firsts.data(), to = out.data()] {
            for (std::size_t index = 0, run = 0; index < size; ++run) {
                const int key = heads[run] = keys[index];
                T sum = 0;
                for (; index < size && keys[index] == key; ++index) sum += values[index];
                to[run] = sum;
            }
        };
        loop();
        cell.add(role::baseline, "plain loop", loop);
        add_thrust_peer(cell, [&](auto how) {
            reduce_by_key(how, keys, keys + size, values, firsts.data(), out.data());
        });
        add_limits(cell, (size + cut.offsets.size()) * (sizeof(T) + sizeof(int)));
        cell.add(role::ours, "par", [&] {
            parscan::reduce_by_key(par, keys, keys + size, values, firsts.begin(), out.begin());
        });
        run_for(cell, out, std::vector(out));
    }
}

void axis(const std::string& name, std::size_t outer, std::size_t length, std::size_t inner) {
    race cell(group, "axis float, " + name, outer * length * inner, 2);
    if (!cell.wanted()) return;
    const std::vector<float> in = random_numbers<float>(cell.size);
    std::vector<float> out(cell.size);
    const auto loop = [&] {
        for (std::size_t first = 0; first < in.size(); first += length * inner) {
            const float* const from = &in[first];
            float* const to = &out[first];
            if (inner == 1) {
                std::partial_sum(from, from + length, to);
                continue;
            }
            for (std::size_t index = 0; index < inner; ++index) to[index] = from[index];
            for (std::size_t index = inner; index < length * inner; ++index) {
                to[index] = to[index - inner] + from[index];
            }
        }
    };
    loop();
    cell.add(role::baseline, "plain loop", loop);
    add_limits(cell, 2 * cell.size * sizeof(float));
    cell.add(role::ours, "par",
             [&] { parscan::inclusive_scan_axis(par, in, out, {outer, length, inner}, 1); });
    run_for(cell, out, std::vector(out));
}

template <class T>
void recurrence(std::size_t size) {
    race cell(group, "linear_recurrence " + type_name<T>(), size, 4);
    if (!cell.wanted()) return;
    std::vector<T> a = random_numbers<T>(size, -1000, 1000);
    for (T& factor : a) factor /= 1000;
    const std::vector<T> b = random_numbers<T>(size);
    std::vector<T> out(size);
    const auto loop = [&] {
        T x = 1;
        for (std::size_t index = 0; index < size; ++index) out[index] = x = a[index] * x + b[index];
    };
    loop();
    const std::vector<T> wanted = out;
    cell.add(role::baseline, "plain loop", loop);
    add_limits(cell, 3 * size * sizeof(T));
    cell.add(role::ours, "par", [&] { parscan::linear_recurrence(par, a, b, out, T{1}); });
    cell.run([&] { std::ranges::fill(out, 77); },
             [&] {
                 return std::ranges::equal(out, wanted,
                                           [](T x, T y) { return std::abs(x - y) < T(1e-4); });
             });
}

const suite structured(5, false, [] {
    for (const std::size_t size : {in_cache, from_memory}) {
        offsets<int>(size);
        offsets<std::int64_t>(size);
        for (const char* const kind : {"short", "long", "skewed"}) {
            const segments cut(kind, size);
            const std::vector<int> in = random_numbers<int>(size);
            over_offsets(cut, in);
            over_keys(cut, in);
            if (kind[1] == 'h') over_offsets(cut, random_numbers<double>(size));
        }
        const auto side = static_cast<std::size_t>(std::sqrt(double(size)));
        axis("down a square", 1, side, side);
        axis("along a square", side, side, 1);
        axis("3 long lines", 1, size / 3, 3);
        axis("lines of 3", size / 3, 3, 1);
        axis("many 4 x 4", size / 16, 4, 4);
        recurrence<float>(size);
        recurrence<double>(size);
    }
});

} // namespace
