#include "MemoryPlan.h"
#include "bioemu/Embedding.h"
#include "network/FusedNetwork.h"
#include "runtime/Arithmetic.h"
#include "runtime/Error.h"
#include "vectors/VectorKernels.h"
#include <algorithm>

namespace BioEmuPlugin {

namespace {

// Python with OpenMM and MDTraj, and each thread's blocks.
constexpr double ProcessBytes = 250e6, ThreadBytes = 12e6;
// A batch should give each thread several blocks of rows, and share each reading of the pair terms among many samples.
// Computing them costs as much as 25 long samples do, so then it should be larger still.
constexpr int RowsPerThread = 576, LeastSamples = 16, SamplesWhenRecomputing = 48;
// The keys of the whole batch are read once for each slab.
constexpr int SlabQueries = 128;

} // namespace

MemoryPlan planMemory(const ModelData& model, int length, const KernelOptions& options) {
    const NetworkConfig& config = model.config.network;
    const FusedSizes sizes(config);
    double weights = 0;
    for (const auto& [name, tensor] : model.tensors)
        weights += static_cast<double>(tensor.values.size());
    // The weights are also held packed, and the embedding by the caller too.
    const double fixed = ProcessBytes + options.threads * ThreadBytes +
                         sizeof(float) * (2.5 * weights + 2.0 * length * length * Embedding::PairWidth);
    const double perSample = 1.05 * sizeof(float) * length *
                             (sizes.state + config.numHeads * sizes.head.getProjectionSize() + sizes.attended);
    const double perQuery =
        1.0 * sizeof(float) * length * config.numHeads * PairTile::getSizePerPair(sizes.head.width, options.fast);
    const int queries = roundUp(length, WidthMultiple);
    const double perLayer = perQuery * queries;
    // One more sample holds what the batch shares.
    double room = options.memoryBudget - fixed - perSample;

    MemoryPlan plan{options.batchSize, config.numLayers, 0};
    const auto chooseBatch = [&](int least, double bytes) {
        const int wanted = std::max(least, RowsPerThread * options.threads / length);
        return options.batchSize > 0 ? options.batchSize
                                     : static_cast<int>(std::clamp<double>(bytes / perSample, 1, wanted));
    };
    const double spare = room - config.numLayers * perLayer;
    plan.batchSize = chooseBatch(LeastSamples, spare);
    if (spare >= perSample * (options.batchSize > 0 ? options.batchSize : 4))
        return plan;

    plan.slabQueries = std::min(queries, SlabQueries);
    while (plan.slabQueries > WidthMultiple && plan.slabQueries * perQuery > room / 3)
        plan.slabQueries -= WidthMultiple;
    room -= plan.slabQueries * perQuery;
    plan.batchSize = chooseBatch(SamplesWhenRecomputing, room);
    room -= plan.batchSize * perSample;
    if (room < 0)
        fail("Sampling {} residues needs about {:.2g} GB, but the property MemoryBudget is {:.2g}.", length,
             (options.memoryBudget - room) / 1e9, options.memoryBudget / 1e9);
    plan.storedLayers = static_cast<int>(std::min<double>(config.numLayers, room / perLayer));
    return plan;
}

} // namespace BioEmuPlugin
