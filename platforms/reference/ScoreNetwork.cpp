#include "ScoreNetwork.h"
#include "bioemu/Runtime.h"
#include "network/Features.h"
#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cdist.h>
#include <ATen/ops/einsum.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/softplus.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <numbers>

namespace BioEmuPlugin {

namespace {

using Parameters = Weights<at::Tensor>;

at::Tensor normalize(const at::Tensor& x, const Parameters::Affine& norm) {
    return at::layer_norm(x, {x.size(-1)}, norm.weight, norm.bias, NetworkConfig::NormEpsilon);
}

at::Tensor applyGate(const at::Tensor& x, const Parameters::Gate& gate, const at::Tensor& labels) {
    return x + gate.strength * (x * at::embedding(gate.scale, labels) + at::embedding(gate.shift, labels));
}

} // namespace

ScoreNetwork::ScoreNetwork(const NetworkConfig& config,
                           const std::function<at::Tensor(const std::string&)>& getParameter,
                           NetworkOperations operations)
    : config(config), operations(operations) {
    forEachWeight(config, weights, [&](at::Tensor& tensor, const std::string& name, const auto& /*shape*/) {
        tensor = getParameter(name);
    });
}

// Mode 2 takes differences, which keeps short distances accurate.
at::Tensor NetworkOperations::sumDistancesPlainly(const at::Tensor& queries, const at::Tensor& keys) {
    return at::cdist(queries, keys, 2, 2).sum(0);
}

at::Tensor NetworkOperations::multiplyPlainly(const at::Tensor& x, const at::Tensor& weight) {
    return at::linear(x, weight);
}

at::Tensor ScoreNetwork::linear(const at::Tensor& x, const Parameters::Affine& module) const {
    return operations.multiply(x, module.weight) + module.bias;
}

at::Tensor ScoreNetwork::applyHead(const at::Tensor& x, const Parameters::Head& head) const {
    return linear(linear(normalize(x, head.norm), head.hidden).relu(), head.output);
}

ScoreNetwork::Conditioning ScoreNetwork::condition(const std::string& sequence, const at::Tensor& single,
                                                   const at::Tensor& pair) const {
    const int length = static_cast<int>(sequence.size());
    std::vector<int> buckets;
    for (int i = 0; i < length; i++)
        for (int j = 0; j < length; j++)
            buckets.push_back(getRelativeBucket(i - j, config));
    return {
        operations.multiply(normalize(single, weights.singleNorm), weights.single),
        operations.multiply(normalize(pair, weights.pairNorm), weights.pair) +
            at::embedding(weights.relativePosition, at::tensor(buckets).to(pair.device()).reshape({length, length})),
        at::tensor(getResidueLabels(sequence)).to(pair.device())};
}

// Indices: b sample, i query, j key, h head, c channel, p point, x and y axes.
at::Tensor ScoreNetwork::attend(const Layer& layer, const at::Tensor& single, const at::Tensor& pair,
                                const Input& input) const {
    const auto byHead = [&](const at::Tensor& x, const at::Tensor& weight) {
        return operations.multiply(x, weight).unflatten(-1, {config.numHeads, -1});
    };
    const at::Tensor origins = input.positions.unsqueeze(2).unsqueeze(2);
    const auto points = [&](const at::Tensor& weight) {
        return at::einsum("bixy,bihpy->bihpx", {input.rotations, byHead(single, weight).unflatten(-1, {-1, 3})}) +
               origins;
    };

    // Distances, not their squares as in AlphaFold2.
    const at::Tensor distances = operations.sumDistances(points(layer.queryPoints).permute({3, 0, 2, 1, 4}),
                                                         points(layer.keyPoints).permute({3, 0, 2, 1, 4}));
    const at::Tensor pointWeights = 0.5 * at::softplus(layer.pointWeight) / std::sqrt(4.5 * NetworkConfig::QueryPoints);
    at::Tensor logits =
        (at::einsum("bihc,bjhc->bhij", {byHead(single, layer.query), byHead(single, layer.key)}) /
             std::sqrt(config.getHeadWidth()) -
         pointWeights.reshape({-1, 1, 1}) * distances + operations.multiply(pair, layer.pairBias).permute({2, 0, 1})) /
        std::numbers::sqrt3;
    if (input.mask.defined())
        logits = logits.masked_fill(input.mask.logical_not().unsqueeze(1).unsqueeze(1), -1e30);
    const at::Tensor attention = logits.softmax(-1);

    const at::Tensor values = at::einsum("bhij,bjhc->bihc", {attention, byHead(single, layer.value)});
    const at::Tensor pairValues = at::einsum("bhij,ijhc->bihc", {attention, byHead(pair, layer.pairValue)});
    const at::Tensor globalPoints = at::einsum("bhij,bjhpx->bihpx", {attention, points(layer.valuePoints)});
    const at::Tensor localPoints = at::einsum("bixy,bihpx->bihpy", {input.rotations, globalPoints - origins});
    return linear(at::cat({values.flatten(2), localPoints.flatten(2), pairValues.flatten(2),
                           localPoints.norm(2, {-1}).flatten(2)},
                          -1),
                  layer.output);
}

at::Tensor ScoreNetwork::forward(const Conditioning& conditioning, const Input& input) const {
    std::vector<at::Tensor> times;
    times.reserve(input.times.size());
    for (const float time : input.times)
        times.push_back(at::tensor(embedTime(time, config.width)));
    at::Tensor single = conditioning.single + at::stack(times).to(input.positions.device()).unsqueeze(1);
    const at::Tensor& labels = conditioning.labels;
    for (int index = 0; index < config.numLayers; index++) {
        InterruptScope::poll();
        const Layer& layer = weights.layers[index];
        at::Tensor pair = conditioning.pair;
        if (config.hasResidueGates) {
            single = applyGate(single, layer.singleGate, labels);
            pair = applyGate(pair, layer.pairGate, NumResidueLabels * labels.unsqueeze(1) + labels);
        }
        const at::Tensor attended = attend(layer, normalize(single, layer.attentionNorm), pair, input);
        single = single + input.dropout(attended, Purpose::AttentionDropout, index);
        at::Tensor hidden = at::gelu(linear(normalize(single, layer.feedForwardNorm), layer.expand));
        hidden = input.dropout(hidden, Purpose::HiddenDropout, index);
        single = single + input.dropout(linear(hidden, layer.contract), Purpose::FeedForwardDropout, index);
    }
    return at::cat({applyHead(single, weights.translationHead), applyHead(single, weights.rotationHead)}, -1);
}

} // namespace BioEmuPlugin
