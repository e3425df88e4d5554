#include "DevicePairTerms.h"
#include "bioemu/Runtime.h"
#include "network/Features.h"
#include <utility>

namespace BioEmuPlugin {

DevicePairTerms::DevicePairTerms(NetworkProgram& program, const DevicePlan& plan, const DeviceArray& labels)
    : program(program), plan(plan), labels(labels), sizes(plan.shape.config),
      tilePairs(plan.length * plan.tiling.queries),
      gated(program.allocateOperands(size_t{1} * tilePairs * sizes.pair, "gatedFeatures")),
      product(program.allocateOperands(size_t{1} * tilePairs * std::max(sizes.pair, sizes.pairTerms), "pairProduct")) {}

void DevicePairTerms::addLayer(const FusedNetwork::Layer& layer) {
    layers.push_back({program.upload(layer.pairGate), program.upload(layer.pairTerms), {}});
}

DeviceArray DevicePairTerms::allocateTerms(int numTiles) const {
    return program.getDevice().allocate(numTiles * plan.tiling.tileVectors, sizeof(OpenMM::mm_float4), "pairTerms");
}

void DevicePairTerms::computeFeatures(const FusedNetwork& network, const Embedding& embedding, Workers& workers) {
    constexpr size_t width = Embedding::PairWidth;
    const int length = plan.length, queries = plan.tiling.queries;
    const DeviceLinear input = program.upload(network.getPairInput());
    const DeviceArray offsets = program.getDevice().upload(network.getRelativePositions(length), "relativePositions");
    std::vector<float> normalized(tilePairs * width);
    for (int firstQuery = 0; firstQuery < length; firstQuery += queries) {
        workers.parallelFor(queries, [&](int index, int /*worker*/) {
            const size_t query = std::min(firstQuery + index, length - 1);
            for (size_t key = 0; std::cmp_less(key, length); key++)
                normalizeRow(std::span(embedding.getPair().values).subspan((query * length + key) * width, width),
                             &normalized[(key * queries + index) * width]);
        });
        program.multiply(input, program.uploadOperands(normalized, "pairEmbedding"), tilePairs, product);
        features.push_back(program.allocateOperands(size_t{1} * tilePairs * sizes.pair, "pairFeatures"));
        program.finishFeatures(tilePairs * sizes.pair / 8, *product, *input.bias, *offsets, *features.back(),
                               firstQuery, queries, length);
    }
}

void DevicePairTerms::computeStored(const FusedNetwork& network, const Embedding& embedding, Workers& workers) {
    computeFeatures(network, embedding, workers);
    for (Layer& layer : std::span(layers).first(plan.storedLayers)) {
        InterruptScope::poll();
        layer.stored = allocateTerms(plan.tiling.numTiles);
        compute(layer, 0, plan.tiling.numTiles, *layer.stored);
    }
    if (plan.slabTiles > 0) {
        slab = allocateTerms(plan.slabTiles);
    } else {
        features.clear();
        gated.reset();
        product.reset();
    }
}

void DevicePairTerms::forEachSlab(int layer, const std::function<void(OpenMM::ArrayInterface&, int, int)>& visit) {
    if (layer < plan.storedLayers) {
        visit(*layers[layer].stored, 0, plan.tiling.numTiles);
        return;
    }
    for (int first = 0; first < plan.tiling.numTiles; first += plan.slabTiles) {
        const int count = std::min(plan.slabTiles, plan.tiling.numTiles - first);
        compute(layers[layer], first, count, *slab);
        visit(*slab, first, count);
    }
}

void DevicePairTerms::compute(const Layer& layer, int firstTile, int numTiles, OpenMM::ArrayInterface& terms) {
    const Tiling& tiling = plan.tiling;
    for (int tile = firstTile; tile < firstTile + numTiles; tile++) {
        if (layer.gate.scale)
            program.gateFeatures(tilePairs * sizes.pair / 8, *features[tile], *layer.gate.scale, *layer.gate.shift,
                                 *labels, *gated, tile * tiling.queries, tiling.queries, plan.length);
        program.multiply(layer.linear, layer.gate.scale ? gated : features[tile], tilePairs, product);
        program.packPairTerms(int64_t{tilePairs} * plan.shape.config.numHeads, *product, terms, tile - firstTile,
                              tiling.slots, plan.length);
    }
}

} // namespace BioEmuPlugin
