# For find_package(OpenMMBioEmu), which defines OpenMMBioEmu::OpenMMBioEmu.

include("${CMAKE_CURRENT_LIST_DIR}/OpenMMBioEmuCheckCompiler.cmake")
if(OpenMMBioEmu_COMPILER_ERROR)
    set(OpenMMBioEmu_FOUND FALSE)
    set(OpenMMBioEmu_NOT_FOUND_MESSAGE "${OpenMMBioEmu_COMPILER_ERROR}")
    return()
endif()

include(CMakeFindDependencyMacro)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
find_dependency(OpenMM)

if(NOT TARGET OpenMMBioEmu::OpenMMBioEmu)
    get_filename_component(OpenMMBioEmu_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    add_library(OpenMMBioEmu::OpenMMBioEmu SHARED IMPORTED)
    set_target_properties(OpenMMBioEmu::OpenMMBioEmu PROPERTIES
        IMPORTED_LOCATION "${OpenMMBioEmu_PREFIX}/lib/libOpenMMBioEmu.so"
        INTERFACE_COMPILE_FEATURES cxx_std_23
        INTERFACE_INCLUDE_DIRECTORIES "${OpenMMBioEmu_PREFIX}/include"
        INTERFACE_LINK_LIBRARIES OpenMM::OpenMM)
endif()
