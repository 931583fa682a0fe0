// The OpenMP backend runs on the program's own threads, as the OMP_ variables have set them up.
//
// Usage: openmp THREADS NESTED, the threads that a call should get outside and inside a region.

#if defined(_OPENMP)

#include <parscan/openmp.hpp>

#include <dirent.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace {

constexpr auto par = parscan::par.on(parscan::openmp_backend{});

void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "not true: %s\n", what);
    std::abort();
}

template <class Policy>
bool scans_right(const Policy& how) {
    std::vector<int> values(5000, 1);
    parscan::inclusive_scan(how.grain(70), values.begin(), values.end(), values.begin());
    for (int wanted = 0; const int value : values) {
        if (value != ++wanted) return false;
    }
    return true;
}

// The backend, but it asks for more threads than any of the settings gives.
struct greedy_backend : parscan::openmp_backend {
    static std::size_t concurrency() { return 50; }
};

bool all_schedules_work() {
    return scans_right(par) && scans_right(parscan::blelloch.on(parscan::openmp_backend{})) &&
           scans_right(parscan::par.on(greedy_backend{})) &&
           scans_right(parscan::blelloch.on(greedy_backend{}));
}

// Calls `check` in each of `threads` workers. None leaves before all have come.
template <class Check>
void on_each_worker(int threads, Check check) {
    require(parscan::openmp_backend::concurrency() == static_cast<std::size_t>(threads),
            "the backend has the threads that the settings give");
    const std::vector<int> values(static_cast<std::size_t>(threads));
    std::atomic<int> arrived = 0;
    parscan::for_each(par.grain(1), values.begin(), values.end(), [&](int /*value*/) {
        for (++arrived; arrived < threads;) sched_yield();
        check();
    });
}

// What the program's own region left in each thread.
thread_local bool seen_by_program = false;
thread_local cpu_set_t bound_to;

bool is_as_program_left_it() {
    cpu_set_t now;
    sched_getaffinity(0, sizeof now, &now);
    return seen_by_program && CPU_EQUAL(&now, &bound_to);
}

int threads_in_process() {
    DIR* const tasks = opendir("/proc/self/task");
    require(tasks != nullptr, "the threads can be counted");
    int count = 0;
    while (const dirent* const entry = readdir(tasks)) count += entry->d_name[0] != '.' ? 1 : 0;
    closedir(tasks);
    return count;
}

bool exception_reaches_caller() {
    const std::vector<int> values(100);
    try {
        parscan::for_each(par.grain(1), values.begin(), values.end(),
                          [](int /*value*/) { throw std::range_error("from a worker"); });
    } catch (const std::range_error&) {
        return true;
    }
    return false;
}

} // namespace

int main(int count, char** arguments) {
    require(count == 3, "there are two arguments");
    const int threads = std::atoi(arguments[1]);
    const int nested = std::atoi(arguments[2]);

#pragma omp parallel
    {
        seen_by_program = true;
        sched_getaffinity(0, sizeof bound_to, &bound_to);
    }
    const int before = threads_in_process();
    require(all_schedules_work() && scans_right(par.threads(2)), "scans are right");
    require(exception_reaches_caller(), "an exception leaves the region");
    on_each_worker(threads, [] { require(is_as_program_left_it(), "a worker is the program's"); });
    require(threads_in_process() == before, "no other thread has started");

#pragma omp parallel num_threads(2)
    {
        require(all_schedules_work(), "each thread of a region can scan");
#pragma omp barrier
#pragma omp single
        {
            on_each_worker(nested, [=] {
                require(nested == 1 || omp_get_num_threads() == nested, "nested regions are used");
            });
            for (int task = 0; task < 4; ++task) {
#pragma omp task
                require(all_schedules_work(), "a task can scan");
            }
        }
    }

    omp_set_dynamic(1);
    omp_set_num_threads(40);
    require(all_schedules_work(), "scans are right when the runtime chooses the threads");
}

#endif
