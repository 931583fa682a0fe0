// An edge list becomes a graph in compressed sparse rows (CSR), which is transposed and searched
// breadth first.

#include "compare.hpp"
#include "openmp_buckets.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>

namespace {

using parscan::par;
using std::size_t;
using std::uint32_t;

constexpr size_t vertices = 1 << 20;
constexpr size_t edges = 8 * vertices;
constexpr uint32_t none = UINT32_MAX;

// The cube of a uniform number gives degrees that follow a power law.
numbers random_ends(std::uint64_t seed) {
    numbers ends = random_below<uint32_t>(edges, vertices, seed);
    for (uint32_t& end : ends) end = uint32_t(std::uint64_t{end} * end / vertices * end / vertices);
    return ends;
}

// Returns true to the first caller for each vertex.
bool reach(uint32_t& depth, uint32_t level) {
    const std::atomic_ref shared(depth);
    return shared.load(std::memory_order_relaxed) == none && shared.exchange(level) == none;
}

// `expand` shares the frontier's edges evenly, even if one vertex has most of them.
void search(const buckets& graph, numbers& depths, numbers& starts, numbers& found) {
    depths.assign(vertices, none);
    depths[0] = 0;
    const auto degree = [&](uint32_t from) {
        return graph.offsets[from + 1] - graph.offsets[from];
    };
    numbers frontier{0};
    for (uint32_t level = 1; !frontier.empty(); ++level) {
        const auto offsets = std::span(starts).first(frontier.size() + 1);
        const auto reached = std::span(found).first(
            parscan::counts_to_offsets(par, frontier | std::views::transform(degree), offsets));
        parscan::expand(par, offsets, reached, [&](size_t member, size_t edge) {
            return graph.values[graph.offsets[frontier[member]] + edge];
        });
        // Most vertices go in the first pass, which needs no atomics.
        const auto known = [&](uint32_t to) { return depths[to] != none; };
        const auto repeated = [&](uint32_t to) { return !reach(depths[to], level); };
        const auto end = parscan::ranges::remove_if(par, reached, known);
        frontier.assign(reached.begin(), parscan::remove_if(par, reached.begin(), end, repeated));
    }
}

void openmp_search(const buckets& graph, numbers& depths) {
    depths.assign(vertices, none);
    depths[0] = 0;
    numbers frontier{0};
    for (uint32_t level = 1; !frontier.empty(); ++level) {
        numbers next;
#pragma omp parallel
        {
            numbers own;
#pragma omp for schedule(dynamic, 64) nowait
            for (const uint32_t from : frontier) {
                for (size_t edge = graph.offsets[from]; edge < graph.offsets[from + 1]; ++edge) {
                    if (reach(depths[graph.values[edge]], level)) own.push_back(graph.values[edge]);
                }
            }
#pragma omp critical
            next.insert(next.end(), own.begin(), own.end());
        }
        frontier.swap(next);
    }
}

} // namespace

int main() {
    const numbers sources = random_ends(1);
    const numbers targets = random_ends(2);
    const buckets blank{numbers(vertices + 1), numbers(edges)};
    const buckets graph = compare(
        "edge list to CSR", blank,
        [&](buckets& csr) { openmp_buckets(sources.data(), targets.data(), edges, csr); },
        [&](buckets& csr) {
            parscan::bucket_by_key(par, sources, targets, csr.offsets, csr.values);
        });

    numbers rows(edges);
    compare(
        "transpose", blank,
        [&](buckets& csr) {
#pragma omp parallel for schedule(dynamic, 1024)
            for (uint32_t row = 0; row < vertices; ++row)
                std::fill(rows.data() + graph.offsets[row], rows.data() + graph.offsets[row + 1],
                          row);
            openmp_buckets(graph.values.data(), rows.data(), edges, csr);
        },
        [&](buckets& csr) {
            parscan::expand(par, graph.offsets, rows,
                            [](size_t row, size_t /*edge*/) { return row; });
            parscan::bucket_by_key(par, graph.values, rows, csr.offsets, csr.values);
        });

    numbers starts(vertices + 1);
    compare(
        "breadth-first search", numbers(), [&](numbers& depths) { openmp_search(graph, depths); },
        [&](numbers& depths) { search(graph, depths, starts, rows); });
}
