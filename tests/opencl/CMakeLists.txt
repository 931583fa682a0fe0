if(NOT TARGET parscan::opencl)
    report_skipped("the OpenCL tests" "ocl-icd-opencl-dev with pocl-opencl-icd")
    return()
endif()

add_suite(opencl LONG EXTRA SOURCES buffers_test.cpp)
target_link_libraries(opencl_test PRIVATE parscan::opencl)
set_tests_properties(opencl opencl.long PROPERTIES SKIP_REGULAR_EXPRESSION "no OpenCL device")

find_program(OCLGRIND oclgrind)
if(NOT OCLGRIND)
    report_skipped("the OpenCL tests under a race detector" oclgrind)
    return()
endif()

foreach(tag IN ITEMS races planted_race)
    add_test(NAME opencl.${tag}
        COMMAND ${OCLGRIND} --data-races --check-api $<TARGET_FILE:opencl_test> "[${tag}]")
    set_tests_properties(opencl.${tag} PROPERTIES TIMEOUT 300)
endforeach()

# Oclgrind prints its reports but exits with success. The planted race shows that this finds them.
set(report "Kernel: |OpenCL runtime error|OCLGRIND FATAL ERROR")
set_tests_properties(opencl.races PROPERTIES FAIL_REGULAR_EXPRESSION "${report}|no OpenCL device")
set_tests_properties(opencl.planted_race PROPERTIES PASS_REGULAR_EXPRESSION "${report}")
