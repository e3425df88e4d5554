#include "Objectives.h"
#include "TorchTensors.h"
#include <ATen/TensorOperators.h>
#include <ATen/ops/tensor.h>

namespace BioEmuPlugin {

at::Tensor computeDenoisingLosses(const Network& network, const NoisyBatch& batch, at::Device device) {
    const auto load = [&](const Tensor& tensor) { return toTorch(tensor).to(device); };
    const bool isWhole = std::ranges::min(batch.mask.values) > 0;
    const at::Tensor mask = load(batch.mask);
    const at::Tensor outputs =
        network(load(batch.positions), load(batch.rotations), batch.times, isWhole ? at::Tensor() : mask > 0);
    const at::Tensor squares = (outputs - load(batch.targets)).square().unflatten(-1, {2, 3}).mean(-1);
    return (squares * (mask / mask.sum(1, true)).unsqueeze(-1)).sum(1).mean(0);
}

at::Tensor computeFoldedness(const TrainingProteinData& protein, const at::Tensor& positions) {
    const auto getColumn = [&](auto member) {
        std::vector<std::remove_cvref_t<decltype(protein.contacts[0].*member)>> column;
        column.reserve(protein.contacts.size());
        for (const PairTask::Pair& pair : protein.contacts)
            column.push_back(pair.*member);
        return at::tensor(column).to(positions.device());
    };
    const at::Tensor distances = (positions.index_select(1, getColumn(&PairTask::Pair::first)) -
                                  positions.index_select(1, getColumn(&PairTask::Pair::second)))
                                     .norm(2, {-1});
    const at::Tensor contacts =
        (PairTask::SoftSteepness * (PairTask::SoftSlack * getColumn(&PairTask::Pair::distance) - distances)).sigmoid();
    return (FoldednessSteepness * (contacts.mean(1) - protein.threshold)).sigmoid();
}

at::Tensor estimateSquaredError(const at::Tensor& values, double target) {
    const at::Tensor errors = values - target;
    return (errors.sum().square() - errors.square().sum()) / (values.numel() * (values.numel() - 1));
}

} // namespace BioEmuPlugin
