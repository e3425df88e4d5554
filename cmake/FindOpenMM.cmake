# OpenMM ships no CMake package. This defines OpenMM::OpenMM. Set OpenMM_ROOT if it is not on the search path.

find_path(OpenMM_INCLUDE_DIR OpenMM.h)
find_library(OpenMM_LIBRARY OpenMM)
cmake_path(GET OpenMM_LIBRARY PARENT_PATH OpenMM_LIBRARY_DIR)
find_library(OpenMM_CUDA_LIBRARY OpenMMCUDA PATHS "${OpenMM_LIBRARY_DIR}/plugins" NO_DEFAULT_PATH)
find_library(OpenMM_OpenCL_LIBRARY OpenMMOpenCL PATHS "${OpenMM_LIBRARY_DIR}/plugins" NO_DEFAULT_PATH)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenMM REQUIRED_VARS OpenMM_LIBRARY OpenMM_INCLUDE_DIR)

if(OpenMM_FOUND AND NOT TARGET OpenMM::OpenMM)
    add_library(OpenMM::OpenMM SHARED IMPORTED)
    set_target_properties(OpenMM::OpenMM PROPERTIES
        IMPORTED_LOCATION "${OpenMM_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${OpenMM_INCLUDE_DIR}")
endif()
