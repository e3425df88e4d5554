#pragma once

#include "network/ModelConfig.h"
#include <map>

namespace BioEmuPlugin {

/** The threads of a group. Those of attention have so many registers each that only two such groups fit at once. */
constexpr int GroupSize = 256, AttentionGroupSize = 128;

/** The threads that share a row when it is normalized. */
constexpr int RowThreads = 32;

/** Normalized rows get this mean, and not 0. A product can then add its bias by way of its weights, at no cost. */
constexpr float NormalizedMean = 0.25;

struct KernelSource {
    std::string text;
    std::map<std::string, std::string> defines;
};

/** All that the network's kernels are compiled for. The protein's length is not part of it. */
struct NetworkShape {
    NetworkConfig config;
    bool hasHalfOperands, hasPackedPairValues;
    int localBytes;

    int getOperandSize() const { return hasHalfOperands ? 2 : 4; }
    /** How many queries a thread of attention keeps in registers, and how many keys it takes at a time. */
    int getThreadQueries() const;
    int getStepKeys() const { return 4 / getThreadQueries(); }
    /** Sizes in float4: of local memory, of a cell of pair terms, and of a key's record. */
    int getLocalVectors() const;
    int getCellVectors() const;
    int getRecordVectors() const;
};

KernelSource getNetworkSource(const NetworkShape& shape);
KernelSource getMetricsSource();

} // namespace BioEmuPlugin
