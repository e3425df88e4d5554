# This also works as a project of its own: cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=$PWD/.conda
cmake_minimum_required(VERSION 4.4)
project(OpenMMBioEmuExamples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
    find_package(OpenMMBioEmu REQUIRED)
endif()
add_executable(sample-trpcage SampleTrpCage.cpp)
target_link_libraries(sample-trpcage PRIVATE OpenMMBioEmu::OpenMMBioEmu)
