#pragma once

#include "DevicePairTerms.h"
#include "network/ForwardPass.h"
#include "network/ScoreKernel.h"

namespace BioEmuPlugin {

/**
 * The weights and the activations of the network for one protein on one device, whose context the caller selects.
 * All rows are one block. An operation that the next kernel can do on its way is only noted.
 */
class DeviceNetwork : NetworkBackend, NetworkBackend::Block {
public:
    DeviceNetwork(ComputeDevice& device, const Model& model, const Embedding& embedding, const KernelOptions& options);
    int getBatchSize() const { return plan.batchSize; }
    /** Queue a call, and return while the device works on it. */
    void start(const NetworkInput& networkInput);
    void finish(std::span<Score> outputs);

private:
    struct Layer {
        DeviceGate gate;
        std::map<Product, DeviceLinear> products;
        DeviceArray distanceWeights;
    };
    /** The kernels' arguments for dropout: a counter, the seed, and the threshold with the factor. */
    struct Dropout {
        Philox::Block stream;
        uint64_t seed;
        std::array<float, 2> rate;
    };
    /** What normalize() does to the State first. */
    struct Update {
        const DeviceArray *source, *bias;
        bool hasProduct;
        Dropout dropout;
        const DeviceGate* gate = nullptr;
    };
    void addLayer(const FusedNetwork::Layer& source);
    void allocateActivations(size_t numRows);
    Dropout getDropout(const ProductStep& step) const;

    void forEachBlock(Scope scope, const std::function<void(NetworkBackend::Block&)>& operations) override;
    void attend(int layer) override;
    void embed() override;
    void copyShared() override;
    void applyGate(int layer) override;
    void normalize() override;
    void multiply(const ProductStep& step) override;
    /** Attention places the points as it reads them. */
    void placePoints() override {}

    ComputeDevice& device;
    DevicePlan plan;
    FusedSizes sizes;
    NetworkProgram program;
    DeviceArray labels, singleInput, sharedState, timeEmbedding, frames, product;
    DevicePairTerms pairTerms;
    std::vector<Layer> layers;
    std::map<Buffer, DeviceArray> buffers;
    size_t allocatedRows = 0;
    /** OpenMM downloads only whole arrays. */
    std::vector<Score> downloaded;

    // The call in progress
    NetworkInput input;
    int rows = 0;
    /** Whether the block is the shared sample, and whether the batch has yet to make its own State from that one's. */
    bool isShared = false, readsShared = false;
    Update update{};
};

} // namespace BioEmuPlugin
