if(NOT TARGET parscan::tbb)
    message(STATUS "Skipping the benchmarks: their peers need libtbb-dev")
    return()
endif()

include(FetchContent)
set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
FetchContent_Declare(benchmark GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.9.1
    GIT_SHALLOW ON SYSTEM FIND_PACKAGE_ARGS CONFIG)
FetchContent_MakeAvailable(benchmark)

add_library(races STATIC support/limits.cpp support/race.cpp support/table.cpp)
target_include_directories(races PUBLIC .)
target_link_libraries(races PUBLIC parscan::parscan benchmark::benchmark)

# The summary is a program of its own, so that it is quick to build.
add_library(summary_races OBJECT main_grid.cpp policies.cpp user_operators.cpp)
target_link_libraries(summary_races PUBLIC races parscan::tbb)
add_executable(parscan_benchmarks)
target_link_libraries(parscan_benchmarks PRIVATE summary_races)

add_executable(wide_benchmarks axis.cpp compaction.cpp large_values.cpp offsets.cpp operators.cpp
    recurrence.cpp reduce.cpp scaling.cpp scan.cpp segmented.cpp sort.cpp user_numbers.cpp
    user_structs.cpp wide.cpp)
target_link_libraries(wide_benchmarks PRIVATE summary_races)

# `run --compile-time` compiles these itself. The target keeps them building and checked.
add_library(compile_time_samples OBJECT compile_time/eight_calls.cpp compile_time/one_scan.cpp)
target_link_libraries(compile_time_samples PRIVATE parscan::parscan)

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
    target_sources(wide_benchmarks PRIVATE elementwise.cpp tables.cpp)
    target_link_libraries(summary_races PUBLIC OpenMP::OpenMP_CXX)
endif()

find_path(THRUST_INCLUDE_DIR thrust/system/tbb/execution_policy.h)
if(THRUST_INCLUDE_DIR)
    target_include_directories(summary_races SYSTEM PUBLIC ${THRUST_INCLUDE_DIR})
    target_compile_definitions(summary_races PUBLIC PARSCAN_HAVE_THRUST
        THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
endif()

find_library(HIGHWAY_SORT_LIBRARY hwy_contrib)
find_library(HIGHWAY_LIBRARY hwy)
if(HIGHWAY_SORT_LIBRARY AND HIGHWAY_LIBRARY)
    target_link_libraries(wide_benchmarks PRIVATE ${HIGHWAY_SORT_LIBRARY} ${HIGHWAY_LIBRARY})
    target_compile_definitions(wide_benchmarks PRIVATE PARSCAN_HAVE_HIGHWAY)
endif()

# Debian's packages of single modules have no CMake files.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
if(OPENCV_INCLUDE_DIR)
    target_include_directories(wide_benchmarks SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
    target_link_libraries(wide_benchmarks PRIVATE opencv_imgproc opencv_core)
    target_compile_definitions(wide_benchmarks PRIVATE PARSCAN_HAVE_OPENCV)
endif()

if(TARGET parscan::mpi)
    add_executable(mpi_benchmarks mpi.cpp)
    target_link_libraries(mpi_benchmarks PRIVATE races parscan::mpi)
endif()

find_path(BOOST_COMPUTE_INCLUDE_DIR boost/compute/algorithm/inclusive_scan.hpp)
if(TARGET parscan::opencl AND BOOST_COMPUTE_INCLUDE_DIR)
    add_executable(opencl_benchmarks opencl.cpp)
    target_include_directories(opencl_benchmarks SYSTEM PRIVATE ${BOOST_COMPUTE_INCLUDE_DIR})
    target_link_libraries(opencl_benchmarks PRIVATE races parscan::opencl)
endif()
