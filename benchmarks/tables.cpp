// Histograms, buckets, runs, windows, bitmaps and the sorting of records.

// Clang warns of a function that libstdc++ 12 itself calls in its parallel stable_sort.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <execution>
#include <functional>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace {

using parscan::par;
using std::size_t;
using word = std::uint32_t;
using words = std::vector<word>;

const char* const group = "tables";

// Skewed keys follow a power law: key k has a share of about 1 / k.
words make_keys(const std::string& kind, size_t size, size_t bins) {
    std::mt19937 random(1);
    words keys(size);
    const float bits = kind == "skewed" ? std::log2(float(bins)) : 0;
    for (word& key : keys) {
        const auto any = word(random());
        key = bits != 0 ? word(std::exp2(bits * float(any >> 8) * 0x1p-24F)) - 1
                        : word(any * bins >> 32);
    }
    if (kind == "ordered") parscan::radix_sort(par, keys);
    return keys;
}

// Offsets of segments whose lengths are 1 to 7, 1 to 2000, or follow a power law.
words make_offsets(const std::string& kind, size_t size) {
    std::mt19937 random(1);
    words offsets{0};
    while (offsets.back() < size) {
        const size_t length = kind == "skewed" ? 65536 / (1 + random() % 65536)
                                               : 1 + random() % (kind == "short" ? 7 : 2000);
        offsets.push_back(word(std::min(offsets.back() + length, size)));
    }
    return offsets;
}

// Each thread counts its keys in a table, and the threads then add up the tables. With `out`, they
// scan the counts and scatter the values too.
[[gnu::noinline]] void openmp_buckets(std::span<const word> keys, const word* values, size_t bins,
                                      word* result, word* out) {
    std::vector<words> tables(parscan::default_pool().concurrency());
    const auto start_of = [&](size_t share) { return keys.size() * share / tables.size(); };
#pragma omp parallel firstprivate(keys, values, bins, result, out)
    {
#pragma omp for schedule(static)
        for (size_t share = 0; share < tables.size(); ++share) {
            tables[share].resize(bins);
            word* const own = tables[share].data();
            for (const word key : keys.first(start_of(share + 1)).subspan(start_of(share)))
                ++own[key];
        }
#pragma omp for schedule(static)
        for (size_t bin = 0; bin < bins; ++bin) {
            word total = 0;
            for (words& one : tables)
                total += out != nullptr ? std::exchange(one[bin], total) : one[bin];
            result[bin] = total;
        }
        if (out != nullptr) {
#pragma omp single
            std::exclusive_scan(result, result + bins + 1, result, word{0});
#pragma omp for schedule(static)
            for (size_t share = 0; share < tables.size(); ++share) {
                word* const own = tables[share].data();
#pragma omp simd
                for (size_t bin = 0; bin < bins; ++bin) own[bin] += result[bin];
                for (size_t index = start_of(share), end = start_of(share + 1); index < end;
                     ++index)
                    out[own[keys[index]]++] = values[index];
            }
        }
    }
}

// Runs the first contender for the results that the others must match.
template <class T, class Plain, class Ours>
void run_against(race& cell, std::vector<T>& out, const char* name, Plain plain, Ours ours) {
    out.assign(out.size(), 77);
    plain();
    cell.add(role::baseline, name, plain);
    cell.add(role::ours, "par", ours);
    run_for(cell, out, std::vector(out));
}

void buckets(const std::string& kind, size_t size, int bits, bool scatters) {
    race cell(group,
              (scatters ? "bucket_by_key 2^" : "histogram 2^") + std::to_string(bits) + ", " + kind,
              size, scatters ? goal_at(size, 1.5, 2) : 1.2);
    if (!cell.wanted()) return;
    const size_t bins = size_t{1} << bits;
    const words keys = make_keys(kind, size, bins);
    const words values = scatters ? make_keys("uniform", size, 1000003) : words();
    words table(bins + (scatters ? 1 : 0));
    words out(values.size());
    if (scatters)
        add_limits(cell, 3 * size * sizeof(word));
    else
        cell.add(role::limit, "reduce",
                 [&] { benchmark::DoNotOptimize(parscan::ranges::reduce(par, keys)); });
    run_against(
        cell, scatters ? out : table, "OpenMP",
        [&] {
            openmp_buckets(keys, values.data(), bins, table.data(),
                           scatters ? out.data() : nullptr);
        },
        [&] {
            scatters ? parscan::bucket_by_key(par, keys, values, table, out)
                     : parscan::histogram(par, keys, table);
        });
}

template <bool Branches>
[[gnu::noinline]] void plain_encode(std::span<const word> in, word* values, word* counts) {
    size_t run = 0;
    size_t head = 0;
    for (size_t index = 1; index <= in.size(); ++index) {
        const bool ends = index == in.size() || in[index] != in[index - 1];
        if (Branches && !ends) continue;
        values[run] = in[index - 1];
        counts[run] = word(index - head);
        run += ends ? 1 : 0;
        head += (index - head) * ends;
    }
}

[[gnu::noinline]] void openmp_expand(std::span<const word> offsets, word* out,
                                     [[maybe_unused]] bool threads) {
#pragma omp parallel for schedule(guided) firstprivate(offsets, out) if (threads)
    for (size_t segment = 1; segment < offsets.size(); ++segment) {
        word* const first = out + offsets[segment - 1];
        const word length = offsets[segment] - offsets[segment - 1];
#pragma omp simd
        for (word rank = 0; rank < length; ++rank) first[rank] = word(segment - 1) + rank;
    }
}

void runs(const std::string& kind, size_t size) {
    const double goal = goal_at(size, 2, 1.5);
    race expanding(group, "expand, " + kind, size, goal);
    race encoding(group, "run_length_encode, " + kind, size, goal);
    race removing(group, "remove_if, " + kind, size, goal);
    if (!expanding.wanted() && !encoding.wanted() && !removing.wanted()) return;
    const words offsets = make_offsets(kind, size);
    words in(size);
    parscan::expand(par, offsets, in,
                    [](size_t segment, size_t /*rank*/) { return word(segment); });
    words out(size);
    if (expanding.wanted()) {
        add_limits(expanding, (size + offsets.size()) * sizeof(word));
        expanding.add(role::peer, "OpenMP", [&] { openmp_expand(offsets, out.data(), true); });
        run_against(
            expanding, out, "loop", [&] { openmp_expand(offsets, out.data(), false); },
            [&] {
                parscan::expand(par, offsets, out,
                                [](size_t segment, size_t rank) { return word(segment + rank); });
            });
    }
    if (encoding.wanted()) {
        words heads(size);
        encoding.add(role::peer, "branchless loop",
                     [&] { plain_encode<false>(in, heads.data(), out.data()); });
        run_against(
            encoding, out, "loop", [&] { plain_encode<true>(in, heads.data(), out.data()); },
            [&] { parscan::run_length_encode(par, in, heads, out); });
    }
    if (removing.wanted()) {
        const auto odd = [](word x) { return x % 2 != 0; };
        words wanted = in;
        std::erase_if(wanted, odd);
        auto end = out.end();
        removing.before_each = [&] { parscan::ranges::transform(par, in, out, std::identity{}); };
        removing.add(role::baseline, "std",
                     [&] { end = std::remove_if(out.begin(), out.end(), odd); });
        add_standard_peers(
            removing, [&](auto how) { end = std::remove_if(how, out.begin(), out.end(), odd); });
        removing.add(role::ours, "par", [&] { end = parscan::ranges::remove_if(par, out, odd); });
        removing.run([] {},
                     [&] { return std::ranges::equal(std::span(out.begin(), end), wanted); });
    }
}

template <class T>
[[gnu::noinline]] void add_and_subtract(std::span<const T> in, size_t window, T* out) {
    T sum = 0;
    for (size_t index = 0; index < window; ++index) out[index] = sum += in[index];
    for (size_t index = window; index < in.size(); ++index)
        out[index] = sum += in[index] - in[index - window];
}

// The queue is a ring of indices, whose size is a power of two.
template <class T>
[[gnu::noinline]] void monotonic_queue(std::span<const T> in, size_t window, T* out) {
    words ring(std::bit_ceil(window + 1));
    const size_t mask = ring.size() - 1;
    for (size_t index = 0, front = 0, back = 0; index < in.size(); ++index) {
        while (back != front && in[ring[(back - 1) & mask]] >= in[index]) --back;
        ring[back++ & mask] = word(index);
        if (ring[front & mask] + window <= index) ++front;
        out[index] = in[ring[front & mask]];
    }
}

template <class T>
void moving(const std::string& what, size_t size, size_t window) {
    const bool sums = what == "sum";
    race cell(group, "moving " + what + ' ' + type_name<T>() + ", " + std::to_string(window), size,
              sums ? goal_at(size, 1.5, 1.2) : goal_at(size, 5, 3));
    if (!cell.wanted()) return;
    std::vector<T> in = random_numbers<T>(size, -99, 99);
    if (what == "min, ordered") std::iota(in.begin(), in.end(), 0);
    std::vector<T> out(size);
    add_limits(cell, 2 * size * sizeof(T));
    run_against(
        cell, out, "loop",
        [&] { (sums ? add_and_subtract<T> : monotonic_queue<T>)(in, window, out.data()); },
        [&] {
            sums ? parscan::moving_reduce(par, in, window, out)
                 : parscan::moving_reduce(par, in, window, out, parscan::minimum{});
        });
}

[[gnu::noinline]] void trailing_zeros_loop(const word* in, std::span<const std::uint64_t> mask,
                                           word* out) {
    for (std::uint64_t bits : mask) {
        for (; bits != 0; bits &= bits - 1) *out++ = in[std::countr_zero(bits)];
        in += 64;
    }
}

void masked(size_t size, word percent) {
    race cell(group, "copy_if by bits, " + std::to_string(percent) + '%', size,
              goal_at(size, 1.5, 1.2));
    if (!cell.wanted()) return;
    const words in = make_keys("uniform", size, 100);
    std::vector<std::uint64_t> mask(size / 64 + 1);
    for (size_t index = 0; index < size; ++index)
        mask[index / 64] |= std::uint64_t{in[index] < percent} << index % 64;
    words out(size);
    run_against(
        cell, out, "loop", [&] { trailing_zeros_loop(in.data(), mask, out.data()); },
        [&] {
            parscan::ranges::copy_if(par, in, parscan::bits(mask, size), out, std::identity{});
        });
}

[[gnu::noinline]] word openmp_count(const int* in, size_t size) {
    word count = 0;
#pragma omp parallel for simd reduction(+ : count) firstprivate(in)
    for (size_t index = 0; index < size; ++index) count += in[index] < 35 ? 1 : 0;
    return count;
}

void counting(size_t size) {
    race cell(group, "count_if int32", size, goal_at(size, 3, 1.2));
    if (!cell.wanted()) return;
    const std::vector<int> in = random_numbers<int>(size, 0, 69);
    const auto low = [](int x) { return x < 35; };
    std::vector<std::ptrdiff_t> out(1);
    add_standard_peers(cell,
                       [&](auto how) { out[0] = std::count_if(how, in.begin(), in.end(), low); });
    cell.add(role::peer, "OpenMP", [&] { out[0] = openmp_count(in.data(), size); });
    cell.add(role::limit, "reduce", [&] { out[0] = parscan::ranges::reduce(par, in); });
    run_against(
        cell, out, "std", [&] { out[0] = std::ranges::count_if(in, low); },
        [&] { out[0] = parscan::ranges::count_if(par, in, low); });
}

void sorting_indices(const std::string& kind, size_t size) {
    race cell(group, "argsort, " + kind, size, 4);
    if (!cell.wanted()) return;
    const words keys = make_keys(kind, size, UINT32_MAX);
    words out(size);
    const auto stable = [&] {
        std::iota(out.begin(), out.end(), 0U);
        std::stable_sort(std::execution::par, out.begin(), out.end(),
                         [key = keys.data()](word a, word b) { return key[a] < key[b]; });
    };
    run_against(cell, out, "std par", stable, [&] { parscan::argsort(par, keys, out); });
}

template <size_t Words>
void sorting_records(const std::string& kind, size_t size) {
    race cell(group, "radix_sort_by " + std::to_string(4 * Words) + " B, " + kind, size, 4);
    if (!cell.wanted()) return;
    using record = std::array<word, Words>;
    std::vector<record> original;
    for (const word key : make_keys(kind, size, UINT32_MAX))
        original.push_back({key, word(original.size())});
    std::vector<record> all = original;
    cell.before_each = [&] { all = original; };
    add_limits(cell, (kind == "ordered" ? 1 : 2) * size * sizeof(record));
    cell.add(role::baseline, "std par", [&] {
        std::stable_sort(std::execution::par, all.begin(), all.end(),
                         [](const record& a, const record& b) { return a[0] < b[0]; });
    });
    cell.add(role::ours, "par",
             [&] { parscan::radix_sort_by(par, all, [](const record& one) { return one[0]; }); });
    cell.run([] {}, [&] { return std::ranges::is_sorted(all); });
}

const suite table_races(62, [] {
    for (const size_t size : {in_cache, from_memory}) {
        for (const char* kind : {"uniform", "skewed", "ordered"}) {
            for (const int bits : {8, 16, 22}) buckets(kind, size, bits, false);
            for (const int bits : {8, size == in_cache ? 14 : 22}) buckets(kind, size, bits, true);
            // The comparison sort takes seconds on more.
            sorting_indices(kind, std::min(size, about(22)));
            sorting_records<4>(kind, std::min(size, about(22)));
            sorting_records<16>(kind, std::min(size, about(20)));
        }
        for (const char* kind : {"short", "long", "skewed"}) runs(kind, size);
        for (const size_t window : {10U, 100U, 200U, 10'000U}) {
            moving<int>("sum", size, window);
            moving<double>("sum", size, window);
            moving<float>("min", size, window);
            moving<int>("min, ordered", size, window);
        }
        for (const word percent : {1U, 50U}) masked(size, percent);
        counting(size);
    }
});

} // namespace
