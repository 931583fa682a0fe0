#include <parscan/parscan.hpp>
#if defined(WITH_TBB)
#include <parscan/tbb.hpp>
#endif
#if defined(WITH_OPENMP)
#include <parscan/openmp.hpp>
#endif
#if defined(WITH_MPI)
#include <parscan/mpi.hpp>
#endif
#if defined(WITH_OPENCL)
#include <parscan/opencl.hpp>
#endif

#include <cstdlib>
#include <vector>

#if PARSCAN_VERSION_MAJOR == 0 && PARSCAN_VERSION_MINOR < 1
#error "the preprocessor cannot read the version"
#endif

int main() {
    std::vector<int> values(1'000'000, 1);
#if defined(WITH_TBB)
    const auto policy = parscan::par.on(parscan::tbb_backend{});
#else
    const auto policy = parscan::par;
#endif
    parscan::inclusive_scan(policy, values.begin(), values.end(), values.begin());
    bool right = values.back() == 1'000'000;
#if defined(WITH_OPENMP)
    right = right && parscan::reduce(parscan::par.on(parscan::openmp_backend{}).grain(1),
                                     values.begin(), values.begin() + 3) == 6;
#endif
#if defined(WITH_MPI)
    MPI_Init(nullptr, nullptr);
    right = right && parscan::mpi::reduce(MPI_COMM_WORLD, parscan::seq, values.begin(),
                                          values.begin() + 3) == 6;
    MPI_Finalize();
#endif
#if defined(WITH_OPENCL)
    const parscan::opencl::device device(cl::CommandQueue::getDefault()());
    const cl::Buffer buffer(values.begin(), values.end(), true);
    right = right && parscan::opencl::reduce<int>(device, buffer(), 3) == 6;
#endif
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
