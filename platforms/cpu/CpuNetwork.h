#pragma once

#include "PairTerms.h"
#include "network/ScoreKernel.h"

namespace BioEmuPlugin {

/** The weights and the activations of the network for one protein, and the operations on them. */
class CpuNetwork : public NetworkBackend {
public:
    CpuNetwork(const Model& model, const Embedding& embedding, const KernelOptions& options);
    int getBatchSize() const { return plan.batchSize; }
    void evaluate(const NetworkInput& networkInput, std::span<Score> networkOutputs);
    void forEachBlock(Scope scope, const std::function<void(Block&)>& operations) override;
    void attend(int layer) override;

private:
    class CpuBlock;
    struct Layer {
        GateTables gate;
        std::map<Product, PackedMatrix> products;
        std::vector<float> distanceWeights;
    };
    /** What one worker needs for one block, or for one attention task. */
    struct Scratch {
        RowBuffer normalized, hidden, product;
        PageBuffer attention;
    };
    void embedSequence(const FusedNetwork& network, const Embedding& embedding);
    void attendToTile(int layer, const PairTerms::Slab& slab, int tile, const Scratch& scratch) const;
    /** The projections are stored head by head, so that attention reads its keys in order. */
    Rows getProjections(int head, size_t row) const;

    NetworkConfig config;
    FusedSizes sizes;
    int length;
    MemoryPlan plan;
    Processor processor;
    std::vector<int> labels;
    std::unique_ptr<PairTerms> pairTerms;
    std::vector<Layer> layers;
    /** The shared sample takes the first `length` rows of the state and of each head's projections. */
    RowBuffer singleInput, state, attended, frameColumns;
    PageBuffer projections;
    std::vector<Scratch> scratches;

    // The call in progress
    NetworkInput input;
    std::span<Score> outputs;
    std::vector<float> timeEmbedding;
};

} // namespace BioEmuPlugin
