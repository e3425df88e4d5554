# Sets OpenMMBioEmu_COMPILER_ERROR if the C++ compiler is too old to build the library or to link against it.

set(OpenMMBioEmu_COMPILER_ERROR "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    string(CONCAT OpenMMBioEmu_COMPILER_ERROR
        "openmm-bioemu requires GCC 16 or later, but ${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}. "
        "Install conda-forge's gxx=16, and configure a new build directory with CXX set to its g++.")
endif()
