#include "support/race.hpp"

#include "support/table.hpp"

#include <parscan/parscan.hpp>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <regex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;

constexpr auto turn_length = 6ms;
constexpr auto settling_time = 6ms; // lets the last contender's threads stop spinning

struct options {
    std::regex filter{""};
    std::string json = "benchmarks.json";
    bool wide = false;
    bool single_calls = false;

    [[nodiscard]] std::size_t rounds() const { return wide || single_calls ? 9 : 5; }
};

// Passes every run on to one JSON file, though Google Benchmark is run once for each race.
class recorder final : public benchmark::BenchmarkReporter {
public:
    explicit recorder(const std::string& path) : file_(path) { json_.SetOutputStream(&file_); }

    bool ReportContext(const Context& context) override {
        if (!std::exchange(begun_, true)) json_.ReportContext(context);
        return true;
    }
    void ReportRuns(const std::vector<Run>& runs) override {
        json_.ReportRuns(runs);
        for (const Run& run : runs) {
            seconds.push_back(run.real_accumulated_time / static_cast<double>(run.iterations));
        }
    }
    void close() {
        if (begun_) json_.Finalize();
    }

    std::vector<double> seconds;

private:
    std::ofstream file_;
    benchmark::JSONReporter json_;
    bool begun_ = false;
};

struct run_state {
    options given;
    recorder records;
    table results;
    bool wrong = false;
};

run_state* current = nullptr;

std::multimap<int, void (*)()>& suites() {
    static std::multimap<int, void (*)()> all;
    return all;
}

// Leaves things as a program's first call finds them: the caches hold other data, freed memory has
// gone back to the system, and the workers of every library are asleep.
void cool_down() {
    static std::vector<unsigned char> other(4 * parscan::detail::shared_cache.bytes());
    for (std::size_t index = 0; index < other.size(); index += 64) ++other[index];
#if defined(__GLIBC__)
    malloc_trim(0);
#endif
    std::this_thread::sleep_for(8ms);
}

std::string name_of(const race& one) {
    return one.group + '/' + one.cell + '/' + std::to_string(one.size);
}

// As many calls as fill a turn, going by the quickest of several batches. One stall must not leave
// a contender with single, cold calls while the others run warm.
benchmark::IterationCount calls_in_turn(const std::function<void()>& call) {
    benchmark::IterationCount most = 1;
    std::chrono::steady_clock::duration spent{};
    for (int trials = 0, batch = 1; trials < 4 && spent < 4 * turn_length;) {
        const auto start = std::chrono::steady_clock::now();
        for (int index = 0; index < batch; ++index) call();
        const auto elapsed = std::chrono::steady_clock::now() - start + 1ns;
        spent += elapsed;
        most = std::max<benchmark::IterationCount>(most, batch * turn_length / elapsed);
        if (elapsed < turn_length / 8) {
            batch *= 2;
        } else {
            ++trials;
        }
    }
    return most;
}

bool parse(std::string_view argument, options& into) {
    if (argument == "--wide") return into.wide = true;
    if (argument == "--single-calls") return into.single_calls = true;
    if (argument.starts_with("--json=")) {
        into.json = argument.substr(7);
    } else if (!argument.starts_with("-")) {
        into.filter = std::regex(std::string(argument));
    } else {
        return false;
    }
    return true;
}

} // namespace

suite::suite(int order, void (*races)()) { suites().emplace(order, races); }

bool is_wide_run() { return current->given.wide; }

void note_missing(const std::string& peer) {
    current->results.note(peer + " is not installed and is left out.");
}

bool race::wanted() const { return std::regex_search(name_of(*this), current->given.filter); }

void race::run(const std::function<void()>& spoil, const std::function<bool()>& right) {
    std::cerr << '.';
    const auto prepared = [this](const contender& one) {
        if (before_each) before_each();
        one.once();
    };
    std::erase_if(contenders_, [&](const contender& one) {
        if (one.kind == role::limit && !is_wide_run()) return true;
        spoil();
        prepared(one);
        if (one.kind == role::limit || right()) return false;
        current->results.note(one.name + " gives a wrong result for " + group + '/' + cell +
                              " and is left out.");
        current->wrong = current->wrong || one.kind != role::peer;
        return true;
    });

    std::vector<benchmark::IterationCount> calls;
    calls.reserve(contenders_.size());
    const bool single = current->given.single_calls;
    for (const contender& one : contenders_)
        calls.push_back(single ? 1 : calls_in_turn([&] { prepared(one); }));
    if (single) {
        before_each = [own = before_each] {
            if (own) own();
            cool_down();
        };
    }

    const std::size_t rounds = current->given.rounds();
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < contenders_.size(); ++index) {
            const auto turn = [&, index](benchmark::State& state) {
                std::this_thread::sleep_for(settling_time);
                // A few calls bring the data back into the cache.
                for (auto left = std::min<benchmark::IterationCount>(calls[index] / 2, 3); left > 0;
                     --left)
                    prepared(contenders_[index]);
                contenders_[index].loop(state);
            };
            const std::string name = name_of(*this) + '/' + contenders_[index].name;
            auto* const entry =
                benchmark::RegisterBenchmark(name.c_str(), turn)->Iterations(calls[index]);
            before_each ? entry->UseManualTime() : entry->UseRealTime();
        }
    }
    current->records.seconds.clear();
    benchmark::RunSpecifiedBenchmarks(&current->records);
    benchmark::ClearRegisteredBenchmarks();

    std::vector<timing> medians;
    for (std::size_t index = 0; index < contenders_.size(); ++index) {
        std::vector<double> own;
        for (std::size_t turn = index; turn < current->records.seconds.size();
             turn += contenders_.size()) {
            own.push_back(current->records.seconds[turn]);
        }
        std::ranges::sort(own);
        medians.push_back({contenders_[index].kind, contenders_[index].name, own.at(rounds / 2)});
    }
    current->results.add(*this, medians);
}

int main(int count, char** arguments) try {
    benchmark::Initialize(&count, arguments);
    options given;
    for (int index = 1; index < count; ++index) {
        if (!parse(arguments[index], given)) {
            std::cerr << "Usage: " << arguments[0]
                      << " [--wide] [--single-calls] [--json=FILE] [FILTER]\n";
            return EXIT_FAILURE;
        }
    }
    run_state run{given, recorder(given.json), {}};
    current = &run;
    for (const auto& [order, races] : suites()) races();
    current = nullptr;
    run.records.close();
    std::cout << "\nInstruction set " << parscan::instruction_set() << ", "
              << parscan::default_pool().concurrency() << " workers, medians of " << given.rounds()
              << (given.single_calls ? " single, cold calls.\n" : " turns.\n");
    return run.results.print(std::cout, given.wide) && !run.wrong ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
