#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace BioEmuPlugin {

/** The plugin's version. */
std::string getVersion();

/** The folder of every cache: OPENMM_BIOEMU_CACHE if it is set, else openmm-bioemu in the user's cache folder. */
std::string getCacheDirectory();

/** The number of cores that this process may use, given its affinity mask and its cgroup. */
int getAvailableCores();

/** OPENMM_CPU_THREADS, within the cores that the process may use. OpenMM's own default ignores those. */
int getDefaultThreads();

/** The memory that this process may use, in bytes, given its cgroup, its SLURM allocation and its Dask worker. */
int64_t getAvailableMemory();

/** OpenMM's platforms, and those that failed to load. checkPlatform() says why one cannot be used. */
std::vector<std::string> getPlatformNames();

/** The platform whose float32 path the others are compared with: CPU, or Reference in a build without that. */
std::string getBaselinePlatformName();

/** The platforms that are tried when none is named, from the fastest to the baseline. */
std::vector<std::string> listDefaultPlatforms();

/** Whether a platform has no device but a CPU that stands in for one. It is then used only when it is named. */
bool isEmulated(const std::string& platformName);

/** Throw what a Generator would for this platform ("" is the fastest) and these properties, but before any work. */
void checkPlatform(const std::string& name, const std::map<std::string, std::string>& properties);

using WarningHandler = void (*)(const std::string& message);

/** Warnings, such as of a kernel that failed validation, go to this function, from any thread. Null means stderr. */
void setWarningHandler(WarningHandler handler);

/**
 * While an InterruptScope exists, long work that was started on its thread calls a function several times a second,
 * on that thread. The function stops the work by throwing. Objects stay usable afterwards.
 */
class InterruptScope {
public:
    explicit InterruptScope(std::function<void()> check);
    ~InterruptScope();
    InterruptScope(const InterruptScope&) = delete;
    InterruptScope& operator=(const InterruptScope&) = delete;
    /** Call the current thread's function, if there is one and it is due. */
    static void poll();

private:
    std::function<void()> check;
    InterruptScope* outer;
};

} // namespace BioEmuPlugin
