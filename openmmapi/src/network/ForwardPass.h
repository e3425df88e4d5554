#pragma once

#include "network/ModelConfig.h"
#include "runtime/Random.h"
#include <functional>

namespace BioEmuPlugin {

/** The products of FusedNetwork that run in each network call. */
enum class Product : uint8_t { Project, Output, Expand, Contract, HeadsHidden, HeadsOutput };

/** The activations. Each has a row for each residue of each sample. */
enum class Buffer : uint8_t { State, Normalized, Projections, Attended, Hidden, Scores };

enum class Activation : uint8_t { None, Gelu, Relu };

/** One product and its epilogue: the activation, then dropout, then a store, or a sum if it goes to the State. */
struct ProductStep {
    Product product;
    int layer;
    Buffer input, output;
    Activation activation = Activation::None;
    std::optional<Purpose> dropout = {};
};

/** The coarse operations that a tuned platform provides, on buffers that it owns. */
class NetworkBackend {
public:
    /** Some rows, on which operations follow one another. */
    class Block {
    public:
        virtual ~Block() = default;
        /** State = the residue's single input plus the time's embedding. */
        virtual void embed() = 0;
        /** Take the State and the Projections from the shared sample. */
        virtual void copyShared() = 0;
        virtual void applyGate(int layer) = 0;
        /** Normalized = the State with zero mean and unit variance. */
        virtual void normalize() = 0;
        virtual void multiply(const ProductStep& step) = 0;
        /** Move the points among the Projections from the residue's axes to the global ones. */
        virtual void placePoints() = 0;
    };
    /** Until frames come into it, every sample is the same, so one shared sample stands for them. */
    enum class Scope : uint8_t { Shared, Batch };

    virtual ~NetworkBackend() = default;
    /** Cover the rows with blocks, which may run in parallel. Only Projections, State and Scores outlast a block. */
    virtual void forEachBlock(Scope scope, const std::function<void(Block&)>& operations) = 0;
    /** Attended = point attention over the Projections and the layer's pair terms. */
    virtual void attend(int layer) = 0;
};

/** The order of the network's operations, for every tuned platform. */
void runForwardPass(const NetworkConfig& config, NetworkBackend& backend);

} // namespace BioEmuPlugin
