#pragma once

#include <filesystem>
#include <openmm/Platform.h>
#include <string>

namespace BioEmuPlugin {

std::filesystem::path getKernelLibrary(const std::string& platformName);

/** A function of the library that links LibTorch, which this loads. */
void* findTorchFunction(const char* name);

/**
 * Find a platform by name, and load the plugin's kernels for it. They are loaded on first use, so that only users of
 * Reference pay for LibTorch.
 */
OpenMM::Platform& loadPlatform(const std::string& name);

/** For a platform's library, as it is loaded: the platform has no device but a CPU that stands in for one. */
void markEmulated(const std::string& name);

} // namespace BioEmuPlugin
