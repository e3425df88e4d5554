find_package(libzip REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*/*.cpp ../serialization/*.cpp)
add_library(OpenMMBioEmu SHARED ${sources})
add_library(OpenMMBioEmu::OpenMMBioEmu ALIAS OpenMMBioEmu)
target_compile_features(OpenMMBioEmu PUBLIC cxx_std_23)
target_include_directories(OpenMMBioEmu PUBLIC include PRIVATE src)
target_link_libraries(OpenMMBioEmu
    PUBLIC OpenMM::OpenMM
    PRIVATE Eigen3::Eigen libzip::zip nlohmann_json::nlohmann_json OpenSSL::Crypto yaml-cpp::yaml-cpp ZLIB::ZLIB
        ${CMAKE_DL_LIBS})
set_source_files_properties(src/runtime/Resources.cpp PROPERTIES COMPILE_DEFINITIONS BIOEMU_VERSION="${PROJECT_VERSION}")
# The schedules depend on each float32 rounding.
set_source_files_properties(src/diffusion/Processes.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# For its one loop over vector lanes. This brings in no OpenMP threads.
set_source_files_properties(src/packing/PairEnergy.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)

# For kernels and tests, which see the core's own headers.
add_library(BioEmuInternals INTERFACE)
target_include_directories(BioEmuInternals INTERFACE src)
target_link_libraries(BioEmuInternals INTERFACE OpenMMBioEmu Eigen3::Eigen)

install(TARGETS OpenMMBioEmu DESTINATION "${prefix}lib")
install(DIRECTORY include/ DESTINATION "${prefix}include")
install(FILES ../cmake/FindOpenMM.cmake ../cmake/OpenMMBioEmuCheckCompiler.cmake ../cmake/OpenMMBioEmuConfig.cmake
    DESTINATION "${prefix}lib/cmake/OpenMMBioEmu")
