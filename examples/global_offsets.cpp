// Each rank has records of varying length, and learns where they go in one file for all ranks.
// Run it with `mpiexec -n 4 ./global_offsets`.

#include "compare.hpp"

#include <parscan/mpi.hpp>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

int main(int count, char** arguments) {
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const auto own = static_cast<std::size_t>(rank);
    const auto lengths = random_below<std::uint32_t>(1'000'000 + 1000 * own, 10'000, own);

    const auto plain = [&](std::vector<std::uint64_t>& offsets) {
        const std::uint64_t total =
            std::accumulate(lengths.begin(), lengths.end(), std::uint64_t{0});
        std::uint64_t before = 0;
        MPI_Exscan(&total, &before, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
        std::exclusive_scan(lengths.begin(), lengths.end(), offsets.begin(),
                            rank == 0 ? 0 : before);
    };
    const std::string title = "offsets on rank " + std::to_string(rank);
    compare(title.c_str(), std::vector<std::uint64_t>(lengths.size()), plain, [&](auto& offsets) {
        parscan::mpi::exclusive_scan(MPI_COMM_WORLD, parscan::par, lengths.begin(), lengths.end(),
                                     offsets.begin(), 0);
    });
    MPI_Finalize();
}
