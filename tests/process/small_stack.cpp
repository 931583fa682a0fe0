// Every call fits on a thread with 64 KiB of stack, when optimised. Each runs on a larger stack
// that is filled with a pattern, so that the program can name all the calls that take too much.

#include <parscan/parscan.hpp>

#include <pthread.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <functional>
#include <iostream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr std::size_t allowed = std::size_t{64} * 1024;
constexpr std::size_t size = std::size_t{1} << 21;

// Outside the templates, so that all policies share the kernels made of these.
constexpr auto add = [](float a, float b) { return a + b; };
constexpr auto positive = [](auto value) { return value > 0; };
constexpr auto times = [](float a, float b) { return a * b; };
constexpr auto twice = [](float value) { return 2 * value; };

int failures = 0;
std::string context;

// The count includes what the thread itself needs, as it does for a thread with a small stack.
void check(const char* name, std::function<void()> call) {
    constexpr unsigned char pattern = 0xa5;
    std::vector<unsigned char> stack(16 * allowed, pattern);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack.data(), stack.size());
    const auto run = [](void* function) -> void* {
        (*static_cast<std::function<void()>*>(function))();
        return nullptr;
    };
    pthread_t thread{};
    if (pthread_create(&thread, &attributes, run, &call) != 0) std::abort();
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);

    const auto deepest = std::ranges::find_if(stack, [](auto byte) { return byte != pattern; });
    const auto used = static_cast<std::size_t>(stack.end() - deepest);
    std::cout << (used > allowed ? "TOO MUCH: " : "") << context << ", " << name << ": " << used
              << " bytes\n";
    if (used > allowed) ++failures;
}

struct arrays {
    std::vector<float> in = std::vector<float>(size, 1);
    std::vector<float> out = in;
    std::vector<float> other = in;
    std::vector<int> indices = std::vector<int>(size);
    std::vector<int> keys = indices;
    std::vector<int> offsets = std::vector<int>(size / 8 + 1);
    std::vector<int> spare = std::vector<int>(size + 1);

    arrays() {
        std::iota(indices.begin(), indices.end(), 0);
        std::ranges::transform(indices, keys.begin(), [](int index) { return index / 4096; });
        std::ranges::generate(offsets, [next = -8]() mutable { return next += 8; });
    }
};

template <class Policy, class Op>
void check_scans(const Policy& how, arrays& with, Op op) {
    const auto first = with.in.begin();
    const auto last = with.in.end();
    const auto out = with.out.begin();
    float& total = with.out.front();
    check("inclusive_scan", [&] { parscan::inclusive_scan(how, first, last, out, op); });
    check("exclusive_scan", [&] { parscan::exclusive_scan(how, first, last, out, 1.F, op); });
    check("transform_inclusive_scan",
          [&] { parscan::transform_inclusive_scan(how, first, last, out, op, twice); });
    check("transform_exclusive_scan",
          [&] { parscan::transform_exclusive_scan(how, first, last, out, 1.F, op, twice); });
    check("reduce", [&] { total = parscan::reduce(how, first, last, 1.F, op); });
    check("transform_reduce",
          [&] { total = parscan::transform_reduce(how, first, last, 1.F, op, twice); });
    check("transform_reduce of two",
          [&] { total = parscan::transform_reduce(how, first, last, first, 1.F, op, times); });
}

template <class Policy, class Op>
void check_segments(const Policy& how, arrays& with, Op op) {
    const auto first = with.keys.begin();
    const auto last = with.keys.end();
    const auto in = with.in.begin();
    const auto out = with.out.begin();
    const std::equal_to<> same;
    check("inclusive_scan_by_key",
          [&] { parscan::inclusive_scan_by_key(how, first, last, in, out, same, op); });
    check("exclusive_scan_by_key",
          [&] { parscan::exclusive_scan_by_key(how, first, last, in, out, 1.F, same, op); });
    check("reduce_by_key",
          [&] { parscan::reduce_by_key(how, first, last, in, with.spare.begin(), out, same, op); });
    check("segmented_inclusive_scan",
          [&] { parscan::segmented_inclusive_scan(how, with.in, with.offsets, with.out, op); });
    check("segmented_exclusive_scan", [&] {
        parscan::segmented_exclusive_scan(how, with.in, with.offsets, with.out, 1.F, op);
    });
    check("segmented_reduce",
          [&] { parscan::segmented_reduce(how, with.in, with.offsets, with.out, 1.F, op); });
    check("inclusive_scan_axis", [&] {
        for (const std::size_t columns : {1UL, 2UL, 4096UL}) {
            for (const int axis : {0, 1}) {
                parscan::inclusive_scan_axis(how, with.in, with.out, {size / columns, columns},
                                             axis, op);
            }
        }
    });
}

template <class Policy>
void check_others(const Policy& how, arrays& with) {
    const auto first = with.in.begin();
    const auto last = with.in.end();
    const auto out = with.out.begin();
    const auto indices = with.indices.begin();
    check("dot product", [&] { *out = parscan::transform_reduce(how, first, last, first, 0.F); });
    check("counts_to_offsets", [&] { parscan::counts_to_offsets(how, with.keys, with.spare); });
    check("linear_recurrence", [&] {
        parscan::linear_recurrence(how, with.in, with.in, with.out, 0.F);
        parscan::linear_recurrence(how, 0.5, with.in, with.out, 0.F);
    });
    check("calls on strided arrays", [&] {
        for (const std::size_t columns : {2UL, 4096UL}) {
            const parscan::strided in(with.in.data(), {size / columns, columns});
            const parscan::strided to(with.out.data(), {size / columns, columns});
            for (const int axis : {0, 1}) {
                parscan::exclusive_scan_axis(how, in.reversed(1), to, axis, 0.F);
                parscan::reduce_axis(how, in, with.other, axis, 0.F);
                parscan::linear_recurrence_axis(how, in, in, to, axis, with.other);
            }
        }
    });
    check("copy_if", [&] {
        parscan::copy_if(how, first, last, out, positive);
        parscan::copy_if(how, first, last, indices, out, positive);
    });
    check("partition_copy",
          [&] { parscan::partition_copy(how, first, last, out, with.other.begin(), positive); });
    check("unique_copy", [&] { parscan::unique_copy(how, first, last, out); });
    check("transform", [&] {
        parscan::transform(how, first, last, out, [](float value) { return -value; });
        parscan::transform(how, first, last, first, out, std::plus<>{});
    });
    check("for_each",
          [&] { parscan::for_each(how, out, with.out.end(), [](float& value) { value = 0; }); });
    check("gather", [&] { parscan::gather(how, indices, with.indices.end(), first, out); });
    check("scatter", [&] { parscan::scatter(how, first, last, indices, out); });

    std::deque<std::uint8_t> bytes(size, 1);
    check("a scan that widens a deque",
          [&] { parscan::inclusive_scan(how, bytes.begin(), bytes.end(), with.spare.begin()); });
}

template <class Policy>
void check_tables(const Policy& how, arrays& with) {
    const std::vector<std::uint64_t> words(size / 64, 5);
    check("count_if",
          [&] { with.spare[0] = int(parscan::ranges::count_if(how, with.in, positive)); });
    check("minmax_element",
          [&] { with.out[0] = *parscan::ranges::minmax_element(how, with.in).min; });
    check("arg_maximum", [&] {
        parscan::ranges::inclusive_scan(how, parscan::zip(with.in, with.indices),
                                        parscan::zip(with.out, with.spare), parscan::arg_maximum{});
    });
    check("remove_if", [&] { parscan::ranges::remove_if(how, with.out, positive); });
    check("bits", [&] {
        parscan::ranges::copy_if(how, with.in, parscan::bits(words, size), with.out,
                                 std::identity{});
    });
    check("adjacent_difference",
          [&] { parscan::ranges::adjacent_difference(how, with.in, with.out); });
    check("run_length_encode",
          [&] { parscan::run_length_encode(how, with.in, with.out, with.spare); });
    check("expand", [&] { parscan::expand(how, with.offsets, with.out, std::plus<>{}); });
    check("moving_reduce", [&] {
        for (const int window : {9, 9999}) parscan::moving_reduce(how, with.in, window, with.out);
    });
    std::vector<int> keys(with.indices.rbegin(), with.indices.rend());
    check("histogram", [&] { parscan::histogram(how, keys, with.spare); });
    check("bucket_by_key",
          [&] { parscan::bucket_by_key(how, keys, with.in, with.spare, with.out); });
    check("argsort", [&] { parscan::argsort(how, keys, with.spare, parscan::descending); });
    check("radix_sort_by", [&] { parscan::radix_sort_by(how, keys, std::identity{}); });
}

template <class Key, class Make>
void check_sort(const char* name, Make make) {
    std::mt19937_64 random(1);
    std::vector<Key> original(size);
    for (std::size_t index = 0; index < size; ++index) original[index] = make(random, index);
    std::vector<int> values(size);
    for (const std::size_t workers : {1UL, 4UL}) {
        std::vector<Key> alone = original;
        std::vector<Key> paired = original;
        context = "radix_sort on " + std::to_string(workers);
        check(name, [&] {
            parscan::radix_sort(parscan::par.threads(workers), alone);
            parscan::radix_sort(parscan::par.threads(workers), paired, values);
        });
        if (!std::ranges::is_sorted(alone) || paired != alone) std::abort();
    }
}

// Skewed keys leave one bucket large after each split, so the sort recurses as deeply as it can.
void check_sorts() {
    using word = std::uint64_t;
    const auto skewed = [](auto& random, std::size_t) {
        const word bits = random();
        return bits >> random() % 64;
    };
    const auto outliers = [](auto& random, std::size_t index) {
        return index < 54 ? word{1} << (10 + index) : random() % 1024;
    };
    check_sort<word>("uniform keys", [](auto& random, std::size_t) { return random(); });
    check_sort<word>("skewed keys", skewed);
    check_sort<word>("outliers", outliers);
    check_sort<word>("outliers among many values", [&](auto& random, std::size_t index) {
        return index < 54 ? outliers(random, index) : random() % (1 << 20);
    });
    check_sort<double>("skewed doubles", [&](auto& random, std::size_t index) {
        return static_cast<double>(skewed(random, index));
    });
}

template <class Policy>
void check_policy(const std::string& name, const Policy& how, arrays& with) {
    context = name;
    check_scans(how, with, std::plus<>{});
    check_segments(how, with, std::plus<>{});
    check_others(how, with);
    context = name + " with a lambda";
    check_scans(how, with, add);
    check_segments(how, with, add);
}

} // namespace

int main() {
    arrays with;
    check_policy("par", parscan::par, with);
    check_policy("seq", parscan::seq, with);
    context = "par";
    check_tables(parscan::par, with);
    context = "par, products";
    check_scans(parscan::par, with, std::multiplies<>{});
    context = "blelloch";
    check_scans(parscan::blelloch, with, std::plus<>{});
    check_sorts();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
