// Run under mpiexec with one rank a core. Rank 0 runs the races and tells the others what to do.

#include "support/data.hpp"
#include "support/race.hpp"

#include <parscan/mpi.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <vector>

namespace {

enum class order : int { stop, plain, parscan, check }; // NOLINT(performance-enum-size): an MPI_INT

template <class T>
class shard {
public:
    shard(std::size_t size, int rank)
        : in_(random_numbers<T>(size)), out_(size), wanted_(size), rank_(rank) {
        const T total = std::accumulate(in_.begin(), in_.end(), T{0});
        std::inclusive_scan(in_.begin(), in_.end(), wanted_.begin(), std::plus<>{},
                            static_cast<T>(rank) * total);
    }

    // Every rank does what rank 0 asks. Returns false to stop, or for a wrong result.
    bool obey(order what = order::stop) {
        MPI_Bcast(&what, 1, MPI_INT, 0, MPI_COMM_WORLD);
        int right = 1;
        if (what == order::plain) {
            const T total = std::reduce(in_.begin(), in_.end());
            T before = 0;
            MPI_Exscan(&total, &before, 1, std::is_integral_v<T> ? MPI_INT : MPI_DOUBLE, MPI_SUM,
                       MPI_COMM_WORLD);
            const T first = in_[0];
            in_[0] += rank_ == 0 ? 0 : before;
            std::partial_sum(in_.begin(), in_.end(), out_.begin());
            in_[0] = first;
        } else if (what == order::parscan) {
            parscan::mpi::inclusive_scan(MPI_COMM_WORLD, parscan::par, in_.begin(), in_.end(),
                                         out_.begin());
        } else if (what == order::check) {
            right = out_ == wanted_;
            out_.assign(out_.size(), 77);
        }
        MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND,
                      MPI_COMM_WORLD); // waits for the slowest
        return what != order::stop && (right != 0 || rank_ != 0);
    }

private:
    std::vector<T> in_;
    std::vector<T> out_;
    std::vector<T> wanted_;
    int rank_;
};

template <class T>
void across_ranks(int rank) {
    for (const std::size_t size : {about(14), about(17), about(20), about(24)}) {
        race cell("MPI", type_name<T>() + " on each rank", size, goal_at(size, 1.5, 0));
        if (!cell.wanted()) continue;
        shard<T> own(size, rank);
        if (rank != 0) {
            while (own.obey()) {
            }
            continue;
        }
        cell.add(role::baseline, "with MPI_Exscan", [&] { own.obey(order::plain); });
        cell.add(role::ours, "par", [&] { own.obey(order::parscan); });
        cell.run([] {}, [&] { return own.obey(order::check); });
        own.obey(order::stop);
    }
}

const suite ranks(1, [] {
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    across_ranks<int>(rank);
    across_ranks<double>(rank);
    MPI_Finalize();
    if (rank != 0) std::_Exit(EXIT_SUCCESS);
});

} // namespace
