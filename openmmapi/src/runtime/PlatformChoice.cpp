#include "runtime/PlatformChoice.h"
#include "bioemu/Runtime.h"
#include "runtime/Error.h"
#include "runtime/Resources.h"
#include <algorithm>
#include <dlfcn.h>
#include <mutex>
#include <openmm/OpenMMException.h>
#include <set>

using OpenMM::Platform;

namespace BioEmuPlugin {

namespace {

std::recursive_mutex mutex;
std::set<std::string> emulated;

std::set<std::string> getRegisteredNames() {
    std::set<std::string> names;
    for (int i = 0; i < Platform::getNumPlatforms(); i++)
        names.insert(Platform::getPlatform(i).getName());
    return names;
}

/**
 * Load those of OpenMM's platforms that are not there yet, for a C++ program that loaded no plugins, and return why
 * each of the rest is missing. OpenMM's default plugin folder is no help, since it does not follow a conda environment.
 */
std::map<std::string, std::string> loadMissingPlatforms() {
    std::map<std::string, std::string> problems;
    for (const std::string name : {"CPU", "CUDA", "OpenCL"}) {
        try {
            if (!getRegisteredNames().contains(name))
                Platform::loadPluginLibrary(getLibraryDirectory(&Platform::getOpenMMVersion()) / "plugins" /
                                            ("libOpenMM" + name + ".so"));
            if (!getRegisteredNames().contains(name))
                problems[name] = "OpenMM found no driver for it";
        } catch (const OpenMM::OpenMMException& error) {
            problems[name] = error.what();
        }
    }
    return problems;
}

const std::map<std::string, std::string>& getMissingPlatforms() {
    static const std::map<std::string, std::string> problems = loadMissingPlatforms();
    return problems;
}

/** The names of the platforms that the plugin has kernels for, from the fastest. */
std::vector<std::string> rankPlatforms() {
    const std::scoped_lock lock(mutex);
    getMissingPlatforms();
    std::vector<std::string> names;
    std::ranges::copy_if(getRegisteredNames(), std::back_inserter(names),
                         [](const std::string& name) { return exists(getKernelLibrary(name)); });
    std::ranges::sort(names, std::greater(), [](const auto& name) { return Platform::getPlatform(name).getSpeed(); });
    return names;
}

bool hasCudaDriver() {
    static const bool isLoaded = dlopen("libcuda.so.1", RTLD_LAZY) != nullptr;
    return isLoaded;
}

} // namespace

std::filesystem::path getKernelLibrary(const std::string& platformName) {
    return getLibraryDirectory() / ("libOpenMMBioEmu" + platformName + ".so");
}

void* findTorchFunction(const char* name) {
    void* const library = dlopen(getKernelLibrary("Reference").c_str(), RTLD_LAZY);
    if (library == nullptr)
        fail("Cannot load the encoder and the trainer, which need LibTorch: {}.", dlerror());
    return dlsym(library, name);
}

std::string getBaselinePlatformName() {
    return exists(getKernelLibrary("CPU")) ? "CPU" : "Reference";
}

std::vector<std::string> listDefaultPlatforms() {
    std::vector<std::string> names = rankPlatforms();
    // Reference is for checking the others. It would be a slow surprise as a stand-in for one that failed.
    if (getBaselinePlatformName() != "Reference")
        std::erase(names, "Reference");
    // With a driver installed, the user expects CUDA, and trying it reports why it is missing.
    if (!std::ranges::contains(names, "CUDA") && hasCudaDriver())
        names.insert(names.begin(), "CUDA");
    return names;
}

Platform& loadPlatform(const std::string& name) {
    static std::set<const Platform*> loaded;
    const std::scoped_lock lock(mutex);
    if (const std::vector<std::string> usable = rankPlatforms(); std::ranges::count(usable, name) == 0) {
        const auto missing = getMissingPlatforms().find(name);
        fail("The platform \"{}\" is not available{}. The choices are {}.", name,
             getRegisteredNames().contains(name)      ? ": openmm-bioemu was built without kernels for it"
             : missing != getMissingPlatforms().end() ? ": " + missing->second
                                                      : "",
             join(usable));
    }
    Platform& platform = Platform::getPlatform(name);
    if (!loaded.contains(&platform)) {
        Platform::loadPluginLibrary(getKernelLibrary(name));
        loaded.insert(&platform);
    }
    return platform;
}

void markEmulated(const std::string& name) {
    const std::scoped_lock lock(mutex);
    emulated.insert(name);
}

bool isEmulated(const std::string& platformName) {
    const std::scoped_lock lock(mutex);
    if (platformName == "OpenCL" && std::ranges::count(rankPlatforms(), platformName) > 0)
        loadPlatform(platformName);
    return emulated.contains(platformName);
}

std::vector<std::string> getPlatformNames() {
    const std::scoped_lock lock(mutex);
    std::set<std::string> names;
    for (const auto& [name, problem] : getMissingPlatforms())
        names.insert(name);
    names.merge(getRegisteredNames());
    return {names.begin(), names.end()};
}

} // namespace BioEmuPlugin
