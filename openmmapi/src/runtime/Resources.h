#pragma once

#include <filesystem>
#include <limits>

namespace BioEmuPlugin {

struct ResourceLimits {
    double cores = std::numeric_limits<double>::infinity();
    double bytes = std::numeric_limits<double>::infinity();
};

/** The tightest limits of a process's cgroups (version 1 or 2) and of their ancestors, where schedulers put them. */
ResourceLimits readCgroupLimits(const std::filesystem::path& membership = "/proc/self/cgroup",
                                const std::filesystem::path& mount = "/sys/fs/cgroup");

/** The folder of the library that holds a static object; by default ours, beside which the kernels are installed. */
std::filesystem::path getLibraryDirectory(const void* address = nullptr);

} // namespace BioEmuPlugin
