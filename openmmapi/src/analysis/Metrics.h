#pragma once

#include "analysis/Chains.h"
#include "analysis/MetricsKernel.h"
#include <optional>

namespace BioEmuPlugin {

/** Some references that share a topology, and what is to be compared with them. */
struct Pairing {
    const Ensemble& references;
    ChainMatch match;
    /** For each of the ensemble's residues in the chain. `fitted` is empty unless it differs from `measured`. */
    std::vector<bool> measured, fitted;
    bool isWhole;
    /** "backbone", "ca" or "heavy". */
    std::string atoms;
    std::optional<Eigen::Matrix3f> cell;
};

/** Fills the columns of one Pairing's references. */
using BlockMeasure = std::function<void(const FrameBlock&, MetricTable)>;

struct Metric {
    std::string_view name;
    bool higherIsBetter;
    BlockMeasure (*prepare)(const Pairing&, CalcMetricsKernel&, Workers&);
    /** Whether it is measured on the CPU even on a GPU's platform. */
    bool staysOnHost = false;
};

const Metric& findMetric(const std::string& name);

} // namespace BioEmuPlugin
