find_package(Python REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(SWIG 4.4 REQUIRED COMPONENTS python)
include(UseSWIG)

set_source_files_properties(native.i PROPERTIES CPLUSPLUS ON USE_SWIG_DEPENDENCIES ON)
swig_add_library(native LANGUAGE python SOURCES native.i)
target_link_libraries(native PRIVATE OpenMMBioEmu Python::Module Python::NumPy)
target_include_directories(native PRIVATE .)
# The stable ABI, so that the GPU kit's module loads in another machine's Python.
target_compile_definitions(native PRIVATE Py_LIMITED_API=0x030C0000)
target_compile_options(native PRIVATE -O1 -Wno-unused-parameter -Wno-missing-field-initializers)
set_target_properties(native PROPERTIES
    SWIG_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/openmmapi/include"
    INSTALL_RPATH "$ORIGIN/../../..")

# OpenMM's headers do not have its version, and pip's isolated builds cannot import its module.
try_run(status compiled SOURCES "${PROJECT_SOURCE_DIR}/cmake/PrintOpenMMVersion.cpp"
    NO_CACHE LINK_LIBRARIES OpenMM::OpenMM RUN_OUTPUT_STDOUT_VARIABLE OpenMM_VERSION)
if(NOT OpenMM_VERSION VERSION_GREATER_EQUAL 8.6)
    message(FATAL_ERROR "openmm-bioemu needs OpenMM 8.6 or later, and ${OpenMM_LIBRARY} is \"${OpenMM_VERSION}\".")
endif()
file(CONFIGURE OUTPUT openmm-version.txt CONTENT "@OpenMM_VERSION@")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/openmm-version.txt" DESTINATION openmmbioemu)

install(TARGETS native DESTINATION openmmbioemu)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/native.py" DESTINATION openmmbioemu)
