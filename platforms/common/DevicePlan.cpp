#include "DevicePlan.h"
#include "bioemu/Embedding.h"
#include "network/FusedNetwork.h"
#include "runtime/Arithmetic.h"
#include "runtime/Error.h"
#include "structure/Frame.h"

namespace BioEmuPlugin {

namespace {

// Kernels index vectors of 16 bytes or more with an int.
constexpr double LargestBuffer = 0x1p34;
// A batch should fill the device several times over, and share the recomputing of pair terms among many samples.
constexpr int RowsPerGroup = 160, LeastSamples = 4;
// Fewer would leave a launch of attention too little work, and more gain little.
constexpr int SlabQueries = 512, MostTileQueries = 128;

NetworkShape getShape(const DeviceLimits& limits, const NetworkConfig& config, bool fast) {
    return {config, fast && limits.hasHalfProducts, fast, limits.localBytes};
}

} // namespace

Tiling::Tiling(const NetworkShape& shape, int length) {
    // Roughly the instructions for one key: to attend, to stage it for a sample, and to copy its term for a query.
    constexpr double attending = 130, staging = 400, copying = 40;
    const int threads = AttentionGroupSize, perThread = shape.getThreadQueries();
    const int sampleVectors = shape.getStepKeys() * shape.getRecordVectors();
    double best = std::numeric_limits<double>::infinity();
    // Both counts are even, for the way in which the kernel numbers its threads.
    for (int count = 2; count * perThread <= MostTileQueries; count += 2) {
        const int room = (shape.getLocalVectors() - count * shape.getCellVectors()) / (sampleVectors + 1);
        const int samples = std::min(threads / count, room) / 2 * 2, tiles = divideUp(length, count * perThread);
        const double cost = tiles * (perThread * (attending * threads + copying * count) / samples + staging);
        if (samples > 0 && cost < best)
            std::tie(best, slots, groupSamples, numTiles) = std::tuple(cost, count, samples, tiles);
    }
    if (slots == 0)
        fail("Attention heads of width {} do not fit in this device's local memory.", shape.config.getHeadWidth());
    queries = slots * perThread;
    chunkSteps =
        (shape.getLocalVectors() - groupSamples) / (slots * shape.getCellVectors() + groupSamples * sampleVectors);
    tileVectors =
        size_t{1} * shape.config.numHeads * divideUp(length, shape.getStepKeys()) * slots * shape.getCellVectors();
}

DevicePlan::DevicePlan(const ComputeDevice& device, const NetworkConfig& config, int length,
                       const KernelOptions& options)
    : shape(getShape(device.getLimits(), config, options.fast)), length(length), tiling(shape, length) {
    const FusedSizes sizes(config);
    const double operand = shape.getOperandSize(), largest = std::min(LargestBuffer, device.getLimits().largestBuffer);
    const double projections = config.numHeads * sizes.head.getProjectionSize();
    const double hidden = std::max(sizes.hidden, sizes.headsHidden), tilePairs = 1.0 * length * tiling.queries;
    const double weights = config.numLayers * (sizes.state * (projections + sizes.attended + 2 * hidden) +
                                               1.0 * sizes.pair * sizes.pairTerms);
    const double scratch =
        tilePairs * (sizeof(float) * Embedding::PairWidth + operand * (2 * sizes.pair + sizes.pairTerms));
    const double fixed = operand * (1.1 * weights + tilePairs * tiling.numTiles * sizes.pair) + scratch;
    const double perSample = length * (operand * (projections + sizes.attended + hidden + 2 * sizes.state) +
                                       sizeof(float) * sizes.state + 2 * sizeof(Frame));
    const double perTile = 16.0 * static_cast<double>(tiling.tileVectors), perLayer = perTile * tiling.numTiles;
    // One more sample holds what the batch shares.
    double room = options.memoryBudget - fixed - perSample;

    const int least = options.batchSize > 0 ? options.batchSize : LeastSamples;
    if (perLayer > largest || room < config.numLayers * perLayer + least * perSample) {
        const double most = std::min(tiling.numTiles, divideUp(SlabQueries, tiling.queries));
        slabTiles = static_cast<int>(std::clamp(std::min(room / 3, largest) / perTile, 1.0, most));
        room -= slabTiles * perTile;
    } else {
        storedLayers = config.numLayers;
        room -= storedLayers * perLayer;
    }
    const int filling = std::max(LeastSamples, RowsPerGroup * device.getContext().getNumThreadBlocks() / length);
    const double wanted = options.batchSize > 0
                              ? options.batchSize
                              : std::min<double>(roundUp(filling, tiling.groupSamples), room / perSample);
    batchSize = static_cast<int>(std::max(1.0, std::min(wanted, largest / (length * operand * projections))));
    room -= batchSize * perSample;
    if (room < 0)
        fail("Sampling {} residues needs about {:.2g} GB on the device, but the property MemoryBudget is {:.2g}.",
             length, (options.memoryBudget - room) / 1e9, options.memoryBudget / 1e9);
    if (slabTiles > 0 && perLayer <= largest)
        storedLayers = static_cast<int>(std::min<double>(config.numLayers, room / perLayer));
}

} // namespace BioEmuPlugin
