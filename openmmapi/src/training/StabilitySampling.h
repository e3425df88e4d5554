#pragma once

#include "bioemu/SamplingRun.h"
#include "bioemu/Stability.h"
#include "training/TrainingProteinData.h"

namespace BioEmuPlugin {

/**
 * Generate this process's part of the run's first `attemptCount` attempts. The other attempts are zero, so the sum over
 * the processes is the whole batch.
 */
AttemptBatch generateLocalAttempts(SamplingRun& run, int attemptCount, int residueCount,
                                   const TrainingSettings& settings);

/**
 * The stability of `samples` against the protein's reference and contact threshold, at `temperature` in K. If there are
 * no samples, the values are NaN and the interval is unbounded.
 */
Stability computeSampledStability(const TrainingProteinData& protein, const Ensemble& samples, double temperature);

} // namespace BioEmuPlugin
