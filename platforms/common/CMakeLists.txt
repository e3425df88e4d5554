# The kernels are compiled at run time, so the library holds their text.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
foreach(kernel IN LISTS kernels)
    cmake_path(GET kernel STEM name)
    file(READ "${kernel}" text)
    string(APPEND texts "const char* const ${name} = R\"kernel(${text})kernel\";\n")
endforeach()
file(CONFIGURE OUTPUT KernelTexts.inc CONTENT "@texts@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(BioEmuCommon STATIC ${sources})
target_include_directories(BioEmuCommon PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(BioEmuCommon PUBLIC BioEmuInternals)
