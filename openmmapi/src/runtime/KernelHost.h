#pragma once

#include "bioemu/Runtime.h"
#include "runtime/Validation.h"
#include <functional>
#include <map>
#include <memory>
#include <openmm/Kernel.h>
#include <openmm/Platform.h>
#include <openmm/System.h>
#include <string>
#include <unistd.h>

namespace BioEmuPlugin {

constexpr int MaxThreads = 4096;
constexpr double Gigabyte = 1e9;

/** The CPU's model, for cache keys. */
std::string identifyCpu();

/** Whether the name of a precision means "fast" or "single". */
bool isFastPrecision(const std::string& name);
/** The same for the property "Precision", whose default is "fast". */
bool isFastPrecision(const std::map<std::string, std::string>& properties);

/** The properties that mean the same on every platform. */
struct KernelOptions {
    bool fast = true;
    int threads = 1;
    /** In bytes. On a GPU it is the device's memory. */
    double memoryBudget = 0;
    /** 0 leaves it to the kernel. */
    int batchSize = 0;
};

/** What a kernel that runs on a device adds. */
class DeviceKernel {
public:
    virtual ~DeviceKernel() = default;
    virtual bool isOnCpu() const = 0;
    virtual int getDeviceCount() const = 0;
    /** The name and the driver's version of each device. */
    virtual std::string identifyDevices() const = 0;
    /** In bytes. */
    virtual double getFreeMemory() const = 0;
};

/**
 * Gives a kernel a home on an OpenMM platform. Only a Context can create kernels, so it owns a private one, of one
 * particle that never moves.
 */
class KernelHost {
public:
    using Properties = std::map<std::string, std::string>;
    /** The platform, or if it is "" the default ones, in each precision from that of the properties to float32. */
    static std::vector<Candidate> listCandidates(const std::string& platformName, const Properties& properties);
    /** Returns null if the candidate's device is a CPU that emulates a GPU, unless the platform was requested. */
    static std::unique_ptr<KernelHost> create(const std::string& kernelName, const Candidate& candidate,
                                              const Properties& properties);
    ~KernelHost();
    KernelHost(const KernelHost&) = delete;
    KernelHost& operator=(const KernelHost&) = delete;
    OpenMM::KernelImpl& getKernel() const;
    OpenMM::Platform& getPlatform() const;
    /** Null unless the kernel runs on a device. */
    const DeviceKernel* getDeviceKernel() const;
    /** The hardware that the kernel runs on, for cache keys. */
    std::string identifyDevices() const;
    const KernelOptions& getOptions() const { return options; }
    /** The properties in use, defaults included. */
    Properties getProperties() const;

private:
    class IdleIntegrator;
    KernelHost() = default;
    void open(const std::string& kernelName, const Candidate& candidate, Properties properties);
    bool isForked() const;

    pid_t process = getpid();
    KernelOptions options;
    OpenMM::System system;
    std::unique_ptr<IdleIntegrator> integrator;
    std::unique_ptr<OpenMM::Context> context;
};

/** For a platform's library: offer a kernel on the platform of the given name. */
void registerKernel(const std::string& platformName, const std::string& kernelName,
                    std::function<OpenMM::KernelImpl*(OpenMM::ContextImpl&)> create);

template <class KernelClass> void registerKernel(const std::string& platformName) {
    registerKernel(platformName, KernelClass::Name(), [platformName](OpenMM::ContextImpl& /*context*/) {
        return new KernelClass(KernelClass::Name(), OpenMM::Platform::getPlatform(platformName));
    });
}

} // namespace BioEmuPlugin
