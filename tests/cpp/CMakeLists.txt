find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)

set(seeded "${PROJECT_BINARY_DIR}/seeded")
add_custom_command(OUTPUT "${seeded}/301.fasta"
    COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/tests/oracle/seeded.py" "${seeded}"
    COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/tests/oracle/fragile.py" "${seeded}"
    DEPENDS ../oracle/seeded.py ../oracle/fragile.py)
add_custom_target(seeded DEPENDS "${seeded}/301.fasta")

add_library(BioEmuTestSupport STATIC Support.cpp)
cmake_path(RELATIVE_PATH seeded BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE relativeSeeded)
set_source_files_properties(Support.cpp PROPERTIES COMPILE_DEFINITIONS
    "SOURCE_DIRECTORY=\"${PROJECT_SOURCE_DIR}\";SEEDED_DIRECTORY=\"${relativeSeeded}\"")
target_include_directories(BioEmuTestSupport PUBLIC .)
target_compile_options(BioEmuTestSupport PUBLIC -O1)
target_link_libraries(BioEmuTestSupport PUBLIC BioEmuInternals GTest::gtest_main)
add_dependencies(BioEmuTestSupport seeded)

add_library(BioEmuTestsOfScores OBJECT TestScores.cpp)
target_link_libraries(BioEmuTestsOfScores PUBLIC BioEmuTestSupport)

file(GLOB sources CONFIGURE_DEPENDS Test*.cpp)
list(FILTER sources EXCLUDE REGEX TestScores)
add_executable(TestOpenMMBioEmu ${sources})
target_link_libraries(TestOpenMMBioEmu PRIVATE
    BioEmuTestsOfScores BioEmuProduct BioEmuVectors nlohmann_json::nlohmann_json)
foreach(platform Reference CPU CUDA OpenCL)
    if(TARGET OpenMMBioEmu${platform})
        add_dependencies(TestOpenMMBioEmu OpenMMBioEmu${platform})
    endif()
endforeach()

# For clang-tidy. The fuzzer itself is built by its own project.
add_library(BioEmuFuzzTarget OBJECT ../fuzz/FuzzParsers.cpp)
target_link_libraries(BioEmuFuzzTarget PRIVATE BioEmuInternals)

if(TARGET OpenMMBioEmuOpenCL)
    find_package(OpenCL REQUIRED)
    add_executable(TestHalfProducts HalfDevice.cpp)
    target_compile_definitions(TestHalfProducts PRIVATE CL_TARGET_OPENCL_VERSION=120)
    target_link_libraries(TestHalfProducts PRIVATE BioEmuTestsOfScores BioEmuCommon OpenCL::OpenCL)
    add_dependencies(TestHalfProducts OpenMMBioEmuOpenCL OpenMMBioEmuReference)
endif()
