#include "network/ForwardPass.h"

namespace BioEmuPlugin {

namespace {

using Block = NetworkBackend::Block;
using enum Buffer;

void startLayer(const NetworkConfig& config, Block& block, int layer) {
    if (config.hasResidueGates)
        block.applyGate(layer);
    block.normalize();
    block.multiply({Product::Project, layer, Normalized, Projections});
}

void finishLayer(Block& block, int layer) {
    block.multiply({Product::Output, layer, Attended, State, Activation::None, Purpose::AttentionDropout});
    block.normalize();
    block.multiply({Product::Expand, layer, Normalized, Hidden, Activation::Gelu, Purpose::HiddenDropout});
    block.multiply({Product::Contract, layer, Hidden, State, Activation::None, Purpose::FeedForwardDropout});
}

void applyHeads(Block& block) {
    block.normalize();
    block.multiply({Product::HeadsHidden, 0, Normalized, Hidden, Activation::Relu});
    block.multiply({Product::HeadsOutput, 0, Hidden, Scores});
}

} // namespace

// Only attention mixes rows, so all that lies between two attentions runs on one block while it is in the cache.
void runForwardPass(const NetworkConfig& config, NetworkBackend& backend) {
    using enum NetworkBackend::Scope;
    backend.forEachBlock(Shared, [&](Block& block) {
        block.embed();
        startLayer(config, block, 0);
    });
    backend.forEachBlock(Batch, [&](Block& block) {
        block.copyShared();
        block.placePoints();
    });
    for (int layer = 0; layer < config.numLayers; layer++) {
        backend.attend(layer);
        backend.forEachBlock(Batch, [&](Block& block) {
            finishLayer(block, layer);
            if (layer + 1 == config.numLayers) {
                applyHeads(block);
            } else {
                startLayer(config, block, layer + 1);
                block.placePoints();
            }
        });
    }
}

} // namespace BioEmuPlugin
