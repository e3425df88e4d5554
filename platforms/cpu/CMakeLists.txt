find_package(dnnl REQUIRED)
find_package(hwy 1.4 REQUIRED)
find_package(OpenMP REQUIRED)

add_library(BioEmuProduct STATIC product/PackedMatrix.cpp product/PageBuffer.cpp)
target_include_directories(BioEmuProduct PUBLIC .)
target_link_libraries(BioEmuProduct PUBLIC BioEmuInternals PRIVATE DNNL::dnnl OpenMP::OpenMP_CXX)

add_library(BioEmuVectors STATIC vectors/VectorKernels.cpp)
target_include_directories(BioEmuVectors PUBLIC .)
target_link_libraries(BioEmuVectors PUBLIC BioEmuInternals PRIVATE hwy::hwy)

add_library(OpenMMBioEmuCPU MODULE CpuMetricsKernel.cpp CpuNetwork.cpp CpuScoreKernel.cpp MemoryPlan.cpp PairTerms.cpp)
target_link_libraries(OpenMMBioEmuCPU PRIVATE BioEmuProduct BioEmuVectors)
install(TARGETS OpenMMBioEmuCPU DESTINATION "${prefix}lib")
