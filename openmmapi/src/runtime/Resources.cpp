#include "runtime/Resources.h"
#include "bioemu/Runtime.h"
#include "runtime/Error.h"
#include <algorithm>
#include <charconv>
#include <cmath>
#include <dlfcn.h>
#include <fstream>
#include <sched.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace BioEmuPlugin {

namespace {

/** A missing file, "max" and -1 all mean that there is no limit. */
void tighten(ResourceLimits& limits, const fs::path& group) {
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"})
        if (double bytes = 0; std::ifstream(group / file) >> bytes)
            limits.bytes = std::min(limits.bytes, bytes);
    double quota = 0, period = 0;
    const bool found =
        std::ifstream(group / "cpu.max") >> quota >> period ||
        (std::ifstream(group / "cpu.cfs_quota_us") >> quota && std::ifstream(group / "cpu.cfs_period_us") >> period);
    if (found && quota > 0)
        limits.cores = std::min(limits.cores, quota / period);
}

std::string getVariable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/** The value of an environment variable, or 0 if it is unset or is not an unsigned integer. */
double getNumericVariable(const char* name) {
    const std::string text = getVariable(name);
    const char* const end = text.data() + text.size();
    uint64_t value = 0;
    return std::from_chars(text.data(), end, value).ptr == end ? static_cast<double>(value) : 0;
}

/** The memory in bytes that SLURM allocated on this node, or 0 for no limit. Not every site enforces it by a cgroup. */
double getSlurmMemoryLimit() {
    constexpr double Mebibyte = 1024 * 1024;
    const double fromNode = getNumericVariable("SLURM_MEM_PER_NODE");
    const double fromCpus = getNumericVariable("SLURM_MEM_PER_CPU") * getNumericVariable("SLURM_CPUS_ON_NODE");
    const double fromGpus = getNumericVariable("SLURM_MEM_PER_GPU") * getNumericVariable("SLURM_GPUS_ON_NODE");
    // A job requests one of these, but inherits another from a job that submits it. That one must not lower the limit.
    return Mebibyte * std::max({fromNode, fromCpus, fromGpus});
}

} // namespace

ResourceLimits readCgroupLimits(const fs::path& membership, const fs::path& mount) {
    ResourceLimits limits;
    std::ifstream lines(membership);
    for (std::string id, controllers, path;
         std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
        fs::path group = mount / controllers;
        tighten(limits, group);
        for (const fs::path& part : fs::path(path).relative_path())
            tighten(limits, group /= part);
    }
    return limits;
}

int getAvailableCores() {
    std::array<cpu_set_t, 8> mask{}; // One cpu_set_t ends at 1,024 cores.
    sched_getaffinity(0, sizeof(mask), mask.data());
    const double cores = std::min<double>(CPU_COUNT_S(sizeof(mask), mask.data()), readCgroupLimits().cores);
    return std::max(1, static_cast<int>(std::lround(cores)));
}

int64_t getAvailableMemory() {
    const auto physical = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    double bytes = std::min(physical, readCgroupLimits().bytes);
    // The Python package sets this variable while a task runs on a Dask worker.
    const double workerLimit = getNumericVariable("OPENMM_BIOEMU_WORKER_MEMORY_BYTES");
    for (const double limit : {getSlurmMemoryLimit(), workerLimit})
        if (limit > 0)
            bytes = std::min(bytes, limit);
    return static_cast<int64_t>(bytes);
}

std::string getVersion() {
    return BIOEMU_VERSION;
}

std::string getCacheDirectory() {
    if (const std::string folder = getVariable("OPENMM_BIOEMU_CACHE"); !folder.empty())
        return fs::absolute(folder);
    if (const std::string folder = getVariable("XDG_CACHE_HOME"); !folder.empty())
        return fs::absolute(folder) / "openmm-bioemu";
    if (const std::string folder = getVariable("HOME"); !folder.empty())
        return fs::path(folder) / ".cache/openmm-bioemu";
    fail("There is no home folder to keep a cache in, so set OPENMM_BIOEMU_CACHE.");
}

fs::path getLibraryDirectory(const void* address) {
    static const char anchor = 0;
    Dl_info library{};
    dladdr(address == nullptr ? &anchor : address, &library);
    return fs::canonical(library.dli_fname).parent_path();
}

} // namespace BioEmuPlugin
