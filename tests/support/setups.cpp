#include "support/setups.hpp"

#include "support/catch.hpp"

#if defined(PARSCAN_TEST_TBB)
#include <parscan/tbb.hpp>
#endif
#if defined(_OPENMP)
#include <parscan/openmp.hpp>
#endif

#include <array>
#include <chrono>
#include <cstdlib>
#include <ostream>
#include <string>
#include <thread>

namespace {

constexpr std::size_t most_workers = 64;

void run_on_pool(std::size_t /*workers*/, parscan::phased_work& work) {
    static parscan::thread_pool pool(most_workers);
    pool.run(work);
}

class delayed_work final : public parscan::phased_work {
public:
    explicit delayed_work(parscan::phased_work& inner)
        : phased_work(inner.workers(), inner.phases()), inner_(&inner) {}

    void work(std::size_t phase, std::size_t worker) noexcept override {
        dawdle();
        inner_->work(phase, worker);
        dawdle();
    }
    void after(std::size_t phase) noexcept override {
        dawdle();
        inner_->after(phase);
    }

private:
    static void dawdle() {
        thread_local std::minstd_rand random(std::random_device{}());
        if (random() % 3 == 0) std::this_thread::yield();
        if (random() % 3 == 0) {
            std::this_thread::sleep_for(std::chrono::microseconds(random() % 99));
        }
    }

    parscan::phased_work* inner_;
};

void run_with_jitter(std::size_t workers, parscan::phased_work& work) {
    delayed_work delayed(work);
    run_on_pool(workers, delayed);
}

#if defined(PARSCAN_TEST_TBB)
void run_on_tbb(std::size_t /*workers*/, parscan::phased_work& work) {
    static const tbb::global_control raised(tbb::global_control::max_allowed_parallelism, 8);
    static tbb::task_arena arena(8);
    parscan::tbb_backend{arena}.run(work);
}
#endif

#if defined(_OPENMP)
// So a call may have fewer workers than the region has threads, as many, or more.
void run_on_openmp(std::size_t /*workers*/, parscan::phased_work& work) {
    omp_set_num_threads(4);
    parscan::openmp_backend::run(work);
}
#endif

class instruction_set_guard {
public:
    instruction_set_guard() = default;
    instruction_set_guard(const instruction_set_guard&) = delete;
    instruction_set_guard& operator=(const instruction_set_guard&) = delete;
    ~instruction_set_guard() { use(widest_); }

    static void use(std::size_t bytes) { parscan::detail::chosen_width = bytes; }

    [[nodiscard]] std::vector<std::size_t> widths() const {
        std::vector<std::size_t> all{0};
        for (std::size_t bytes = 16; bytes <= widest_; bytes *= 2) all.push_back(bytes);
        return all;
    }

private:
    std::size_t widest_ = parscan::detail::vector_width();
};

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : otherwise;
}

} // namespace

any_backend setup::backend() const {
#if defined(PARSCAN_TEST_TBB)
    if (where == engine::tbb) return {workers, run_on_tbb};
#endif
#if defined(_OPENMP)
    if (where == engine::openmp) return {workers, run_on_openmp};
#endif
    return {workers, where == engine::jittery ? run_with_jitter : run_on_pool};
}

std::ostream& operator<<(std::ostream& out, const setup& way) {
    constexpr std::array algorithms{"seq",      "par",           "single_pass", "three_phase",
                                    "blelloch", "hillis_steele", "sklansky",    "ladner_fischer"};
    constexpr std::array engines{"pool", "jittery pool", "oneTBB", "OpenMP"};
    return out << algorithms.at(static_cast<std::size_t>(way.name)) << " on "
               << engines.at(static_cast<std::size_t>(way.where)) << ", " << way.workers
               << " workers, grain " << way.grain << ", " << parscan::instruction_set();
}

std::vector<engine> real_engines() {
    return {
        engine::pool,
#if defined(PARSCAN_TEST_TBB)
        engine::tbb,
#endif
#if defined(_OPENMP)
        engine::openmp,
#endif
    };
}

std::vector<setup> all_setups(std::initializer_list<std::size_t> grains, std::size_t workers) {
    std::vector<setup> all{{algorithm::seq}};
    for (int name = 1; name <= static_cast<int>(algorithm::ladner_fischer); ++name) {
        for (const engine where : real_engines()) {
            for (const std::size_t grain : grains) {
                all.push_back({static_cast<algorithm>(name), where, workers, grain});
            }
        }
    }
    return all;
}

setup random_setup(std::mt19937_64& random, std::size_t size) {
    std::vector<engine> engines = real_engines();
    engines.push_back(engine::jittery);
    setup way{static_cast<algorithm>(random() % 8), engines[random() % engines.size()]};
    way.workers = 1 + random() % (random() % 4 == 0 ? most_workers : 6);
    if (random() % (size > 20'000 ? 2 : 8) != 0) {
        way.grain = 1 + size / 2000 + random() % (random() % 2 == 0 ? 4 : size + 1);
    }
    return way;
}

void for_each_instruction_set(const std::function<void()>& test) {
    const instruction_set_guard guard;
    for (const std::size_t bytes : guard.widths()) {
        instruction_set_guard::use(bytes);
        INFO("instruction set " << parscan::instruction_set());
        test();
    }
}

void for_each_seed(std::uint64_t count, const std::function<void(std::mt19937_64&)>& test) {
    const bool just_one = std::getenv("PARSCAN_TEST_SEED") != nullptr;
    const std::uint64_t first = setting("PARSCAN_TEST_SEED", 0);
    const std::uint64_t end = first + setting("PARSCAN_TEST_SEEDS", just_one ? 1 : count);
    const instruction_set_guard guard;
    const std::vector<std::size_t> widths = guard.widths();
    for (std::uint64_t seed = first; seed < end; ++seed) {
        INFO("PARSCAN_TEST_SEED=" << seed);
        std::mt19937_64 random(seed);
        instruction_set_guard::use(widths[random() % widths.size()]);
        test(random);
    }
}
