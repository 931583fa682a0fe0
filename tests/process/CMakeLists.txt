# Promises about whole processes, each tested by a program of its own.

set(label core)

function(add_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE parscan::parscan)
    if(label STREQUAL core)
        add_dependencies(core_tests ${name})
    endif()
endfunction()

# add_run(NAME COMMAND ... [SETTING VARIABLE=value] [PRINTS regex])
function(add_run name)
    cmake_parse_arguments(PARSE_ARGV 1 run "" "SETTING;PRINTS" COMMAND)
    add_test(NAME process.${name} COMMAND ${run_COMMAND})
    set_tests_properties(process.${name} PROPERTIES TIMEOUT 120 LABELS ${label} SKIP_RETURN_CODE 77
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
add_run(bad_worker_count COMMAND settings SETTING PARSCAN_NUM_THREADS=-2
    PRINTS "^parscan: ignoring PARSCAN_NUM_THREADS=-2[^\n]*\nworkers=[1-9]")
add_run(empty_worker_count COMMAND settings SETTING PARSCAN_NUM_THREADS= PRINTS "^workers=[1-9]")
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

# Sanitizers have threads, stacks and mappings of their own. They neither let a forked child start
# threads nor run under qemu.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    return()
endif()

add_program(fork fork.cpp)
add_run(fork COMMAND fork)

# The rest take too long to build for every toolchain.
set(label process)

add_program(main_exits main_exits.cpp)
add_run(main_exits COMMAND main_exits PRINTS "^scanned\nscanned\nscanned\n$")

add_program(priority priority.cpp)
add_run(priority COMMAND priority)

add_program(sort_memory sort_memory.cpp)
add_run(sort_memory COMMAND sort_memory)

add_program(small_stack small_stack.cpp)
target_compile_options(small_stack PRIVATE -O2)
foreach(cap IN ITEMS none avx2 avx512)
    add_run(small_stack_${cap} COMMAND small_stack SETTING PARSCAN_SIMD=${cap})
endforeach()

add_program(cpus cpus.cpp)
foreach(option IN ITEMS pinned confined narrowed)
    add_run(cpus_${option} COMMAND cpus ${option} SETTING PARSCAN_NUM_THREADS=)
endforeach()
add_run(cpus_bad_worker_count COMMAND cpus confined SETTING PARSCAN_NUM_THREADS=2x)

if(TARGET parscan::openmp)
    add_program(openmp_program openmp.cpp)
    target_link_libraries(openmp_program PRIVATE parscan::openmp)
    target_compile_options(openmp_program PRIVATE -O0)
    # Each run is told the threads that it should get: outside a region, and inside a region of two.
    add_run(openmp COMMAND openmp_program 5 1 SETTING OMP_NUM_THREADS=5)
    add_run(openmp_one_thread COMMAND openmp_program 1 1 SETTING OMP_NUM_THREADS=1)
    add_run(openmp_nested COMMAND openmp_program 4 3 SETTING "OMP_NUM_THREADS=4,3;OMP_MAX_ACTIVE_LEVELS=2")
    add_run(openmp_limited COMMAND openmp_program 3 1 SETTING "OMP_NUM_THREADS=8;OMP_THREAD_LIMIT=3")
    add_run(openmp_bound COMMAND openmp_program 4 1
        SETTING "OMP_NUM_THREADS=4;OMP_PROC_BIND=spread;OMP_PLACES=threads")
    add_run(openmp_passive COMMAND openmp_program 4 1 SETTING "OMP_NUM_THREADS=4;OMP_WAIT_POLICY=passive")
endif()

# Not every Clang has an OpenMP runtime, and GCC's is the one that pins main before it starts.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_program(cpus_openmp cpus.cpp)
    target_compile_options(cpus_openmp PRIVATE -fopenmp)
    target_link_options(cpus_openmp PRIVATE -fopenmp)
    add_run(cpus_openmp COMMAND cpus_openmp OMP_PROC_BIND=true SETTING PARSCAN_NUM_THREADS=)
    add_run(cpus_openmp_places COMMAND cpus_openmp OMP_PLACES=threads SETTING PARSCAN_NUM_THREADS=)
    add_run(cpus_openmp_one_place COMMAND cpus_openmp "OMP_PLACES=threads(1)"
        SETTING PARSCAN_NUM_THREADS=)
    add_run(cpus_openmp_confined COMMAND cpus_openmp confined OMP_PROC_BIND=true
        SETTING PARSCAN_NUM_THREADS=)
endif()

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    return()
endif()

add_run(namespaces COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DINCLUDE=${PROJECT_SOURCE_DIR}/include -P ${CMAKE_CURRENT_SOURCE_DIR}/namespaces.cmake)

add_program(widest widest.cpp)
add_run(widest COMMAND widest SETTING PARSCAN_SIMD=)

find_program(QEMU_X86 qemu-x86_64)
if(NOT QEMU_X86)
    report_skipped("the tests on older x86 processors" qemu-user)
    return()
endif()
# The second has AVX2, but its operating system does not save the registers.
foreach(cpu IN ITEMS max,-avx2 max,-xsave)
    add_run(widest_${cpu} COMMAND ${QEMU_X86} -cpu ${cpu} $<TARGET_FILE:widest> SETTING PARSCAN_SIMD=)
endforeach()
add_run(checksum_without_avx COMMAND ${QEMU_X86} -cpu qemu64 $<TARGET_FILE:checksum>)
add_run(core_without_avx COMMAND ${QEMU_X86} -cpu qemu64 $<TARGET_FILE:core_test>)

# Links a file with the OTHER flags before and after a program with its OWN, and runs it on the CPU.
# Both files start from plain x86-64, whatever the build's flags are.
function(add_mixed_flags name)
    cmake_parse_arguments(PARSE_ARGV 1 mixed "" "CPU;SIMD" "OTHER;OWN")
    set(plain -O0 -march=x86-64 -fno-fast-math -UPARSCAN_NO_SIMD)
    add_library(${name}_other OBJECT other_flags.cpp)
    add_library(${name}_own OBJECT settings.cpp)
    target_link_libraries(${name}_other PRIVATE parscan::parscan)
    target_link_libraries(${name}_own PRIVATE parscan::parscan)
    target_compile_options(${name}_other PRIVATE ${plain} ${mixed_OTHER})
    target_compile_options(${name}_own PRIVATE ${plain} ${mixed_OWN})
    add_program(${name}_first $<TARGET_OBJECTS:${name}_other> $<TARGET_OBJECTS:${name}_own>)
    add_program(${name}_last $<TARGET_OBJECTS:${name}_own> $<TARGET_OBJECTS:${name}_other>)
    foreach(program IN ITEMS ${name}_first ${name}_last)
        add_run(mixed_${program} COMMAND ${QEMU_X86} -cpu ${mixed_CPU} $<TARGET_FILE:${program}>
            PRINTS "workers=4 simd=${mixed_SIMD}")
    endforeach()
endfunction()

add_mixed_flags(avx512 OTHER -mavx512f CPU qemu64 SIMD sse2)
add_mixed_flags(v2 OTHER -march=x86-64-v2 -O2 OWN -msse3 CPU qemu64 SIMD sse2)
add_mixed_flags(haswell OTHER -march=haswell OWN -mavx2 CPU max,-bmi1,-bmi2,-fma,-movbe SIMD avx2)
add_mixed_flags(fast_math OTHER -ffast-math CPU qemu64 SIMD sse2)
add_mixed_flags(no_simd OTHER -DPARSCAN_NO_SIMD CPU qemu64 SIMD sse2)
