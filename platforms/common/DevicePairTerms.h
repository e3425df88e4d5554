#pragma once

#include "NetworkProgram.h"
#include "bioemu/Embedding.h"
#include "runtime/Workers.h"

namespace BioEmuPlugin {

/** Each layer's attention biases and pair values, on the device. kernels/pairTerms.cc has their layout. */
class DevicePairTerms {
public:
    DevicePairTerms(NetworkProgram& program, const DevicePlan& plan, const DeviceArray& labels);
    void addLayer(const FusedNetwork::Layer& layer);
    /** Once all layers are added, compute the pair features and the layers that are kept. */
    void computeStored(const FusedNetwork& network, const Embedding& embedding, Workers& workers);
    /** Cover the queries: visit(terms, first tile, number of tiles). */
    void forEachSlab(int layer, const std::function<void(OpenMM::ArrayInterface&, int, int)>& visit);

private:
    struct Layer {
        DeviceGate gate;
        DeviceLinear linear;
        DeviceArray stored;
    };
    void computeFeatures(const FusedNetwork& network, const Embedding& embedding, Workers& workers);
    void compute(const Layer& layer, int firstTile, int numTiles, OpenMM::ArrayInterface& terms);
    DeviceArray allocateTerms(int numTiles) const;

    NetworkProgram& program;
    const DevicePlan& plan;
    const DeviceArray& labels;
    FusedSizes sizes;
    int tilePairs;
    std::vector<Layer> layers;
    /** For each tile. */
    std::vector<DeviceArray> features;
    DeviceArray gated, product, slab;
};

} // namespace BioEmuPlugin
