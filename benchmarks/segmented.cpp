// Scans and reductions over segments and over runs of keys.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

namespace {

using parscan::par;

const char* const group = "structured scans";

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
    if (race cell(group, "segmented exclusive " + type_name<T>() + cut.name, in.size(), 2);
        cell.wanted()) {
        std::vector<T> out(in.size());
        const auto loop = [&] {
            plain([from = in.data(), to = out.data()](int index,
                                                      T sum) { to[index] = sum - from[index]; },
                  ignore);
        };
        loop();
        cell.add(role::baseline, "plain loop", loop);
        cell.add(role::ours, "par",
                 [&] { parscan::segmented_exclusive_scan(par, in, cut.offsets, out, T{0}); });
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
    if (race cell(group, "exclusive by key " + type_name<T>() + cut.name, size,
                  goal_at(size, 2, 1.2));
        cell.wanted()) {
        std::vector<T> out(size);
        const auto loop = [=, to = out.data()] {
            T sum = to[0] = 0;
            for (std::size_t index = 1; index < size; ++index)
                to[index] = sum = keys[index] == keys[index - 1] ? sum + values[index - 1] : 0;
        };
        loop();
        cell.add(role::baseline, "plain loop", loop);
        cell.add(role::ours, "par", [&] {
            parscan::exclusive_scan_by_key(par, keys, keys + size, values, out.begin());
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

const suite segmented_races(51, [] {
    for (const std::size_t size : {in_cache, from_memory}) {
        for (const char* const kind : {"short", "long", "skewed"}) {
            const segments cut(kind, size);
            const std::vector<int> in = random_numbers<int>(size);
            over_offsets(cut, in);
            over_keys(cut, in);
            if (kind[1] == 'h') over_offsets(cut, random_numbers<double>(size));
        }
    }
});

} // namespace
