# OpenMM compiles the kernels at run time, so this needs no nvcc, without which FindCUDAToolkit finds nothing.
set(toolkit PATH_SUFFIXES "targets/${CMAKE_SYSTEM_PROCESSOR}-linux" PATHS ENV CUDA_HOME /usr/local/cuda)
find_path(BIOEMU_CUDA_ROOT include/cublas_v2.h ${toolkit})
if(NOT BIOEMU_CUDA_ROOT OR NOT OpenMM_CUDA_LIBRARY)
    message(STATUS "Leaving out the CUDA platform: found no cuBLAS, or no CUDA platform in OpenMM")
    return()
endif()
set(libraries "${BIOEMU_CUDA_ROOT}/lib")

add_library(BioEmuCudaToolkit INTERFACE)
target_include_directories(BioEmuCudaToolkit SYSTEM INTERFACE "${BIOEMU_CUDA_ROOT}/include")
# As options, so that the folder of the driver's stand-in never becomes a run-time search path.
target_link_options(BioEmuCudaToolkit INTERFACE
    "-L${libraries}" "-L${libraries}/stubs" "LINKER:-rpath,${libraries}")

add_library(OpenMMBioEmuCUDA MODULE CudaDevice.cpp)
target_link_libraries(OpenMMBioEmuCUDA PRIVATE BioEmuCommon BioEmuCudaToolkit "${OpenMM_CUDA_LIBRARY}" cublas cuda)
target_link_options(OpenMMBioEmuCUDA PRIVATE $<$<NOT:$<BOOL:${BIOEMU_SANITIZE}>>:LINKER:--no-undefined>)
install(TARGETS OpenMMBioEmuCUDA DESTINATION "${prefix}lib")
