#include "CpuMetricsKernel.h"
#include "CpuNetwork.h"

namespace BioEmuPlugin {

namespace {

class CpuScoreKernel : public CalcScoreKernel {
public:
    using CalcScoreKernel::CalcScoreKernel;

    int prepare(const Model& model, const Embedding& embedding, const KernelOptions& options) override {
        network.reset();
        network = std::make_unique<CpuNetwork>(model, embedding, options);
        return network->getBatchSize();
    }

    void evaluate(const NetworkInput& input, std::span<Score> outputs) override { network->evaluate(input, outputs); }

    std::string describe(const KernelOptions& options) const override { return Processor(options).describe(); }

private:
    std::unique_ptr<CpuNetwork> network;
};

} // namespace

} // namespace BioEmuPlugin

extern "C" void registerKernelFactories() {
    BioEmuPlugin::registerKernel<BioEmuPlugin::CpuScoreKernel>("CPU");
    BioEmuPlugin::registerKernel<BioEmuPlugin::CpuMetricsKernel>("CPU");
}
