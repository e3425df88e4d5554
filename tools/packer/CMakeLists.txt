add_executable(fit-packer Crystals.cpp FitPacker.cpp RotamerClusters.cpp)
target_link_libraries(fit-packer PRIVATE BioEmuInternals)
