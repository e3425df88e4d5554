#pragma once

#include "MemoryPlan.h"
#include "Processor.h"
#include "bioemu/Embedding.h"

namespace BioEmuPlugin {

/** Each layer's attention biases and pair values. They depend on the sequence alone, so all that fit are kept. */
class PairTerms {
public:
    PairTerms(const FusedNetwork& network, const NetworkConfig& config, const Embedding& embedding,
              const MemoryPlan& plan, Processor& processor);
    /** Different layers may be set at the same time. */
    void setLayer(int index, const FusedNetwork::Layer& layer);
    /** Compute the layers that are kept, once all are set. */
    void computeStored();

    /** Consecutive vectors of queries whose tiles are in memory. */
    struct Slab {
        int firstVector, numVectors;
        float* data;
    };
    /** Cover the queries with slabs, one after another. */
    void forEachSlab(int layer, const std::function<void(const Slab&)>& visit);
    /** A slab has the tiles of the first head for each vector, then those of the second, and so on. */
    PairTile getTile(const Slab& slab, int index) const;
    /** In floats. */
    size_t getTileSize() const;

private:
    struct Layer {
        GateTables gate;
        PackedMatrix product;
        PageBuffer stored;
    };
    struct Scratch {
        RowBuffer operand, features, gated, terms;
    };
    /** Fill a slab for each of some consecutive layers. The slabs cover the same queries. */
    void compute(int firstLayer, std::span<const Slab> slabs);
    void computeBlock(int firstLayer, std::span<const Slab> slabs, int vector, int firstKey,
                      const Scratch& scratch) const;

    NetworkConfig config;
    FusedSizes sizes;
    Embedding embedding;
    MemoryPlan plan;
    Processor& processor;
    int length, lanes;
    std::vector<int> labels;
    std::vector<float> relativePositions;
    PackedMatrix input;
    std::vector<Layer> layers;
    std::vector<Scratch> scratches;
    PageBuffer slabBuffer;
};

} // namespace BioEmuPlugin
