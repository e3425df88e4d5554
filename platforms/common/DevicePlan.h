#pragma once

#include "ComputeDevice.h"
#include "KernelSources.h"
#include "runtime/KernelHost.h"

namespace BioEmuPlugin {

/** How attention is cut up for one protein. A group takes a tile of queries in a few samples. */
struct Tiling {
    Tiling(const NetworkShape& shape, int length);
    /** The threads that share a sample, and the queries that they hold. */
    int slots = 0, queries = 0;
    int numTiles = 0, groupSamples = 0, chunkSteps = 0;
    /** The size of one layer's pair terms for one tile, in float4. */
    size_t tileVectors = 0;
};

/** What stays in the device's memory. */
struct DevicePlan {
    DevicePlan(const ComputeDevice& device, const NetworkConfig& config, int length, const KernelOptions& options);
    NetworkShape shape;
    int length;
    Tiling tiling;
    int batchSize = 0;
    /** The first layers keep their pair terms. The others recompute them for slabTiles tiles at a time. */
    int storedLayers = 0, slabTiles = 0;
};

} // namespace BioEmuPlugin
