#pragma once

#include "ComputeDevice.h"
#include "runtime/KernelHost.h"
#include <openmm/internal/ContextImpl.h>

namespace BioEmuPlugin {

using Devices = std::vector<std::unique_ptr<ComputeDevice>>;

/** What both kernels know about the devices that the property DeviceIndex lists. */
class ComputeKernelBase : public DeviceKernel {
public:
    explicit ComputeKernelBase(Devices devices);
    bool isOnCpu() const override;
    int getDeviceCount() const override { return static_cast<int>(devices.size()); }
    std::string identifyDevices() const override;
    double getFreeMemory() const override;

protected:
    const Devices& getDevices() const { return devices; }

private:
    Devices devices;
};

OpenMM::KernelImpl* createScoreKernel(const OpenMM::Platform& platform, Devices devices);
OpenMM::KernelImpl* createMetricsKernel(const OpenMM::Platform& platform, Devices devices);

void registerComputeKernels(const std::string& platformName, Devices (*listDevices)(OpenMM::ContextImpl&));

/** @tparam Platform  OpenMM's class, whose PlatformData has a context for each device */
template <class Platform, class Device> Devices listDevices(OpenMM::ContextImpl& context) {
    Devices devices;
    for (auto* member : static_cast<Platform::PlatformData*>(context.getPlatformData())->contexts)
        devices.push_back(std::make_unique<Device>(*member));
    return devices;
}

} // namespace BioEmuPlugin
