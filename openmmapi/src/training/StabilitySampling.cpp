#include "training/StabilitySampling.h"
#include "bioemu/EnsembleAnalyzer.h"
#include "bioemu/Runtime.h"
#include <algorithm>
#include <limits>

namespace BioEmuPlugin {

namespace {

constexpr int64_t PositionSize = 3, RotationSize = 9;

} // namespace

AttemptBatch generateLocalAttempts(SamplingRun& run, int attemptCount, int residueCount,
                                   const TrainingSettings& settings) {
    const int64_t rowCount = int64_t{attemptCount} * residueCount;
    AttemptBatch attempts{{{attemptCount, residueCount, 3}, std::vector<float>(rowCount * PositionSize)},
                          {{attemptCount, residueCount, 3, 3}, std::vector<float>(rowCount * RotationSize)},
                          {}};
    const auto getFirstAttempt = [&](int64_t rank) {
        return static_cast<int>(rank * attemptCount / settings.numProcesses);
    };
    const int end = getFirstAttempt(settings.rank + 1);
    for (int first = getFirstAttempt(settings.rank); first < end;) {
        const int batchSize = run.planBatch(end - first);
        const AttemptBatch batch = run.generateAttempts(first, batchSize);
        const int64_t firstRow = int64_t{first} * residueCount;
        std::ranges::copy(batch.positions.values, &attempts.positions.values[firstRow * PositionSize]);
        std::ranges::copy(batch.rotations.values, &attempts.rotations.values[firstRow * RotationSize]);
        first += batchSize;
    }
    return attempts;
}

Stability computeSampledStability(const TrainingProteinData& protein, const Ensemble& samples, double temperature) {
    if (samples.getNumFrames() == 0) {
        using Limits = std::numeric_limits<double>;
        Stability undetermined;
        undetermined.folding = {Limits::quiet_NaN(), -Limits::infinity(), Limits::infinity()};
        undetermined.paperValue = Limits::quiet_NaN();
        undetermined.temperature = temperature;
        return undetermined;
    }
    EnsembleAnalyzer analyzer(protein.references, getBaselinePlatformName(), {{"Threads", "1"}});
    Tensor contacts = analyzer.compute(samples, "soft-contacts");
    contacts.shape = {samples.getNumFrames()};
    // Stability::compute() has a fixed threshold of 0.5.
    for (float& fraction : contacts.values)
        fraction += static_cast<float>(0.5 - protein.threshold);
    return Stability::compute(contacts, samples, temperature);
}

} // namespace BioEmuPlugin
