#include "bioemu/Stability.h"
#include "analysis/MeanEstimator.h"
#include "analysis/MetricTasks.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include "runtime/Thermal.h"
#include <algorithm>

namespace BioEmuPlugin {

// Zou and Donner, Stat. Med. 27, 1693 (2008). A bound has no value, so its end is taken as it is.
FreeEnergy FreeEnergy::minus(const FreeEnergy& other) const {
    const double difference = value - other.value;
    if (std::isnan(difference))
        return {difference, lower - other.upper, upper - other.lower};
    return {difference, difference - std::hypot(value - lower, other.upper - other.value),
            difference + std::hypot(upper - value, other.value - other.lower)};
}

Stability Stability::compute(const Tensor& contacts, const Ensemble& ensemble, double temperature) {
    if (ensemble.getNumFrames() == 0)
        fail("The ensemble has no frames.");
    checkTensor(contacts, {ensemble.getNumFrames()}, "The fractions of native contacts");
    const double thermalEnergy = getThermalEnergy(temperature);
    const auto toEnergy = [&](double folded) { return thermalEnergy * std::log((1 - folded) / folded); };
    const MeanEstimator estimator(ensemble);
    Stability result;
    for (int frame = 0; frame < ensemble.getNumFrames(); frame++)
        if (estimator.getWeights()[frame] > 0)
            (contacts.values[frame] > 0.5 ? result.numFolded : result.numUnfolded)++;
    const MeanEstimate foldedness = estimator.estimateMean(
        [&](int frame) { return 1 / (1 + std::exp(-FoldednessSteepness * (contacts.values[frame] - 0.5))); });
    // Fluctuations within one state show nothing about the correlation time of folding.
    const bool hasBothStates = result.numFolded > 0 && result.numUnfolded > 0;
    result.effectiveFrames = hasBothStates ? estimator.toProportion(foldedness).size : estimator.getWorstCaseSize();
    result.temperature = temperature;
    result.paperValue = toEnergy(foldedness.mean);

    constexpr double infinity = std::numeric_limits<double>::infinity();
    result.folding = {hasBothStates ? result.paperValue : std::nan(""), -infinity, infinity};
    if (result.effectiveFrames < MeanEstimator::MinSampleSize)
        return result;
    const Proportion folded{foldedness.mean, result.effectiveFrames};
    if (result.numFolded > 0)
        result.folding.upper = toEnergy(folded.computeLowerBound());
    if (result.numUnfolded > 0)
        result.folding.lower = -toEnergy(folded.getComplement().computeLowerBound());
    return result;
}

} // namespace BioEmuPlugin
