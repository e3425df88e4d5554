find_package(Torch REQUIRED)

add_library(OpenMMBioEmuReference MODULE
    ReferenceMetricsKernel.cpp ReferenceScoreKernel.cpp ScoreNetwork.cpp
    encoder/Evoformer.cpp encoder/EvoformerBlock.cpp encoder/TensorBackend.cpp
    training/DataParallel.cpp training/Objectives.cpp training/Optimizer.cpp training/Rollout.cpp
    training/TorchTrainer.cpp training/TunedOperations.cpp)
foreach(header algorithm common/error context rendezvous/store transport/device)
    file(CONFIGURE OUTPUT "gloo/${header}.h" CONTENT "#include \"training/GlooDeclarations.h\"\n")
endforeach()
set_source_files_properties(training/DataParallel.cpp PROPERTIES
    COMPILE_DEFINITIONS USE_C10D_GLOO INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(OpenMMBioEmuReference PRIVATE .)
target_link_libraries(OpenMMBioEmuReference PRIVATE BioEmuInternals torch)
if(BIOEMU_BUILD_CPU)
    find_package(dnnl REQUIRED)
    target_sources(OpenMMBioEmuReference PRIVATE encoder/TunedBackend.cpp)
    target_link_libraries(OpenMMBioEmuReference PRIVATE BioEmuProduct BioEmuVectors DNNL::dnnl)
    set_source_files_properties(encoder/TensorBackend.cpp training/TunedOperations.cpp
        PROPERTIES COMPILE_DEFINITIONS BIOEMU_HAS_CPU)
endif()
install(TARGETS OpenMMBioEmuReference DESTINATION "${prefix}lib")
