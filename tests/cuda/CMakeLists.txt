find_package(GTest REQUIRED)

# OpenMM's platform, which holds the kernels' preamble, loads only beside a driver, so the toolkit's stand-in plays one.
file(CREATE_LINK "${BIOEMU_CUDA_ROOT}/lib/stubs/libcuda.so" "${CMAKE_CURRENT_BINARY_DIR}/libcuda.so.1" SYMBOLIC)
add_executable(TestCudaCompilation TestCompilation.cpp)
target_link_libraries(TestCudaCompilation PRIVATE
    BioEmuCommon BioEmuCudaToolkit "${OpenMM_CUDA_LIBRARY}" cuda nvrtc GTest::gtest_main)
target_link_options(TestCudaCompilation PRIVATE
    "LINKER:--disable-new-dtags,-rpath,${CMAKE_CURRENT_BINARY_DIR}")
