find_package(OpenCL QUIET)
find_path(CLBlast_INCLUDE_DIR clblast.h)
find_library(CLBlast_LIBRARY clblast)
if(NOT OpenCL_FOUND OR NOT CLBlast_INCLUDE_DIR OR NOT CLBlast_LIBRARY OR NOT OpenMM_OpenCL_LIBRARY)
    message(STATUS "Leaving out the OpenCL platform: found no OpenCL, no CLBlast, or no OpenCL platform in OpenMM")
    return()
endif()

add_library(OpenMMBioEmuOpenCL MODULE OpenCLDevice.cpp)
target_compile_definitions(OpenMMBioEmuOpenCL PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(OpenMMBioEmuOpenCL SYSTEM PRIVATE "${CLBlast_INCLUDE_DIR}")
target_link_libraries(OpenMMBioEmuOpenCL PRIVATE
    BioEmuCommon "${OpenMM_OpenCL_LIBRARY}" "${CLBlast_LIBRARY}" OpenCL::OpenCL)
install(TARGETS OpenMMBioEmuOpenCL DESTINATION "${prefix}lib")
