# Promises about whole processes, each tested by a program of its own.

function(add_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE parscan::parscan)
    add_dependencies(core_tests ${name})
endfunction()

# add_run(NAME COMMAND ... [SETTING VARIABLE=value] [PRINTS regex])
function(add_run name)
    cmake_parse_arguments(PARSE_ARGV 1 run "" "SETTING;PRINTS" COMMAND)
    add_test(NAME process.${name} COMMAND ${run_COMMAND})
    set_tests_properties(process.${name} PROPERTIES TIMEOUT 120 LABELS core
        ENVIRONMENT "PARSCAN_NUM_THREADS=4;${run_SETTING}")
    if(run_PRINTS)
        set_tests_properties(process.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${run_PRINTS}")
    endif()
endfunction()

add_program(checksum checksum.cpp)
foreach(cap IN ITEMS none sse2 avx2 avx512)
    add_run(checksum_${cap} COMMAND checksum SETTING PARSCAN_SIMD=${cap})
endforeach()

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
    return()
endif()

add_program(settings settings.cpp)
add_run(worker_count COMMAND settings SETTING PARSCAN_NUM_THREADS=7 PRINTS "^workers=7 ")
add_run(bad_worker_count COMMAND settings pinned SETTING PARSCAN_NUM_THREADS=-2
    PRINTS "ignoring PARSCAN_NUM_THREADS=-2.*workers=1 ")
add_run(affinity COMMAND settings pinned SETTING PARSCAN_NUM_THREADS= PRINTS "^workers=1 ")
add_run(simd_cap COMMAND settings SETTING PARSCAN_SIMD=none PRINTS "simd=none")
add_run(bad_simd_cap COMMAND settings SETTING PARSCAN_SIMD=avx3
    PRINTS "ignoring PARSCAN_SIMD=avx3.*workers=4")

add_program(no_exceptions no_exceptions.cpp)
target_compile_options(no_exceptions PRIVATE -fno-exceptions -fno-rtti)
add_run(no_exceptions COMMAND no_exceptions)
add_run(no_exceptions_misuse COMMAND no_exceptions misuse PRINTS "^parscan: grain")

function(add_plugin name kind entry)
    add_library(${name} ${kind} plugin.cpp)
    target_link_libraries(${name} PRIVATE parscan::parscan)
    target_compile_definitions(${name} PRIVATE PLUGIN_ENTRY=${entry})
    set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endfunction()

add_plugin(library SHARED scan_in_library)
add_program(shared_pool shared_pool.cpp)
target_link_libraries(shared_pool PRIVATE library)
add_run(shared_pool COMMAND shared_pool)

# GCC otherwise marks the library so that it is never really unloaded.
add_plugin(plugin MODULE scan_in_plugin)
target_compile_options(plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
add_executable(unload unload.cpp)
target_link_libraries(unload PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(core_tests unload plugin)
add_run(unload COMMAND unload $<TARGET_FILE:plugin>)

# Sanitizers neither let a forked child start threads nor run under qemu.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    return()
endif()

# GCC has warnings that only show at -O3.
add_executable(optimised_checksum checksum.cpp)
target_link_libraries(optimised_checksum PRIVATE parscan::parscan)
target_compile_options(optimised_checksum PRIVATE -O3)
add_test(NAME process.optimised_checksum COMMAND optimised_checksum)

add_program(fork fork.cpp)
add_run(fork COMMAND fork)

find_program(QEMU_X86 qemu-x86_64)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    return()
elseif(QEMU_X86)
    set(without_avx ${QEMU_X86} -cpu qemu64)
    add_run(checksum_without_avx COMMAND ${without_avx} $<TARGET_FILE:checksum>)
    add_run(core_without_avx COMMAND ${without_avx} $<TARGET_FILE:core_test>)

    add_library(wide OBJECT wide_flags.cpp)
    add_library(narrow OBJECT settings.cpp)
    target_link_libraries(wide PRIVATE parscan::parscan)
    target_link_libraries(narrow PRIVATE parscan::parscan)
    target_compile_options(wide PRIVATE -O0 -mavx512f)
    target_compile_options(narrow PRIVATE -O0)
    add_program(wide_first $<TARGET_OBJECTS:wide> $<TARGET_OBJECTS:narrow>)
    add_program(narrow_first $<TARGET_OBJECTS:narrow> $<TARGET_OBJECTS:wide>)
    foreach(program IN ITEMS wide_first narrow_first)
        add_run(mixed_flags_${program} COMMAND ${without_avx} $<TARGET_FILE:${program}>
            PRINTS "workers=4 simd=(sse2|none)")
    endforeach()
else()
    report_skipped("the tests on an x86 processor without AVX" qemu-user)
endif()
