#pragma once

// A race is one cell of a table: contenders that do the same work, taking turns.

#include <benchmark/benchmark.h>

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

enum class role : std::uint8_t {
    baseline, // std::partial_sum or the plain loop; also a peer
    peer,
    ours,
    limit // moves the same bytes and computes nothing
};

struct contender {
    role kind;
    std::string name;
    std::function<void()> once;
    std::function<void(benchmark::State&)> loop;
};

class race {
public:
    // `goal` is the ratio to the fastest peer that is aimed for; zero if there is none.
    race(std::string group_name, std::string cell_name, std::size_t elements, double goal_ratio = 0)
        : group(std::move(group_name)), cell(std::move(cell_name)), size(elements),
          goal(goal_ratio), column("2^" + std::to_string(std::ilogb(double(elements)))) {}

    // Whether the filter lets it run. Ask before making its data.
    [[nodiscard]] bool wanted() const;

    template <class Call>
    void add(role kind, std::string name, Call call) {
        const auto loop = [this, call](benchmark::State& state) {
            if (before_each) {
                for ([[maybe_unused]] const auto turn : state) {
                    before_each();
                    const auto start = std::chrono::steady_clock::now();
                    call();
                    state.SetIterationTime(
                        std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
                            .count());
                }
            } else {
                for ([[maybe_unused]] const auto turn : state) {
                    call();
                    benchmark::ClobberMemory();
                }
            }
        };
        contenders_.push_back({kind, std::move(name), call, loop});
    }

    // Checks each contender with `spoil`, one call and `right`, and then times those that passed.
    void run(const std::function<void()>& spoil, const std::function<bool()>& right);

    std::string group;
    std::string cell;
    std::size_t size;
    double goal;
    std::string column;                // its heading in the summary
    std::function<void()> before_each; // is not timed

private:
    std::vector<contender> contenders_;
};

// A set of races, which registers itself.
struct suite {
    suite(int order, void (*races)());
};

// Whether this run has every contender and prints every detail, or only makes the summary.
bool is_wide_run();

// Notes that a peer is not installed, for the foot of the table.
void note_missing(const std::string& peer);
