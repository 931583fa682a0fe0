#pragma once

// The races of one operator of a user's own.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

template <class T, class Op>
[[gnu::noinline]] T fold(const T* first, const T* last, T start, Op op) {
    return std::accumulate(first, last, start, op);
}

template <class T, class Op>
[[gnu::noinline]] void scan_runs(const int* keys, const T* in, T* out, std::size_t size, Op op) {
    T running = out[0] = in[0];
    for (std::size_t index = 1; index < size; ++index)
        out[index] = running = keys[index] == keys[index - 1] ? op(running, in[index]) : in[index];
}

template <class T, class Op>
[[gnu::noinline]] void scan_each(const std::size_t* offsets, std::size_t count, const T* in, T* out,
                                 Op op) {
    for (; count != 0; --count, ++offsets)
        std::partial_sum(in + offsets[0], in + offsets[1], out + offsets[0], op);
}

// `make` turns a number from 0 to 999 into an element.
template <class T, class Make, class Op>
class contest {
public:
    contest(std::string name, T identity, Make make, Op op)
        : name_(std::move(name)), identity_(std::move(identity)), make_(make), op_(op) {}

    void scans() const {
        at_each_size("user scans", name_, 2.5, 1.5, [&](race& cell) { scan(cell); });
    }

    void reductions() const {
        at_each_size("user reductions", name_, 2.5, 1.5, [&](race& cell) { reduce(cell); });
    }

    void by_key_and_segment() const {
        for (const int length : {8, 2000}) {
            at_each_size("user scans by key", name_ + ", runs of " + std::to_string(length), 2, 1.3,
                         [&](race& cell) { scan_by_key(cell, length); });
            at_each_size("user scans by segment", name_ + ", segments of " + std::to_string(length),
                         2, 1.3, [&](race& cell) { scan_by_segment(cell, length); });
        }
    }

private:
    template <class Run>
    static void at_each_size(const std::string& group, const std::string& work, double cached_goal,
                             double memory_goal, Run run) {
        for (const auto& [power, column] :
             {std::pair(16, "64 KiB"), {20, "1 MiB"}, {27, "128 MiB"}}) {
            const bool cached = power < 27;
            const char* const place = cached ? " in cache" : " from memory";
            race cell(group + (is_wide_run() ? place : ""), work, about(power) / sizeof(T),
                      cached ? cached_goal : memory_goal);
            cell.column = column;
            if (cell.wanted()) run(cell);
        }
    }

    [[nodiscard]] std::vector<T> elements(std::size_t size) const {
        std::vector<T> in;
        for (const int number : random_numbers<int>(size, 0, 999)) in.push_back(make_(number));
        return in;
    }

    void scan(race& cell) const {
        const std::vector<T> in = elements(cell.size);
        std::vector<T> out(cell.size);
        std::vector<T> wanted(cell.size);
        std::partial_sum(in.begin(), in.end(), wanted.begin(), op_);
        add_inclusive_peers(cell, in.data(), out.data(), op_, identity_);
        cell.add(role::ours, "par",
                 [&] { parscan::ranges::inclusive_scan(parscan::par, in, out, op_); });
        if (is_wide_run())
            cell.add(role::ours, "unseq",
                     [&] { parscan::ranges::inclusive_scan(parscan::unseq, in, out, op_); });
        add_limits(cell, 2 * cell.size * sizeof(T));
        run_for(cell, out, wanted, T{});
    }

    // The standard's parallel reduce may swap operands, so it is no peer here.
    void reduce(race& cell) const {
        const std::vector<T> in = elements(cell.size);
        std::vector<T> out(1);
        const auto some = [&](const tbb::blocked_range<const T*>& range, T start) {
            return fold(range.begin(), range.end(), start, op_);
        };
        const tbb::blocked_range<const T*> all(in.data(), in.data() + in.size());
        cell.add(role::baseline, "std::accumulate", [&] { out[0] = some(all, identity_); });
        cell.add(role::peer, "tbb::parallel_reduce",
                 [&] { out[0] = tbb::parallel_reduce(all, identity_, some, op_); });
        cell.add(role::ours, "par",
                 [&] { out[0] = parscan::ranges::reduce(parscan::par, in, identity_, op_); });
        run_for(cell, out, {some(all, identity_)}, T{});
    }

    void scan_by_key(race& cell, int length) const {
        const std::vector<T> in = elements(cell.size);
        std::vector<int> keys = random_numbers<int>(cell.size, 1, length);
        std::transform_inclusive_scan(keys.begin(), keys.end(), keys.begin(), std::plus<>{},
                                      [](int number) { return number == 1 ? 1 : 0; });
        std::vector<T> out(cell.size);
        const auto loop = [&] { scan_runs(keys.data(), in.data(), out.data(), in.size(), op_); };
        loop();
        cell.add(role::baseline, "plain loop", loop);
        add_thrust_peer(cell, [&](auto how) {
            inclusive_scan_by_key(how, keys.begin(), keys.end(), in.begin(), out.begin(),
                                  std::equal_to<>{}, op_);
        });
        cell.add(role::ours, "par", [&] {
            parscan::ranges::inclusive_scan_by_key(parscan::par, keys, in, out, std::equal_to<>{},
                                                   op_);
        });
        run_for(cell, out, std::vector(out), T{});
    }

    void scan_by_segment(race& cell, int length) const {
        const std::vector<T> in = elements(cell.size);
        std::vector<std::size_t> offsets{0};
        for (const int next : random_numbers<int>(cell.size, 1, 2 * length)) {
            if (offsets.back() != cell.size)
                offsets.push_back(
                    std::min(offsets.back() + static_cast<std::size_t>(next), cell.size));
        }
        std::vector<T> out(cell.size);
        const tbb::blocked_range<std::size_t> all(0, offsets.size() - 1);
        const auto some = [&](const tbb::blocked_range<std::size_t>& segments) {
            scan_each(&offsets[segments.begin()], segments.size(), in.data(), out.data(), op_);
        };
        some(all);
        cell.add(role::baseline, "plain loop", [&] { some(all); });
        cell.add(role::peer, "tbb::parallel_for", [&] { tbb::parallel_for(all, some); });
        cell.add(role::ours, "par",
                 [&] { parscan::segmented_inclusive_scan(parscan::par, in, offsets, out, op_); });
        run_for(cell, out, std::vector(out), T{});
    }

    std::string name_;
    T identity_;
    Make make_;
    Op op_;
};

template <class T, class Make, class Op>
void scan_and_reduce(const char* name, T identity, Make make, Op op) {
    const contest both(name, identity, make, op);
    both.scans();
    both.reductions();
}
