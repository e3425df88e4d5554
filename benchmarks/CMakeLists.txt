find_package(dnnl REQUIRED)

add_executable(measure-peak MeasurePeak.cpp)
target_link_libraries(measure-peak PRIVATE DNNL::dnnl)
add_executable(time-features TimeFeatures.cpp)
target_link_libraries(time-features PRIVATE BioEmuInternals)
add_executable(time-sampling TimeSampling.cpp)
target_link_libraries(time-sampling PRIVATE OpenMMBioEmu)
add_dependencies(time-sampling OpenMMBioEmuCPU)
