#pragma once

#include "network/ModelData.h"
#include "runtime/KernelHost.h"

namespace BioEmuPlugin {

/** How a memory budget is spent. */
struct MemoryPlan {
    int batchSize = 1;
    /** The first layers keep their pair terms. The others compute them in each call, for a slab of queries at a time.
     */
    int storedLayers = 0, slabQueries = 0;
};

/** It is an error if the budget is too small for one sample. */
MemoryPlan planMemory(const ModelData& model, int length, const KernelOptions& options);

} // namespace BioEmuPlugin
