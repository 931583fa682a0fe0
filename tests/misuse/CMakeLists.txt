# Each misuse must fail to compile, and the first error must be the plain sentence.

add_executable(no_misuse misuse.cpp)
target_link_libraries(no_misuse PRIVATE parscan::parscan)
add_test(NAME misuse.none COMMAND no_misuse)

# Parsing the library would be most of each compilation.
set(compile ${CMAKE_CXX_COMPILER} -std=c++20 -I${PROJECT_SOURCE_DIR}/include)
set(library ${CMAKE_CURRENT_BINARY_DIR}/library.hpp)
file(CONFIGURE OUTPUT ${library} CONTENT "#include <parscan/parscan.hpp>\n")
add_test(NAME misuse.precompile COMMAND ${compile} -x c++-header ${library} -o ${library}.gch)
set_tests_properties(misuse.precompile PROPERTIES FIXTURES_SETUP misuse)

function(add_misuse number sentence)
    add_test(NAME misuse.${number} COMMAND ${CMAKE_COMMAND} "-DSENTENCE=parscan: ${sentence}"
        "-DCOMPILE=${compile};-fsyntax-only;-DMISUSE=${number};-include;${library};${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_error.cmake)
    set_tests_properties(misuse.${number} PROPERTIES FIXTURES_REQUIRED misuse)
endfunction()

add_misuse(1 "the operator cannot combine")
add_misuse(2 "the operator cannot combine")
add_misuse(3 "the results cannot be written to the output")
add_misuse(4 "the results cannot be written to the output")
add_misuse(5 "init and the operator are in the wrong order")
add_misuse(6 "init and the operator are in the wrong order")
add_misuse(7 "init and the operator are in the wrong order")
add_misuse(8 "init and the operator are in the wrong order")
add_misuse(9 "the transform cannot be called")
add_misuse(10 "the backend would be destroyed")
add_misuse(11 "without init, the first element")
add_misuse(12 "the predicate cannot be called")
add_misuse(13 "these arguments do not fit the call.*ranges::inclusive_scan")
add_misuse(14 "these arguments do not fit the call.*ranges::reduce")
add_misuse(15 "these arguments do not fit the call.*radix_sort")
add_misuse(16 "these arguments do not fit the call.*copy_if")
add_misuse(17 "the projection must turn a record into a number")
add_misuse(18 "these arguments do not fit the call.*on strided arrays")
add_misuse(19 "a recurrence of complex values needs a complex output")
