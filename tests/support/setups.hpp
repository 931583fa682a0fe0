#pragma once

// Every way to run a call, as plain data, so that one instantiation serves all backends.

#include <parscan/parscan.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iosfwd>
#include <random>
#include <vector>

struct any_backend {
    std::size_t workers;
    void (*runner)(std::size_t workers, parscan::phased_work&);

    [[nodiscard]] std::size_t concurrency() const { return workers; }
    void run(parscan::phased_work& work) const { runner(workers, work); }
};

enum class algorithm : std::uint8_t {
    seq,
    par,
    single_pass,
    three_phase,
    blelloch,
    hillis_steele,
    sklansky,
    ladner_fischer
};

// `jittery` is the pool with each worker delayed at random.
enum class engine : std::uint8_t { pool, jittery, tbb, openmp };

struct setup {
    algorithm name = algorithm::par;
    engine where = engine::pool;
    std::size_t workers = 3;
    std::size_t grain = 0; // the default

    [[nodiscard]] any_backend backend() const;
    [[nodiscard]] bool is_network() const { return name >= algorithm::blelloch; }
    [[nodiscard]] bool repeats_bits() const { return name <= algorithm::single_pass && grain == 0; }

    template <class Policy>
    [[nodiscard]] auto applied_to(const Policy& policy) const {
        const auto placed = policy.on(backend());
        return grain == 0 ? placed : placed.grain(grain);
    }

    // Calls `use` with the policy.
    template <class Use>
    decltype(auto) operator()(Use use) const {
        switch (name) {
        case algorithm::seq:
            return use(applied_to(parscan::seq));
        case algorithm::par:
            return use(applied_to(parscan::par));
        case algorithm::single_pass:
            return use(applied_to(parscan::single_pass));
        case algorithm::three_phase:
            return use(applied_to(parscan::three_phase));
        case algorithm::blelloch:
            return use(applied_to(parscan::blelloch));
        case algorithm::hillis_steele:
            return use(applied_to(parscan::hillis_steele));
        case algorithm::sklansky:
            return use(applied_to(parscan::sklansky));
        default:
            return use(applied_to(parscan::ladner_fischer));
        }
    }
};

std::ostream& operator<<(std::ostream& out, const setup& way);

// The pool, and oneTBB and OpenMP where the build has them.
std::vector<engine> real_engines();

// Each policy on each real backend at each of the grains.
std::vector<setup> all_setups(std::initializer_list<std::size_t> grains = {0, 1, 3},
                              std::size_t workers = 3);

// Any policy, backend and grain, on 1 to 64 workers.
setup random_setup(std::mt19937_64& random, std::size_t size);

// Runs `test` once under each instruction set that this process may use.
void for_each_instruction_set(const std::function<void()>& test);

// Runs `test` for each seed of a property test, under an instruction set drawn from the seed, and
// prints the seed on failure. PARSCAN_TEST_SEED picks one seed; PARSCAN_TEST_SEEDS, how many.
void for_each_seed(std::uint64_t count, const std::function<void(std::mt19937_64&)>& test);
