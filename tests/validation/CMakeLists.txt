find_package(nlohmann_json REQUIRED)

# A program of its own, since its faulty platform is the fastest and would be every other test's default.
add_executable(TestValidation FaultyPlatform.cpp TestValidation.cpp)
target_link_libraries(TestValidation PRIVATE BioEmuTestSupport nlohmann_json::nlohmann_json)

# A platform counts only if it has a kernel library. The test registers the kernels itself, so this one is empty.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(OpenMMBioEmuFaulty MODULE "${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp")
add_dependencies(TestValidation OpenMMBioEmuFaulty OpenMMBioEmuCPU)
