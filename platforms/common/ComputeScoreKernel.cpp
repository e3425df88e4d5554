#include "ComputeKernels.h"
#include "DeviceNetwork.h"
#include "runtime/Arithmetic.h"
#include "runtime/Error.h"
#include <openmm/common/ContextSelector.h>

using OpenMM::ContextSelector;

namespace BioEmuPlugin {

namespace {

/** Each device takes an equal share of a batch. */
class ComputeScoreKernel : public CalcScoreKernel, public ComputeKernelBase {
public:
    ComputeScoreKernel(const OpenMM::Platform& platform, Devices devices)
        : CalcScoreKernel(Name(), platform), ComputeKernelBase(std::move(devices)) {}

    int prepare(const Model& model, const Embedding& embedding, const KernelOptions& options) override {
        networks.clear();
        length = embedding.getNumResidues();
        int share = std::numeric_limits<int>::max();
        for (const auto& device : getDevices()) {
            const ContextSelector selector(device->getContext());
            networks.push_back(std::make_unique<DeviceNetwork>(*device, model, embedding, options));
            share = std::min(share, networks.back()->getBatchSize());
        }
        return share * static_cast<int>(networks.size());
    }

    void evaluate(const NetworkInput& input, std::span<Score> outputs) override {
        const int numSamples = static_cast<int>(input.frames.size()) / length;
        const int share = divideUp(numSamples, static_cast<int>(networks.size()));
        const auto forEachShare = [&](const auto& visit) {
            for (int first = 0; first < numSamples; first += share) {
                const ContextSelector selector(getDevices()[first / share]->getContext());
                visit(*networks[first / share], first * length, std::min(share, numSamples - first) * length);
            }
        };
        forEachShare([&](DeviceNetwork& network, int firstRow, int rows) {
            NetworkInput part = input;
            part.frames = input.frames.subspan(firstRow, rows);
            part.keys.firstAttempt += firstRow / length;
            network.start(part);
        });
        forEachShare(
            [&](DeviceNetwork& network, int firstRow, int rows) { network.finish(outputs.subspan(firstRow, rows)); });
    }

    std::string describe(const KernelOptions& options) const override {
        const ComputeDevice& device = *getDevices()[0];
        const ContextSelector selector(device.getContext());
        return formatText("{}, {} products", device.getName(),
                          options.fast && device.getLimits().hasHalfProducts ? "float16" : "float32");
    }

private:
    int length = 0;
    std::vector<std::unique_ptr<DeviceNetwork>> networks;
};

} // namespace

OpenMM::KernelImpl* createScoreKernel(const OpenMM::Platform& platform, Devices devices) {
    return new ComputeScoreKernel(platform, std::move(devices));
}

} // namespace BioEmuPlugin
