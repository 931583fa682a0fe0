foreach(name IN ITEMS big_addition box_blur data_parallel demo draw_networks expression
        list_ranking matrix_inverse own_backend own_operators recurrences sparse_matrix split_sort
        state_space stream weighted_sampling)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE parscan::parscan)
    add_test(NAME example.${name} COMMAND ${name})
endforeach()

# These are timed beside OpenMP.
find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
    foreach(name IN ITEMS column_query graph)
        add_executable(${name} ${name}.cpp)
        target_link_libraries(${name} PRIVATE parscan::parscan OpenMP::OpenMP_CXX)
        add_test(NAME example.${name} COMMAND ${name})
    endforeach()
endif()

if(TARGET parscan::mpi AND MPIEXEC_EXECUTABLE)
    add_executable(global_offsets global_offsets.cpp)
    target_link_libraries(global_offsets PRIVATE parscan::mpi)
    add_test(NAME example.global_offsets COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:global_offsets>)
    set_tests_properties(example.global_offsets PROPERTIES ENVIRONMENT "${parscan_mpi_test_environment}")
endif()

add_custom_target(run_demo COMMAND demo USES_TERMINAL)
