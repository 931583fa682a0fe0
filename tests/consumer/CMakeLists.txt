# A user's project. tests/consumer/run builds it in each of the ways to get parscan.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(DEFINED GIT_URL)
    include(FetchContent)
    FetchContent_Declare(parscan GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG})
    FetchContent_MakeAvailable(parscan)
elseif(DEFINED SUBDIRECTORY)
    add_subdirectory(${SUBDIRECTORY} parscan)
else()
    find_package(parscan 0.1 CONFIG REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE parscan::parscan)
foreach(component IN LISTS COMPONENTS)
    string(TOUPPER ${component} upper)
    target_link_libraries(consumer PRIVATE parscan::${component})
    target_compile_definitions(consumer PRIVATE WITH_${upper})
endforeach()

get_target_property(flags parscan::parscan INTERFACE_COMPILE_OPTIONS)
if(flags OR CMAKE_BUILD_TYPE OR TARGET demo OR TARGET core_tests OR TARGET races OR
   (TARGET TBB::tbb AND (DEFINED GIT_URL OR DEFINED SUBDIRECTORY)))
    message(FATAL_ERROR "parscan has leaked a flag or a target into this build")
endif()
