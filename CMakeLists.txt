cmake_minimum_required(VERSION 3.25)

file(STRINGS include/parscan/version.hpp version_lines REGEX "^#define PARSCAN_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)

project(parscan VERSION ${version} DESCRIPTION "Parallel scans and reductions" LANGUAGES CXX)

option(PARSCAN_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PARSCAN_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(PARSCAN_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(PARSCAN_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

find_package(Threads REQUIRED)

file(GLOB_RECURSE headers include/*.hpp)
add_library(parscan INTERFACE)
add_library(parscan::parscan ALIAS parscan)
target_sources(parscan INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_compile_features(parscan INTERFACE cxx_std_20)
target_link_libraries(parscan INTERFACE Threads::Threads)

include(.cmake/parscan-components.cmake)
target_link_libraries(parscan INTERFACE $<BUILD_INTERFACE:${parscan_atomic_library}>)
parscan_add_components(tbb openmp mpi opencl)

if(PARSCAN_INSTALL)
    include(.cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    enable_testing()
endif()

# Open MPI otherwise refuses more ranks than cores, and the root user of a container.
set(parscan_mpi_test_environment OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)

if(PARSCAN_BUILD_TESTS)
    add_subdirectory(tests)
endif()
if(PARSCAN_BUILD_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
if(PARSCAN_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
