// The wide sweep: short inputs, both sides of each cut-off, odd alignments, each instruction set,
// and the conditions that loops of warm calls hide.

#include "support/data.hpp"
#include "support/race.hpp"

#include <parscan/tbb.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

namespace {

using parscan::par;
using parscan::seq;

// An input and an output in one block, a chosen number of bytes apart within their pages.
template <class T>
class arrays {
public:
    explicit arrays(std::size_t size, std::size_t in_offset = 16, std::size_t out_offset = 2064)
        : block_(random_numbers<T>(2 * size + 4 * page)), wanted_(size) {
        const auto at = [](T* from, std::size_t offset) {
            return from +
                   (page - reinterpret_cast<std::uintptr_t>(from) % page + offset) / sizeof(T);
        };
        in = at(block_.data(), in_offset);
        last = in + size;
        out = at(last, out_offset);
    }

    template <class Op = std::plus<>>
    void add_plain(race& cell, role kind = role::baseline, Op op = {}) const {
        cell.add(kind, "std::partial_sum", [this, op] { std::partial_sum(in, last, out, op); });
    }

    template <class Policy, class Op = std::plus<>>
    void add(race& cell, role kind, const std::string& name, Policy how, Op op = {}) const {
        cell.add(kind, name, [this, how, op] { parscan::inclusive_scan(how, in, last, out, op); });
    }

    template <class Op = std::plus<>>
    void run(race& cell, Op op = {}) {
        std::partial_sum(in, last, wanted_.begin(), op);
        cell.run([&] { std::fill_n(out, wanted_.size(), T{77}); },
                 [&] { return std::equal(wanted_.begin(), wanted_.end(), out); });
    }

    T* in;
    T* last;
    T* out;

private:
    static constexpr std::size_t page = 4096;

    std::vector<T> block_;
    std::vector<T> wanted_;
};

template <class T>
void short_inputs() {
    for (const std::size_t size : {1UL, 2UL, 5UL, 13UL, 31UL, 32UL, 47UL, 100UL}) {
        race cell("short inputs", type_name<T>(), size, 0.9);
        if (!cell.wanted()) continue;
        arrays<T> data(size);
        data.add_plain(cell);
        cell.add(role::ours, "par",
                 [&] { parscan::inclusive_scan(par, data.in, data.last, data.out); });
        data.run(cell);
    }
}

// `seq` is the peer here.
template <class T>
void against_seq(const std::string& group, std::size_t size,
                 const std::function<void(race&, arrays<T>&)>& arrange = {}) {
    race cell(group, type_name<T>(), size, 0.95);
    if (!cell.wanted()) return;
    arrays<T> data(size);
    data.add_plain(cell);
    data.add(cell, role::peer, "seq", seq);
    data.add(cell, role::ours, "par", par);
    if (arrange) arrange(cell, data);
    data.run(cell);
}

template <class T>
void sizes() {
    for (std::size_t size = 150; size * sizeof(T) < std::size_t{1} << 30; size += size * 9 / 10) {
        against_seq<T>("sizes", size);
    }
}

void layouts(std::size_t size) {
    for (const auto& [in_offset, out_offset] :
         {std::pair{0U, 0U}, {16U, 16U}, {16U, 80U}, {4U, 2060U}, {20U, 4U}}) {
        race cell("layouts",
                  "float at +" + std::to_string(in_offset) + " to +" + std::to_string(out_offset),
                  size);
        if (!cell.wanted()) continue;
        arrays<float> data(size, in_offset, out_offset);
        data.add_plain(cell);
        add_limits(cell, 2 * size * sizeof(float));
        data.add(cell, role::ours, "par", par);
        data.run(cell);
    }
}

void backends(std::size_t size) {
    parscan::thread_pool crowded(4 * parscan::default_pool().concurrency());
    const auto against_pool = [&](race cell, const char* name, auto how) {
        if (!cell.wanted()) return;
        arrays<int> data(size);
        data.add(cell, role::peer, "par", par);
        data.add(cell, role::ours, name, how);
        data.run(cell);
    };
    against_pool({"backends", "int32, oneTBB", size, 0.85}, "par on TBB",
                 par.on(parscan::tbb_backend{}));
    against_pool({"backends", "int32, 4 workers a core", size, 0.5}, "par, crowded",
                 par.on(crowded));
}

void conditions(std::size_t size) {
    against_seq<int>("after the pool has slept", size, [](race& cell, arrays<int>&) {
        cell.before_each = [] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); };
    });
    against_seq<int>("into untouched pages", size, [size](race& cell, arrays<int>& data) {
        cell.before_each = [&, size] {
            const auto skipped = reinterpret_cast<std::uintptr_t>(data.out) % 4096 / sizeof(int);
            madvise(data.out - skipped + 1024, (size - 2048) * sizeof(int), MADV_DONTNEED);
        };
    });
    std::jthread neighbour;
    against_seq<int>("beside a busy thread", size, [&](race&, arrays<int>&) {
        neighbour = std::jthread([](const std::stop_token& stop) {
            while (!stop.stop_requested()) benchmark::ClobberMemory();
        });
    });
    neighbour = {};
    if (race cell("then read", "int32", size, 0.95); cell.wanted()) {
        arrays<int> data(size);
        const auto then_read = [&](role kind, const char* name, auto scan) {
            cell.add(kind, name, [&, scan] {
                scan();
                benchmark::DoNotOptimize(
                    parscan::reduce(data.out, data.out + size, 0, std::bit_xor<>{}));
            });
        };
        then_read(role::baseline, "std::partial_sum",
                  [&] { std::partial_sum(data.in, data.last, data.out); });
        then_read(role::peer, "seq",
                  [&] { parscan::inclusive_scan(data.in, data.last, data.out); });
        then_read(role::ours, "par",
                  [&] { parscan::inclusive_scan(par, data.in, data.last, data.out); });
        data.run(cell);
    }
}

template <class T, class Op, class Plain = Op>
void instruction_sets(const std::string& name, Op op, Plain plain = {}) {
    race cell("instruction sets", name + ' ' + type_name<T>(), about(12), 1);
    if (!cell.wanted()) return;
    arrays<T> data(cell.size);
    data.add_plain(cell, role::baseline, plain);
    std::atomic<std::size_t>& width = parscan::detail::chosen_width;
    const std::size_t widest = parscan::detail::vector_width();
    for (std::size_t bytes = 16; bytes <= widest; bytes *= 2) {
        width = bytes;
        cell.add(role::ours, std::string(parscan::instruction_set()), [&, bytes] {
            width.store(bytes, std::memory_order_relaxed);
            parscan::inclusive_scan(data.in, data.last, data.out, op);
        });
    }
    data.run(cell, plain);
    width = widest;
}

template <class T>
void operators() {
    instruction_sets<T>("sum", std::plus<T>{});
    instruction_sets<T>("product", std::multiplies<T>{});
    instruction_sets<T>("maximum", parscan::maximum{}, [](T a, T b) { return a < b ? b : a; });
}

const suite wide(70, [] {
    short_inputs<int>();
    short_inputs<double>();
    sizes<int>();
    sizes<double>();
    for (const std::size_t size : {about(14), about(20), from_memory}) layouts(size);
    for (const std::size_t size : {in_cache, about(20), from_memory}) backends(size);
    for (const std::size_t size : {in_cache, about(20), about(22), from_memory}) conditions(size);
    operators<std::uint8_t>();
    operators<std::uint16_t>();
    operators<std::uint32_t>();
    operators<std::uint64_t>();
    operators<float>();
    operators<double>();
});

} // namespace
