# The other files here are built by tests/platforms/run.

if(UNIX)
    add_library(after_macros OBJECT macros.cpp)
    target_link_libraries(after_macros PRIVATE parscan::parscan
        $<TARGET_NAME_IF_EXISTS:parscan::tbb> $<TARGET_NAME_IF_EXISTS:parscan::openmp>)
    target_compile_definitions(after_macros PRIVATE $<$<TARGET_EXISTS:parscan::tbb>:PARSCAN_TEST_TBB>)
endif()
