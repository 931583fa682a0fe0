include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/parscan-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/parscan-components.cmake")
set_property(TARGET parscan::parscan APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${parscan_atomic_library})

if(parscan_FIND_COMPONENTS)
    parscan_add_components(${parscan_FIND_COMPONENTS})
else()
    parscan_add_components(tbb openmp mpi opencl)
endif()

foreach(parscan_component IN LISTS parscan_FIND_COMPONENTS)
    if(parscan_FIND_REQUIRED_${parscan_component} AND NOT parscan_${parscan_component}_FOUND)
        set(parscan_FOUND FALSE)
        if(DEFINED parscan_${parscan_component}_NEEDS)
            string(APPEND parscan_NOT_FOUND_MESSAGE
                "For the component ${parscan_component}, install ${parscan_${parscan_component}_NEEDS}. ")
        else()
            string(APPEND parscan_NOT_FOUND_MESSAGE
                "There is no component ${parscan_component}: choose from tbb, openmp, mpi and opencl. ")
        endif()
    endif()
endforeach()
unset(parscan_component)
