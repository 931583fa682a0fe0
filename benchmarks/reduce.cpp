// Sums, sums of a transform and dot products.

#include "support/data.hpp"
#include "support/peers.hpp"
#include "support/race.hpp"

#include <parscan/parscan.hpp>

#include <cstddef>
#include <functional>
#include <numeric>
#include <vector>

namespace {

using parscan::par;

const char* const group = "standard calls";

#if defined(_OPENMP)
template <class T, class Read>
[[gnu::noinline]] T openmp_sum(Read read, std::size_t size) {
    T sum = 0;
#pragma omp parallel for simd reduction(+ : sum) firstprivate(read)
    for (std::size_t index = 0; index < size; ++index) sum += read(index);
    return sum;
}

template <class T>
[[gnu::noinline]] T openmp_product(const T* in, std::size_t size) {
    T product = 1;
#pragma omp parallel for simd reduction(* : product)
    for (std::size_t index = 0; index < size; ++index) product *= in[index];
    return product;
}
#endif

// The sum of read(i), as OpenMP and oneTBB would have it.
template <class T, class Read>
void add_reduction_loops(race& cell, Read read, T& total) {
    const std::size_t size = cell.size;
#if defined(_OPENMP)
    cell.add(role::peer, "OpenMP parallel simd",
             [=, &total] { total = openmp_sum<T>(read, size); });
#endif
    cell.add(role::peer, "tbb::parallel_reduce", [=, &total] {
        total = tbb::parallel_reduce(
            tbb::blocked_range<std::size_t>(0, size), T{0},
            [=](const auto& range, T sum) {
                for (std::size_t index = range.begin(), end = range.end(); index < end; ++index) {
                    sum += read(index);
                }
                return sum;
            },
            std::plus<>{});
    });
}

// All three give the sum of read(i). `standard` is called with or without a policy.
template <class T, class Read, class Standard, class Ours>
void reduction(race cell, std::size_t arrays, Read read, Standard standard, Ours ours) {
    if (!cell.wanted()) return;
    const std::vector<T> in = random_numbers<T>(cell.size);
    const std::vector<T> other(in.rbegin(), in.rend());
    const auto element = [read, a = in.data(), b = other.data()](std::size_t index) {
        return read(a[index], b[index]);
    };
    T wanted = 0;
    for (std::size_t index = 0; index < cell.size; ++index) wanted += element(index);
    std::vector<T> total(1);
    cell.add(role::baseline, "std", [&] { total[0] = standard(in, other); });
    add_standard_peers(cell, [&](auto how) { total[0] = standard(in, other, how); });
    add_reduction_loops(cell, element, total[0]);
    add_limits(cell, arrays * cell.size * sizeof(T));
    cell.add(role::ours, "par", [&] { total[0] = ours(in, other); });
    run_for(cell, total, {wanted}, T{1 << 30});
}

template <class T>
void reductions(std::size_t size) {
    using array = const std::vector<T>&;
    const double goal = goal_at(size, 2, 1.2);
    reduction<T>(
        {group, "reduce " + type_name<T>(), size, goal}, 1, [](T x, T) { return x; },
        [](array in, array, auto... how) { return std::reduce(how..., in.begin(), in.end()); },
        [](array in, array) { return parscan::reduce(par, in.begin(), in.end()); });
    const auto cube = [](T x) { return x * x * x; };
    reduction<T>(
        {group, "transform_reduce " + type_name<T>(), size}, 1, [=](T x, T) { return cube(x); },
        [=](array in, array, auto... how) {
            return std::transform_reduce(how..., in.begin(), in.end(), T{0}, std::plus<>{}, cube);
        },
        [=](array in, array) {
            return parscan::transform_reduce(par, in.begin(), in.end(), T{0}, std::plus<>{}, cube);
        });
    reduction<T>(
        {group, "dot product " + type_name<T>(), size, goal}, 2, std::multiplies<T>{},
        [](array in, array other, auto... how) {
            return std::transform_reduce(how..., in.begin(), in.end(), other.begin(), T{0});
        },
        [](array in, array other) {
            return parscan::transform_reduce(par, in.begin(), in.end(), other.begin(), T{0});
        });
}

template <class T>
void product(std::size_t size) {
    race cell{group, "reduce product " + type_name<T>(), size, goal_at(size, 2, 1.2)};
    if (!cell.wanted()) return;
    const std::vector<T> in = random_signs<T>(size);
    const std::multiplies<> times;
    std::vector<T> total(1);
    const auto standard = [&](auto... how) {
        total[0] = std::reduce(how..., in.begin(), in.end(), T{1}, times);
    };
    cell.add(role::baseline, "std", standard);
    add_standard_peers(cell, standard);
#if defined(_OPENMP)
    cell.add(role::peer, "OpenMP parallel simd",
             [&] { total[0] = openmp_product(in.data(), size); });
#endif
    add_limits(cell, size * sizeof(T));
    cell.add(role::ours, "par", [&] { total[0] = parscan::ranges::reduce(par, in, T{1}, times); });
    run_for(cell, total, {std::accumulate(in.begin(), in.end(), T{1}, times)});
}

const suite reduce_races(31, [] {
    for (const std::size_t size : {in_cache, from_memory}) {
        reductions<int>(size);
        reductions<float>(size);
        product<float>(size);
        product<double>(size);
    }
});

} // namespace
