// Runs parscan on an executor of your own. `std::async` stands in for a pool's "submit".

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <cstddef>
#include <future>
#include <numeric>
#include <vector>

struct async_backend {
    std::size_t workers;

    [[nodiscard]] std::size_t concurrency() const { return workers; }

    static void run(parscan::phased_work& work) {
        for (std::size_t phase = 0; phase < work.phases(); ++phase) {
            if (phase > 0) work.after(phase - 1);
            std::vector<std::future<void>> tasks; // whose destructors wait
            for (std::size_t worker = 1; worker < work.workers(); ++worker) {
                tasks.push_back(
                    std::async(std::launch::async, [&, worker] { work.work(phase, worker); }));
            }
            work.work(phase, 0);
        }
    }
};

int main() {
    const std::vector<int> in = random_below<int>(20'000'000, 10);
    const auto plain = [&](std::vector<int>& out) {
        std::partial_sum(in.begin(), in.end(), out.begin());
    };
    const async_backend mine{2};
    compare("par on std::async", in, plain,
            [&](auto& out) { parscan::ranges::inclusive_scan(parscan::par.on(mine), in, out); });
    compare("blelloch on std::async", in, plain, [&](auto& out) {
        parscan::ranges::inclusive_scan(parscan::blelloch.on(mine), in, out);
    });
}
