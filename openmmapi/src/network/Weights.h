#pragma once

#include "bioemu/Embedding.h"
#include "network/ModelConfig.h"
#include <vector>

namespace BioEmuPlugin {

/** The network's parameters, in the checkpoint's own shapes. T is Tensor, or the tensor type of a kernel. */
template <class T> struct Weights {
    struct Affine {
        T weight, bias;
    };
    struct Gate {
        T strength, scale, shift;
    };
    struct Layer {
        Gate singleGate, pairGate;
        Affine attentionNorm;
        T query, key, value, queryPoints, keyPoints, valuePoints, pointWeight, pairBias, pairValue;
        Affine output, feedForwardNorm, expand, contract;
    };
    struct Head {
        Affine norm, hidden, output;
    };
    Affine singleNorm, pairNorm;
    T single, pair, relativePosition;
    std::vector<Layer> layers;
    Head translationHead, rotationHead;
};

/** The rows of a gate's table. Residue labels run from 1 in the order of their codes, and a pair's is 30 i + j. */
constexpr int NumResidueLabels = 30, NumPairLabels = 1000;

/** The one table of names and shapes: calls visit(parameter, name in the checkpoint, shape) for each. */
template <class T, class Visitor> void forEachWeight(const NetworkConfig& config, Weights<T>& weights, Visitor visit) {
    using Shape = std::vector<int64_t>;
    const int64_t width = config.width, pair = config.pairWidth, hidden = config.hiddenWidth, heads = config.numHeads;
    std::string prefix = "model_nn.";
    const auto plain = [&](T& tensor, const std::string& name, const Shape& shape) {
        visit(tensor, prefix + name + ".weight", shape);
    };
    const auto affine = [&](auto& module, const std::string& name, const Shape& shape) {
        plain(module.weight, name, shape);
        visit(module.bias, prefix + name + ".bias", Shape{shape[0]});
    };
    const auto gate = [&](auto& module, const std::string& track, const Shape& shape) {
        visit(module.strength, prefix + "alpha_" + track, Shape{});
        plain(module.scale, "x" + track + "_mul", shape);
        plain(module.shift, "x" + track + "_add", shape);
    };
    const auto head = [&](auto& module, const std::string& name) {
        affine(module.norm, name + ".0", {width});
        affine(module.hidden, name + ".1", {width, width});
        affine(module.output, name + ".3", {3, width});
    };
    affine(weights.singleNorm, "x1d_proj.0", {Embedding::SingleWidth});
    plain(weights.single, "x1d_proj.1", {width, Embedding::SingleWidth});
    affine(weights.pairNorm, "x2d_proj.0", {Embedding::PairWidth});
    plain(weights.pair, "x2d_proj.1", {pair, Embedding::PairWidth});
    plain(weights.relativePosition, "rp_proj.relative_attention_bias", {config.numBuckets, pair});
    head(weights.translationHead, "st_module.diff_head.fc_t");
    head(weights.rotationHead, "st_module.diff_head.fc_eps");
    weights.layers.resize(config.numLayers);
    for (int index = 0; index < config.numLayers; index++) {
        auto& layer = weights.layers[index];
        prefix = "model_nn.st_module.encoder.layers." + std::to_string(index) + ".";
        if (config.hasResidueGates) {
            gate(layer.singleGate, "1d", {NumResidueLabels, width});
            gate(layer.pairGate, "2d", {NumPairLabels, pair});
        }
        affine(layer.attentionNorm, "norm1", {width});
        plain(layer.query, "attn.scalar_query", {width, width});
        plain(layer.key, "attn.scalar_key", {width, width});
        plain(layer.value, "attn.scalar_value", {width, width});
        plain(layer.queryPoints, "attn.point_query", {heads * NetworkConfig::QueryPoints * 3, width});
        plain(layer.keyPoints, "attn.point_key", {heads * NetworkConfig::QueryPoints * 3, width});
        plain(layer.valuePoints, "attn.point_value", {heads * NetworkConfig::ValuePoints * 3, width});
        visit(layer.pointWeight, prefix + "attn.trained_point_weight", Shape{heads});
        plain(layer.pairBias, "attn.pair_bias", {heads, pair});
        plain(layer.pairValue, "attn.pair_value", {width, pair});
        affine(layer.output, "attn.fc_out", {width, 2 * width + heads * NetworkConfig::ValuePoints * 4});
        affine(layer.feedForwardNorm, "norm2", {width});
        affine(layer.expand, "ffn.ff.0", {hidden, width});
        affine(layer.contract, "ffn.ff.3", {width, hidden});
    }
}

} // namespace BioEmuPlugin
