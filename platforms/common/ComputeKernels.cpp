#include "ComputeKernels.h"
#include "analysis/MetricsKernel.h"
#include "network/ScoreKernel.h"
#include <openmm/common/ContextSelector.h>

namespace BioEmuPlugin {

ComputeKernelBase::ComputeKernelBase(Devices devices) : devices(std::move(devices)) {
    // The Context's constructor goes on to clear arrays that this creates.
    this->devices[0]->getContext().initializeContexts();
}

bool ComputeKernelBase::isOnCpu() const {
    return devices[0]->getContext().getIsCPU();
}

std::string ComputeKernelBase::identifyDevices() const {
    std::string identity;
    for (const auto& device : devices) {
        const OpenMM::ContextSelector selector(device->getContext());
        identity += device->getName() + " " + device->getDriverVersion() + "\n";
    }
    return identity;
}

double ComputeKernelBase::getFreeMemory() const {
    double least = std::numeric_limits<double>::infinity();
    for (const auto& device : devices) {
        const OpenMM::ContextSelector selector(device->getContext());
        least = std::min(least, device->getLimits().freeBytes);
    }
    return least;
}

void registerComputeKernels(const std::string& platformName, Devices (*listDevices)(OpenMM::ContextImpl&)) {
    const auto offer = [&](const std::string& name, decltype(&createScoreKernel) create) {
        registerKernel(platformName, name, [create, listDevices](OpenMM::ContextImpl& context) {
            return create(context.getPlatform(), listDevices(context));
        });
    };
    offer(CalcScoreKernel::Name(), createScoreKernel);
    offer(CalcMetricsKernel::Name(), createMetricsKernel);
}

} // namespace BioEmuPlugin
