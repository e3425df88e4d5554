#include "ReferenceMetricsKernel.h"
#include "ScoreNetwork.h"
#include "TorchTensors.h"
#include "network/ModelData.h"
#include "network/ScoreKernel.h"
#include <ATen/TensorOperators.h>
#include <ATen/ops/tensor.h>

namespace BioEmuPlugin {

namespace {

at::Tensor applyDropout(const at::Tensor& x, const NetworkInput& input, Purpose purpose, int layer) {
    if (input.dropout == 0)
        return x;
    const uint32_t threshold = getDropoutThreshold(input.dropout);
    std::vector<float> factors;
    for (int sample = 0; sample < x.size(0); sample++) {
        for (int residue = 0; residue < x.size(1); residue++) {
            const RandomStream stream = input.keys.getStream(purpose, layer, sample, residue);
            Philox::Block bits{};
            for (int column = 0; column < x.size(2); column++) {
                const int element = column % DropoutElementsPerBlock;
                if (element == 0)
                    bits = stream.getBits(column / DropoutElementsPerBlock);
                const uint32_t draw = bits.at(element / 2) >> (16 * (element % 2)) & 0xFFFF;
                factors.push_back(draw >= threshold ? 1 / (1 - input.dropout) : 0);
            }
        }
    }
    return x * at::tensor(factors).reshape(x.sizes());
}

class ReferenceScoreKernel : public CalcScoreKernel {
public:
    using CalcScoreKernel::CalcScoreKernel;

    int prepare(const Model& model, const Embedding& embedding, const KernelOptions& options) override {
        network = std::make_unique<ScoreNetwork>(model.getData().config.network, [&](const std::string& name) {
            return toTorch(model.getData().tensors.at(name));
        });
        conditioning =
            network->condition(embedding.getSequence(), toTorch(embedding.getSingle()), toTorch(embedding.getPair()));
        length = embedding.getNumResidues();
        // Each sample has a few temporaries with a number for every pair and head.
        constexpr int pairsPerBatch = 40000;
        return options.batchSize > 0 ? options.batchSize : std::clamp(pairsPerBatch / (length * length), 1, 100);
    }

    void evaluate(const NetworkInput& input, std::span<Score> outputs) override {
        const auto [positions, rotations] = toTensors(input.frames, length);
        const at::Tensor result =
            network->forward(conditioning, {.positions = toTorch(positions),
                                            .rotations = toTorch(rotations),
                                            .times = std::vector(positions.shape[0], input.time),
                                            .mask = {},
                                            .dropout = [&](const at::Tensor& x, Purpose purpose, int layer) {
                                                return applyDropout(x, input, purpose, layer);
                                            }});
        std::memcpy(outputs.data(), result.contiguous().const_data_ptr<float>(), outputs.size_bytes());
    }

    std::string describe(const KernelOptions& /*options*/) const override { return "LibTorch, float32"; }

private:
    std::unique_ptr<ScoreNetwork> network;
    ScoreNetwork::Conditioning conditioning;
    int length = 0;
};

} // namespace

} // namespace BioEmuPlugin

extern "C" void registerKernelFactories() {
    BioEmuPlugin::registerKernel<BioEmuPlugin::ReferenceScoreKernel>("Reference");
    BioEmuPlugin::registerKernel<BioEmuPlugin::ReferenceMetricsKernel>("Reference");
}
